// Claude Code's own plan dialog, which is on screen while our hook waits. The first answer wins, and the loser is not told.
import { readFileSync } from "node:fs";
import { watchSession } from "../../../shared/sessions/wake.ts";
import { type HookOutput, notice } from "../../hooks/common-output.ts";
import type { Hook } from "../../hooks/hook.ts";
import { reviewPlan, saveEdit } from "../../hooks/plan-mode.ts";
import { type Event, isAttended } from "./event.ts";

const EXIT_MODES = ["default", "acceptEdits", "auto", "dontAsk", "bypassPermissions"];

const decide = (decision: object): HookOutput => ({
  hookSpecificOutput: { hookEventName: "PermissionRequest", decision },
});

export async function askInLookover({ tool_input: input }: Event, hook: Hook): Promise<HookOutput | undefined> {
  const asked = hook.note("waiting");
  const wasAnswered = (): boolean => asked !== undefined && hook.record()?.steps !== asked.steps;
  const outcome = await reviewPlan(hook, {
    read() {
      if (input.plan) return input.plan;
      if (input.planFilePath) return readFileSync(input.planFilePath, "utf8");
      throw new Error("ExitPlanMode came without a plan");
    },
    promptAsksPerson: isAttended(),
    switchable: true,
    answeredInAgent: asked && (() => watchSession(asked, () => wasAnswered() || undefined)),
  });
  if (wasAnswered()) {
    // The approval's own hook may have come before the plan had reached the server.
    if ((hook.record()?.approvedAtStep ?? 0) > (asked?.steps ?? 0)) await hook.approvedInAgent({ whilePending: true });
    return undefined;
  }
  if (outcome.kind === "handed-over") return notice(outcome.notice);
  if (outcome.kind === "denied") return decide({ behavior: "deny", message: outcome.reason });
  const { plan } = outcome;
  await saveEdit(plan, input.planFilePath);
  const mode = EXIT_MODES.includes(plan.exitAgent) ? plan.exitAgent : "default";
  return decide({
    behavior: "allow",
    // Claude Code drops an allow that has no `updatedInput`.
    updatedInput: plan.edited ? { ...input, plan: plan.markdown } : input,
    updatedPermissions: [{ type: "setMode", mode, destination: "session" }],
  });
}

/** Our denial counts as delivered only once it is seen in what the model was given. */
export async function confirmDenial(response: unknown, hook: Hook): Promise<void> {
  const text = JSON.stringify(response ?? "");
  const id = /\bplan (p\d+)\b/.exec(text)?.[1];
  if (id === undefined) return;
  const { planRoot, session } = hook;
  const { instruction, revision } = await hook.request("plan/get", { id }, planRoot);
  if (instruction && text.includes(JSON.stringify(instruction).slice(1, -1))) {
    await hook.request("plan/delivered", { id, revision, session }, planRoot);
  }
}
