// A stand-in for GitHub on a unix socket. GraphQL is checked and run against GitHub's published schema, and the commits
// are in a real bare repository.
import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { schema as published } from "@octokit/graphql-schema";
import { buildClientSchema, graphql } from "graphql";
import * as z from "zod";
import { afterTest } from "../support/cleanup.ts";
import type { Repo } from "../support/repo.ts";

const schema = buildClientSchema(published.json);
const HOST = "forge.test";
export const ME = "me";
export const PULL_URL = `https://${HOST}/acme/shop/pull/7`;

const Side = z.enum(["LEFT", "RIGHT"]);
const NewReview = z
  .strictObject({
    commit_id: z.string(),
    event: z.enum(["COMMENT", "APPROVE", "REQUEST_CHANGES"]),
    body: z.string().optional(),
    comments: z.array(
      z.strictObject({
        path: z.string(),
        body: z.string(),
        line: z.int(),
        side: Side,
        start_line: z.int().optional(),
        start_side: Side.optional(),
      }),
    ),
  })
  .refine(({ event, body }) => event === "APPROVE" || body);

function connection(all: unknown[], { first, after }) {
  if (!(first <= 100)) throw new Error("You must provide a `first` value of at most 100");
  const from = Number(after ?? 0);
  const end = from + first;
  return {
    totalCount: all.length,
    nodes: all.slice(from, end),
    pageInfo: { hasNextPage: end < all.length, endCursor: `${end}` },
  };
}

const actor = (login: string | null) => login && { __typename: "User", id: `U_${login}`, login, name: login };
const refusal = (status: number, message: string, ...errors: string[]) =>
  Response.json({ message, errors }, { status });

/** What is done with a request instead of, or around, answering it. */
type Interference = (answer: () => Promise<Response>, isWrite: boolean) => Promise<Response> | Response;

export class FakeGitHub {
  author = "alice";
  description = "Rounds every price.";
  readonly threads = [];
  readonly reviews = [];
  interference: Interference | undefined;
  requests = 0;
  private readonly remote: string;
  private ids = 0;

  /** Makes `repo` a clone of acme/shop, whose pull request 7 is the branch `topic` there. */
  constructor(readonly repo: Repo) {
    if (!process.env.LOOKOVER_GH) throw new Error("run this suite with `npm run test:pulls`");
    const [config, socket, ssh] = ["gh", "forge.sock", "ssh"].map((name) => join(repo.dir, name));
    this.remote = join(repo.dir, "remote.git");
    repo.git("clone", "-q", "--bare", "--no-local", repo.root, this.remote);
    repo.git("remote", "add", "origin", `git@${HOST}:acme/shop.git`);
    writeFileSync(
      ssh,
      `#!/bin/sh\ncase "$*" in *receive-pack*) exec git receive-pack ${this.remote} ;; *upload-pack*) exec git upload-pack ${this.remote} ;; esac\n`,
    );
    chmodSync(ssh, 0o755);
    repo.git("config", "core.sshCommand", ssh);
    mkdirSync(config);
    writeFileSync(join(config, "config.yml"), `version: "1"\nhttp_unix_socket: ${socket}\n`);
    Object.assign(repo.env, {
      ...{ GH_CONFIG_DIR: config, GH_HOST: HOST, GH_ENTERPRISE_TOKEN: "dummy", GH_TELEMETRY: "0", DO_NOT_TRACK: "1" },
      PATH: `${process.env.LOOKOVER_GH}:${repo.env.PATH}`,
    });
    const server = Bun.serve({ unix: socket, fetch: (request) => this.serve(request) });
    afterTest(() => void server.stop(true));
  }

  git(...args: string[]): string {
    return execFileSync("git", ["-C", this.remote, ...args], { env: this.repo.env, encoding: "utf8" });
  }

  tip = (branch: string): string => this.git("rev-parse", branch).trim();

  /** A comment on the pull request as it is now. Without a line it is on the file. */
  addThread({ path, line = null, startLine = null, side = "RIGHT" }, body: string, author: string | null = "bob") {
    const head = this.tip("topic");
    const text = line
      ? this.textAt(head, path, side)
          .split("\n")
          .slice((startLine ?? line) - 1, line)
      : [];
    const diffHunk = ["@@ -1 +1 @@", ...text.map((each) => (side === "LEFT" ? "-" : "+") + each)].join("\n");
    const thread = {
      id: `T${++this.ids}`,
      path,
      line,
      startLine,
      side,
      head,
      diffHunk,
      isResolved: false,
      comments: [],
    };
    this.threads.push(thread);
    this.addReply(thread, body, author);
    return thread;
  }

  addReply(thread, body: string, author: string | null = "bob") {
    const comment = {
      id: `C${++this.ids}`,
      body,
      login: author,
      createdAt: "2026-03-01T10:00:00Z",
      state: "SUBMITTED",
    };
    thread.comments.push(comment);
    return comment;
  }

  /** All that the person has posted, without its hidden marks. */
  get mine(): string[] {
    const all = [...this.reviews, ...this.threads.flatMap(({ comments }) => comments)].filter(
      ({ login }) => login === ME,
    );
    return all.map(({ body }) => body.replace(/\s*<!--.*?-->/g, ""));
  }

