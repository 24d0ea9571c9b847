// What the agents' settings have in common.
import * as z from "zod";
import { launcherPath } from "../../../shared/install.ts";
import { heldDir } from "../../../shared/sessions/files.ts";
import { shellCommand, shellWord } from "../../../shared/text/shell.ts";
import { WAIT_SECONDS } from "../../hooks/timing.ts";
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

/** With `exec` the hook's parent is the agent itself, whose exit ends its session. */
export const hookCommand = (agent: string): string =>
  `${assignment()}exec ${shellCommand([launcherPath(), "hook", agent])}`;

/** The same, but silent where Lookover has been uninstalled. */
export const quietHookCommand = (agent: string): string =>
  `[ -x ${shellWord(launcherPath())} ] || exit 0; ${hookCommand(agent)}`;

/**
 * For the hook before a tool, in a POSIX shell. If the program is missing or dies, it denies (exit code 2) a session
 * whose id names a held file, and lets every other through.
 */
export function gateCommand(agent: string): string {
  const denial =
    "Lookover denied this: the session's plan is not approved, and Lookover cannot be run. Tell the user to run `lookover doctor`, or to release the session by deleting";
  return [
    `set -- ${shellWord(heldDir(agent))}/*`,
    `[ -e "$1" ] || { ${quietHookCommand(agent)}; }`,
    "event=$(cat)",
    `printf %s "$event" | ${commandLine("hook", agent)} $PPID && exit 0`,
    `for held; do case $event in *\\""\${held##*/}"\\"*) echo ${shellWord(denial)} "$held" >&2; exit 2;; esac; done`,
  ].join("; ");
}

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

/** A file that cannot be read has no settings. Where it is one that we edit, that is reported by itself. */
export function settingIn(file: string, keys: string[], parse: (text: string) => unknown = parseJson): unknown {
  try {
    return valueAt(parse(readText(file) ?? ""), keys);
  } catch {
    return undefined;
  }
}
