import { COVERAGE_LABELS, FIELD_LABELS, planCommentPlace } from "../../shared/plan/labels.ts";
import type {
  Plan,
  PlanComment,
  PlanCoverage,
  PlanReview,
  PlanRevision,
  PlanSummary,
} from "../../shared/protocol/index.ts";
import { capitalized } from "../../shared/text/lines.ts";
import { visibleLine } from "../../shared/text/visible.ts";
import { indented } from "../output.ts";

export function planLine(plan: PlanSummary): string {
  const facts = [
    plan.agent && `from ${plan.agent}`,
    plan.revision > 1 && `revision ${plan.revision}`,
    plan.decidedIn && `decided in ${plan.decidedIn}`,
    plan.state === "pending" && !plan.popsUp && "nobody is listening",
    plan.holdsGate && "edits denied",
  ].filter(Boolean);
  return visibleLine(`${plan.id}  ${plan.state}  ${plan.title}${facts.length ? `  (${facts.join(", ")})` : ""}`);
}

export function remarkLines({ reason, comments }: { reason?: string; comments: PlanComment[] }): string[] {
  const commentLines = (comment: PlanComment): string[] => [
    `  Comment on ${planCommentPlace(comment)}:`,
    ...indented(comment.body, "    "),
  ];
  return [...(reason ? ["  Reason:", ...indented(reason, "    ")] : []), ...comments.flatMap(commentLines)];
}

export function planLines(plan: Plan): string[] {
  return [planLine(plan), ...remarkLines(plan), "", plan.markdown];
}

export function historyLines(revisions: PlanRevision[]): string[] {
  return revisions.flatMap((revision) => [
    visibleLine(`Revision ${revision.revision}  ${revision.state}  ${revision.title}  (${revision.submittedAt})`),
    ...remarkLines(revision),
  ]);
}

export function draftLines({ edit, comment, reason, unsent }: PlanReview): string[] {
  const part = (heading: string, text: string | undefined): string[] => (text ? [`${heading}:`, text, ""] : []);
  const lines = [
    ...part("Your edit", edit),
    ...part(
      `Your unfinished comment on ${planCommentPlace(comment ?? {})}, which goes with any decision`,
      comment?.body,
    ),
    ...part("Your unfinished reason, which goes with a rejection", reason),
    ...unsent.flatMap(({ field, revision, text }) => part(`Unsent ${FIELD_LABELS[field]}, revision ${revision}`, text)),
  ];
  return lines.length > 0 ? lines : ["Nothing is unsent"];
}

export function coverageLines(coverage: PlanCoverage): string[] {
  const group = (list: keyof typeof COVERAGE_LABELS): string[] =>
    coverage[list].length
      ? [`${capitalized(COVERAGE_LABELS[list])}:`, ...coverage[list].map((path) => `  ${visibleLine(path)}`)]
      : [];
  return [
    ...(coverage.otherPlans ?? []).map(({ planId, title }) =>
      visibleLine(`Since plan ${planId} "${title}" was approved, and`),
    ),
    visibleLine(
      `${coverage.otherPlans ? "since" : "Since"} plan ${coverage.planId} "${coverage.title}" was approved${coverage.headMoved ? " (HEAD has moved)" : ""}`,
    ),
    ...(["changedNotNamed", "unsure", "namedNotChanged", "namedAndChanged"] as const).flatMap(group),
  ];
}
