// State is filed under a worktree's path, but a path can be left and used again. Marks say whose the state is.
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { rootFile, stateHome, worktreesDir } from "./places.ts";

/** Nothing for a file that is missing. */
export function readIfThere(file: string): string | undefined {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return undefined;
  }
}

/** A worktree's own git directory, and the one that all worktrees of its repository share. */
export function gitDirsOf(root: string): { own: string; common: string } {
  const own = resolve(root, readIfThere(join(root, ".git"))?.replace("gitdir:", "").trim() ?? ".git");
  return { own, common: resolve(own, readIfThere(join(own, "commondir"))?.trim() ?? ".") };
}

function stamp(file: string, fields: ("ino" | "birthtimeNs" | "mtimeNs")[]): string[] {
  try {
    const stat = statSync(file, { bigint: true });
    return [fields.map((field) => stat[field]).join("-")];
  } catch {
    return [];
  }
}

/**
 * One match is enough. The inode outlasts a rename. The time of a file that is written only when the repository is
 * made outlasts a move to another disk, and a backup. A folder with no repository has no marks.
 */
export function marksOf(root: string): string[] {
  const [inode] = [".git", ".jj"].flatMap((name) => stamp(join(root, name), ["ino", "birthtimeNs"]));
  const { own } = gitDirsOf(root);
  const writtenOnce = [join(own, "commondir"), join(own, "description"), join(root, ".jj/working_copy/type")];
  return inode ? [inode, ...writtenOnce.flatMap((file) => stamp(file, ["mtimeNs"]))] : [];
}

/** Where either has no marks, nothing says that they differ. */
export const areSameRepository = (one: string[], other: string[]): boolean =>
  one.length === 0 || other.length === 0 || one.some((mark) => other.includes(mark));

export const marksFile = (stateDir: string): string => join(stateDir, "marks");
export const recordedMarks = (stateDir: string): string[] => readIfThere(marksFile(stateDir))?.match(/\S+/g) ?? [];

/** Holds a file for each mark, with the name of the state folder that has it. */
export const marksDir = (): string => join(stateHome(), "marks");

/** Ends the name of a state folder that had to make way for another repository's. */
export const SET_ASIDE = /\.aside-\d+$/;

/** Whether the worktree that a state folder was made for is still where it was. */
export function isInUse(stateDir: string): boolean {
  const root = readIfThere(rootFile(stateDir));
  if (!root || !existsSync(root) || SET_ASIDE.test(stateDir)) return false;
  return areSameRepository(recordedMarks(stateDir), marksOf(root));
}

/** The state that a worktree had before it was moved here. A copy finds none, since its original still uses it. */
export function stateLeftBehind(marks: string[]): string | undefined {
  return marks
    .flatMap((mark) => readIfThere(join(marksDir(), mark)) ?? [])
    .map((name) => join(worktreesDir(), basename(name)))
    .find((stateDir) => recordedMarks(stateDir).some((mark) => marks.includes(mark)) && !isInUse(stateDir));
}
