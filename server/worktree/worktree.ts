import { marksOf } from "../../shared/repository-marks.ts";
import { logFault } from "../log.ts";
import { Signal } from "../signal.ts";
import type { Findings, Position, ReviewChange, ReviewTracker, WorktreeSource } from "../sources/common/source.ts";
import type { Sources } from "../sources/sources.ts";

import { ReviewRecords } from "../store/reviews.ts";
import type { Store } from "../store/store.ts";

/** A position, with the id of the review that belongs to it. */
export interface ReviewedPosition extends Position {
  review: string;
}

export interface WorktreeChange {
  /** Given when only these files changed, whether or not they are in a diff. */
  paths?: string[];
}

/** Where the work stands, and news of its changes. Apart from `refresh`, it answers from what the last check found. */
export class Worktree {
  readonly changed = new Signal<WorktreeChange>();
  /** Also fires, on the first check, for a switch made while the server was down. Listen from a constructor. */
  readonly reviewChanged = new Signal<ReviewChange>();
  /** Whatever was learned from the sources must be asked again. */
  readonly cachesCleared = new Signal();
  readonly source: WorktreeSource;
  readonly reviews: ReviewRecords;
  private readonly tracker: ReviewTracker | undefined;
  private readonly marks: string[];
  /** Settles once the listeners know which review the last check found. */
  private reviewKnown: Promise<void> | undefined;

  constructor(
    readonly sources: Sources,
    store: Store,
  ) {
    this.source = sources.worktree;
    this.marks = marksOf(this.source.disk.root);
    this.reviews = new ReviewRecords(store);
    this.tracker = this.source.trackReviews?.(this.reviews);
    for (const source of sources.all)
      source.watch?.({ found: (findings) => this.found(findings), rowsChanged: () => this.changed.emit({}) });
  }

  /** Checks the sources now. Whatever was saved before the call is known when it returns, and the signals have fired. */
  async refresh(): Promise<void> {
    await this.position();
    await Promise.all(this.sources.all.map((source) => source.refresh?.()));
  }

  async reload(): Promise<void> {
    for (const source of this.sources.all) source.clearCaches?.();
    this.cachesCleared.emit();
    await this.refresh();
    this.changed.emit({});
  }

  /** The current review's id. It follows a check only once `position` has returned. */
  get review(): string {
    return this.reviews.current.id;
  }

  async position(): Promise<ReviewedPosition> {
    this.reviewKnown ??= this.followWork(true);
    for (let awaited: Promise<void> | undefined; awaited !== this.reviewKnown; ) {
      awaited = this.reviewKnown;
      await awaited;
    }
    return { ...this.source.position, review: this.review };
  }

  /** Names a file's content in HEAD. Nothing if HEAD has no such file. */
  async blobInHead(path: string): Promise<string | undefined> {
    await this.position();
    return (await this.source.inHead(path))?.oid;
  }

  /** Every file of the worktree that is not ignored. */
  allPaths(): Promise<string[]> {
    return this.source.allPaths();
  }

  close(): void {
    for (const source of this.sources.all) source.close?.();
  }

  private async found({ paths, moved, attributesChanged }: Findings): Promise<void> {
    if (attributesChanged) this.cachesCleared.emit();
    const earlier = this.reviewKnown;
    this.reviewKnown = (async () => {
      await earlier;
      await this.followWork(moved || !earlier);
    })();
    await this.reviewKnown;
    this.changed.emit({ paths: moved ? undefined : paths });
  }

  /** A full disk must not take the diff away, so a failure is only logged. */
  private async followWork(moved: boolean): Promise<void> {
    const tell = (change: ReviewChange): void => {
      // The server is about to end then. Throwing undoes the change, which would split the review in two.
      if (!marksOf(this.source.disk.root).some((mark) => this.marks.includes(mark)))
        throw new Error("another repository has taken this one's place");
      this.reviewChanged.emit(change);
    };
    await this.tracker?.follow(moved, tell).catch(logFault);
  }
}
