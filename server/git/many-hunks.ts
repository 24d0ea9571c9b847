// The patches of many files from one run of git. Each file's is given from its first `@@` on.
import type { StoredFile } from "../files/content.ts";
import { unquoted } from "../files/names.ts";
import { PLAIN_DIFF } from "./changes.ts";
import type { Git } from "./git.ts";
import { hunksIn } from "./hunks.ts";
import { type IndexEntry, withIndex } from "./index-file.ts";
import { withTrees } from "./trees.ts";

export interface PatchOptions {
  /** Unchanged lines around each change. */
  context: number;
  mostBytes: number;
}

const patchFlags = ({ context }: PatchOptions): string[] => [...PLAIN_DIFF, "--no-prefix", "-p", `-U${context}`];

/** Without renames or prefixes a header is one name twice, so its second half is the name, whatever that holds. */
function byPath(patch: string): Map<string, string> {
  const parts = `\n${patch}`.split(/(?<=\n)diff --git /).slice(1);
  return new Map(
    parts.map((part) => {
      const names = part.slice(0, part.indexOf("\n"));
      return [unquoted(names.slice((names.length + 1) / 2)), hunksIn(part)];
    }),
  );
}

/** From blobs to the regular working files at their paths. */
export async function manyHunksToDisk(
  git: Git,
  entries: IndexEntry[],
  options: PatchOptions,
): Promise<Map<string, string>> {
  if (entries.length === 0) return new Map();
  const command = ["diff-files", ...patchFlags(options)];
  return byPath(await withIndex(git, entries, (run) => git.text(command, { ...run, mostBytes: options.mostBytes })));
}

/** Between the blobs of regular files. */
export async function manyHunksBetween(
  git: Git,
  files: { path: string; old?: StoredFile; new?: StoredFile }[],
  options: PatchOptions,
): Promise<Map<string, string>> {
  if (files.length === 0) return new Map();
  const sides = (["old", "new"] as const).map((side) =>
    files.flatMap((file) => (file[side] ? { path: file.path, old: file[side] } : [])),
  );
  const patch = await withTrees(git, sides, (trees, run) =>
    git.text(["diff-tree", "-r", ...patchFlags(options), ...trees, "--"], { ...run, mostBytes: options.mostBytes }),
  );
  return byPath(patch);
}
