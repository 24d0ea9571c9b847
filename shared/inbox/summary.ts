// What each server keeps on disk for the inbox, so that listing the worktrees starts none.

import { join } from "node:path";
import * as z from "zod/mini";
import { stateHome } from "../places.ts";
import { writeJson } from "../sessions/files.ts";

/** A reader shows no detail of a summary in another format. Fields can be added without changing it. */
export const SUMMARY_FORMAT = 1;

export const Summary = z.object({
  format: z.literal(SUMMARY_FORMAT),
  branch: z.optional(z.string()),
  /** The plans that somebody waits for, the longest wait first. One with a session waits only while that is live. */
  plans: z.array(
    z.object({
      id: z.string(),
      title: z.string(),
      agent: z.optional(z.string()),
      session: z.optional(z.string()),
      submittedAt: z.number(),
    }),
  ),
  /** What agents wrote that the person has not had on screen, oldest first. */
  unread: z.array(z.object({ id: z.string(), agent: z.string(), writtenAt: z.number() })),
  /** `turn`: the working tree has none, so these are the last turn's, which the agent has committed. */
  unviewed: z.optional(z.object({ files: z.number(), scope: z.enum(["worktree", "turn"]) })),
  /** When the person last sent the review. 0 if never. */
  sentAt: z.number(),
});
export type Summary = z.infer<typeof Summary>;

export const summaryFile = (stateDir: string): string => join(stateDir, "summary.json");

/** One folder for all worktrees, so that an inbox needs one watch however many there are. */
export const inboxDir = (): string => join(stateHome(), "inbox");

/** Tells every open inbox that a summary has changed. */
export const ringBell = (): void => writeJson(join(inboxDir(), "changed"), {});
