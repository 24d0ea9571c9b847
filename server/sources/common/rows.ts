import type { FileEntry, FileStatus, Stats } from "../../../shared/protocol/index.ts";
import type { Content, Counts, StoredFile } from "../../files/content.ts";
import { isOnDisk, stampOf } from "../../files/content.ts";
import { isRegular, MODES } from "../../files/modes.ts";

/** One changed file of a listing. */
export interface Row {
  path: string;
  oldPath?: string;
  old?: StoredFile;
  new?: Content;
  untracked?: boolean;
  conflicted?: boolean;
  /** Changes whenever either side may have. */
  stamp: string;
  /** While a save is being counted, these are the counts from before it. */
  counts?: Counts;
  /** In a patch, which has no whole files: the file's part from its first `@@` on. */
  hunks?: string;
  /** What the source has to say of the file, in place of what its modes and counts would say. */
  note?: string;
}

/** The files that differ between two states. */
export interface Listing {
  /** In git's path order. */
  readonly rows: ReadonlyMap<string, Row>;
  /** Whether renames and counts are up to date. */
  readonly counted: boolean;
  /** Grows whenever a row changes. */
  readonly revision: number;
  /** Files that are left out, each with the reason. */
  readonly skipped: ReadonlyMap<string, string>;
  /** How many untracked files are past the limit, and so only counted. */
  readonly unlisted: number;
  /** A file that is or could be part of a rename was edited since renames were searched for. */
  readonly renamesInDoubt: boolean;
  /** Searches for renames if files have come or gone. */
  findRenames(): Promise<void>;
  /** Also searches if they are only in doubt. */
  confirmRenames(): Promise<void>;
  count(): Promise<void>;
  /** The content of a file that has no row. */
  unchanged(path: string): Promise<Content | undefined>;
}

export const NO_LINES: Counts = { additions: 0, deletions: 0, binary: false };

export function rowOf(fields: Omit<Row, "stamp">): Row {
  const sides = `${fields.oldPath ?? ""}\0${stampOf(fields.old)}\0${stampOf(fields.new)}`;
  return Object.assign(fields, { stamp: Bun.hash(sides).toString(36) });
}

/** A listing whose sides cannot change. */
export function fixedListing(
  rows: Row[],
  unchanged: Listing["unchanged"],
  skipped: Listing["skipped"] = new Map(),
): Listing {
  const done = async (): Promise<void> => {};
  return {
    rows: new Map(rows.map((row) => [row.path, row])),
    counted: true,
    revision: 0,
    skipped,
    unlisted: 0,
    renamesInDoubt: false,
    findRenames: done,
    confirmRenames: done,
    count: done,
    unchanged,
  };
}

export const isSubmodule = (row: Row): boolean =>
  row.old?.mode === MODES.submodule || row.new?.mode === MODES.submodule;

function kindOf({ mode }: Content): string {
  return isRegular(mode) ? "file" : mode === MODES.symlink ? "symlink" : "submodule";
}

function statusOf(row: Row): FileStatus {
  if (row.conflicted) return "conflicted";
  if (row.oldPath) return "renamed";
  if (!row.old) return row.untracked ? "untracked" : "added";
  if (!row.new) return "deleted";
  return kindOf(row.old) === kindOf(row.new) ? "modified" : "type-changed";
}

function noteOf({ old, new: now, conflicted, counts }: Row): string | undefined {
  if (conflicted) return "merge conflict";
  const either = now ?? old;
  if (!either) return undefined;
  if (old && now && kindOf(old) !== kindOf(now)) return `${kindOf(old)} became a ${kindOf(now)}`;
  if (!isRegular(either.mode)) return kindOf(either);
  if (old && now) return old.mode === now.mode ? undefined : `mode ${old.mode} → ${now.mode}`;
  const empty = isOnDisk(either)
    ? either.size === 0
    : counts && !counts.binary && counts.additions + counts.deletions === 0;
  return empty ? "empty file" : undefined;
}

export function entryOf(row: Row): FileEntry {
  const { additions, deletions, binary } = row.counts ?? NO_LINES;
  const { path, oldPath, stamp } = row;
  return { path, oldPath, status: statusOf(row), additions, deletions, binary, note: row.note ?? noteOf(row), stamp };
}

export function statsOf(files: readonly FileEntry[]): Stats {
  const stats = { files: files.length, additions: 0, deletions: 0 };
  for (const { additions, deletions } of files) {
    stats.additions += additions;
    stats.deletions += deletions;
  }
  return stats;
}
