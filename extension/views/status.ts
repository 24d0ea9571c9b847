import { Disposable, ThemeColor } from "vscode";
import { heldLabel } from "../../shared/plan/labels.ts";
import { plural } from "../../shared/text/lines.ts";
import { hasUnread, isHeld, isOpen } from "../../shared/thread-state.ts";
import type { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";
import { put, statusItem } from "./status-item.ts";

function reviewText(all: Review[]): string | undefined {
  if (all.some((review) => review.offline)) return "$(debug-disconnect) Review offline";
  if (!all.some((review) => review.snapshot ?? review.scopeProblem)) return undefined;
  const open = all.flatMap((review) => review.threads.filter(isOpen));
  const held = open.filter(isHeld).length;
  const unsent = open.filter((thread) => !thread.delivered && !isHeld(thread)).length;
  const unread = all.flatMap((review) => review.threads.filter(hasUnread)).length;
  if (open.length + unread === 0) return "$(comment-discussion) Review";
  const counts = [
    plural(open.length, "comment"),
    unread && `${unread} unread`,
    unsent && `${unsent} not delivered`,
    held && `${held} held`,
  ];
  return `$(comment-discussion) ${counts.filter(Boolean).join(", ")}`;
}

export function showStatus(reviews: Reviews): Disposable {
  const review = statusItem("review", "Lookover review", "lookover.open", -1);
  const plan = statusItem("plan", "Lookover plan", "lookover.reviewPlan", -2);
  const gate = statusItem("gate", "Lookover gate", "lookover.release", -3);
  plan.backgroundColor = new ThemeColor("statusBarItem.warningBackground");

  function draw(): void {
    const { all } = reviews;
    const waiting = all.flatMap(({ planQueue }) => planQueue);
    const held = all.flatMap((one) => one.held);
    put(review, reviewText(all), all.find((one) => one.offline)?.offline ?? "Open the review");
    const plans = waiting.length === 1 ? "Plan" : `${waiting.length} plans`;
    put(
      plan,
      waiting.length > 0 ? `$(checklist) ${plans} waiting` : undefined,
      waiting.map(({ title }) => title).join("\n"),
    );
    const isGated = held.length > 0 && waiting.length === 0;
    put(gate, isGated ? "$(lock) Release edits" : undefined, held.map(heldLabel).join("\n"));
  }
  return Disposable.from(review, plan, gate, reviews.onDidChange(draw), reviews.onDidChangeList(draw));
}
