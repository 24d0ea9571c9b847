import { join } from "node:path";
import { LIMITS } from "../../../shared/limits.ts";
import { PANE_VARIABLES } from "../../../shared/panes/panes.ts";
import { OPEN_COMMANDS, OPEN_DESCRIPTION } from "../../hooks/open-command.ts";
import { HOOK_TIMEOUT_SECONDS, WAIT_TIMEOUT_SECONDS } from "../../hooks/timing.ts";
import { openByModel } from "../../setup/agents/commands.ts";
import {
  gateCommand,
  hookGroup,
  isOurHookGroup,
  mcpServer,
  ourCommandsIn,
  quietHookCommand,
  settingIn,
} from "../../setup/agents/entries.ts";
import type { AgentSetup, Project } from "../../setup/agents/target.ts";
import { readText } from "../../setup/files/apply.ts";
import { behindLinks } from "../../setup/files/disk.ts";
import type { FileEdit } from "../../setup/files/edit.ts";
import { type JsonItem, jsonFile } from "../../setup/files/json.ts";
import { OWN_MARK, ownFile } from "../../setup/files/own.ts";
import { parseToml, tomlFile } from "../../setup/files/toml.ts";
import type { Finding } from "../../setup/target.ts";
import { CODEX_TOOLS, codexHome } from "./names.ts";

const SERVER = ["mcp_servers", "lookover"];

const folderOf = (project: Project): string => (project ? join(project, ".codex") : codexHome());
const configOf = (project: Project): string => join(folderOf(project), "config.toml");
const hooksOf = (project: Project): string => join(folderOf(project), "hooks.json");

function hooks(): JsonItem[] {
  const command = quietHookCommand("codex");
  const quick = { command, timeout: HOOK_TIMEOUT_SECONDS };
  // The limit counts tokens, and a token is at least a byte.
  const telling = { ...quick, additionalContextLimit: LIMITS.contextBytes };
  return [
    ...["SessionStart", "UserPromptSubmit", "PostToolUse"].map((event) => hookGroup(event, telling)),
    hookGroup("PreToolUse", { ...quick, command: gateCommand("codex") }, [...CODEX_TOOLS.keys()]),
    hookGroup("Stop", { command, timeout: WAIT_TIMEOUT_SECONDS }),
    hookGroup("PermissionRequest", quick),
    ...["Interrupt", "SessionEnd"].map((event) => hookGroup(event, { command })),
  ];
}

function server(trust: boolean): Record<string, unknown> {
  return {
    ...mcpServer("codex"),
    env_vars: PANE_VARIABLES,
    // Codex would not start where Lookover is not installed. Undefined takes away what an earlier `setup` wrote.
    required: undefined,
    tool_timeout_sec: WAIT_TIMEOUT_SECONDS,
    // Called from Codex's script tool, ours would not be listed, and would be left pending after 30 s.
    omit_tools_from: ["code_mode", "deferred"],
    ...(trust && { default_tools_approval_mode: "approve" }),
  };
}

/** Codex has no custom slash commands: a skill, `$changes`, is its form. */
function skill(project: Project, name: string): FileEdit[] {
  const folder = join(folderOf(project), "skills", name);
  const heading = `---\n# ${OWN_MARK}\nname: ${name}\ndescription: ${OPEN_DESCRIPTION}\n---\n`;
  const instructions = ownFile(join(folder, "SKILL.md"), heading + openByModel());
  const policy = ownFile(
    join(folder, "agents", "openai.yaml"),
    `# ${OWN_MARK}\npolicy:\n  allow_implicit_invocation: false\n`,
  );
  const isUsersOwn = readText(instructions.path)?.includes(OWN_MARK) === false;
  return isUsersOwn ? [instructions] : [instructions, policy];
}

/** Codex skips a hook without a word until the person has trusted it, and records that by the hook's place. */
function isTrusted(project: Project, { at }: JsonItem): boolean {
  const groups = settingIn(hooksOf(project), at);
  const index = Array.isArray(groups) ? groups.findIndex(isOurHookGroup) : -1;
  const event = at[1]?.replace(/\B[A-Z]/g, "_$&").toLowerCase();
  return [hooksOf(project), behindLinks(hooksOf(project)), join(behindLinks(folderOf(project)), "hooks.json")].some(
    (file) => {
      const state = ["hooks", "state", `${file}:${event}:${index}:0`];
      const setting = (key: string): unknown => settingIn(configOf(undefined), [...state, key], parseToml);
      return setting("trusted_hash") !== undefined && setting("enabled") !== false;
    },
  );
}

function obstacles(project: Project): Finding[] {
  const findings: Finding[] = [];
  const isOff = (file: string, keys: string[]): boolean => settingIn(file, keys, parseToml) === false;
  for (const file of new Set([configOf(undefined), configOf(project)])) {
    if (isOff(file, ["features", "hooks"])) {
      findings.push({ ok: false, text: "all hooks are turned off", fix: `remove features.hooks from ${file}` });
    }
    if (isOff(file, [...SERVER, "enabled"])) {
      const fix = `remove \`enabled\` from [mcp_servers.lookover] in ${file}`;
      findings.push({ ok: false, text: "Lookover's tools are turned off", fix });
    }
  }
  if (!hooks().every((hook) => isTrusted(project, hook))) {
    const fix = "start Codex, run /hooks and trust Lookover's";
    findings.push({ ok: false, text: "Codex skips hooks that you have not trusted", fix });
  }
  return findings;
}

export const setup: AgentSetup = {
  name: "codex",
  home: codexHome,
  edits: (project, trust) => [
    jsonFile(hooksOf(project), hooks()),
    tomlFile(configOf(project), [{ at: SERVER, values: server(trust) }]),
    ...OPEN_COMMANDS.flatMap((name) => skill(project, name)),
  ],
  advice(project, trust) {
    const approves = trust || settingIn(configOf(project), [...SERVER, "default_tools_approval_mode"], parseToml);
    return [
      ...(project ? ["Codex reads a project's settings only once you trust the project."] : []),
      ...(approves ? [] : ["Codex may ask before it uses Lookover's tools; --trust approves them."]),
    ];
  },
  missingWaking: (project) =>
    ourCommandsIn(hooksOf(project), "Interrupt").length > 0
      ? undefined
      : "sending a review does not wake it after you interrupt it",
  obstacles,
};
