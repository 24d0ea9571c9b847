import * as z from "zod";
import { SentReview } from "./agent.ts";
import { Ordinal, RepoPath, Scope, ScopeOrWorktree, Side } from "./common.ts";
import type { Requests } from "./declare.ts";
import { Thread, Timing } from "./thread.ts";

export const RoundChange = z
  .object({
    path: RepoPath,
    side: Side.describe("`old` where lines were only removed"),
    line: Ordinal.optional().describe("Left out for a change without lines, such as a rename or a binary file"),
    endLine: Ordinal.optional(),
    replaces: z.object({ line: Ordinal, endLine: Ordinal }).optional().describe("The old lines that these replaced"),
  })
  .describe("Changed lines with no unchanged one among them, in the `round` scope");
export type RoundChange = z.infer<typeof RoundChange>;

export const RoundThread = z.object({
  id: z.string(),
  outcome: z.enum(["changed", "replied", "untouched"]),
  text: z.string().describe("The outcome for the person: `Resolved with no change`"),
  confirmed: z.boolean().describe("The person has resolved it. `thread/resolve` does that, also after an agent has"),
  changes: z.array(RoundChange).describe("The changes at it"),
  thread: Thread,
});
export type RoundThread = z.infer<typeof RoundThread>;

export const Round = z
  .object({
    review: SentReview.pick({ verdict: true, sentAt: true }),
    scope: Scope.describe("Shows all of its changes"),
    summary: z.string().describe("The account in one line"),
    threads: z.array(RoundThread),
    unasked: z.array(RoundChange).describe("The changes that are at no comment"),
  })
  .describe("What has become of the review that was sent last");
export type Round = z.infer<typeof Round>;

export const roundRequests = {
  "round/get": {
    summary: "The round's account, or nothing before a review is sent. Checks git first, unless `live`.",
    params: z.object({ live: z.boolean().default(false) }),
    result: Round.nullable(),
  },
  "round/askUndo": {
    summary: "Starts a thread that asks the agent to undo a diff block, in any scope. No file is written.",
    params: z.object({
      scope: ScopeOrWorktree,
      path: RepoPath,
      block: Ordinal,
      stamp: z.string().optional().describe("Of the diff that was on screen; refused if the file has changed since"),
      ignoreWhitespace: z.boolean().default(false),
      only: z.object({ side: Side, line: Ordinal }).optional().describe("Just the block's change that has this line"),
      when: Timing.optional(),
    }),
    result: Thread,
    userOnly: true,
  },
} satisfies Requests;
