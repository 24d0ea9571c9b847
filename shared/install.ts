import { dirname, join } from "node:path";

/** The installed package. The launcher names it, since the compiled program may live in a cache. */
export function packageDir(): string {
  return process.env.LOOKOVER_PACKAGE ?? dirname(dirname(process.execPath));
}

/** The absolute command to write into an agent's or an editor's settings. It outlives upgrades. */
export function launcherPath(): string {
  return join(packageDir(), "bin", "lookover");
}
