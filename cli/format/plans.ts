import { COVERAGE_LABELS, planCommentPlace } from "../../shared/plan/labels.ts";
import type { Plan, PlanComment, PlanCoverage, PlanRevision, PlanSummary } from "../../shared/protocol/index.ts";
import { capitalized } from "../../shared/text/lines.ts";
import { visibleLine } from "../../shared/text/visible.ts";
import { indented } from "../output.ts";

export function planLine(plan: PlanSummary): string {
  const facts = [
    plan.agent && `from ${plan.agent}`,
    plan.revision > 1 && `revision ${plan.revision}`,
    plan.decidedIn && `decided in ${plan.decidedIn}`,
    plan.holdsGate && "edits denied",
  ].filter(Boolean);
  return visibleLine(`${plan.id}  ${plan.state}  ${plan.title}${facts.length ? `  (${facts.join(", ")})` : ""}`);
}

function remarks({ reason, comments }: { reason?: string; comments: PlanComment[] }): string[] {
  const commentLines = (comment: PlanComment): string[] => [
    `  Comment on ${planCommentPlace(comment)}:`,
    ...indented(comment.body, "    "),
  ];
  return [...(reason ? ["  Reason:", ...indented(reason, "    ")] : []), ...comments.flatMap(commentLines)];
}

export function planLines(plan: Plan): string[] {
  return [planLine(plan), ...remarks(plan), "", plan.markdown];
}

export function historyLines(revisions: PlanRevision[]): string[] {
  return revisions.flatMap((revision) => [
    visibleLine(`Revision ${revision.revision}  ${revision.state}  ${revision.title}  (${revision.submittedAt})`),
    ...remarks(revision),
  ]);
}

export function coverageLines(coverage: PlanCoverage): string[] {
  const group = (list: keyof typeof COVERAGE_LABELS): string[] =>
    coverage[list].length
      ? [`${capitalized(COVERAGE_LABELS[list])}:`, ...coverage[list].map((path) => `  ${visibleLine(path)}`)]
      : [];
  return [
    visibleLine(
      `Since plan ${coverage.planId} "${coverage.title}" was approved${coverage.headMoved ? " (HEAD has moved)" : ""}`,
    ),
    ...(["changedNotNamed", "unsure", "namedNotChanged", "namedAndChanged"] as const).flatMap(group),
  ];
}
