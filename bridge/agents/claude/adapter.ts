import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod/mini";
import { type Adapter, isMarkdownIn } from "../../hooks/adapter.ts";
import { asContext, asDenial, type HookOutput } from "../../hooks/common-output.ts";
import { denialOf } from "../../hooks/gate.ts";
import type { Hook } from "../../hooks/hook.ts";
import { OPEN_COMMANDS, openReview } from "../../hooks/open-command.ts";
import { type Event, enterEvent, isAttended, projectOf } from "./event.ts";
import { CLAUDE_PLAN_REVIEW, CLAUDE_TOOLS, claudeHome } from "./names.ts";

/** How a session begins when the person approves a plan with "clear context". No other event tells of that approval. */
const APPROVED_AFTER_CLEARING = "Implement the following plan:";

function configuredPlanFolders(project: string): string[] {
  const ofProject = ["settings.json", "settings.local.json"].map((name) => join(project, ".claude", name));
  return [join(claudeHome(), "settings.json"), ...ofProject].flatMap((file) => {
    try {
      const settings = Bun.JSONC.parse(readFileSync(file, "utf8"));
      return resolve(project, z.parse(z.object({ plansDirectory: z.string() }), settings).plansDirectory);
    } catch {
      return [];
    }
  });
}

function isPlanFile(event: Event, path: string | undefined): boolean {
  if (!path?.endsWith(".md")) return false;
  const inPlanMode = event.permission_mode === "plan";
  const folders = [join(claudeHome(), "plans"), ...(inPlanMode ? configuredPlanFolders(projectOf(event)) : [])];
  return folders.some((folder) => isMarkdownIn(folder, resolve(event.cwd, path)));
}

async function beforeTool(event: Event, hook: Hook): Promise<string | undefined> {
  const { tool_name: name = "", tool_input: input } = event;
  const tool = CLAUDE_TOOLS.get(name);
  const file = input.file_path ?? input.notebook_path;
  if (tool && !isPlanFile(event, file)) {
    return denialOf(hook, { tool, command: input.command, files: file ? [resolve(event.cwd, file)] : [] });
  }
  // This is also how our MCP server learns which session calls it, and from which worktree.
  hook.note("tool");
  if (name !== CLAUDE_PLAN_REVIEW || event.permission_mode !== "plan" || !input.markdown) return undefined;
  // An approval through the tool would leave plan mode on, and the person would be asked twice.
  return "In plan mode, write the plan to your plan file and call ExitPlanMode: that opens the same Lookover review.";
}

async function prompt({ prompt: typed = "", source = "user" }: Event, hook: Hook): Promise<HookOutput | undefined> {
  if (typed.startsWith(APPROVED_AFTER_CLEARING) && isAttended() && !hook.record()?.turns) {
    await hook.approvedInAgent({ markdown: typed, whilePending: true, afterClearing: true });
  }
  return asContext("UserPromptSubmit", await hook.news("prompt", { prompt: source === "system" ? undefined : typed }));
}

async function afterTools(event: Event, hook: Hook): Promise<HookOutput | undefined> {
  const planExit = event.tool_calls.find(({ tool_name }) => tool_name === "ExitPlanMode");
  if (planExit && event.agent_id === undefined) {
    const { confirmDenial } = await import("./plan-dialog.ts");
    // Unconfirmed, the decision only comes again with the news.
    await confirmDenial(planExit.tool_response, hook).catch(() => {});
  }
  return asContext("PostToolBatch", await hook.news("tool-done"));
}

/** With nobody attending, or in a teammate that asks its leader, leaving plan mode is no person's approval. */
async function leftPlanMode({ tool_response }: Event, hook: Hook): Promise<void> {
  if (!isAttended() || tool_response.awaitingLeaderApproval) return;
  await hook.approvedInAgent({ markdown: tool_response.plan, whilePending: true });
  // Only now, or the hook that still waits would record the approval first, without the text approved here.
  hook.note("approved");
}

function noteNotification({ notification_type: type }: Event, hook: Hook): void {
  if (type === "permission_prompt") hook.note("waiting");
  // Versions with no Interrupt event show only by this that a turn was cut short.
  if (type === "idle_prompt" && hook.record()?.state === "working") hook.note("stop");
}

export const answer: Adapter = async (payload, hook) => {
  const event = enterEvent(payload, hook);
  if (!event) return undefined;
  const name = event.hook_event_name;
  const isPlanExit = event.tool_name === "ExitPlanMode" && event.agent_id === undefined;
  switch (name) {
    case "SessionStart":
      return asContext(name, await hook.news(event.source === "compact" ? "compacted" : "start"));
    case "UserPromptSubmit":
      return prompt(event, hook);
    case "UserPromptExpansion":
      // A command's own shell line runs in the sandbox, which blocks the socket. Hooks run outside it.
      if (!OPEN_COMMANDS.includes(event.command_name ?? "")) return undefined;
      return { decision: "block", reason: await openReview(hook.root) };
    case "PostToolBatch":
      return afterTools(event, hook);
    case "PreToolUse":
      return asDenial(await beforeTool(event, hook));
    case "PermissionRequest":
      return isPlanExit ? (await import("./plan-dialog.ts")).askInLookover(event, hook) : undefined;
    case "PostToolUse":
      if (isPlanExit) await leftPlanMode(event, hook);
      return undefined;
    case "Notification":
      noteNotification(event, hook);
      return undefined;
    case "Stop":
      // A `block` would be shown as an error of the hook.
      return asContext(name, await hook.newsAtStop(event.stop_hook_active));
    case "StopFailure":
    case "Interrupt":
      hook.note("stop");
      return undefined;
    case "SessionEnd":
      await hook.news("end");
      return undefined;
    default:
      return undefined;
  }
};
