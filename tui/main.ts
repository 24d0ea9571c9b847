import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Client } from "../shared/client/client.ts";
import type { Config } from "../shared/config/load.ts";
import { packageDir } from "../shared/install.ts";
import type { Pathspec, Scope } from "../shared/protocol/index.ts";
import { prepareLexer } from "./draw/lexer.ts";
import { Review } from "./model/review.ts";
import type { Worktrees } from "./worktrees.ts";

export interface TerminalOptions {
  /** A terminal surface's client. It is connecting already, so the server starts while this module loads. */
  client: Client;
  scope: Scope;
  pathspec?: Pathspec;
  config: Config;
}

/** Shows the review until the person leaves, and restores the terminal. */
export async function runTerminal({ client, scope, pathspec, config }: TerminalOptions): Promise<void> {
  const review = new Review(client, scope, pathspec);
  const started = Promise.all([review.start(), prepareLexer()]).then(([place]) => place);
  // The app reports a failure, once it has loaded.
  started.catch(() => {});
  await runWindow(config, (worktrees) => worktrees.beginInReview(client, review, started));
}

export function runInbox(config: Config, root: string | undefined, isNarrowed: boolean): Promise<void> {
  return runWindow(config, (worktrees) => worktrees.beginInInbox(root, isNarrowed));
}

async function runWindow(config: Config, begin: (worktrees: Worktrees) => Promise<void> | void): Promise<void> {
  // The build fills this in. Bun reads and hashes the embedded copy at each start, so that serves only a moved program.
  const library = process.env.LOOKOVER_OPENTUI_LIBRARY;
  const installed = library && resolve(packageDir(), library);
  if (installed && existsSync(installed)) process.env.OPENTUI_LIB_PATH ??= installed;
  const { TerminalWindow } = await import("./terminal-window.ts");
  await new TerminalWindow(config).run(begin);
}

/** Fails as the start of the review would, if the configuration's keys have a mistake. */
export async function checkKeys(config: Config): Promise<void> {
  const [{ Keymap }, { COMMAND_GROUPS }] = await Promise.all([
    import("./widgets/keymap.ts"),
    import("./commands/table.ts"),
  ]);
  new Keymap(COMMAND_GROUPS, config.keys);
}
