// GitHub's pull requests and threads, in our words.

import * as z from "zod/mini";
import { Failure } from "../../errors.ts";
import type { DiffRanges, ForgeThread, PullRequest } from "../../protocol/index.ts";
import type { PullState } from "../forge.ts";

/** Runs a GraphQL document with variables. */
export type Ask = <T>(query: string, variables: object, data: z.ZodMiniType<T>) => Promise<T>;

const MORE = "pageInfo{hasNextPage endCursor}";
const COMMENTS = `${MORE} nodes{id body state createdAt viewerDidAuthor author{login}}`;
const ofPull = (fields: string, variables = ""): string =>
  `query($owner:String!,$name:String!,$number:Int!${variables}){repository(owner:$owner,name:$name){pullRequest(number:$number){${fields}}}}`;

const PULL = ofPull(
  "number title body state viewerDidAuthor author{login} headRefOid headRefName baseRefOid baseRefName",
);
const REVIEWS = ofPull(
  `page:reviews(first:100,after:$after){${MORE} nodes{body state viewerDidAuthor author{login}}}`,
  ",$after:String",
);
const THREADS = ofPull(
  `headRefOid page:reviewThreads(first:100,after:$after){${MORE} nodes{id isResolved isOutdated path subjectType diffSide startDiffSide
    line startLine originalLine originalStartLine
    opening:comments(first:1){nodes{diffHunk originalCommit{oid}}} comments(first:100){${COMMENTS}}}}`,
  ",$after:String",
);
const REPLIES = `query($id:ID!,$after:String){node(id:$id){... on PullRequestReviewThread{comments(first:100,after:$after){${COMMENTS}}}}}`;

const pageOf = <T>(node: z.ZodMiniType<T>) =>
  z.object({
    pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.nullable(z.string()) }),
    nodes: z.array(node),
  });
const inPull = <T>(fields: z.ZodMiniType<T>) => z.object({ repository: z.object({ pullRequest: fields }) });

/** Null for an account that was deleted. */
const Login = z.nullable(z.object({ login: z.string() }));
const Line = z.nullable(z.number());
const Comments = pageOf(
  z.object({
    id: z.string(),
    body: z.string(),
    state: z.string(),
    createdAt: z.string(),
    viewerDidAuthor: z.boolean(),
    author: Login,
  }),
);
const ReviewThread = z.object({
  ...{ id: z.string(), isResolved: z.boolean(), isOutdated: z.boolean(), path: z.string(), subjectType: z.string() },
  ...{
    diffSide: z.string(),
    startDiffSide: z.nullable(z.string()),
    line: Line,
    startLine: Line,
    originalLine: Line,
    originalStartLine: Line,
  },
  opening: z.object({
    nodes: z.array(z.object({ diffHunk: z.string(), originalCommit: z.nullable(z.object({ oid: z.string() })) })),
  }),
  comments: Comments,
});
const Details = z.object({
  ...{ number: z.number(), title: z.string(), body: z.string(), state: z.enum(["OPEN", "CLOSED", "MERGED"]) },
  ...{ viewerDidAuthor: z.boolean(), author: Login },
  ...{ headRefOid: z.string(), headRefName: z.string(), baseRefOid: z.string(), baseRefName: z.string() },
});
const Review = z.object({ body: z.string(), state: z.string(), viewerDidAuthor: z.boolean(), author: Login });
const STATES = { OPEN: "open", CLOSED: "closed", MERGED: "merged" } as const;

const nameOf = (author: z.infer<typeof Login>): string => author?.login ?? "ghost";

/** A reply in a thread makes a review with no words, which says nothing here. */
function summariesOf(reviews: z.infer<typeof Review>[]): PullRequest["reviews"] {
  return reviews.flatMap(({ author, body, state, viewerDidAuthor }) => {
    const verdict =
      state === "APPROVED" ? "approved" : state === "CHANGES_REQUESTED" ? "requested changes" : "commented";
    return viewerDidAuthor || (verdict === "commented" && !body) ? [] : [{ author: nameOf(author), verdict, body }];
  });
}

type Page<T> = z.infer<ReturnType<typeof pageOf<T>>>;

async function allPages<T>(read: (after: string | null) => Promise<Page<T>>, first?: Page<T>): Promise<T[]> {
  let page = first ?? (await read(null));
  const nodes = [...page.nodes];
  while (page.pageInfo.hasNextPage) {
    page = await read(page.pageInfo.endCursor);
    nodes.push(...page.nodes);
  }
  return nodes;
}

