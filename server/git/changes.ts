// Lists of changed files. Names come from `--raw -z`, since a patch's headers are ambiguous.

import type { Counts, StoredFile } from "../files/content.ts";
import { storedOrAbsent } from "../files/content.ts";
import type { Git, RunOptions } from "./git.ts";
import { type IndexEntry, withIndex } from "./index-file.ts";

export interface RawChange {
  path: string;
  oldPath?: string;
  old?: StoredFile;
  new?: StoredFile;
  conflicted: boolean;
  /** Left out unless asked for, and where the content turned out to be the same. */
  counts?: Counts;
}

export const PLAIN_DIFF = ["--no-ext-diff", "--no-textconv", "--no-color", "--diff-algorithm=myers"];
const RAW = [...PLAIN_DIFF, "--raw", "-z", "--no-abbrev", "--ignore-submodules=untracked"];
const RENAMES = ["-M", "-l1000"];

function parseChanges(output: string): RawChange[] {
  const changes = new Map<string, RawChange>();
  const fields = output.split("\0").values();
  const next = (): string => fields.next().value ?? "";
  for (let field = next(); field; field = next()) {
    if (field.startsWith(":")) {
      const [oldMode, newMode, oldOid, newOid, letter] = field.slice(1).split(" ");
      const oldPath = letter?.startsWith("R") ? next() : undefined;
      const path = next();
      const sides = { old: storedOrAbsent(oldMode, oldOid), new: storedOrAbsent(newMode, newOid) };
      changes.set(path, { path, oldPath, ...sides, conflicted: letter === "U" });
    } else {
      const [added, deleted, ...name] = field.split("\t");
      const change = changes.get(name.join("\t") || (next() && next()));
      if (change)
        change.counts = { additions: Number(added) || 0, deletions: Number(deleted) || 0, binary: added === "-" };
    }
  }
  return [...changes.values()];
}

/** Path by path, without renames or counts. */
export async function pathsBetween(git: Git, from: string | undefined, to: string | undefined): Promise<RawChange[]> {
  if (from === to) return [];
  return parseChanges(await git.text(["diff-tree", "-r", ...RAW, from ?? git.emptyTree, to ?? git.emptyTree, "--"]));
}

/** With renames, but without counts. */
export async function renamesBetween(git: Git, from: string, to = git.emptyTree): Promise<RawChange[]> {
  return parseChanges(await git.text(["diff-tree", "-r", ...RAW, ...RENAMES, from, to, "--"]));
}

export async function changesBetween(git: Git, from: string, to: string, run?: RunOptions): Promise<RawChange[]> {
  return parseChanges(await git.text(["diff-tree", "-r", ...RAW, ...RENAMES, "--numstat", from, to, "--"], run));
}

export async function stagedChanges(git: Git, head: string): Promise<RawChange[]> {
  const command = ["diff-index", "--cached", "--ita-invisible-in-index"];
  return parseChanges(await git.text([...command, ...RAW, ...RENAMES, "--numstat", head, "--"]));
}

async function againstDisk(git: Git, entries: IndexEntry[], options: string[]): Promise<RawChange[]> {
  if (entries.length === 0) return [];
  return parseChanges(await withIndex(git, entries, (run) => git.text(["diff-files", ...RAW, ...options], run)));
}

/** Counts the lines by which working files differ from these contents. */
export async function countAgainstDisk(git: Git, entries: IndexEntry[]): Promise<Map<string, Counts | undefined>> {
  return new Map((await againstDisk(git, entries, ["--numstat"])).map(({ path, counts }) => [path, counts]));
}

/** New path to old path, among files that are gone from the working tree and files that are new in it. */
export async function renamesOnDisk(git: Git, entries: IndexEntry[]): Promise<Map<string, string>> {
  const changes = await againstDisk(git, entries, RENAMES);
  return new Map(changes.flatMap(({ path, oldPath }) => (oldPath ? [[path, oldPath]] : [])));
}
