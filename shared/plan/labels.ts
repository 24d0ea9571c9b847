// The words that every surface uses for plans and the gate.
import { traitsOf } from "../agents.ts";
import type { PlanField } from "../drafts.ts";
import { linesLabel } from "../labels.ts";
import type {
  HeldSession,
  PlanComment,
  PlanCoverage,
  PlanOutcome,
  PlanRevision,
  PlanSummary,
} from "../protocol/index.ts";

export const PLAN_STATE_LABELS: Record<PlanRevision["state"], string> = {
  pending: "waiting for review",
  approved: "approved",
  edited: "sent back with edits",
  rejected: "rejected",
  closed: "closed without a decision",
  withdrawn: "handed to the agent's own prompt",
  replaced: "replaced by a revision",
};

/** For a key bar or a button. */
export const OUTCOME_ACTIONS: Record<PlanOutcome, string> = {
  approved: "Approve",
  edited: "Send back",
  rejected: "Reject",
  closed: "Close",
};

/** An unknown agent's name is as it gave it: pass the result through `visibleLine` for a terminal. */
export function agentLabel(agent: string | undefined): string {
  return agent === undefined ? "the command line" : (traitsOf(agent)?.label ?? agent);
}

/** The title for a label that says "plan" itself. The planning rules ask for a heading that starts with "Plan:". */
export function planSubject({ title }: { title: string }): string {
  return title.replace(/^plan: +(?=\S)/i, "");
}

/** `approved in VS Code`. A pending plan is said to wait only while somebody listens for the decision. */
export function decisionLabel(plan: Pick<PlanSummary, "state" | "decidedIn"> & { popsUp?: boolean }): string {
  if (plan.state === "pending" && plan.popsUp === false) return "undecided, and nobody is listening";
  return `${PLAN_STATE_LABELS[plan.state]}${plan.decidedIn ? ` in ${plan.decidedIn}` : ""}`;
}

/** `line 4`, `lines 4-6` or `the whole plan`. */
export function planCommentPlace(comment: Pick<PlanComment, "line" | "endLine" | "quote">): string {
  return linesLabel(comment) || (comment.quote?.length ? "lines that were since removed" : "the whole plan");
}

export const FIELD_LABELS: Record<PlanField, string> = { markdown: "edit", comment: "comment", reason: "reason" };

export function heldLabel({ agent, planId }: HeldSession): string {
  return `${agentLabel(agent)} cannot edit until ${planId ? `plan ${planId}` : "a plan"} is approved`;
}

/** `p1, p3`: the plans that a coverage counts, when there are several. */
export function severalPlans({ planId, otherPlans }: Pick<PlanCoverage, "planId" | "otherPlans">): string | undefined {
  return otherPlans && [...otherPlans.map((other) => other.planId), planId].join(", ");
}

/** The lists of a plan held against the diff, in the order they are shown. */
export const COVERAGE_LABELS = {
  namedAndChanged: "in the plan and changed",
  namedNotChanged: "in the plan, not yet changed",
  changedNotNamed: "changed, not in the plan",
  unsure: "changed, perhaps in the plan",
} as const;
