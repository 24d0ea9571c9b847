// One file's patch from its first `@@` on.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Counts, StoredFile } from "../files/content.ts";
import { PLAIN_DIFF } from "./changes.ts";
import { type Git, GitFailure } from "./git.ts";
import { withIndex } from "./index-file.ts";

const PATCH = [...PLAIN_DIFF, "--patch", "--unified=3"];

/** No repository and no settings, so that nothing converts the texts. */
const ISOLATED = {
  GIT_DIR: "/dev/null",
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_ATTR_NOSYSTEM: "1",
  HOME: "/dev/null",
  XDG_CONFIG_HOME: "/dev/null",
};

export function hunksIn(patch: string): string {
  const start = patch.indexOf("\n@@ ");
  return start === -1 ? "" : patch.slice(start + 1);
}

/** From a blob to the working file as git would store it. Nothing if git finds it binary, or it changed under git. */
export async function hunksToDisk(
  git: Git,
  old: StoredFile,
  path: string,
  mostBytes: number,
): Promise<string | undefined> {
  try {
    const patch = await withIndex(git, [{ path, old }], (run) =>
      git.text(["diff-files", ...PATCH], { ...run, mostBytes }),
    );
    return /\n(deleted file mode|Binary files) /.test(patch) ? undefined : hunksIn(patch);
  } catch (error) {
    if (error instanceof GitFailure) return undefined;
    throw error;
  }
}

export function hunksBetween(
  git: Git,
  before: string | Buffer,
  after: string | Buffer,
  options: { mostBytes: number; ignoreWhitespace?: boolean },
): Promise<string> {
  const command = [
    "diff",
    "--no-index",
    "--text",
    ...PATCH,
    ...(options.ignoreWhitespace ? ["--ignore-all-space"] : []),
  ];
  return git.withScratchFile((oldFile) =>
    git.withScratchFile(async (newFile) => {
      writeFileSync(oldFile, before);
      writeFileSync(newFile, after);
      const run = { cwd: dirname(oldFile), env: ISOLATED, accept: [1], mostBytes: options.mostBytes };
      return hunksIn(await git.text([...command, "--", oldFile, newFile], run));
    }),
  );
}

const MOST_PAIRS_AT_ONCE = 200;

/** Counts the changed lines of many pairs of texts with few runs of git. A pair that lacks a side is left out. */
export async function countsBetween<Item>(
  git: Git,
  items: Item[],
  sidesOf: (item: Item) => [Buffer | undefined, Buffer | undefined],
): Promise<Map<Item, Counts>> {
  const counts = new Map<Item, Counts>();
  for (let first = 0; first < items.length; first += MOST_PAIRS_AT_ONCE) {
    const output = await git.withScratchFile((folder) => {
      for (const side of ["a", "b"]) mkdirSync(join(folder, side), { recursive: true });
      for (const [at, item] of items.slice(first, first + MOST_PAIRS_AT_ONCE).entries()) {
        const [before, after] = sidesOf(item);
        if (!before || !after) continue;
        writeFileSync(join(folder, "a", String(first + at)), before);
        writeFileSync(join(folder, "b", String(first + at)), after);
      }
      const command = ["diff", "--no-index", ...PLAIN_DIFF, "--numstat", "-z", "--", "a", "b"];
      return git.text(command, { cwd: folder, env: ISOLATED, accept: [1] });
    });
    for (const [, added, deleted, at] of output.matchAll(/([\d-]+)\t([\d-]+)\t\0a\/(\d+)\0/g)) {
      const lines = { additions: Number(added) || 0, deletions: Number(deleted) || 0, binary: added === "-" };
      counts.set(items[Number(at)] as Item, lines);
    }
  }
  return counts;
}
