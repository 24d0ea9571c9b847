import * as z from "zod/mini";
import { Failure, messageOf } from "../../errors.ts";
import type { DiffRanges, Outgoing } from "../../protocol/index.ts";
import type { CloneSource, Forge, OnWriter, PostVerdict, PullState, PullSummary } from "../forge.ts";
import { gh } from "./gh.ts";
import type { Ask } from "./reading.ts";
import { rangesIn, readPull } from "./reading.ts";

const EVENTS: Record<PostVerdict, string> = {
  comment: "COMMENT",
  approve: "APPROVE",
  "request-changes": "REQUEST_CHANGES",
};
const ADDRESS = /^(https?:\/\/([\w.:-]+)\/([\w.-]+)\/([\w.-]+))\/pull\/(\d+)/;
const MOST_LISTED = "100";

const REPLY =
  "mutation($thread:ID!,$body:String!){addPullRequestReviewThreadReply(input:{pullRequestReviewThreadId:$thread,body:$body}){comment{id}}}";
const resolving = (mutation: string): string =>
  `mutation($thread:ID!){done:${mutation}(input:{threadId:$thread}){thread{isResolved}}}`;

const Listed = z.array(
  z.object({ url: z.string(), number: z.number(), title: z.string(), author: z.object({ login: z.string() }) }),
);
const Files = z.array(z.array(z.object({ filename: z.string(), patch: z.optional(z.string()) })));

function addressOf(url: string) {
  const [whole, repository = "", host = "", owner = "", name = "", number] = ADDRESS.exec(url) ?? [];
  if (!whole) throw new Failure("invalid", `${url} is not a pull request's number or address; give one such as 123`);
  return {
    whole,
    repository,
    host,
    owner,
    name,
    number: Number(number),
    rest: `repos/${owner}/${name}/pulls/${number}`,
  };
}

function commentOf({ body, place }: Outgoing): object {
  const side = place?.side === "old" ? "LEFT" : "RIGHT";
  const start = place && place.line < place.endLine ? { start_line: place.line, start_side: side } : {};
  return { body, path: place?.path, line: place?.endLine, side, ...start };
}

/** GitHub and its Enterprise hosts. Text goes to `gh` on its input, never as an argument. */
export class GitHub implements Forge {
  constructor(private readonly cwd: string) {}

  async find(name?: string): Promise<string | undefined> {
    const number = name && /^#?([1-9]\d{0,8})$/.exec(name)?.[1];
    const named = name === undefined ? [] : [number || addressOf(name).whole];
    try {
      return (await gh(["pr", "view", ...named, "--json", "url"], z.object({ url: z.string() }), { cwd: this.cwd }))
        .url;
    } catch (error) {
      if (name === undefined && /no pull requests found|could not determine current branch/.test(messageOf(error)))
        return undefined;
      throw error;
    }
  }

  async waitingForReview(): Promise<PullSummary[]> {
    const args = [
      "pr",
      "list",
      "--search",
      "review-requested:@me",
      "--limit",
      MOST_LISTED,
      "--json",
      "url,number,title,author",
    ];
    return (await gh(args, Listed, { cwd: this.cwd })).map((pull) => ({ ...pull, author: pull.author.login }));
  }

  read(url: string): Promise<PullState> {
    const { owner, name, number } = addressOf(url);
    return readPull(this.asking(url), url, { owner, name, number });
  }

  cloneSource(url: string): CloneSource {
    return {
      url: `${addressOf(url).repository}.git`,
      config: ["credential.helper=", "credential.helper=!gh auth git-credential"],
    };
  }

  async diffRanges(url: string): Promise<DiffRanges> {
    const { host, rest } = addressOf(url);
    const pages = await gh(["api", "--hostname", host, "--paginate", "--slurp", `${rest}/files?per_page=100`], Files, {
      cwd: this.cwd,
    });
    return pages.flat().flatMap(({ filename, patch }) => rangesIn(filename, patch));
  }

  async postReview(...[pull, { verdict, body, comments }, onStart]: Parameters<Forge["postReview"]>): Promise<void> {
    const { host, rest } = addressOf(pull.url);
    const input = JSON.stringify({
      commit_id: pull.head,
      event: EVENTS[verdict],
      body,
      comments: comments.map(commentOf),
    });
    await gh(
      ["api", "--hostname", host, "--method", "POST", `${rest}/reviews`, "--input", "-"],
      z.object({ id: z.number() }),
      { cwd: this.cwd, input, onStart },
    );
  }

  async reply(url: string, thread: string, body: string, onWriter: OnWriter): Promise<void> {
    // GitHub can answer with no comment and no error, which the schema here refuses.
    const answer = z.object({ addPullRequestReviewThreadReply: z.object({ comment: z.object({ id: z.string() }) }) });
    await this.asking(url, onWriter)(REPLY, { thread, body }, answer);
  }

  async setResolved(url: string, thread: string, resolved: boolean): Promise<void> {
    const answer = z.object({ done: z.object({ thread: z.object({ isResolved: z.literal(resolved) }) }) });
    await this.asking(url)(resolving(resolved ? "resolveReviewThread" : "unresolveReviewThread"), { thread }, answer);
  }

  private asking(url: string, onStart?: OnWriter): Ask {
    const args = ["api", "graphql", "--hostname", addressOf(url).host, "--input", "-"];
    return async (query, variables, data) =>
      (await gh(args, z.object({ data }), { cwd: this.cwd, input: JSON.stringify({ query, variables }), onStart }))
        .data;
  }
}
