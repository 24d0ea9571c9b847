import { setTimeout as delay } from "node:timers/promises";
import type { FileEntry } from "../../../shared/protocol/index.ts";
import { logFault } from "../../log.ts";
import type { Listing, Row } from "../../sources/common/rows.ts";
import { entryOf } from "../../sources/common/rows.ts";
import type { Worktree } from "../../worktree/worktree.ts";
import type { ViewedMarks } from "../viewed/viewed-marks.ts";
import { GeneratedFiles } from "./generated.ts";

/** Leaves the processor to the first frame. */
const FIRST_COUNT_AFTER_MS = 80;
/** Long enough for one save's counts, so that a surface draws once, not twice. */
const WAIT_FOR_COUNTS_MS = 15;
const CONFIRM_RENAMES_AFTER_MS = 400;
const MOST_RECOUNTS = 3;

interface Progress {
  /** A client was answered before the work was done, and must be told when it is. */
  clientWaits: boolean;
  work?: Promise<void>;
  confirmation?: Timer;
}

/** Listings as clients get them: with counts, viewed marks and generated files, the slow parts following later. */
export class Entries {
  private readonly generated: GeneratedFiles;
  private readonly built = new WeakMap<Listing, { key: string; entries: Map<string, FileEntry> }>();
  private readonly progress = new WeakMap<Listing, Progress>();

  constructor(
    worktree: Worktree,
    private readonly viewed: ViewedMarks,
    private readonly tellClients: () => void,
  ) {
    this.generated = new GeneratedFiles(worktree.source);
    worktree.cachesCleared.listen(() => this.generated.forget());
  }

  one(row: Row): FileEntry {
    const entry = entryOf(row);
    if (this.generated.has(row.path)) entry.generated = true;
    if (this.viewed.isViewed(row)) entry.viewed = true;
    return entry;
  }

  of(listing: Listing): ReadonlyMap<string, FileEntry> {
    const key = `${listing.revision} ${this.viewed.revision} ${this.generated.revision}`;
    const built = this.built.get(listing);
    if (built?.key === key) return built.entries;
    const entries = new Map<string, FileEntry>();
    for (const row of listing.rows.values()) entries.set(row.path, this.one(row));
    this.built.set(listing, { key, entries });
    return entries;
  }

  /** Waits for renames and counts, but not for ever if files keep changing. */
  async complete(listing: Listing): Promise<void> {
    await listing.confirmRenames();
    await this.count(listing);
    for (let round = 1; round < MOST_RECOUNTS && !listing.counted; round++) await this.count(listing);
    if (!listing.counted) await this.completeSoon(listing);
  }

  async completeFile(listing: Listing, path: string): Promise<void> {
    const row = listing.rows.get(path);
    const couldBeRenamed = !row?.old || !row.new || row.oldPath;
    if (couldBeRenamed) await listing.confirmRenames();
    if (row) await this.generated.learn([path]);
  }

  /** Waits only for what is quick. Clients are told when the rest is done. */
  async completeSoon(listing: Listing): Promise<void> {
    const known = this.progress.get(listing);
    const progress = known ?? { clientWaits: false };
    this.progress.set(listing, progress);
    progress.work ??= this.work(listing, progress, known ? undefined : delay(FIRST_COUNT_AFTER_MS));
    if (known && !listing.counted) await Promise.race([progress.work, delay(WAIT_FOR_COUNTS_MS)]);
    progress.clientWaits ||= !listing.counted;
    if (listing.renamesInDoubt) {
      clearTimeout(progress.confirmation);
      const confirm = (): Promise<void> => listing.confirmRenames().catch(logFault);
      progress.confirmation = setTimeout(confirm, CONFIRM_RENAMES_AFTER_MS).unref();
    }
  }

  private async work(listing: Listing, progress: Progress, start?: Promise<void>): Promise<void> {
    const learned = (): number => this.generated.revision + this.viewed.revision;
    const revision = learned();
    try {
      await start;
      do await this.count(listing);
      while (!listing.counted);
      if (progress.clientWaits || revision !== learned()) this.tellClients();
      progress.clientWaits = false;
    } catch (error) {
      logFault(error);
    } finally {
      progress.work = undefined;
    }
  }

  private async count(listing: Listing): Promise<void> {
    await Promise.all([listing.count(), this.generated.learn(listing.rows.keys())]);
    await this.viewed.learn(listing.rows.values());
  }
}
