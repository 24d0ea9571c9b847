// The second look: what became of each thread, and what else changed.

import { commands } from "vscode";
import { Failure } from "../../shared/errors.ts";
import { blockAtCursor } from "../cursor/block.ts";
import { inChosenReview } from "../cursor/steps.ts";
import { show } from "../documents/open.ts";
import type { Commands } from "../messages.ts";
import { mention } from "../messages.ts";
import type { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";

export function roundCommands(reviews: Reviews): Commands {
  /** The thread that the walk stopped at last. */
  let reached: { review: Review; id: string } | undefined;

  function reach(next: typeof reached): void {
    reached = next;
    void commands.executeCommand("setContext", "lookover.atRoundThread", next !== undefined);
  }

  async function walk(review: Review): Promise<void> {
    if (review.scope.kind !== "round") await review.setScope({ kind: "round" });
    await review.refreshAids();
    const { round } = review.aids;
    if (!round) return;
    const { thread, change, text } = review.aids.walk.next(round);
    reach(thread && { review, id: thread.id });
    if (thread) await commands.executeCommand("lookover.openThread", review, thread.thread);
    if (change) await show(review, { ...change, scope: round.scope }, "take");
    review.showRoundStop(text);
  }

  async function confirmAndWalk(): Promise<void> {
    if (reached?.review.scope.kind !== "round")
      throw new Failure("not-found", "walk through the round to a thread first");
    await reached.review.request("thread/resolve", { id: reached.id, resolved: true });
    await walk(reached.review);
  }

  async function askUndo(): Promise<void> {
    const { review, scope, path, block, stamp, side, line } = await blockAtCursor(reviews);
    // A block of the round may also hold a change that was asked for.
    const isUnasked = review.aids.round?.unasked.some(
      (each) => each.path === path && each.side === side && (each.line ?? 0) <= line && line <= (each.endLine ?? 0),
    );
    await review.request("round/askUndo", { scope, path, block, stamp, only: isUnasked ? { side, line } : undefined });
    mention("a comment asks the agent to undo this; no file was changed");
  }

  return { walkRound: inChosenReview(reviews, walk), confirmAndWalk, askUndo };
}
