import { type Disposable, ThemeIcon } from "vscode";
import { agentLabel, COVERAGE_LABELS, decisionLabel, heldLabel, severalPlans } from "../../shared/plan/labels.ts";
import type { PlanCoverage, PlanState, PlanSummary } from "../../shared/protocol/index.ts";
import { capitalized } from "../../shared/text/lines.ts";
import { show } from "../documents/open.ts";
import type { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";
import { group, line, type Row, reviewTree, run } from "./tree.ts";

const STATE_ICONS: Record<PlanState, string> = {
  pending: "bell-dot",
  approved: "pass",
  edited: "edit",
  rejected: "circle-slash",
  closed: "close",
  withdrawn: "arrow-right",
};

export async function openSincePlan(review: Review, path: string): Promise<void> {
  // That scope starts at the last approval, so it may lack what was done under an earlier plan.
  const staysInScope = review.coverage?.otherPlans && review.file(path);
  await show(review, { scope: staysInScope ? review.scope : { kind: "since-plan" }, path, block: 1 }, "take");
}

function coverageRows(review: Review, coverage: PlanCoverage): Row[] {
  const several = severalPlans(coverage);
  return (Object.keys(COVERAGE_LABELS) as (keyof typeof COVERAGE_LABELS)[]).flatMap((list) => {
    const files = coverage[list].map((path) => ({
      label: line(path),
      command: list === "namedNotChanged" ? undefined : run("openSincePlan", review, path),
    }));
    const label = `${capitalized(COVERAGE_LABELS[list])}${several ? ` (${several})` : ""}`;
    return group(`coverage ${list}`, label, files, list !== "namedAndChanged");
  });
}

function planRows(review: Review, plan: PlanSummary): Row[] {
  const revision = plan.revision > 1 ? [`revision ${plan.revision}`] : [];
  const description = line([decisionLabel(plan), ...revision, `from ${agentLabel(plan.agent)}`].join(" · "));
  const row = {
    id: plan.id,
    label: line(plan.title),
    description,
    tooltip: `${line(plan.title)}\n${description}`,
    iconPath: new ThemeIcon(STATE_ICONS[plan.state]),
    command: run("reviewPlan", review, plan.id),
  };
  return review.coverage?.planId === plan.id ? [row, ...coverageRows(review, review.coverage)] : [row];
}

function rows(review: Review): Row[] {
  const held = review.held.map((session) => ({
    session,
    label: line(heldLabel(session)),
    iconPath: new ThemeIcon("lock"),
    contextValue: "held",
  }));
  return [...held, ...[...review.plans].reverse().flatMap((plan) => planRows(review, plan))];
}

export function showPlans(reviews: Reviews): Disposable {
  return reviewTree("lookover.plans", reviews, { rows });
}
