import { nothingIfGone } from "../../shared/errors.ts";
import { LruCache } from "../../shared/lru-cache.ts";
import type { Block, Move } from "../../shared/protocol/index.ts";
import { SerialQueue } from "../../shared/serial-queue.ts";
import { releaseMemorySoon } from "../../shared/system/memory.ts";
import type { OpenScope } from "../review/scopes/scopes.ts";
import type { Row } from "../sources/common/rows.ts";
import type { Source } from "../sources/common/source.ts";
import { type FileFlags, flagsInFile, needsWholeFile } from "./flags/flags.ts";
import { changesIn } from "./lines/changes.ts";
import { digestOf, type FileDigest } from "./lines/digest.ts";
import { findMoves } from "./moves/moves.ts";

const MOST_CACHED_LINES = 1_000_000;
/** What a file costs in the cache apart from its lines. */
const LINES_PER_FILE = 60;
/** A batch is one run of git, and is parsed without a pause, so other requests wait for at most one. */
const BATCH = { files: 100, lines: 4000 };
const MANY_FILES = 8;

export type ExaminedFile = FileDigest & FileFlags;

export interface Examination {
  /** In git's path order. */
  files: ExaminedFile[];
  /** Those that are too large. */
  unread: string[];
  moves(): Move[];
}

function* batchesOf(rows: Row[]): Generator<Row[]> {
  let [batch, lines]: [Row[], number] = [[], 0];
  for (const row of rows) {
    batch.push(row);
    lines += (row.counts?.additions ?? 0) + (row.counts?.deletions ?? 0);
    if (batch.length < BATCH.files && lines < BATCH.lines) continue;
    yield batch;
    [batch, lines] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

async function blocksAlone(source: Source, row: Row): Promise<Block[] | undefined> {
  const diff = await source.diff(row).catch(nothingIfGone);
  return diff?.tooLarge ? undefined : diff?.blocks;
}

/** Reads every file of a scope for flags, moves and the round's account. After a save, it reads that file alone. */
export class Examiner {
  /** Null for a file that is too large. */
  private readonly cache = new LruCache<{ stamp: string; file: ExaminedFile | null }>(MOST_CACHED_LINES);
  private readonly queue = new SerialQueue();

  forget(): void {
    this.cache.clear();
  }

  examine({ listing, source }: OpenScope, wanted: (row: Row) => boolean = () => true): Promise<Examination> {
    return this.queue.run(async () => {
      await listing.confirmRenames();
      await listing.count();
      const rows = [...listing.rows.values()].filter(wanted);
      const found = new Map<Row, ExaminedFile | null>();
      for (const row of rows) {
        const kept = this.cache.get(keyOf(row));
        if (kept?.stamp === row.stamp) found.set(row, kept.file);
      }
      const missing = rows.filter((row) => !found.has(row));
      for (const [wholeFiles, alike] of Map.groupBy(missing, ({ path }) => needsWholeFile(path))) {
        for (const batch of batchesOf(alike)) {
          const read = await source.blocksOfMany?.(batch, { wholeFiles });
          for (const row of batch) {
            const blocks = row.counts?.binary ? [] : (read?.get(row) ?? (await blocksAlone(source, row)));
            found.set(row, this.keep(row, blocks));
          }
        }
      }
      if (missing.length >= MANY_FILES) releaseMemorySoon();
      const files = rows.flatMap((row) => found.get(row) ?? []);
      const unread = rows.filter((row) => !found.get(row)).map(({ path }) => path);
      return { files, unread, moves: () => findMoves(files) };
    });
  }

  private keep(row: Row, blocks: Block[] | undefined): ExaminedFile | null {
    const file = blocks ? { ...digestOf(row, changesIn(blocks)), ...flagsInFile(row, blocks) } : null;
    const lines = LINES_PER_FILE + (file ? file.old.numbers.length + file.new.numbers.length : 0);
    return this.cache.set(keyOf(row), { stamp: row.stamp, file }, lines).file;
  }
}

/** Without the new side, so that saves do not pile up. */
const keyOf = ({ path, old }: Row): string => `${path}\0${old?.oid}`;
