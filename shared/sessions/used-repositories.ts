// The repositories in which the person has used Lookover. Only there does a hook record turns, and start a server for it.

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { placesFor, shortHash, stateHome } from "../places.ts";
import { realPath } from "../system/system.ts";

/** A linked worktree has a file in place of the folder, which says where that is. */
function followed(path: string): string {
  return statSync(path).isDirectory()
    ? path
    : resolve(dirname(path), readFileSync(path, "utf8").replace("gitdir:", "").trim());
}

/** The folder that all worktrees of one repository share. It reads git's files, since a hook cannot afford to run git. */
export function repositoryOf(root: string): string {
  const own = followed(existsSync(join(root, ".git")) ? join(root, ".git") : join(root, ".jj", "repo"));
  const pointer = [join(own, "commondir"), join(own, "store", "git_target")].find((file) => existsSync(file));
  return realPath(pointer ? resolve(dirname(pointer), readFileSync(pointer, "utf8").trim()) : own);
}

export function repositoryIfAny(root: string): string | undefined {
  try {
    return repositoryOf(root);
  } catch {
    return undefined;
  }
}

/** Holds an empty file for each of the repository's worktrees in which Lookover was used. */
const marksDir = (root: string): string => join(stateHome(), "repositories", shortHash(repositoryOf(root)));
const markFile = (root: string): string => join(marksDir(root), basename(placesFor(root).stateDir));

export function markUsed(root: string): void {
  const file = markFile(root);
  if (existsSync(file)) return;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(file, "");
}

export function forgetUse(root: string): void {
  rmSync(markFile(root), { force: true });
}

export function isUsed(root: string): boolean {
  try {
    return readdirSync(marksDir(root)).length > 0;
  } catch {
    return false;
  }
}
