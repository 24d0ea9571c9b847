import { execFileSync } from "node:child_process";
import { afterTest } from "../support/cleanup.ts";
import type { Repo } from "../support/repo.ts";

const NOBODY = 65534;
const isRoot = process.getuid() === 0;

export function giveToPlainUser(folder: string): void {
  if (isRoot) execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, folder]);
}

/** The command for a program, as a user who is not root runs it in a repository of their own. */
export function asPlainUser(repo: Repo, program: string): string[] {
  const asUser = isRoot ? [Bun.which("setpriv"), `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"] : [];
  giveToPlainUser(repo.dir);
  const command = [...asUser, program];
  afterTest(
    () => Bun.spawn([...command, "server", "stop"], { cwd: repo.root, env: repo.env, stdout: "ignore" }).exited,
  );
  return command;
}
