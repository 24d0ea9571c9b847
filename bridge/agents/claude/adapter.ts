import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod/mini";
import { type Adapter, COMMON_FIELDS, isMarkdownIn, looseText, parsePayload } from "../../hooks/adapter.ts";
import { asBlock, asContext, asDenial, type HookOutput, notice } from "../../hooks/common-output.ts";
import type { Hook } from "../../hooks/hook.ts";
import { CLAUDE_PLAN_REVIEW, CLAUDE_TOOLS, claudeHome } from "./names.ts";

const Event = z.object({
  ...COMMON_FIELDS,
  agent_id: looseText,
  permission_mode: looseText,
  source: looseText,
  tool_input: z.catch(
    z.looseObject({
      command: looseText,
      file_path: looseText,
      markdown: looseText,
      plan: looseText,
      planFilePath: looseText,
    }),
    {},
  ),
});
type Event = z.infer<typeof Event>;

const EXIT_MODES = ["default", "acceptEdits", "auto", "dontAsk", "bypassPermissions"];

/** Where a person sees Claude Code's own prompt. Under any other entry point, a program may answer it. */
const ATTENDED_ENTRY_POINT = /^(cli|claude-vscode|claude-desktop.*)$/;

/** `cwd` follows the agent's `cd`; its MCP server stays in the project. */
const projectOf = (event: Event): string => process.env.CLAUDE_PROJECT_DIR || event.cwd;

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

async function denial(event: Event, hook: Hook): Promise<string | undefined> {
  const { tool_name: name = "", tool_input: input } = event;
  if (name === CLAUDE_PLAN_REVIEW && event.permission_mode === "plan" && input.markdown) {
    // An approval through the tool would leave plan mode on, and the person would be asked twice.
    return "In plan mode, write the plan to your plan file and call ExitPlanMode: that opens the same Lookover review.";
  }
  const tool = CLAUDE_TOOLS.get(name);
  return tool && !isPlanFile(event, input.file_path) ? hook.denial(tool, input.command) : undefined;
}

async function exitPlanMode({ tool_input: input }: Event, hook: Hook): Promise<HookOutput | undefined> {
  const { reviewPlan, saveEdit } = await import("../../hooks/plan-mode.ts");
  const outcome = await reviewPlan(hook, {
    read() {
      if (input.plan) return input.plan;
      if (input.planFilePath) return readFileSync(input.planFilePath, "utf8");
      throw new Error("ExitPlanMode came without a plan");
    },
    promptAsksPerson: ATTENDED_ENTRY_POINT.test(process.env.CLAUDE_CODE_ENTRYPOINT || "cli"),
    switchable: true,
  });
  if (outcome.kind === "handed-over") return notice(outcome.notice);
  const decide = (decision: object): HookOutput => ({
    hookSpecificOutput: { hookEventName: "PermissionRequest", decision },
  });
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

export const answer: Adapter = async (payload, hook) => {
  const event = parsePayload(Event, payload);
  if (!hook.enter(projectOf(event), event.session_id, event.agent_id !== undefined)) return undefined;
  const name = event.hook_event_name;
  const isPlanExit = event.tool_name === "ExitPlanMode" && event.agent_id === undefined;
  switch (name) {
    case "SessionStart":
      return asContext(name, await hook.news(event.source === "compact" ? "compacted" : "start"));
    case "UserPromptSubmit":
      return asContext(name, await hook.news("prompt"));
    case "PostToolBatch":
      return asContext(name, await hook.news("tool-done"));
    case "PreToolUse":
      return asDenial(await denial(event, hook));
    case "PermissionRequest":
      return isPlanExit ? exitPlanMode(event, hook) : undefined;
    case "PostToolUse":
      if (isPlanExit) await hook.approvedInAgent();
      return undefined;
    case "Stop":
      return asBlock(await hook.newsAtStop(event.stop_hook_active));
    case "SessionEnd":
      await hook.news("end");
      return undefined;
    default:
      return undefined;
  }
};