  private textAt(head: string, path: string, side: string): string {
    return this.git("show", `${side === "LEFT" ? this.git("merge-base", "main", head).trim() : head}:${path}`);
  }

  private files() {
    return this.git("diff", "--name-only", "main...topic")
      .trim()
      .split("\n")
      .map((filename) => ({
        filename,
        patch: this.git("diff", "main...topic", "--", filename).replace(/^.*?^(?=@@)/ms, ""),
      }));
  }

  private async serve(request: Request): Promise<Response> {
    this.requests++;
    const { pathname } = new URL(request.url);
    const body = request.method === "POST" ? await request.json().catch(() => undefined) : {};
    if (request.headers.get("authorization") !== "token dummy") return refusal(401, "Bad credentials");
    if (!body) return refusal(400, "Problems parsing JSON");
    const isWrite = pathname.endsWith("/reviews") || /^mutation/.test(body.query ?? "");
    const answer = async (): Promise<Response> => {
      if (pathname === "/api/graphql")
        return Response.json(
          await graphql({ schema, source: body.query, variableValues: body.variables, rootValue: this.root() }),
        );
      if (pathname === "/api/v3/repos/acme/shop/pulls/7/files") return Response.json(this.files());
      if (pathname === "/api/v3/meta") return Response.json({ installed_version: "3.19.0" });
      return isWrite ? this.review(body) : refusal(404, "Not Found");
    };
    return this.interference?.(answer, isWrite) ?? answer();
  }

  private review(given: unknown): Response {
    const { data } = NewReview.safeParse(given);
    const refuse = (why: string) => refusal(422, "Unprocessable Entity", why);
    if (!data) return refuse("Invalid request");
    if (this.reviews.some(({ state }) => state === "PENDING"))
      return refuse("User can only have one pending review per pull request");
    if (this.author === ME && data.event !== "COMMENT") return refuse("Can not approve your own pull request");
    if (data.commit_id !== this.tip("topic")) return refuse("The commitOID is not part of the pull request");
    const isInOneHunk = ({ path, side, line, start_line = line }) =>
      [
        ...(this.files().find(({ filename }) => filename === path)?.patch ?? "").matchAll(
          /^@@ -(\d+),?(\d*) \+(\d+),?(\d*)/gm,
        ),
      ].some((found) => {
        const [start, count] = side === "LEFT" ? found.slice(1, 3) : found.slice(3, 5);
        return +start <= start_line && line < +start + +(count || 1);
      });
    if (!data.comments.every(isInOneHunk)) return refuse("Line could not be resolved");
    for (const { start_line, body, ...place } of data.comments)
      this.addThread({ ...place, startLine: start_line }, body, ME);
    this.reviews.push({ login: ME, body: data.body ?? "", event: data.event, state: "COMMENTED" });
    return Response.json({ id: ++this.ids });
  }

  private root() {
    const head = this.tip("topic");
    const written = (each) => ({ ...each, author: actor(each.login), viewerDidAuthor: each.login === ME });
    const threadNode = ({ id, path, line, startLine, side, head: at, diffHunk, isResolved, comments }) => ({
      ...{
        __typename: "PullRequestReviewThread",
        id,
        path,
        isResolved,
        diffSide: side,
        startDiffSide: startLine && side,
      },
      ...{
        subjectType: line ? "LINE" : "FILE",
        isOutdated: at !== head,
        originalLine: line,
        originalStartLine: startLine,
      },
      ...(at === head && { line, startLine }),
      comments: (page) =>
        connection(
          comments.map((each) => ({ ...written(each), diffHunk, originalCommit: { oid: at } })),
          page,
        ),
    });
    const pull = {
      ...{
        __typename: "PullRequest",
        id: "PR7",
        number: 7,
        url: PULL_URL,
        title: "Round the prices",
        body: this.description,
        state: "OPEN",
      },
      ...written({ login: this.author }),
      ...{
        headRefOid: head,
        headRefName: "topic",
        baseRefOid: this.tip("main"),
        baseRefName: "main",
        isCrossRepository: false,
      },
      headRepositoryOwner: actor("acme"),
      reviews: (page) => connection(this.reviews.map(written), page),
      reviewThreads: (page) => connection(this.threads.map(threadNode), page),
    };
    const threadOf = (id: string) => this.threads.find((thread) => thread.id === id);
    const setResolved =
      (isResolved: boolean) =>
      ({ input }) => ({ thread: Object.assign(threadOf(input.threadId), { isResolved }) });
    return {
      repository: () => ({
        defaultBranchRef: { name: "main" },
        pullRequest: ({ number }) =>
          number === 7
            ? pull
            : Promise.reject(new Error(`Could not resolve to a PullRequest with the number of ${number}.`)),
        pullRequests: ({ headRefName, ...page }) => connection(headRefName === "topic" ? [pull] : [], page),
      }),
      search: (page) => ({ issueCount: 1, ...connection([pull], page) }),
      node: ({ id }) => threadNode(threadOf(id)),
      addPullRequestReviewThreadReply: ({ input }) => ({
        comment: this.addReply(threadOf(input.pullRequestReviewThreadId), input.body, ME),
      }),
      resolveReviewThread: setResolved(true),
      unresolveReviewThread: setResolved(false),
    };
  }
}
