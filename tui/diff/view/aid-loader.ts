import { coalesced } from "../../../shared/serial-queue.ts";
import { releaseMemorySoon } from "../../../shared/system/memory.ts";
import { TITLE_INDEX } from "../layout/positions.ts";
import type { Needs } from "./context.ts";

/** Flags, moves and the round's account wait for a pause in the saves, so that they never hold up the diff. */
const PAUSE_MS = 250;
/** Each list of this many files leaves garbage that is worth a collection. */
const MANY_FILES = 100;

/** Asks for the aids to reading, and brings them on to the screen. */
export class AidLoader {
  private hasLoaded = false;
  private timer: Timer | undefined;

  constructor(private readonly host: Needs<"review" | "viewer" | "redraw" | "report">) {}

  async loadIntro(): Promise<void> {
    const { review, viewer } = this.host;
    const { aids } = review;
    const isFirst = !aids.intro && !aids.round;
    if (!(await aids.loadIntro(review.scope, review.wholeScope))) return;
    const isAtStart = review.indexOf(viewer.path) === 0 && viewer.fileView?.viewport.rowOf(TITLE_INDEX) !== undefined;
    if (isFirst && isAtStart) viewer.fileView?.showFromTop();
    this.host.redraw();
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  loadSoon(): void {
    this.stop();
    this.timer = setTimeout(() => this.loadAll().catch(this.host.report), PAUSE_MS).unref();
  }

  private readonly loadAll = coalesced(async () => {
    const { review, viewer } = this.host;
    const { aids, scope, pathspec, snapshot } = review;
    await this.loadIntro();
    if (snapshot?.files.length === 0 && scope.kind === "worktree") await aids.loadBranchCommits();
    // Folds come and go with the moves, and the code above a comment that is being typed stays as it is.
    if ((await aids.loadMarks(scope, pathspec)) && viewer.foldsMoves && !viewer.composer) viewer.rearrange(() => {});
    this.host.redraw();
    // These are also the last loads of a start, which leaves garbage in a review of any size.
    if (!this.hasLoaded || (snapshot?.files.length ?? 0) >= MANY_FILES) releaseMemorySoon();
    this.hasLoaded = true;
  });
}
