import { KEPT_MS } from "../../shared/limits.ts";
import type { Core } from "../core.ts";
import { logFault } from "../log.ts";
import type { Checkpoints } from "./checkpoints/checkpoints.ts";
import type { ViewedMarks } from "./viewed/viewed-marks.ts";

const SOON_MS = 1000;
const EVERY_MS = 6 * 60 * 60 * 1000;

/** Forgets checkpoints, viewed marks, patches and comparisons after 30 days, and then the copies of files that nothing refers to. */
export class Pruning {
  private timer: Timer | undefined;

  constructor(
    private readonly core: Pick<Core, "store" | "worktree">,
    private readonly checkpoints: Checkpoints,
    private readonly viewed: ViewedMarks,
  ) {
    this.forgetOld();
    this.runIn(SOON_MS);
    checkpoints.taken.listen(() => this.runIn(SOON_MS));
  }

  close(): void {
    clearTimeout(this.timer);
  }

  /** Returns whether a checkpoint was among it. */
  private forgetOld(): boolean {
    const time = Date.now() - KEPT_MS;
    return this.core.store.transaction(() => {
      this.viewed.forgetOlderThan(time);
      this.core.worktree.sources.patches.forgetOlderThan(time);
      this.core.worktree.sources.files.records.forgetOlderThan(time);
      for (const user of this.checkpoints.otherUsers) user.forgetOlderThan(time);
      return this.checkpoints.records.forgetOlderThan(time);
    });
  }

  private runIn(milliseconds: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.runIn(EVERY_MS);
      if (this.forgetOld()) this.core.worktree.changed.emit({});
      this.checkpoints.pruneCopies().catch(logFault);
    }, milliseconds).unref();
  }
}
