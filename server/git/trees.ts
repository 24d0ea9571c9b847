// Compares two trees that git may not have as objects: a commit's, with some files replaced.

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { StoredFile } from "../files/content.ts";
import { quoted } from "../files/names.ts";
import type { RawChange } from "./changes.ts";
import { changesBetween, pathsBetween } from "./changes.ts";
import type { Git, RunOptions } from "./git.ts";
import type { IndexEntry } from "./index-file.ts";
import { withIndex } from "./index-file.ts";
import { filesInTree } from "./revisions.ts";

export interface EditedTree {
  /** A commit. Nothing for the empty tree. */
  base?: string;
  /** What replaces the commit's file at each path; nothing removes it. */
  files: ReadonlyMap<string, StoredFile | undefined>;
}

/** Each tree's files, at the paths where the two may differ. */
async function differingFiles(git: Git, from: EditedTree, to: EditedTree): Promise<IndexEntry[][]> {
  const committed = new Map((await pathsBetween(git, from.base, to.base)).map((change) => [change.path, change]));
  const paths = [...new Set([...committed.keys(), ...from.files.keys(), ...to.files.keys()])];
  const inOneOnly = paths.filter((path) => !committed.has(path) && from.files.has(path) !== to.files.has(path));
  const inBothCommits = await filesInTree(git, from.base, inOneOnly);
  const entries = ({ files }: EditedTree, side: "old" | "new"): IndexEntry[] =>
    paths.flatMap((path) => {
      const old = files.has(path) ? files.get(path) : (committed.get(path)?.[side] ?? inBothCommits.get(path));
      return old ? [{ path, old }] : [];
    });
  return [entries(from, "old"), entries(to, "new")];
}

/** With renames and counts. The cost follows the number of files that differ, not the size of the trees. */
export async function changesBetweenTrees(git: Git, from: EditedTree, to: EditedTree): Promise<RawChange[]> {
  if (from.files.size + to.files.size === 0)
    return changesBetween(git, from.base ?? git.emptyTree, to.base ?? git.emptyTree);
  return withTrees(git, await differingFiles(git, from, to), (trees, run) => changesBetween(git, ...trees, run));
}

/** Lends two trees that hold just these files, and the options under which git can read them. */
export function withTrees<T>(
  git: Git,
  sides: IndexEntry[][],
  use: (trees: [string, string], run: RunOptions) => Promise<T>,
): Promise<T> {
  return git.withScratchFile(async (objects) => {
    mkdirSync(objects);
    // With no other objects in sight, git cannot renew the time of one in the repository.
    const alone = { GIT_OBJECT_DIRECTORY: objects, GIT_ALTERNATE_OBJECT_DIRECTORIES: "" };
    const [before = "", after = ""] = await Promise.all(
      sides.map((entries) =>
        withIndex(git, entries, (run) =>
          git.line(["write-tree", "--missing-ok"], { ...run, env: { ...run.env, ...alone } }),
        ),
      ),
    );
    const others = [join(git.commonDir, "objects"), git.fetchedObjects, objects].map(quoted).join(":");
    return use([before, after], { env: { GIT_ALTERNATE_OBJECT_DIRECTORIES: others } });
  });
}
