// Whether a session may use a tool. Pure.
import { PLAN_STATE_LABELS } from "../../shared/plan/labels.ts";
import type { PlanState } from "../../shared/protocol/index.ts";
import { inertLine } from "../prompt/prompt-text.ts";
import { holdsEdits } from "./machine.ts";
import type { PlanRequirement } from "./settings.ts";

export interface GatedPlan {
  id: string;
  title: string;
  revision: number;
  state: PlanState;
  released: boolean;
  refusedBefore?: boolean;
}

export interface GateState {
  /** The plan that the session submitted last. */
  plan?: GatedPlan;
  released: boolean;
  requirement: PlanRequirement;
}

export type ToolUse = { tool: "edit" | "shell"; command?: string };

const RELEASE = "or releases the gate (in Lookover, or with `lookover plan release`)";

// A word that no shell expands, splits or runs: bare, or in quotes that hold nothing special.
const WORD = String.raw`(?:[\w@%+:,./=-]+|'[\p{L}\p{N}\w@%+:,./= -]*'|"[\p{L}\p{N}\w@%+:,./= -]*")`;
const PLAIN_COMMAND = new RegExp(`^${WORD}(?: +${WORD})*$`, "u");
const LONGEST_WAIT_COMMAND = 4096;

/** `lookover plan wait …` and nothing else: no variable, redirection, substitution or second command. */
export function isPlanWait(command: string): boolean {
  const line = command.trim();
  if (line.length > LONGEST_WAIT_COMMAND || !PLAIN_COMMAND.test(line)) return false;
  const [program = "", ...rest] = [...line.matchAll(new RegExp(WORD, "gu"))].map(([word]) => word.replace(/['"]/g, ""));
  const [noun, verb] = rest[0] === "-C" ? rest.slice(2) : rest;
  return /^(\/[^=]*\/)?lookover$/.test(program) && noun === "plan" && verb === "wait";
}

/** Why this use is denied and how the denial ends, or nothing if it is allowed. */
export function denial(
  { plan, released, requirement }: GateState,
  { tool, command = "" }: ToolUse,
): string | undefined {
  if (plan && holdsEdits(plan)) {
    const name = `plan ${plan.id} ("${inertLine(plan.title, 120)}")`;
    if (plan.state === "pending") {
      if (tool === "shell" && isPlanWait(command)) return undefined;
      return `Lookover denied this ${tool === "edit" ? "edit" : "shell command"}: ${name} is waiting for the user's review. The denial ends when the user approves it ${RELEASE}. To wait for the decision, call plan_review with id "${plan.id}", or run exactly \`lookover plan wait ${plan.id}\`.`;
    }
    if (tool === "shell") return undefined;
    const fate =
      plan.state === "withdrawn"
        ? "refused, and so far its revision has not been accepted"
        : PLAN_STATE_LABELS[plan.state];
    return `Lookover denied this edit: ${name} was ${fate}, so it is not approved. The denial ends when the user approves a revised plan, which you submit with plan_review, ${RELEASE}.`;
  }
  if (tool === "shell" || !requirement.required || released || plan?.state === "approved") return undefined;
  const cause = requirement.problem
    ? `the user's configuration may set requirePlan and cannot be read (${inertLine(requirement.problem, 400)})`
    : "the user's configuration sets requirePlan";
  return `Lookover denied this edit: ${cause}, and this session has no approved plan. The denial ends when the user approves a plan, which you submit with plan_review, ${RELEASE}.`;
}

/** What a session is told when it waits on a plan that is not its own. */
export function forAnotherSession({ id, state }: Pick<GatedPlan, "id" | "state">): string {
  return `Plan ${id} is another agent session's, and was ${PLAN_STATE_LABELS[state]}. That decides nothing for you. To have a plan of your own reviewed, submit its Markdown.`;
}

/** Differs whenever `planState` would tell an agent something else. */
export function planStamp(plan: GatedPlan | undefined): string {
  return plan ? [plan.id, plan.revision, plan.state, plan.released].join(" ") : "";
}

/** A line for the context. */
export function planState(plan: GatedPlan, { wasAmended = false } = {}): string {
  const start = `Plan ${plan.id} ("${inertLine(plan.title, 100)}"), revision ${plan.revision}:`;
  if (wasAmended)
    return `${start} approved by the user with edits or comments, which plan_review with id "${plan.id}" repeats.`;
  if (plan.state === "approved") return `${start} approved by the user, so it may be implemented.`;
  const state = `${start} ${PLAN_STATE_LABELS[plan.state]}, not approved.`;
  if (plan.released) return `${state} The user released the gate, so edits are allowed.`;
  if (plan.state === "withdrawn") return plan.refusedBefore ? `${state} No edits until a plan is approved.` : state;
  const verb = plan.state === "pending" ? "waits for" : "repeats";
  return `${state} No edits until a plan is approved. plan_review with id "${plan.id}" ${verb} the decision.`;
}
