import { LIMITS } from "../../../shared/limits.ts";
import { isOnDisk } from "../../files/content.ts";
import { isRegular } from "../../files/modes.ts";
import { type Git, GitFailure, TooMuchOutput } from "../../git/git.ts";
import { manyHunksBetween, manyHunksToDisk } from "../../git/many-hunks.ts";
import type { Row } from "../common/rows.ts";

const WHOLE_FILE = 1_000_000;

const isPlain = ({ old, new: now }: Row): boolean =>
  (!old || isRegular(old.mode)) && (!now || isRegular(isOnDisk(now) ? now.diskMode : now.mode));

/** Leaves out what it cannot read this way: symlinks, submodules, and all of a batch that is too large or being saved. */
export async function hunksOfMany(git: Git, rows: Row[], wholeFiles: boolean): Promise<Map<Row, string>> {
  const options = { context: wholeFiles ? WHOLE_FILE : 3, mostBytes: LIMITS.patchBytes };
  const plain = rows.filter(isPlain);
  const onDisk = plain.filter((row) => isOnDisk(row.new));
  const stored = plain.flatMap(({ path, old, new: now }) => (isOnDisk(now) ? [] : { path, old, new: now }));
  try {
    const found = await Promise.all([manyHunksToDisk(git, onDisk, options), manyHunksBetween(git, stored, options)]);
    const hunks = new Map(found.flatMap((part) => [...part]));
    return new Map(plain.map((row) => [row, hunks.get(row.path) ?? ""]));
  } catch (error) {
    if (error instanceof TooMuchOutput || error instanceof GitFailure) return new Map();
    throw error;
  }
}
