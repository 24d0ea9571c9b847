import { Disposable, StatusBarAlignment, type StatusBarItem, ThemeColor, window } from "vscode";
import { heldLabel } from "../../shared/plan/labels.ts";
import { plural } from "../../shared/text/lines.ts";
import { isOpen } from "../../shared/threads/open.ts";
import type { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";

function item(id: string, name: string, command: string, priority: number): StatusBarItem {
  return Object.assign(window.createStatusBarItem(id, StatusBarAlignment.Left, priority), { name, command });
}

function put(into: StatusBarItem, text: string | undefined, tooltip: string): void {
  Object.assign(into, { text, tooltip });
  if (text) into.show();
  else into.hide();
}

function reviewText(all: Review[]): string | undefined {
  if (all.some((review) => review.offline)) return "$(debug-disconnect) Review offline";
  if (!all.some((review) => review.snapshot ?? review.scopeProblem)) return undefined;
  const open = all.flatMap((review) => review.threads.filter(isOpen));
  const unsent = open.filter((thread) => !thread.delivered).length;
  if (open.length === 0) return "$(comment-discussion) Review";
  return `$(comment-discussion) ${plural(open.length, "comment")}${unsent > 0 ? `, ${unsent} not delivered` : ""}`;
}

export function showStatus(reviews: Reviews): Disposable {
  const review = item("review", "Lookover review", "lookover.open", -1);
  const plan = item("plan", "Lookover plan", "lookover.reviewPlan", -2);
  const gate = item("gate", "Lookover gate", "lookover.release", -3);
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
    const isHeld = held.length > 0 && waiting.length === 0;
    put(gate, isHeld ? "$(lock) Release edits" : undefined, held.map(heldLabel).join("\n"));
  }
  return Disposable.from(review, plan, gate, reviews.onDidChange(draw), reviews.onDidChangeList(draw));
}
