import { nothingIfGone } from "../../shared/errors.ts";
import { LruCache } from "../../shared/lru-cache.ts";
import type { Move } from "../../shared/protocol/index.ts";
import { SerialQueue } from "../../shared/serial-queue.ts";
import { releaseMemorySoon } from "../../shared/system/memory.ts";
import type { OpenScope } from "../review/scopes/scopes.ts";
import type { Row } from "../sources/common/rows.ts";
import type { Source } from "../sources/common/source.ts";
import { type ExaminedFile, examineBlocks, examineHunks } from "./examined-file.ts";
import { needsWholeFile } from "./flags/flags.ts";
import { HelperProcess } from "./helper-process.ts";
import { findMoves } from "./moves/moves.ts";

const MOST_CACHED_LINES = 1_000_000;
/** What a file costs in the cache apart from its lines. */
const LINES_PER_FILE = 60;
/** A batch is one run of git. More lines than those of one are examined by a helper process. */
const BATCH = { files: 100, lines: 4000 };
const MANY_FILES = 8;

export interface Examination {
  /** In git's path order. */
  files: ExaminedFile[];
  /** Those that are too large. */
  unread: string[];
  moves(): Move[];
}

const changedLines = ({ counts }: Row): number => (counts?.additions ?? 0) + (counts?.deletions ?? 0);

const isLarge = (rows: Row[]): boolean => rows.reduce((lines, row) => lines + changedLines(row), 0) > BATCH.lines;

function* batchesOf(rows: Row[]): Generator<Row[]> {
  let [batch, lines]: [Row[], number] = [[], 0];
  for (const row of rows) {
    batch.push(row);
    lines += changedLines(row);
    if (batch.length < BATCH.files && lines < BATCH.lines) continue;
    yield batch;
    [batch, lines] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

async function examinedAlone(source: Source, row: Row): Promise<ExaminedFile | null> {
  if (row.counts?.binary) return examineBlocks(row, []);
  const diff = await source.diff(row).catch(nothingIfGone);
  return !diff || diff.tooLarge ? null : examineBlocks(row, diff.blocks);
}

async function* examined(source: Source, rows: Row[]): AsyncGenerator<[Row, ExaminedFile | null]> {
  using helper = isLarge(rows) && source.hunksOfMany ? new HelperProcess() : undefined;
  for (const [wholeFiles, alike] of Map.groupBy(rows, ({ path }) => needsWholeFile(path))) {
    for (const batch of batchesOf(alike)) {
      const read = await source.hunksOfMany?.(batch, { wholeFiles });
      const patches = [...(read ?? [])]
        .filter(([row]) => !row.counts?.binary)
        .map(([{ path, oldPath, stamp }, hunks]) => ({ path, oldPath, stamp, hunks }));
      const files = (await helper?.examine(patches)) ?? patches.map(examineHunks);
      const byPath = new Map(files.map((file) => [file.path, file]));
      for (const row of batch) yield [row, byPath.get(row.path) ?? (await examinedAlone(source, row))];
    }
  }
}

/** Reads every file of a scope for flags, moves and the round's account. After a save, it reads that file alone. */
export class Examiner {
  /** Null for a file that is too large. */
  private readonly cache = new LruCache<{ stamp: string; file: ExaminedFile | null }>(MOST_CACHED_LINES);
  private readonly queue = new SerialQueue();
  private last: { files: ExaminedFile[]; moves: Move[] } | undefined;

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
      for await (const [row, file] of examined(source, missing)) found.set(row, this.keep(row, file));
      if (missing.length >= MANY_FILES || (missing.length > 0 && isLarge(rows))) releaseMemorySoon();
      const files = rows.flatMap((row) => found.get(row) ?? []);
      const unread = rows.filter((row) => !found.get(row)).map(({ path }) => path);
      return { files, unread, moves: () => this.movesAmong(files) };
    });
  }

  /** A surface asks for the flags and then for the moves, and both need these. */
  private movesAmong(files: ExaminedFile[]): Move[] {
    const { last } = this;
    if (last?.files.length === files.length && last.files.every((file, at) => file === files[at])) return last.moves;
    this.last = { files, moves: findMoves(files) };
    return this.last.moves;
  }

  private keep(row: Row, file: ExaminedFile | null): ExaminedFile | null {
    const lines = LINES_PER_FILE + (file ? file.old.numbers.length + file.new.numbers.length : 0);
    return this.cache.set(keyOf(row), { stamp: row.stamp, file }, lines).file;
  }
}

/** Without the new side, so that saves do not pile up. */
const keyOf = ({ path, old }: Row): string => `${path}\0${old?.oid}`;
