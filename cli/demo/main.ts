import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isatty } from "node:tty";
import { Link, stopServer } from "../../shared/client/link.ts";
import { dial } from "../../shared/client/socket.ts";
import { loadConfig } from "../../shared/config/load.ts";
import { Failure, messageOf } from "../../shared/errors.ts";
import { configFile, placesFor } from "../../shared/places.ts";
import { print } from "../output.ts";
import { repositoryRoot } from "../root.ts";
import { openTerminal } from "../terminal.ts";
import { ScriptedAgent, writeFiles } from "./agent.ts";
import { BEFORE } from "./story.ts";

/** Without the user's git settings, which may sign commits or run hooks. */
function makeRepository(root: string): void {
  writeFiles(root, BEFORE);
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  const identity = ["-c", "user.name=Lookover demo", "-c", "user.email=demo@example.invalid"];
  try {
    for (const args of [
      ["init", "-b", "main"],
      ["add", "-A"],
      [...identity, "commit", "-m", "Add the forecast client"],
    ]) {
      execFileSync("git", args, { cwd: root, env, stdio: "ignore" });
    }
  } catch (error) {
    throw new Failure(
      "unavailable",
      `git could not make the demo's repository (${messageOf(error)}); run \`lookover doctor\``,
    );
  }
}

/** Keeps the demo's state out of the user's, and their theme and keys in it. */
function useOwnHome(home: string): void {
  const usersConfig = configFile();
  process.env.LOOKOVER_HOME = home;
  mkdirSync(home);
  if (existsSync(usersConfig)) copyFileSync(usersConfig, configFile());
}

async function play(root: string): Promise<void> {
  const agent = new ScriptedAgent(root);
  let fault: unknown;
  const acting = (): void => {
    agent.run().catch((error: unknown) => {
      fault = error;
    });
  };
  try {
    // The agent begins once the review is attached, or it would open a pane for its plan.
    await openTerminal(repositoryRoot(), async (client) => {
      await client.connect();
      acting();
      return { kind: "worktree" };
    });
    if (fault) throw new Failure("internal", `the scripted agent stopped early: ${messageOf(fault)}`);
  } finally {
    await agent.stop();
    const socket = await dial(placesFor(root));
    if (socket) await stopServer(new Link(socket), "asked");
  }
}

export async function runDemo(): Promise<void> {
  if (!isatty(0) || !isatty(1)) throw new Failure("invalid", "the demo is interactive; run it in a terminal");
  await loadConfig();
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "lookover-demo-")));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  const root = join(folder, "forecast");
  useOwnHome(join(folder, "home"));
  makeRepository(root);
  process.chdir(root);
  await play(root);
  await print(
    "That was the demo. Run `lookover` in a repository of your own, and `lookover setup` to connect your agent.",
  );
}
