// Where Lookover is installed. In an archive bin/lookover is the program; in an npm package it is a script that starts it.
import { existsSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { realPath } from "./system/system.ts";

/** The release build fills this in. */
export const IS_PREBUILT = process.env.LOOKOVER_PREBUILT === "yes";

/** The installed package. npm's script names it, since the compiled program may live in a cache. */
export function packageDir(): string {
  return (!IS_PREBUILT && process.env.LOOKOVER_PACKAGE) || dirname(dirname(process.execPath));
}

/** The absolute command to write into an agent's or an editor's settings. It outlives upgrades. */
export function launcherPath(): string {
  const own = join(packageDir(), "bin", "lookover");
  if (!IS_PREBUILT) return own;
  // An archive may be unpacked into a folder for each version, with a link on PATH that follows them.
  const folders = (process.env.PATH ?? "").split(":").filter((folder) => isAbsolute(folder));
  const onPath = folders.map((folder) => join(folder, "lookover")).find((file) => existsSync(file));
  return onPath && (!existsSync(own) || realPath(onPath) === own) ? onPath : own;
}

/** The program with which to start another process of ours. An upgrade may have removed the one that is running. */
export function ownProgram(): string {
  return existsSync(process.execPath) ? process.execPath : launcherPath();
}
