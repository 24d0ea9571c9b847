import type { Stats } from "node:fs";
import { SerialQueue } from "../../../shared/serial-queue.ts";
import type { Core } from "../../core.ts";
import { statWithin } from "../../git/disk.ts";
import { attempt } from "../../log.ts";
import { Signal } from "../../signal.ts";
import type { Diffs } from "../diff/diffs.ts";
import type { Anchor } from "./anchor.ts";
import type { Prints } from "./prints.ts";
import { Reading } from "./reading.ts";
import type { Records } from "./records.ts";
import { type Standing, standingOf } from "./standing.ts";
import type { Trails } from "./trails.ts";

export interface Tracked {
  number: number;
  anchor: Anchor;
  standing: Standing;
}

interface Entry extends Tracked {
  /** Of its file, when the standing was derived. Empty if there was none. */
  stamp: string;
  outdated: boolean;
}

/** Keeps the standing of each of the branch's threads, and derives again only what a change can have touched. */
export class Tracker {
  /** The files in which threads moved, went stale or were archived. */
  readonly moved = new Signal<string[]>();
  private entries = new Map<number, Entry>();
  private changedPaths: Set<string> | "all" = new Set();
  private readonly queue = new SerialQueue();

  constructor(
    private readonly core: Core,
    private readonly diffs: Diffs,
    private readonly parts: { records: Records; prints: Prints; trails: Trails },
  ) {}

  invalidate(paths?: string[]): void {
    if (!paths) this.changedPaths = "all";
    else if (this.changedPaths !== "all") for (const path of paths) this.changedPaths.add(path);
  }

  /** Notices saves that git does not report, as of an ignored file. */
  checkFiles(): void {
    const stamps = new Map([...this.entries.values()].map((entry) => [entry.standing.path, entry.stamp]));
    this.invalidate([...stamps].filter(([path, stamp]) => this.stampOf(path) !== stamp).map(([path]) => path));
  }

  /** The branch's threads, each where it is now. */
  settle(): Promise<Tracked[]> {
    return this.queue.run(() =>
      this.derive().catch((error: unknown) => {
        this.invalidate();
        throw error;
      }),
    );
  }

  private async derive(): Promise<Tracked[]> {
    this.markOutdated();
    const { records, prints, trails } = this.parts;
    const reading = await Reading.begin(this.core.places.root, this.diffs);
    const entries = new Map<number, Entry>();
    const moved = new Set<string>();
    for (const number of records.numbersOn(reading.position.branch)) {
      const known = this.entries.get(number);
      if (known && !known.outdated) {
        entries.set(number, known);
        continue;
      }
      const anchor = known?.anchor ?? records.anchor(number);
      const standing = await standingOf({ reading, prints, trails }, anchor);
      const stamp = stampFrom(reading.stat(standing.path));
      entries.set(number, { number, anchor, standing, stamp, outdated: false });
      if (known && !Bun.deepEquals(known.standing, standing)) moved.add(known.standing.path).add(standing.path);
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
        changed === "all" || missing || changed.has(entry.standing.path) || changed.has(entry.anchor.path);
    }
  }

  /** Moves threads into and out of the archive, and returns their files. */
  private archive(entries: Map<number, Entry>): string[] {
    const { records } = this.parts;
    const concerned = [...entries.values()].filter(({ number, standing }) => {
      const before = this.entries.get(number);
      return standing.committed || !before || before.standing.committed;
    });
    const changes = records.threads(concerned.map((entry) => entry.number)).flatMap((record) => {
      const { path, committed } = (entries.get(record.number) as Entry).standing;
      const committedAt = committed ? (record.committedAt ?? Date.now()) : null;
      const seen = (since: number): boolean => this.diffs.lookedAtSince(path, Math.max(since, record.touchedAt));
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