function placeOf(thread: z.infer<typeof ReviewThread>, head: string): Pick<ForgeThread, "side" | "places" | "quote"> {
  const side = thread.diffSide === "LEFT" ? "old" : "new";
  if (thread.subjectType === "FILE") return { side: "new", places: [], quote: [] };
  const [opening] = thread.opening.nodes;
  // A range that begins on the other side keeps only its last line.
  const isOneSided = (thread.startDiffSide ?? thread.diffSide) === thread.diffSide;
  const at = (commit: string | undefined, start: number | null, endLine: number | null) =>
    commit && endLine ? [{ commit, line: Math.min((isOneSided && start) || endLine, endLine), endLine }] : [];
  const places = [
    ...at(thread.isOutdated ? undefined : head, thread.startLine, thread.line),
    ...at(opening?.originalCommit?.oid, thread.originalStartLine, thread.originalLine),
  ];
  // The hunk ends at the commented line.
  const own = (opening?.diffHunk ?? "")
    .split(/\r?\n/)
    .filter((line) => line[0] === " " || line[0] === (side === "old" ? "-" : "+"));
  const count =
    isOneSided && thread.originalStartLine && thread.originalLine
      ? thread.originalLine - thread.originalStartLine + 1
      : 1;
  return { side, places, quote: own.slice(-Math.max(1, count)).map((line) => line.slice(1).replace(/\r$/, "")) };
}

export async function readPull(
  ask: Ask,
  url: string,
  address: { owner: string; name: string; number: number },
): Promise<PullState> {
  const inThis = async <T>(query: string, fields: z.ZodMiniType<T>, more = {}): Promise<T> =>
    (await ask(query, { ...address, ...more }, inPull(fields))).repository.pullRequest;
  const details = await inThis(PULL, Details);
  const reviews = await allPages(
    async (after) => (await inThis(REVIEWS, z.object({ page: pageOf(Review) }), { after })).page,
  );
  const nodes = await allPages(async (after) => {
    const { page, headRefOid } = await inThis(
      THREADS,
      z.object({ headRefOid: z.string(), page: pageOf(ReviewThread) }),
      { after },
    );
    if (headRefOid === details.headRefOid) return page;
    throw new Failure("conflict", "the pull request got new commits while it was being read; try again");
  });
  const threads: ForgeThread[] = [];
  for (const thread of nodes) {
    const { id, path, isResolved: resolved } = thread;
    const all = await allPages(
      async (after) =>
        (await ask(REPLIES, { id, after }, z.object({ node: z.object({ comments: Comments }) }))).node.comments,
      thread.comments,
    );
    // What the person has typed on GitHub and not submitted is not ours to show.
    const comments = all
      .filter(({ state }) => state !== "PENDING")
      .map(({ id, body, createdAt, author, viewerDidAuthor }) => ({
        id,
        body,
        createdAt,
        author: nameOf(author),
        isOwn: viewerDidAuthor,
      }));
    if (comments.length > 0) threads.push({ id, path, resolved, comments, ...placeOf(thread, details.headRefOid) });
  }
  const own = reviews.filter(({ viewerDidAuthor }) => viewerDidAuthor);
  const { number, title, body, author, state, viewerDidAuthor: isOwn } = details;
  return {
    pull: {
      ...{
        url,
        number,
        title,
        body,
        isOwn,
        author: nameOf(author),
        state: STATES[state],
        reviews: summariesOf(reviews),
      },
      ...{
        head: details.headRefOid,
        headName: details.headRefName,
        base: details.baseRefOid,
        baseName: details.baseRefName,
      },
    },
    threads,
    ownReviews: own.filter((review) => review.state !== "PENDING").map((review) => review.body),
    hasPendingReview: own.some((review) => review.state === "PENDING"),
  };
}

/** The lines that each diff block of a file's patch spans. */
export function rangesIn(path: string, patch = ""): DiffRanges {
  const lines = (start = "", count = "1") =>
    Number(count) > 0 ? { line: Number(start), endLine: Number(start) + Number(count) - 1 } : undefined;
  return [...patch.matchAll(/^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm)].map(
    ([, oldStart, oldCount, newStart, newCount]) => ({
      path,
      old: lines(oldStart, oldCount),
      new: lines(newStart, newCount),
    }),
  );
}
