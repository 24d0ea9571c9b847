import * as z from "zod/mini";
import { type Adapter, COMMON_FIELDS, looseText, parsePayload } from "../../hooks/adapter.ts";
import { asBlock, asContext, asDenial, type HookOutput, notice } from "../../hooks/common-output.ts";
import { denialOf } from "../../hooks/gate.ts";
import type { Hook } from "../../hooks/hook.ts";
import { OPEN_COMMANDS, openReview } from "../../hooks/open-command.ts";
import { CODEX_TOOLS } from "./names.ts";
import { proposedPlan } from "./transcript.ts";

const Event = z.object({
  ...COMMON_FIELDS,
  agent_id: looseText,
  turn_id: looseText,
  transcript_path: looseText,
  source: looseText,
  prompt: looseText,
  tool_input: z.catch(z.object({ command: looseText }), {}),
});
type Event = z.infer<typeof Event>;

/** What Codex sends for the person when they answer yes to "Implement this plan?". */
const OWN_APPROVAL = "Implement the plan.";
/** Codex puts both names on its shell's PATH, and reports only the plainest use of them as an edit. */
const PATCH_IN_SHELL = /(^|[&|;(])\s*apply_?patch(?![\w./-])/m;

async function prompt(event: Event, hook: Hook): Promise<HookOutput | undefined> {
  const typed = event.prompt?.trim();
  // The skills that `setup` writes are run from here: the model's shell is a sandbox, which blocks the socket.
  if (OPEN_COMMANDS.some((name) => typed === `$${name}`))
    return { decision: "block", reason: await openReview(hook.root) };
  if (typed === OWN_APPROVAL) await hook.approvedInAgent();
  return asContext("UserPromptSubmit", await hook.news("prompt"));
}

async function denial({ tool_name = "", tool_input: { command } }: Event, hook: Hook): Promise<string | undefined> {
  const tool = CODEX_TOOLS.get(tool_name);
  if (tool === "shell" && !PATCH_IN_SHELL.test(command ?? "")) return denialOf(hook, { tool, command });
  return tool && denialOf(hook, { tool: "edit" });
}

/** Plan mode has no exit tool: a turn ends with the plan. A revised one is reviewed even if a hook kept it going. */
async function stop(event: Event, hook: Hook): Promise<HookOutput | undefined> {
  const markdown = proposedPlan(event.transcript_path, event.turn_id);
  if (markdown === undefined) return asBlock(await hook.newsAtStop(event.stop_hook_active));
  const { reviewPlan } = await import("../../hooks/plan-mode.ts");
  const outcome = await reviewPlan(hook, { read: () => markdown, promptAsksPerson: true, switchable: false });
  if (outcome.kind === "denied") return { decision: "block", reason: outcome.reason };
  if (outcome.kind === "handed-over") return notice(outcome.notice);
  return notice(`Approved in Lookover. ${outcome.plan.afterApproval ?? ""}`.trim());
}

export const answer: Adapter = async (payload, hook) => {
  const event = parsePayload(Event, payload);
  if (!hook.enter(event.cwd, event.session_id, { subagent: event.agent_id })) return undefined;
  const name = event.hook_event_name;
  switch (name) {
    case "SessionStart":
      return asContext(name, await hook.news(event.source === "compact" ? "compacted" : "start"));
    case "UserPromptSubmit":
      return prompt(event, hook);
    case "PostToolUse":
      return asContext(name, await hook.news("tool-done"));
    case "PreToolUse":
      return asDenial(await denial(event, hook));
    case "Stop":
      return stop(event, hook);
    case "SessionEnd":
      await hook.news("end");
      return undefined;
    default:
      return undefined;
  }
};
