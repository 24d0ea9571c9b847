// What the agents' settings have in common.
import * as z from "zod";
import { launcherPath } from "../../../shared/install.ts";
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

export function mcpServer(agent: string): Record<string, unknown> {
  const args = ["mcp", "--agent", agent, "--wait", String(WAIT_SECONDS)];
  return { command: launcherPath(), args, env: ownEnvironment() };
}

const OurGroup = z.object({
  hooks: z.array(z.object({ command: z.string().regex(/\/bin\/lookover'? hook \w+/) })).min(1),
});

export const isOurHookGroup = (group: unknown): boolean => OurGroup.safeParse(group).success;

/** Our group in `hooks.EVENT`, for the tools named or else for every time it fires. */
export function hookGroup(event: string, handler: object, tools?: string[]): JsonItem {
  const matcher = tools && { matcher: `^(${tools.join("|")})$` };
  return {
    at: ["hooks", event],
    item: { ...matcher, hooks: [{ type: "command", ...handler }] },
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
