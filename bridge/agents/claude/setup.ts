import { join } from "node:path";
import { HOOK_TIMEOUT_SECONDS, WAIT_TIMEOUT_SECONDS } from "../../hooks/timing.ts";
import { markdownCommands } from "../../setup/agents/commands.ts";
import { commandLine, hookCommand, hookGroup, mcpServer, settingIn } from "../../setup/agents/entries.ts";
import type { AgentSetup, Project } from "../../setup/agents/target.ts";
import { type JsonItem, jsonFile } from "../../setup/files/json.ts";
import { CLAUDE_PLAN_REVIEW, CLAUDE_TOOLS, claudeHome, claudeStateFile } from "./names.ts";

const OUR_TOOLS = "mcp__lookover";

const folderOf = (project: Project): string => (project ? join(project, ".claude") : claudeHome());
const settingsOf = (project: Project): string => join(folderOf(project), "settings.json");

function hooks(): JsonItem[] {
  const command = hookCommand("claude");
  const quick = { command, timeout: HOOK_TIMEOUT_SECONDS };
  return [
    ...["SessionStart", "UserPromptSubmit", "PostToolBatch", "Stop"].map((event) => hookGroup(event, quick)),
    hookGroup("PreToolUse", { ...quick, onFailure: "block" }, [...CLAUDE_TOOLS.keys(), CLAUDE_PLAN_REVIEW]),
    hookGroup("PermissionRequest", { command, timeout: WAIT_TIMEOUT_SECONDS }, ["ExitPlanMode"]),
    hookGroup("PostToolUse", quick, ["ExitPlanMode"]),
    hookGroup("SessionEnd", { command }),
  ];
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
      jsonFile(project ? join(project, ".mcp.json") : claudeStateFile(), [
        { at: ["mcpServers", "lookover"], values: server },
      ]),
      ...markdownCommands(folderOf(project), commandSettings()),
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
  obstacles: (project) =>
    [...new Set([settingsOf(undefined), settingsOf(project), join(folderOf(project), "settings.local.json")])]
      .filter((file) => settingIn(file, ["disableAllHooks"]) === true)
      .map((file) => ({ ok: false, text: "all hooks are turned off", fix: `remove disableAllHooks from ${file}` })),
};
