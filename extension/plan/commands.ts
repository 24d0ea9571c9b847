import { window } from "vscode";
import { agentLabel, decisionLabel } from "../../shared/plan/labels.ts";
import type { HeldSession, PlanSummary } from "../../shared/protocol/index.ts";
import { plural } from "../../shared/text/lines.ts";
import { type Commands, mention, tell } from "../messages.ts";
import type { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";
import { openSincePlan } from "../views/plans.ts";
import { line } from "../views/tree.ts";
import type { PlanPanels } from "./panels.ts";

export function planCommands(reviews: Reviews, panels: PlanPanels): Commands {
  /** The waiting plan; with several or none, the one that the person picks. */
  async function choosePlan(): Promise<{ review: Review; plan: PlanSummary } | undefined> {
    const all = reviews.require().flatMap((review) => review.plans.map((plan) => ({ review, plan })));
    const waiting = all.filter(({ plan }) => plan.state === "pending");
    if (waiting.length === 1) return waiting[0];
    if (all.length === 0) return void tell("no agent has submitted a plan yet.");
    const items = (waiting.length > 0 ? waiting : all.reverse()).map(({ review, plan }) => ({
      review,
      plan,
      label: line(plan.title),
      description: line(`${decisionLabel(plan)} · from ${agentLabel(plan.agent)} · ${review.name}`),
    }));
    return window.showQuickPick(items, { placeHolder: "Which plan?" });
  }

  async function reviewPlan(review?: Review, id?: string): Promise<void> {
    const plan = review?.plans.find((one) => one.id === id);
    const chosen = review && plan ? { review, plan } : await choosePlan();
    if (chosen) panels.open(chosen.review, chosen.plan, "take");
  }

  async function release(row?: { review?: Review; session?: HeldSession }): Promise<void> {
    const holding = reviews.require().filter(({ held }) => held.length > 0);
    if (holding.length === 0) return mention("no agent is held");
    const review = row?.review ?? (holding.length === 1 ? holding[0] : await reviews.choose());
    const result = await review?.request("plan/release", { id: row?.session?.planId });
    if (result) mention(`${plural(result.released, "agent session")} may edit again`);
  }

  return { reviewPlan, release, openSincePlan };
}
