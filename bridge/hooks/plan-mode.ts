// An agent's own plan mode, taken through our review.
import { waitForPlan } from "../../shared/client/waiting.ts";
import { DEFAULT_CONFIG, loadConfig } from "../../shared/config/load.ts";
import { ensureSurface, openingCommand } from "../../shared/panes/panes.ts";
import type { Plan } from "../../shared/protocol/index.ts";
import { within } from "../../shared/within.ts";
import { causeOf, type Hook } from "./hook.ts";
import { ANSWER_PATIENCE_SECONDS, WAIT_SECONDS } from "./timing.ts";

export interface Proposal {
  /** Gives the plan's Markdown, or throws. */
  read(): string;
  /** Whether a person answers the agent's own plan prompt, as opposed to a rule or a headless run. */
  promptAsksPerson: boolean;
  switchable: boolean;
  /**
   * For an agent whose own prompt is open meanwhile: resolves once the person has answered there. Such an agent may
   * throw our answer away, so giving one counts as no delivery.
   */
  answeredInAgent?: () => Promise<unknown>;
}

export type Outcome =
  /** Not yet delivered: the instruction goes with the next context, as an approval has no room for words. */
  { kind: "approved"; plan: Plan } | { kind: "denied"; reason: string } | { kind: "handed-over"; notice: string };

const denied = (reason: string): Outcome => ({ kind: "denied", reason });

function outcomeOf(plan: Plan, hook: Hook, proposal: Proposal, whyNotHere: string): Outcome {
  const { id, revision, state, instruction } = plan;
  if (state === "approved") return { kind: "approved", plan };
  if (state === "withdrawn") return { kind: "handed-over", notice: `${whyNotHere} Decide on the plan here instead.` };
  if (instruction === undefined) {
    return denied(
      `${whyNotHere} Plan ${id} is pending, not approved: do not edit anything. Tell the user to run ` +
        `\`${openingCommand(hook.root)}\`, then present the same plan again to wait for their decision.`,
    );
  }
  const { session } = hook;
  if (!proposal.answeredInAgent) hook.afterOutput(() => hook.request("plan/delivered", { id, revision, session }));
  return denied(instruction);
}

/** Never throws, since agents read a failed hook as no objection. Only the person's approval yields `approved`. */
export async function reviewPlan(hook: Hook, proposal: Proposal): Promise<Outcome> {
  const { read, promptAsksPerson, switchable, answeredInAgent } = proposal;
  hook.note(undefined);
  let mayHandOver = promptAsksPerson;
  let id: string | undefined;
  try {
    const { plan, resumed } = await hook.request("plan/submit", {
      markdown: read(),
      session: hook.session,
      switchable,
    });
    id = plan.id;
    mayHandOver &&= !resumed;
    const client = await hook.client();
    const config = await loadConfig().catch(() => DEFAULT_CONFIG);
    const isSeen = plan.state !== "pending" || (await within(ANSWER_PATIENCE_SECONDS, ensureSurface(client, config)));
    if (!isSeen && !resumed) {
      const left = mayHandOver ? await hook.request("plan/withdraw", { id }) : plan;
      return outcomeOf(left, hook, proposal, "No Lookover review is open.");
    }
    const waiting = { session: hook.session, waitMs: WAIT_SECONDS * 1000, onRound: () => hook.exitIfAbandoned() };
    const inLookover = within(WAIT_SECONDS + ANSWER_PATIENCE_SECONDS, waitForPlan(client, id, waiting));
    const decided = await Promise.race([inLookover, ...(answeredInAgent ? [answeredInAgent().then(() => {})] : [])]);
    if (!decided) return { kind: "handed-over", notice: "The plan was answered here first." };
    const isLeftToRule = decided.state === "withdrawn" && !promptAsksPerson;
    if (isLeftToRule) return denied(decided.instruction ?? "The plan was withdrawn, and is not approved.");
    return outcomeOf(decided, hook, proposal, "Nobody decided in Lookover.");
  } catch (error) {
    const failure = `Lookover could not review the plan: ${causeOf(error)}.`;
    if (!mayHandOver) return denied(`${failure} The plan is not approved: do not edit anything, and tell the user.`);
    const left = id === undefined ? undefined : await hook.request("plan/withdraw", { id }).catch(() => undefined);
    if (left) return outcomeOf(left, hook, proposal, failure);
    const held =
      id === undefined ? "" : " Edits stay denied until you approve it in Lookover too, or release the gate.";
    return { kind: "handed-over", notice: `${failure} Decide on the plan here instead.${held}` };
  }
}

/** The agent reads its plan back from its own file. If that cannot be written, the instruction still has the edit. */
export async function saveEdit(plan: Plan, file: string | undefined): Promise<void> {
  if (plan.edited && file !== undefined) await Bun.write(file, plan.markdown).catch(() => {});
}
