// Aids to reading a large change. A surface asks for them after its first frame, and again after `review/changed`.
import * as z from "zod";
import { Ordinal, Pathspec, RepoPath, Scope, ScopeOrWorktree, Side, Timestamp } from "./common.ts";
import type { Requests } from "./declare.ts";

export const FlagKind = z.enum([
  "test-removed",
  "test-skipped",
  "assertion-changed",
  "check-suppressed",
  "config-changed",
  "dependency-added",
]);
export type FlagKind = z.infer<typeof FlagKind>;

export const Flag = z
  .object({
    kind: FlagKind,
    label: z.string().describe("What happened, in a few words: `Assertion removed`"),
    path: RepoPath,
    side: Side,
    line: Ordinal,
    text: z.string().describe("That line, without its indentation"),
    was: z.string().optional().describe("The line that it replaced"),
    stamp: z.string().describe("Of the file's diff. Mark nothing in a diff that has another"),
  })
  .describe("A changed line that may weaken a check. A pointer, never a verdict");
export type Flag = z.infer<typeof Flag>;

const MoveEnd = z.object({
  path: RepoPath,
  line: Ordinal,
  stamp: z.string().describe("Of the file's diff. Mark or fold nothing in a diff that has another"),
});

export const Move = z
  .object({
    from: MoveEnd.describe("The first removed line, on the old side"),
    to: MoveEnd.describe("The first added line, on the new side"),
    lines: z.int().describe("How many follow each other at both ends, the same but for indentation"),
    foldable: z.boolean().describe("False where the indentation changed, and may have meaning"),
  })
  .describe("Code that left one place and arrived at another");
export type Move = z.infer<typeof Move>;

export const Commit = z.object({
  id: z.string(),
  subject: z.string(),
  message: z.string().describe("All of it, the subject included"),
  author: z.string(),
  authoredAt: Timestamp,
  scope: Scope.describe("Shows this commit alone"),
});
export type Commit = z.infer<typeof Commit>;

export const SearchHit = z.object({
  path: RepoPath,
  line: Ordinal.describe("In the working tree"),
  text: z.string().describe("The line without its indentation, or of a long one the part around the match"),
  definition: z.boolean().optional().describe("It looks like the word's definition"),
});
export type SearchHit = z.infer<typeof SearchHit>;

const Hits = z.object({ hits: z.array(SearchHit), more: z.boolean().describe("There are others, past the limit") });
const SearchText = z
  .string()
  .min(1)
  .max(1000)
  .regex(/^[^\0\n]*$/, "must be one line");

const OfScope = z.object({
  scope: ScopeOrWorktree,
  live: z.boolean().default(false).describe("For surfaces: trust the watcher"),
});
const Unread = z.array(RepoPath).describe("Files whose change is too large to be examined");

const InSeries = z.object({
  scope: Scope,
  within: Scope.default({ kind: "branch" }).describe("The branch or range whose commits are being read"),
});

export const readingRequests = {
  "flag/list": {
    summary: "The flags of a scope, the gravest kind first.",
    params: OfScope.extend({ pathspec: Pathspec.optional() }),
    result: z.object({ flags: z.array(Flag), unread: Unread }),
  },
  "move/list": {
    summary: "The moved code of a scope, within and between files. No line is in two moves.",
    params: OfScope,
    result: z.array(Move),
  },
  "commit/list": {
    summary: "The commits that a scope spans, oldest first. For a scope that spans none by its nature, the branch's.",
    params: z.object({ scope: Scope.default({ kind: "branch" }) }),
    result: z.object({
      label: z.string().describe("Whose commits they are, for a title"),
      commits: z.array(Commit),
      earlier: z.int().describe("Older ones past the limit, which are only counted"),
    }),
  },
  "scope/step": {
    summary: "The next or the previous turn, or else commit. From any other scope, the first or the last commit.",
    params: InSeries.extend({ forward: z.boolean() }),
    result: z.object({ scope: Scope.optional(), text: z.string().optional().describe("Why there is none") }),
  },
  "scope/intro": {
    summary: "What to read before the diff of one commit, turn or pull request: its message, prompt or description.",
    params: InSeries,
    result: z.object({ heading: z.string(), text: z.string() }).nullable(),
  },
  "search/text": {
    summary: "Finds text in every file that is not ignored. Case counts only if the text has a capital.",
    params: z.object({ text: SearchText }),
    result: Hits,
  },
  "search/uses": {
    summary: "Finds a whole word in every file that is not ignored, its likely definitions first.",
    params: z.object({ word: SearchText, near: RepoPath.optional().describe("Files like this one come first") }),
    result: Hits,
  },
} satisfies Requests;
