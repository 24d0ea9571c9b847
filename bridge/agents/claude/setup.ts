import { join } from "node:path";
import { HOOK_TIMEOUT_SECONDS, WAIT_TIMEOUT_SECONDS } from "../../hooks/timing.ts";
import { MARKDOWN_COMMANDS, markdownCommands, openByModel } from "../../setup/agents/commands.ts";
import {
  commandLine,
  gateCommand,
  hookGroup,
  isOurHookGroup,
  mcpServer,
  ourCommandsIn,
  quietHookCommand,
  settingIn,
} from "../../setup/agents/entries.ts";
import type { AgentSetup, Project } from "../../setup/agents/target.ts";
import type { FileEdit, FileText } from "../../setup/files/edit.ts";
import { type JsonItem, jsonFile } from "../../setup/files/json.ts";
import { CLAUDE_PLAN_REVIEW, CLAUDE_REVIEW, CLAUDE_TOOLS, claudeHome, claudeStateFile } from "./names.ts";

const OUR_TOOLS = "mcp__lookover";

const folderOf = (project: Project): string => (project ? join(project, ".claude") : claudeHome());
/** A project's settings.json is the one that teams commit, and ours holds this machine's paths. */
const settingsOf = (project: Project): string => join(folderOf(project), `settings${project ? ".local" : ""}.json`);

function hooks(): JsonItem[] {
  const command = quietHookCommand("claude");
  const quick = { command, timeout: HOOK_TIMEOUT_SECONDS };
  const waiter = { command: quietHookCommand("claude-wake"), asyncRewake: true, timeout: WAIT_TIMEOUT_SECONDS };
  const gate = { ...quick, command: gateCommand("claude") };
  return [
    ...["SessionStart", "Stop", "StopFailure", "Interrupt"].map((event) => hookGroup(event, [quick, waiter])),
    ...["UserPromptSubmit", "PostToolBatch"].map((event) => hookGroup(event, quick)),
    hookGroup("UserPromptExpansion", quick, MARKDOWN_COMMANDS),
    hookGroup("Notification", quick, ["permission_prompt", "idle_prompt"]),
    hookGroup("PreToolUse", gate, [...CLAUDE_TOOLS.keys(), CLAUDE_PLAN_REVIEW, CLAUDE_REVIEW]),
    hookGroup("PermissionRequest", { command, timeout: WAIT_TIMEOUT_SECONDS }, ["ExitPlanMode"]),
    hookGroup("PostToolUse", quick, ["ExitPlanMode"]),
    hookGroup("SessionEnd", { command }),
  ];
}

/** Takes our hooks out of the project's shared settings, where release 0.1 put them. */
function formerPlace(project: Project, permission: JsonItem): FileEdit[] {
  const path = join(folderOf(project), "settings.json");
  const groups = settingIn(path, ["hooks", "PreToolUse"]);
  const holdsOurs = Array.isArray(groups) && groups.some(isOurHookGroup);
  if (!holdsOurs || path === settingsOf(undefined)) return [];
  const withoutHooks = (text = ""): FileText => {
    const rest = jsonFile(path, hooks()).remove(text);
    return /^\s*\{\s*\}\s*$/.test(rest ?? "") ? undefined : rest;
  };
  return [{ ...jsonFile(path, [...hooks(), permission]), add: withoutHooks }];
}

const commandSettings = (): string[] => [
  `allowed-tools: ${JSON.stringify([`Bash(${commandLine("open")})`])}`,
  "disable-model-invocation: true",
];

export const setup: AgentSetup = {
  name: "claude",
  home: claudeHome,
  edits(project, trust) {
    const permission: JsonItem = {
      at: ["permissions", "allow"],
      item: OUR_TOOLS,
      isOurs: (rule) => rule === OUR_TOOLS,
    };
    const server = { type: "stdio", ...mcpServer("claude"), timeout: WAIT_TIMEOUT_SECONDS * 1000, alwaysLoad: true };
    return [
      jsonFile(settingsOf(project), [...hooks(), ...(trust ? [permission] : [])]),
      ...formerPlace(project, permission),
      jsonFile(project ? join(project, ".mcp.json") : claudeStateFile(), [
        { at: ["mcpServers", "lookover"], values: server },
      ]),
      ...markdownCommands(folderOf(project), commandSettings(), openByModel()),
    ];
  },
  advice(project, trust) {
    const allowed = settingIn(settingsOf(project), ["permissions", "allow"]);
    const isTrusted = trust || (Array.isArray(allowed) && allowed.includes(OUR_TOOLS));
    return [
      ...(project ? ["Claude Code asks once whether to use this project's MCP server: answer yes."] : []),
      ...(isTrusted ? [] : ["Claude Code asks before it uses Lookover's tools; --trust allows them."]),
    ];
  },
  missingWaking: (project) =>
    ourCommandsIn(settingsOf(project), "Stop").some((command) => command.endsWith("claude-wake"))
      ? undefined
      : "sending a review does not wake it",
  obstacles: (project) =>
    [
      ...new Set([
        settingsOf(undefined),
        settingsOf(project),
        ...["settings.json", "settings.local.json"].map((name) => join(folderOf(project), name)),
      ]),
    ]
      .filter((file) => settingIn(file, ["disableAllHooks"]) === true)
      .map((file) => ({ ok: false, text: "all hooks are turned off", fix: `remove disableAllHooks from ${file}` })),
};
