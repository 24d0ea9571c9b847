// Takes a checkpoint along through a rebase or a merge, as if the base had already been there when it was taken.
import { writeFileSync } from "node:fs";
import type { StoredFile } from "../files/content.ts";
import { looksBinary } from "../files/disk.ts";
import { isRegular } from "../files/modes.ts";
import type { Stretch } from "./brought-in.ts";
import { pathsBetween, renamesBetween } from "./changes.ts";
import type { Git } from "./git.ts";
import { readBlob, storeBytes } from "./objects.ts";
import { filesInTree } from "./revisions.ts";
import type { EditedTree } from "./trees.ts";

type Files = Map<string, StoredFile | undefined>;

/** `git merge-file` exits with the number of conflicts. */
const CONFLICT_COUNTS = Array.from({ length: 127 }, (_, index) => index + 1);
const MARKERS = ["-L", "before", "-L", "older base", "-L", "base"];

const isSame = (a?: StoredFile, b?: StoredFile): boolean => a?.oid === b?.oid && a?.mode === b?.mode;

/** A conflict keeps its markers, so that a diff from here shows how it was resolved. What cannot be merged stays ours. */
async function merge(
  git: Git,
  ours?: StoredFile,
  older?: StoredFile,
  theirs?: StoredFile,
): Promise<StoredFile | undefined> {
  if (isSame(ours, older)) return theirs;
  if (!ours || !theirs || isSame(ours, theirs) || !isRegular(ours.mode) || !isRegular(theirs.mode)) return ours;
  const sides = await Promise.all(
    [ours, older, theirs].map((file) => (file ? readBlob(git, file.oid) : Buffer.alloc(0))),
  );
  if (sides.some((bytes) => !bytes || looksBinary(bytes))) return ours;
  const merged = await git.withScratchFile((one) =>
    git.withScratchFile((two) =>
      git.withScratchFile((three) => {
        for (const [at, file] of [one, two, three].entries()) writeFileSync(file, sides[at] ?? "");
        const run = { accept: CONFLICT_COUNTS, config: { "merge.conflictStyle": "merge" } };
        return git.bytes(["merge-file", "--stdout", ...MARKERS, one, two, three], run);
      }),
    ),
  );
  return { mode: ours.mode === older?.mode ? theirs.mode : ours.mode, oid: await storeBytes(git, merged) };
}

async function filesOf(git: Git, { base, files }: EditedTree, paths: string[]): Promise<Files> {
  const committed = await filesInTree(
    git,
    base,
    paths.filter((path) => !files.has(path)),
  );
  return new Map(paths.map((path) => [path, files.has(path) ? files.get(path) : committed.get(path)]));
}

async function withStretch(git: Git, tree: EditedTree, { from, to }: Stretch): Promise<EditedTree> {
  const [changes, ourChanges] = await Promise.all([
    renamesBetween(git, from, to),
    renamesBetween(git, from, tree.base),
  ]);
  const ourNames = new Map(ourChanges.flatMap(({ path, oldPath }) => (oldPath ? [[oldPath, path]] : [])));
  const ourName = (path: string): string => ourNames.get(path) ?? path;
  const ours = await filesOf(
    git,
    tree,
    changes.map(({ path, oldPath }) => ourName(oldPath ?? path)),
  );
  const files = new Map(tree.files);
  for (const { oldPath } of changes) if (oldPath) files.set(ourName(oldPath), undefined);
  for (const change of changes) {
    const name = ourName(change.oldPath ?? change.path);
    files.set(change.oldPath ? change.path : name, await merge(git, ours.get(name), change.old, change.new));
  }
  return { base: tree.base, files };
}

/** The tree with the changes of these stretches merged in, as its difference from `head`. */
export async function replay(git: Git, start: EditedTree, stretches: Stretch[], head: string): Promise<EditedTree> {
  let tree = start;
  for (const stretch of stretches) tree = await withStretch(git, tree, stretch);
  const committed = await pathsBetween(git, tree.base, head);
  const files: Files = new Map([...committed.map(({ path, old }) => [path, old] as const), ...tree.files]);
  const inHead = await filesInTree(git, head, [...files.keys()]);
  return { base: head, files: new Map([...files].filter(([path, file]) => !isSame(file, inHead.get(path)))) };
}
