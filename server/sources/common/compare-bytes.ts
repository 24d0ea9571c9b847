// Diffs for sources that have whole files. git makes them, and needs no repository for it.

import type { Content } from "../../files/content.ts";
import { looksBinary } from "../../files/disk.ts";
import { type Git, TooMuchOutput } from "../../git/git.ts";
import { hunksBetween } from "../../git/hunks.ts";
import { blocksOf, parseHunks } from "./blocks.ts";
import { DiffCache } from "./diff-cache.ts";
import type { LoadedDiff, LoadOptions } from "./file-diff.ts";
import { countsOf, mostPatchBytes, textIn, tooLargeToShow } from "./file-diff.ts";
import type { Row } from "./rows.ts";
import { NO_LINES } from "./rows.ts";

const NOTHING = Buffer.alloc(0);

export const BINARY_DIFF: LoadedDiff = { blocks: [], hunks: "", counts: { ...NO_LINES, binary: true } };

export async function compareBytes(
  git: Git,
  before: Buffer | undefined,
  after: Buffer | undefined,
  options: LoadOptions,
): Promise<LoadedDiff> {
  if ([before, after].some((bytes) => bytes && looksBinary(bytes))) return BINARY_DIFF;
  const hunks = await hunksBetween(git, before ?? NOTHING, after ?? NOTHING, { mostBytes: mostPatchBytes(options) });
  const blocks = blocksOf(parseHunks(hunks));
  return { blocks, hunks, counts: countsOf(blocks), old: textIn(before), new: textIn(after) };
}

/** A cache of diffs that adds to `compare` the hiding of whitespace, and the answer for a patch over the limit. */
export function wholeFileDiffs(
  git: Git,
  read: (content: Content | undefined) => Promise<Buffer | undefined>,
  compare: (row: Row, options: LoadOptions) => Promise<LoadedDiff>,
): DiffCache {
  const withinLimit = async (row: Row, options: LoadOptions): Promise<LoadedDiff> => {
    try {
      return await compare(row, options);
    } catch (error) {
      if (!(error instanceof TooMuchOutput)) throw error;
      if (options.force) throw tooLargeToShow(row.path);
      return {
        blocks: [],
        hunks: "",
        tooLarge: true,
        old: textIn(await read(row.old)),
        new: textIn(await read(row.new)),
      };
    }
  };
  const cache: DiffCache = new DiffCache(async (row, { force, ignoreWhitespace }) => {
    if (!ignoreWhitespace) return withinLimit(row, { force });
    const whole = await cache.load(row, { force });
    if (!whole.old || !whole.new || whole.blocks.length === 0) return whole;
    const hunks = await hunksBetween(git, whole.old.text, whole.new.text, { mostBytes: Infinity, ignoreWhitespace });
    return { ...whole, hunks, blocks: blocksOf(parseHunks(hunks)) };
  });
  return cache;
}
