import * as z from "zod";
import { Nothing, ReviewId, Timestamp } from "./common.ts";
import type { Requests } from "./declare.ts";

export const ReviewSummary = z.object({
  id: ReviewId,
  name: z.string().describe("Its branch, commit or change, as it was last seen"),
  root: z.string().describe("Its worktree"),
  place: z
    .enum(["current", "here", "other-worktree", "gone"])
    .describe(
      "`here`: other work in this worktree. `gone`: its worktree was deleted, or another repository took its path",
    ),
  open: z.int().describe("Its threads that are open or undelivered"),
  undelivered: z.int(),
  threads: z.int().describe("All of them, with the archive"),
  plans: z.int(),
  usedAt: Timestamp,
});
export type ReviewSummary = z.infer<typeof ReviewSummary>;

export const identityRequests = {
  "review/list": {
    summary: "The repository's reviews that hold anything, the current one first.",
    params: Nothing,
    result: z.array(ReviewSummary),
  },
  "review/restore": {
    summary:
      "Adds a review's threads, plans and marks to the current one. For one that is `gone`, the server ends, and the next has that worktree's reviews in place of this one's.",
    params: z.object({ id: ReviewId }),
    result: ReviewSummary,
    userOnly: true,
  },
} satisfies Requests;
