import { type FSWatcher, watch } from "node:fs";
import { basename } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { coalesced } from "../../../shared/serial-queue.ts";
import type { Counts } from "../../files/content.ts";
import { stampOf } from "../../files/content.ts";
import { looksBinary } from "../../files/disk.ts";
import { isWithin, sortByPath } from "../../files/names.ts";
import type { Git } from "../../git/git.ts";
import { countsBetween } from "../../git/hunks.ts";
import { logFault } from "../../log.ts";
import type { Listing, Row } from "../common/rows.ts";
import { fixedListing, NO_LINES, rowOf } from "../common/rows.ts";
import type { Findings } from "../common/source.ts";
import type { ComparisonRecord } from "./records.ts";
import { isRepositoryFolder, NO_FILE, Side } from "./side.ts";

/** Lets an editor finish a save that takes several steps. */
const GATHER_MS = 30;
const NOTHING = Buffer.alloc(0);

/** Makes one row of a file that left and one that came with the same content, if no other has that content. */
function withRenames(rows: Row[]): Row[] {
  const unpaired = rows.filter((row) => !row.old || !row.new);
  const result = new Set(rows);
  for (const twins of Map.groupBy(unpaired, (row) => stampOf(row.old ?? row.new)).values()) {
    const [left, came] = [twins.find((row) => row.old), twins.find((row) => row.new)];
    if (!left || !came || twins.length > 2) continue;
    for (const row of twins) result.delete(row);
    result.add(rowOf({ path: came.path, oldPath: left.path, old: left.old, new: came.new, counts: NO_LINES }));
  }
  return [...result];
}

/** Two files or two folders, with the files that differ between them. */
export class Comparison {
  usedAt = Date.now();
  /** A failure stands until a later scan succeeds. */
  listing: Promise<Listing>;
  readonly old: Side;
  readonly new: Side;
  private readonly watchers: FSWatcher[] = [];
  private rows: Listing["rows"] = new Map();

  constructor(
    private readonly record: ComparisonRecord,
    private readonly git: Git,
    private readonly report: (findings: Findings) => Promise<void>,
  ) {
    const objectId = git.objectId.bind(git);
    this.old = new Side(record.old, record.path, objectId);
    this.new = new Side(record.new, record.path, objectId);
    if (!record.copied) this.watch();
    this.listing = this.scan();
  }

  /** Scans again, and reports what has changed. */
  readonly refresh = coalesced(async () => {
    if (this.record.copied) return;
    const before = await this.listing.catch(() => undefined);
    const [oldFiles, newFiles] = [this.old.files, this.new.files];
    const scanned = this.scan();
    const after = await scanned.catch(() => undefined);
    const touched = (earlier: Side["files"], { files }: Side): string[] =>
      [...earlier.keys(), ...files.keys()].filter((path) => earlier.get(path) !== files.get(path));
    const paths = [...new Set([...touched(oldFiles, this.old), ...touched(newFiles, this.new)])];
    const moved = !Bun.deepEquals(before?.skipped, after?.skipped);
    if (paths.length === 0 && !moved) return;
    this.listing = scanned;
    await this.report({ paths, moved });
  });

  /** The bytes that have this id, from whichever file still has them. */
  bytes(oid: string): Buffer | undefined {
    for (const side of [this.new, this.old]) {
      for (const file of side.files.values()) {
        const bytes = file.id === oid ? side.bytes(file) : undefined;
        if (bytes) return bytes;
      }
    }
    return undefined;
  }

  close(): void {
    for (const watcher of this.watchers) watcher.close();
  }

  private async scan(): Promise<Listing> {
    await this.old.scan();
    await this.new.scan();
    const skipped = new Map([...this.old.skipped, ...this.new.skipped]);
    // What one side could not read is not known to be absent from it.
    const known = (path: string): boolean => !skipped.has(".") && !isWithin(path, skipped);
    const differing = [...new Set([...this.old.files.keys(), ...this.new.files.keys()])]
      .filter(known)
      .map((path) => ({ path, old: this.old.content(path), new: this.new.content(path) }))
      .filter((sides) => stampOf(sides.old) !== stampOf(sides.new));
    const rows = sortByPath(withRenames(differing.map(rowOf)));
    await this.count(rows);
    const listing = fixedListing(rows, async (path) => this.new.content(path), skipped);
    this.rows = listing.rows;
    return listing;
  }

  private async count(rows: Row[]): Promise<void> {
    const uncounted: Row[] = [];
    for (const row of rows) {
      const earlier = this.rows.get(row.path);
      if (earlier?.stamp === row.stamp) row.counts = earlier.counts;
      if (!row.counts) uncounted.push(row);
    }
    const bytesOn = (side: Side, path: string): Buffer | undefined => {
      const file = side.files.get(path);
      return file ? side.bytes(file) : NOTHING;
    };
    const counts = await countsBetween(this.git, uncounted, ({ path }) => [
      bytesOn(this.old, path),
      bytesOn(this.new, path),
    ]);
    for (const row of uncounted) row.counts = counts.get(row) ?? this.withoutCounts(row.path);
  }

  private withoutCounts(path: string): Counts {
    return { ...NO_LINES, binary: [this.old, this.new].some((side) => looksBinary(side.start(path) ?? NOTHING)) };
  }

  /** Watching only gives hints, so a watch that fails leaves the checks that commands ask for. */
  private watch(): void {
    const recursive = this.record.path === undefined;
    const soon = coalesced(this.refresh, () => delay(GATHER_MS));
    for (const { location, folder } of [this.old, this.new]) {
      if (location === NO_FILE) continue;
      const concerns = (name: string): boolean =>
        recursive ? !name.split("/").some(isRepositoryFolder) : name === basename(location);
      try {
        const watcher = watch(folder, { recursive, persistent: false }, (_, name) => {
          if (!name || concerns(name)) soon().catch(logFault);
        });
        this.watchers.push(watcher.on("error", logFault));
      } catch (error) {
        logFault(error);
      }
    }
  }
}
