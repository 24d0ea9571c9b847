import { join } from "node:path";
import { launcherPath } from "../../../shared/install.ts";
import { shellWord } from "../../../shared/text/shell.ts";
import { OPEN_COMMANDS, OPEN_DESCRIPTION } from "../../hooks/open-command.ts";
import { HOOK_TIMEOUT_SECONDS, WAIT_TIMEOUT_SECONDS } from "../../hooks/timing.ts";
import { openByModel } from "../../setup/agents/commands.ts";
import {
  commandLine,
  gateCommand,
  hookGroup,
  isOurHookGroup,
  mcpServer,
  quietHookCommand,
  settingIn,
} from "../../setup/agents/entries.ts";
import type { AgentSetup, Project } from "../../setup/agents/target.ts";
import { readText } from "../../setup/files/apply.ts";
import { valueAt } from "../../setup/files/edit.ts";
import { type JsonItem, jsonFile } from "../../setup/files/json.ts";
import { OWN_MARK, ownFile } from "../../setup/files/own.ts";
import type { Finding } from "../../setup/target.ts";
import { GEMINI_OUR_TOOLS, GEMINI_TOOLS, geminiHome } from "./names.ts";
import { POLICY_RULES, policyFile } from "./policy.ts";

const POLICY = `# ${OWN_MARK} gemini --trust. Gemini CLI need not ask about a plan that you approved in Lookover.
${POLICY_RULES}`;

const folderOf = (project: Project): string => (project ? join(project, ".gemini") : geminiHome());
const settingsOf = (project: Project): string => join(folderOf(project), "settings.json");
const hasPolicy = (): boolean => readText(policyFile())?.includes(OWN_MARK) ?? false;

/** Gemini CLI runs a tool whose hook crashed, and may then approve the plan itself. The shell stays, to deny that. */
function planExitCommand(): string {
  const crash = 'echo "Lookover failed, so this is denied. Tell the user to run: lookover doctor" >&2; exit 2;';
  return `[ -x ${shellWord(launcherPath())} ] || exit 0; ${commandLine("hook", "gemini")} $PPID || { ${crash} }`;
}

function hooks(): JsonItem[] {
  const quick = { name: "lookover", command: quietHookCommand("gemini"), timeout: HOOK_TIMEOUT_SECONDS * 1000 };
  const gate = hookGroup("BeforeTool", { ...quick, command: gateCommand("gemini") }, [...GEMINI_TOOLS.keys()]);
  const waiting = { ...quick, command: planExitCommand(), timeout: WAIT_TIMEOUT_SECONDS * 1000 };
  const planExit = hookGroup("BeforeTool", waiting, ["exit_plan_mode"]);
  const isPlanExit = (group: unknown): boolean => valueAt(group, ["matcher"]) === valueAt(planExit.item, ["matcher"]);
  const everyTime = ["SessionStart", "BeforeAgent", "BeforeModel", "Notification", "AfterAgent", "SessionEnd"];
  return [
    ...everyTime.map((event) => hookGroup(event, quick)),
    { ...gate, isOurs: (group) => isOurHookGroup(group) && !isPlanExit(group) },
    { ...planExit, isOurs: (group) => isOurHookGroup(group) && isPlanExit(group) },
    hookGroup("AfterTool", quick, [...GEMINI_OUR_TOOLS, "exit_plan_mode"]),
  ];
}

/** The hook knows the prompt by its first line. */
function openCommand(): string {
  const prompt = JSON.stringify(`${OPEN_DESCRIPTION}.\n${openByModel()}`);
  return `# ${OWN_MARK}\ndescription = "${OPEN_DESCRIPTION}"\nprompt = ${prompt}\n`;
}

function obstacles(project: Project): Finding[] {
  return [...new Set([settingsOf(undefined), settingsOf(project)])]
    .filter((file) => {
      const disabled = settingIn(file, ["hooksConfig", "disabled"]);
      const oursIsDisabled = Array.isArray(disabled) && disabled.includes("lookover");
      return oursIsDisabled || settingIn(file, ["hooksConfig", "enabled"]) === false;
    })
    .map((file) => ({
      ok: false,
      text: "Lookover's hooks are turned off",
      fix: `turn them on under hooksConfig in ${file}`,
    }));
}

export const setup: AgentSetup = {
  name: "gemini",
  home: geminiHome,
  edits(project, trust) {
    const server = { ...mcpServer("gemini"), timeout: WAIT_TIMEOUT_SECONDS * 1000, ...(trust && { trust }) };
    // Gemini CLI reads no project's policies, and --project writes nothing of the user's.
    const policy = !project && (trust || hasPolicy()) ? [ownFile(policyFile(), POLICY)] : [];
    return [
      jsonFile(settingsOf(project), [...hooks(), { at: ["mcpServers", "lookover"], values: server }]),
      ...OPEN_COMMANDS.map((name) => ownFile(join(folderOf(project), "commands", `${name}.toml`), openCommand())),
      ...policy,
    ];
  },
  advice(project) {
    if (hasPolicy()) return [];
    const cure = project ? "`lookover setup gemini --trust`, without --project, skips" : "--trust skips";
    return [`After you approve a plan in Lookover, confirm it in Gemini CLI too; ${cure} that.`];
  },
  obstacles,
};
