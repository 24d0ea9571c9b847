import { resolve } from "node:path";
import { ownProgram } from "../../../shared/install.ts";
import type { Adapter } from "../../hooks/adapter.ts";
import { asBlock, asContext, asDenial, type HookOutput, notice } from "../../hooks/common-output.ts";
import { denialOf } from "../../hooks/gate.ts";
import type { Hook } from "../../hooks/hook.ts";
import { OPEN_COMMANDS, openReview } from "../../hooks/open-command.ts";
import { WAKE_PROMPT } from "../../plugin/wake-prompt.ts";
import { patchedFiles } from "../patch.ts";
import { type Event, enterEvent } from "./event.ts";
import { CODEX_TOOLS } from "./names.ts";
import { proposedPlan } from "./transcript.ts";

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
  return asContext(
    "UserPromptSubmit",
    await hook.news("prompt", { prompt: typed === WAKE_PROMPT ? undefined : typed }),
  );
}

async function denial(
  { cwd, tool_name = "", tool_input: { command } }: Event,
  hook: Hook,
): Promise<string | undefined> {
  const tool = CODEX_TOOLS.get(tool_name);
  if (tool === "shell" && !PATCH_IN_SHELL.test(command ?? "")) return denialOf(hook, { tool, command });
  return tool && denialOf(hook, { tool: "edit", files: patchedFiles(command).map((file) => resolve(cwd, file)) });
}

/** In a process group of its own, which Codex does not end with the hook's. */
function startWaiter({ hook_event_name, session_id, cwd }: Event, hook: Hook): void {
  const stdin = Buffer.from(JSON.stringify({ hook_event_name, session_id, cwd }));
  const command = [ownProgram(), "hook", "codex-wake", String(hook.agentPid)];
  Bun.spawn(command, { cwd: "/", detached: true, stdin, stdout: "ignore", stderr: "ignore" }).unref();
}

async function endOfTurn(event: Event, hook: Hook): Promise<HookOutput | undefined> {
  const news = await hook.newsAtStop(event.stop_hook_active);
  if (news.text === undefined) startWaiter(event, hook);
  return asBlock(news);
}

/** Plan mode has no exit tool: a turn ends with the plan. A revised one is reviewed even if a hook kept it going. */
async function stop(event: Event, hook: Hook): Promise<HookOutput | undefined> {
  const markdown = proposedPlan(event.transcript_path, event.turn_id);
  if (markdown === undefined) return endOfTurn(event, hook);
  const { reviewPlan } = await import("../../hooks/plan-mode.ts");
  const outcome = await reviewPlan(hook, { read: () => markdown, promptAsksPerson: true, switchable: false });
  if (outcome.kind === "denied") return { decision: "block", reason: outcome.reason };
  // Codex now asks "Implement this plan?". A turn started here would dismiss that, and stay in Plan mode.
  hook.note("stop");
  if (outcome.kind === "handed-over") return notice(outcome.notice);
  return notice(`Approved in Lookover. ${outcome.plan.afterApproval ?? ""}`.trim());
}

export const answer: Adapter = async (payload, hook) => {
  const event = enterEvent(payload, hook);
  if (!event) return undefined;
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
    case "PermissionRequest":
      hook.note("waiting");
      return undefined;
    case "Interrupt":
      hook.note("stop");
      if (event.agent_id === undefined) startWaiter(event, hook);
      return undefined;
    case "SessionEnd":
      await hook.news("end");
      return undefined;
    default:
      return undefined;
  }
};
