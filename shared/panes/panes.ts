import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import type { Client } from "../client/client.ts";
import type { Config } from "../config/load.ts";
import { isInOpenInbox } from "../inbox/presence.ts";
import { launcherPath } from "../install.ts";
import { stateHome } from "../places.ts";
import { shellCommand } from "../text/shell.ts";
import type { Command, Multiplexer } from "./multiplexer.ts";
import { MULTIPLEXERS } from "./multiplexers.ts";

const COMMAND_PATIENCE_MS = 5000;
const ATTACH_PATIENCE_MS = 10_000;

/** An agent that strips its tools' environment must be told to pass these on. */
export const PANE_VARIABLES = [...new Set(MULTIPLEXERS.flatMap(({ variables }) => variables))];

function ownPane(): { multiplexer: Multiplexer; pane: string } | undefined {
  for (const multiplexer of MULTIPLEXERS) {
    const pane = multiplexer.ownPane(process.env);
    if (pane) return { multiplexer, pane };
  }
  return undefined;
}

/** Runs commands in order until one fails, and says whether the first one worked. */
async function runAll(commands: Command[]): Promise<boolean> {
  for (const [index, [program, ...args]] of commands.entries()) {
    const worked = await new Promise<boolean>((resolve) => {
      execFile(program, args, { timeout: COMMAND_PATIENCE_MS }, (error) => resolve(!error)).stdin?.end();
    });
    if (!worked) return index > 0;
  }
  return true;
}

/** A pane gets its multiplexer's environment, not ours. The final slashes keep tmux from reading a `;` as a separator. */
function reviewCommand(root: string): string[] {
  const home = process.env.LOOKOVER_HOME
    ? [`LOOKOVER_HOME=${stateHome()}/`]
    : ["-u", "LOOKOVER_HOME", `HOME=${homedir()}/`];
  return ["env", ...home, launcherPath(), "-C", `${root}/`];
}

/** What the person can type to open the review. */
export function openingCommand(root: string): string {
  return shellCommand(["lookover", "-C", root]);
}

/** Opens the review in a pane that takes the keyboard. Returns the multiplexer's name, if that worked. */
export async function openPane(root: string): Promise<string | undefined> {
  const own = ownPane();
  const opened = own && (await runAll([own.multiplexer.split(own.pane, reviewCommand(root))]));
  return opened ? own.multiplexer.name : undefined;
}

/** Gives the keyboard to the pane that this process runs in, if there is one. */
export async function focusOwnPane(): Promise<void> {
  const own = ownPane();
  if (own) await runAll(own.multiplexer.focus(own.pane));
}

/** Whether a surface is attached, or an inbox is open. If not, it first tries to open one in a pane, without taking the keyboard. */
export async function ensureSurface(client: Client, config: Config): Promise<boolean> {
  const attached = async (): Promise<boolean> => (await client.request("view/surfaces", {})).length > 0;
  if ((await attached()) || isInOpenInbox(client.places.root)) return true;
  const own = config.openPane ? ownPane() : undefined;
  if (!own || !(await runAll(own.multiplexer.splitAside(own.pane, reviewCommand(client.places.root))))) return false;
  for (const deadline = Date.now() + ATTACH_PATIENCE_MS; Date.now() < deadline; await delay(25)) {
    if (await attached()) return true;
  }
  return false;
}
