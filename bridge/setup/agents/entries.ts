// What the agents' settings have in common.
import * as z from "zod";
import { launcherPath } from "../../../shared/install.ts";
import { heldDir } from "../../../shared/sessions/files.ts";
import { shellCommand, shellWord } from "../../../shared/text/shell.ts";
import { WAIT_SECONDS } from "../../hooks/timing.ts";
import { HELD_DENIAL } from "../../plugin/held-denial.ts";
import { ownEnvironment } from "../environment.ts";
import { readText } from "../files/apply.ts";
import { valueAt } from "../files/edit.ts";
import { type JsonItem, parseJson } from "../files/json.ts";

function assignment(): string {
  const home = ownEnvironment()?.LOOKOVER_HOME;
  return home ? `LOOKOVER_HOME=${shellWord(home)} ` : "";
}

/** `lookover ARGS`, for a shell. */
export const commandLine = (...args: string[]): string => assignment() + shellCommand([launcherPath(), ...args]);

/** With `exec` the hook's parent is the agent itself, whose exit ends its session. In fish, `exec` drops a bare assignment. */
function execLine(words: string[]): string {
  return `${assignment() && `export ${assignment().trimEnd()}; `}exec ${shellCommand(words)}`;
}

/** A hook that is silent once Lookover is uninstalled. */
export const quietHookCommand = (agent: string): string =>
  `[ -x ${shellWord(launcherPath())} ] || exit 0; ${execLine([launcherPath(), "hook", agent])}`;

/** `$0` is the folder of held files, and the arguments are the hook. With no single quote, any shell can quote it. */
const GATE_SCRIPT = [
  'for held in "$0"/*; do break; done',
  '[ -e "$held" ] || { [ -x "$1" ] || exit 0; exec "$@"; }',
  "event=$(cat)",
  '[ -x "$1" ] && printf %s "$event" | "$@" $PPID && exit 0',
  `for held in "$0"/*; do case $event in *\\""\${held##*/}"\\"*) echo "${HELD_DENIAL} $held" >&2; exit 2;; esac; done`,
].join("; ");

/**
 * For the hook before a tool. If the program is missing or dies, it denies (exit code 2) a session whose id names a
 * held file, and lets every other through. It names its shell, since Codex runs hooks in the user's, such as zsh or fish.
 */
export const gateCommand = (agent: string): string =>
  execLine(["/bin/sh", "-c", GATE_SCRIPT, heldDir(agent), launcherPath(), "hook", agent]);

export function mcpServer(agent: string): Record<string, unknown> {
  const args = ["mcp", "--agent", agent, "--wait", String(WAIT_SECONDS)];
  return { command: launcherPath(), args, env: ownEnvironment() };
}

const OurGroup = z.object({
  hooks: z.array(z.object({ command: z.string().regex(/\/bin\/lookover'? hook \w+/) })).min(1),
});

export const isOurHookGroup = (group: unknown): boolean => OurGroup.safeParse(group).success;

/** Our group in `hooks.EVENT`, for the tools named or else for every time it fires. */
export function hookGroup(event: string, handlers: object | object[], tools?: string[]): JsonItem {
  const matcher = tools && { matcher: `^(${tools.join("|")})$` };
  return {
    at: ["hooks", event],
    item: { ...matcher, hooks: [handlers].flat().map((handler) => ({ type: "command", ...handler })) },
    isOurs: isOurHookGroup,
  };
}

/** The commands of our group in `hooks.EVENT` of a settings file. */
export function ourCommandsIn(file: string, event: string): string[] {
  const groups = settingIn(file, ["hooks", event]);
  return (Array.isArray(groups) ? groups : [])
    .flatMap((group) => OurGroup.safeParse(group).data?.hooks ?? [])
    .map(({ command }) => command);
}

/** A file that cannot be read has no settings. Where it is one that we edit, that is reported by itself. */
export function settingIn(file: string, keys: string[], parse: (text: string) => unknown = parseJson): unknown {
  try {
    return valueAt(parse(readText(file) ?? ""), keys);
  } catch {
    return undefined;
  }
}
