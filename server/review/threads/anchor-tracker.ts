import { setImmediate as nextTurn } from "node:timers/promises";
import { SerialQueue } from "../../../shared/serial-queue.ts";
import type { Core } from "../../core.ts";
import { statWithin } from "../../files/disk.ts";
import { Signal } from "../../signal.ts";
import type { Diffs } from "../diff/diffs.ts";
import type { Anchor } from "./anchor.ts";
import type { Archive } from "./archive.ts";
import { CachedReader, stampOf } from "./cached-reader.ts";
import type { FingerprintCache } from "./fingerprint-cache.ts";
import type { Records } from "./records.ts";
import type { RenameTracker } from "./rename-tracker.ts";
import { type ResolvedAnchor, resolveAnchor } from "./resolved-anchor.ts";

export interface Tracked {
  number: number;
  anchor: Anchor;
  current: ResolvedAnchor;
}

interface Entry extends Tracked {
  /** Its file's inode, size and time when the anchor was resolved. Empty if there was none. */
  stamp: string;
  outdated: boolean;
}

/** After so long, other requests get their turn, such as the gate's. */
const SLICE_MS = 10;

/** Keeps each thread outside the archive resolved, and resolves again only those that a change can have touched. */
export class AnchorTracker {
  /** The files in which threads moved, went stale or were archived. */
  readonly moved = new Signal<string[]>();
  private entries = new Map<number, Entry>();
  private changedPaths: Set<string> | "all" = new Set();
  private readonly queue = new SerialQueue();

  constructor(
    private readonly core: Core,
    private readonly diffs: Diffs,
    private readonly parts: {
      records: Records;
      fingerprints: FingerprintCache;
      renames: RenameTracker;
      archive: Archive;
    },
  ) {}

  invalidate(paths?: string[]): void {
    if (!paths) this.changedPaths = "all";
    else if (this.changedPaths !== "all") for (const path of paths) this.changedPaths.add(path);
  }

  /** Notices saves that git does not report, as of an ignored file. */
  checkFiles(): void {
    const stamps = new Map([...this.entries.values()].map((entry) => [entry.current.path, entry.stamp]));
    this.invalidate([...stamps].filter(([path, stamp]) => this.stampNow(path) !== stamp).map(([path]) => path));
  }

  /** The review's threads, each where it is now. */
  resolveAll(): Promise<Tracked[]> {
    return this.queue.run(() =>
      this.derive().catch((error: unknown) => {
        this.invalidate();
        throw error;
      }),
    );
  }

  private async derive(): Promise<Tracked[]> {
    this.markOutdated();
    const { records, fingerprints, renames } = this.parts;
    const reader = await CachedReader.begin(this.core.worktree, this.diffs);
    const entries = new Map<number, Entry>();
    const moved = new Set<string>();
    let sliceBegan = performance.now();
    for (const number of records.numbersOn(reader.position.review)) {
      const known = this.entries.get(number);
      if (known && !known.outdated) {
        entries.set(number, known);
        continue;
      }
      if (performance.now() - sliceBegan > SLICE_MS) {
        await nextTurn();
        sliceBegan = performance.now();
      }
      const anchor = known?.anchor ?? records.anchor(number);
      const current = await resolveAnchor({ reader, fingerprints, renames }, anchor);
      const stamp = stampOf(reader.stat(current.path));
      entries.set(number, { number, anchor, current, stamp, outdated: current.failed === true });
      if (known && !Bun.deepEquals(known.current, current)) moved.add(known.current.path).add(current.path);
    }
    for (const path of this.archive(entries)) moved.add(path);
    this.entries = entries;
    if (moved.size > 0) this.moved.emit([...moved]);
    return [...entries.values()];
  }

  private markOutdated(): void {
    const changed = this.changedPaths;
    if (changed !== "all" && changed.size === 0) return;
    this.changedPaths = new Set();
    for (const entry of this.entries.values()) {
      // Any file may be a missing one, renamed, or have been given code that is missing.
      const missing = (entry.stamp === "" && !entry.anchor.absent) || entry.current.departed === true;
      entry.outdated ||=
        changed === "all" || missing || changed.has(entry.current.path) || changed.has(entry.anchor.path);
    }
  }

  /** Takes the threads that go to the archive out of `entries`, and returns their files. */
  private archive(entries: Map<number, Entry>): string[] {
    const concerned = [...entries.values()].filter(({ number, current }) => {
      const before = this.entries.get(number);
      return current.committed || !before || before.current.committed;
    });
    return this.parts.archive
      .update(new Map(concerned.map(({ number, current }) => [number, current])))
      .map((number) => {
        const { path } = (entries.get(number) as Entry).current;
        entries.delete(number);
        return path;
      });
  }

  private stampNow(path: string): string {
    return stampOf(statWithin(this.core.places.root, path));
  }
}
