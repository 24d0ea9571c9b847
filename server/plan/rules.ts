// What a plan offers the person, given its revisions and their drafts. Pure. Every surface draws the result.
import { traitsOf } from "../../shared/agents.ts";
import { draftIds, type PlanField } from "../../shared/drafts.ts";
import { agentLabel, decisionLabel } from "../../shared/plan/labels.ts";
import { placeInDraft } from "../../shared/plan/remarks.ts";
import type {
  Plan,
  PlanAction,
  PlanReview,
  PlanRevision,
  PlanSummary,
  UnsentText,
} from "../../shared/protocol/index.ts";
import { cleanMarkdown, sameMarkdown } from "./markdown.ts";

/** The id of a plan's draft: its revision and its field. One that was put aside has a suffix. */
const DRAFT_ID = /^plan:[^:]+:(\d+):(markdown|comment|reason)(@\w+)?$/;

/** Whether a draft adds nothing to what its revision holds already. */
function isRedundant({ field, text }: UnsentText, revision: PlanRevision): boolean {
  if (field === "markdown") return sameMarkdown(text, revision.editedMarkdown ?? revision.markdown);
  const sent = field === "comment" ? revision.comments.map(({ body }) => body) : [revision.reason];
  return sent.some((each) => each?.trim() === text.trim());
}

function typedTexts(revisions: PlanRevision[], drafts: ReadonlyMap<string, string>): UnsentText[] {
  return [...drafts].flatMap(([id, saved]) => {
    const [, number, field] = DRAFT_ID.exec(id) ?? [];
    const revision = revisions[Number(number) - 1];
    if (!revision || !saved.trim()) return [];
    const place = placeInDraft(drafts.get(`${id}:lines`));
    const typed = { id, revision: revision.revision, field: field as PlanField, text: cleanMarkdown(saved), ...place };
    return isRedundant(typed, revision) ? [] : [typed];
  });
}

function actionsOf(plan: Plan, hasFeedback: boolean): PlanAction[] {
  if (plan.state !== "pending") return plan.holdsGate ? ["release"] : [];
  return ["approve", ...(hasFeedback ? (["send-back"] as const) : []), "edit", "comment", "reject", "close"];
}

function outlookOf(plan: Plan): string | undefined {
  if (plan.state !== "pending") return `This plan was ${decisionLabel(plan)}.`;
  if (!plan.popsUp)
    return "Nobody is listening: the agent's session has ended. Your decision is kept in case it resumes.";
  if (plan.afterApproval) return `After approving: ${plan.afterApproval}`;
  if (plan.agent && traitsOf(plan.agent)?.lacksPlanMode) return `Approval lets ${agentLabel(plan.agent)} edit.`;
  return plan.agent && `Approval switches ${agentLabel(plan.agent)} to its ${plan.exitAgent} mode.`;
}

/** `drafts` are by id, newest first. `onScreen` stands in for the draft of the edit. */
export function reviewOf(
  plan: Plan,
  revisions: PlanRevision[],
  drafts: ReadonlyMap<string, string>,
  onScreen?: string,
): PlanReview {
  const idOf = (field: PlanField): string => draftIds.plan(plan.id, plan.revision, field);
  const typed = typedTexts(
    revisions,
    onScreen === undefined ? drafts : new Map(drafts).set(idOf("markdown"), onScreen),
  );
  const current = plan.state === "pending" ? typed.filter(({ id, field }) => id === idOf(field)) : [];
  const inField = (field: PlanField): UnsentText | undefined => current.find((each) => each.field === field);
  const [edit, comment] = [inField("markdown"), inField("comment")];
  return {
    plan,
    revisions,
    actions: actionsOf(plan, edit !== undefined || comment !== undefined || plan.comments.length > 0),
    outlook: outlookOf(plan),
    edit: edit?.text,
    comment: comment && { body: comment.text, ...placeInDraft(drafts.get(`${comment.id}:lines`)) },
    reason: inField("reason")?.text,
    unsent: typed.filter((each) => !current.includes(each)),
  };
}

/** The plans that come up by themselves, the longest wait first. */
export function queueOf(plans: PlanSummary[]): PlanSummary[] {
  return plans.filter(({ popsUp }) => popsUp).sort((a, b) => a.submittedAt.localeCompare(b.submittedAt));
}
