// Pull requests. The client that the person asked talks to the forge, and the server only stores and places what it brings.
import * as z from "zod";
import { Nothing, Ordinal, PullUrl, RepoPath, Scope, Side } from "./common.ts";
import type { Requests } from "./declare.ts";
import { ShownFile } from "./review.ts";
import { Timing } from "./thread.ts";

const CommitId = z.string().regex(/^[0-9a-f]{40,64}$/);
const ForgeId = z.string().min(1).max(200);
const Lines = z.object({ line: Ordinal, endLine: Ordinal });

export const PullRequest = z.object({
  url: PullUrl,
  number: Ordinal,
  title: z.string(),
  body: z.string(),
  author: z.string(),
  state: z.enum(["open", "closed", "merged"]),
  isOwn: z.boolean().describe("The person opened it, so they cannot approve it"),
  head: CommitId,
  headName: z.string(),
  base: CommitId,
  baseName: z.string(),
  reviews: z
    .array(
      z.object({
        author: z.string(),
        verdict: z.enum(["commented", "approved", "requested changes"]),
        body: z.string(),
      }),
    )
    .optional()
    .describe("Other people's verdicts and summaries, oldest first"),
});
export type PullRequest = z.infer<typeof PullRequest>;

export const ForgeThread = z.object({
  id: ForgeId,
  path: RepoPath,
  side: Side,
  resolved: z.boolean(),
  places: z
    .array(Lines.extend({ commit: CommitId }))
    .describe("Its lines at heads of the pull request, the latest first. None for a whole file"),
  quote: z.array(z.string()).describe("The code that it was written about, as far as the forge says"),
  comments: z
    .array(
      z.object({ id: ForgeId, author: z.string(), body: z.string(), createdAt: z.iso.datetime(), isOwn: z.boolean() }),
    )
    .min(1),
});
export type ForgeThread = z.infer<typeof ForgeThread>;

export const DiffRanges = z
  .array(z.object({ path: z.string(), old: Lines.optional(), new: Lines.optional() }))
  .describe("The diff blocks as the forge has them, outside which it refuses a comment");
export type DiffRanges = z.infer<typeof DiffRanges>;

export const Outgoing = z
  .object({
    id: z.string().describe("A comment's or reply's id, or a thread's with `:state` after it"),
    kind: z.enum(["comment", "in-summary", "reply", "resolve", "reopen"]),
    label: z.string().describe("What it is and where it goes, for the person"),
    isDefault: z.boolean().describe("False for an agent's words, and for words to an agent: those go only if included"),
    text: z.string().describe("As it will read"),
    body: z.string().describe("The same, with the hidden marks by which it is known again"),
    forgeThread: ForgeId.optional(),
    place: Lines.extend({ path: RepoPath, side: Side }).optional(),
  })
  .describe("One thing that can be posted");
export type Outgoing = z.infer<typeof Outgoing>;

export const pullRequests = {
  "pull/load": {
    summary:
      "Stores a pull request whose commits can be read, and takes in its threads. Loading it again adds no twins.",
    params: z.object({
      pull: PullRequest,
      threads: z.array(ForgeThread),
      ownReviews: z.array(z.string()).describe("The summaries that the person has posted"),
      toWorkingTree: z
        .boolean()
        .default(false)
        .describe("Its threads follow the working tree, and can be handed to an agent"),
    }),
    result: z.object({
      scope: Scope,
      threads: z.int(),
      open: z.int(),
      added: z.int().describe("Comments and replies that are new"),
      headMoved: z.boolean(),
    }),
    userOnly: true,
  },
  "pull/list": {
    summary: "The pull requests that were loaded in this worktree, the latest first.",
    params: Nothing,
    result: z.array(z.object({ pull: PullRequest, scope: Scope, hasUnposted: z.boolean() })),
    userOnly: true,
  },
  "pull/handOver": {
    summary: "Lets the agent have threads that were brought to the working tree. Without ids, all open ones.",
    params: z.object({ ids: z.array(z.string().max(64)).optional(), when: Timing.default("now") }),
    result: z.object({ count: z.int() }),
    userOnly: true,
  },
  "pull/outgoing": {
    summary: "What has not been posted yet, and how each part would be.",
    params: z.object({ url: PullUrl, ranges: DiffRanges }),
    result: z.array(Outgoing),
    userOnly: true,
  },
  "pull/look": {
    summary: "A review was posted, which counts as a look at these files.",
    params: z.object({ shown: z.array(ShownFile) }),
    result: Nothing,
    userOnly: true,
  },
} satisfies Requests;
