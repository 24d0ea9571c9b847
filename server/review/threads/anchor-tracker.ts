import type { Stats } from "node:fs";
import { SerialQueue } from "../../../shared/serial-queue.ts";
import type { Core } from "../../core.ts";
import { statWithin } from "../../files/disk.ts";
import { attempt } from "../../log.ts";
import { Signal } from "../../signal.ts";
import type { Diffs } from "../diff/diffs.ts";
import type { ViewedMarks } from "../viewed/viewed-marks.ts";
import type { Anchor } from "./anchor.ts";
import { CachedReader } from "./cached-reader.ts";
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

/** Keeps each of the branch's threads resolved, and resolves again only those that a change can have touched. */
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
      viewed: ViewedMarks;
    },
  ) {}

  invalidate(paths?: string[]): void {
    if (!paths) this.changedPaths = "all";
    else if (this.changedPaths !== "all") for (const path of paths) this.changedPaths.add(path);
  }

  /** Notices saves that git does not report, as of an ignored file. */
  checkFiles(): void {
    const stamps = new Map([...this.entries.values()].map((entry) => [entry.current.path, entry.stamp]));
    this.invalidate([...stamps].filter(([path, stamp]) => this.stampOf(path) !== stamp).map(([path]) => path));
  }

  /** The branch's threads, each where it is now. */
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
    for (const number of records.numbersOn(reader.position.branch)) {
      const known = this.entries.get(number);
      if (known && !known.outdated) {
        entries.set(number, known);
        continue;
      }
      const anchor = known?.anchor ?? records.anchor(number);
      const current = await resolveAnchor({ reader, fingerprints, renames }, anchor);
      const stamp = stampFrom(reader.stat(current.path));
      entries.set(number, { number, anchor, current, stamp, outdated: false });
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
      // Any new file may be a missing one, renamed.
      const missing = entry.stamp === "" && !entry.anchor.absent;
      entry.outdated ||=
        changed === "all" || missing || changed.has(entry.current.path) || changed.has(entry.anchor.path);
    }
  }

  /** Moves threads into and out of the archive, and returns their files. */
  private archive(entries: Map<number, Entry>): string[] {
    const { records } = this.parts;
    const concerned = [...entries.values()].filter(({ number, current }) => {
      const before = this.entries.get(number);
      return current.committed || !before || before.current.committed;
    });
    const changes = records.threads(concerned.map((entry) => entry.number)).flatMap((record) => {
      const { path, committed } = (entries.get(record.number) as Entry).current;
      const committedAt = committed ? (record.committedAt ?? Date.now()) : null;
      const seen = (since: number): boolean => this.parts.viewed.seenSince(path, Math.max(since, record.touchedAt));
      const settled = record.resolved === 1 && !record.resolvedByAgent;
      const archived = +(committedAt !== null && !record.undelivered && (settled || seen(committedAt)));
      const same = archived === record.archived && committedAt === record.committedAt;
      return same ? [] : [{ path, record: { ...record, archived, committedAt } }];
    });
    const file = (): void =>
      this.core.store.transaction(() => {
        for (const { record } of changes) records.file(record);
      });
    return changes.length > 0 && attempt(file) ? changes.map(({ path }) => path) : [];
  }

  private stampOf(path: string): string {
    return stampFrom(statWithin(this.core.places.root, path));
  }
}

function stampFrom(stat: Stats | undefined): string {
  return stat ? `${stat.ino} ${stat.size} ${stat.ctimeMs}` : "";
}
