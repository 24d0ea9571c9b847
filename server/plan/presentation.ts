// A stored plan as clients and agents are given it.
import type { Plan, PlanRevision } from "../../shared/protocol/index.ts";
import { saveLongText } from "../prompt/long-text.ts";
import { bytesOf } from "../prompt/prompt-text.ts";
import { cutInstruction, type Told, wholeInstruction } from "./instruction.ts";
import { carriedBy, type Revision } from "./machine.ts";
import { type PlanHead, planId, summaryOf } from "./records.ts";
import { afterApproval } from "./settings.ts";

/** Under the smallest cap that an agent puts on a hook's or a tool's text, with room for an adapter's own words. */
const INSTRUCTION_BYTES = 7500;

/** One that is too long is saved whole in the state folder. */
export function instructionWithin(told: Told, maxBytes: number, stateDir: string): string {
  const whole = wholeInstruction(told);
  if (bytesOf(whole) <= maxBytes) return whole;
  const label = `${told.id}-revision-${told.revision.revision}`;
  return cutInstruction(told, maxBytes, saveLongText(stateDir, label, whole));
}

export function toldAbout(number: number, revisions: readonly Revision[], revision: number, superseded: boolean): Told {
  const earlier = carriedBy(revisions, revision);
  return { id: planId(number), revision: revisions[revision - 1] as Revision, earlier, superseded };
}

export function planOf(head: PlanHead, revisions: readonly Revision[], stateDir: string): Plan {
  const told = toldAbout(head.number, revisions, head.revision, false);
  const { markdown, editedMarkdown, comments, reason, exitAgent, switchable } = told.revision;
  return {
    ...summaryOf(head),
    markdown: editedMarkdown ?? markdown,
    edited: editedMarkdown !== undefined,
    comments,
    reason,
    exitAgent,
    afterApproval: switchable ? undefined : afterApproval(head.agent),
    instruction: head.state === "pending" ? undefined : instructionWithin(told, INSTRUCTION_BYTES, stateDir),
  };
}

/** The person's edit, if they made one, so that a revision which drops it shows that as a change. */
function comparedWith(before: Revision | undefined): PlanRevision["comparedWith"] {
  return before && (before.editedMarkdown === undefined ? "markdown" : "editedMarkdown");
}

export function historyOf(revisions: readonly Revision[]): PlanRevision[] {
  return revisions.map(({ revision, title, markdown, editedMarkdown, state, reason, comments, submittedAt }) => ({
    revision,
    title,
    markdown,
    editedMarkdown,
    comparedWith: comparedWith(revisions[revision - 2]),
    state,
    reason,
    comments,
    submittedAt: new Date(submittedAt).toISOString(),
  }));
}
