import * as z from "zod";
import { Nothing, Ordinal, RepoPath, Scope, ScopeOrWorktree, SessionRef, Timestamp } from "./common.ts";
import type { Events, Requests } from "./declare.ts";
import { Stats } from "./review.ts";

export const Turn = z
  .object({
    number: Ordinal.describe("Counts this worktree's turns, of all sessions"),
    session: z.string(),
    agent: z.string(),
    prompt: z.string().describe("Empty where nobody typed one, as when a sent review woke the agent"),
    title: z.string().describe("The prompt as one short line, or words for its absence"),
    startedAt: Timestamp,
    endedAt: Timestamp.optional().describe("Left out while it runs"),
    stats: Stats,
    caveat: z.string().optional().describe("Why some of its changes may not be its own"),
    scope: Scope,
  })
  .describe("An agent's work from a prompt to its stop");
export type Turn = z.infer<typeof Turn>;

export const BlockOrigin = z.object({
  block: Ordinal,
  turns: z.array(Ordinal).describe("The turns known to have written some of it, the latest first"),
  text: z.string().describe("Who wrote it, for the person, or that this cannot be told"),
});
export type BlockOrigin = z.infer<typeof BlockOrigin>;

export const turnRequests = {
  "turn/list": {
    summary: "The recorded turns, oldest first.",
    params: z.object({ last: Ordinal.optional().describe("Only this many of the latest") }),
    result: z.array(Turn),
  },
  "turn/origins": {
    summary:
      "Which turns wrote each diff block of a file. It reads every turn that touched the file, so ask on demand.",
    params: z.object({ scope: ScopeOrWorktree, path: RepoPath, ignoreWhitespace: z.boolean().default(false) }),
    result: z.object({
      stamp: z.string().describe("Of the diff that the blocks count in"),
      blocks: z.array(BlockOrigin),
    }),
  },
  "turn/record": {
    summary: "A session's record shows that a turn began or ended. Returns once the working tree has been copied.",
    params: z.object({ session: SessionRef, prompt: z.string().optional() }),
    result: Nothing,
  },
} satisfies Requests;

export const turnEvents = {
  "turn/changed": { summary: "A turn began or ended.", params: z.object({ number: Ordinal }) },
} satisfies Events;
