import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { coalesced, SerialQueue } from "../../../shared/serial-queue.ts";
import type { FileView } from "../layout/file-view.ts";
import type { ShownInStream, Step } from "../layout/stream-window.ts";
import type { Needs } from "./context.ts";
import type { Viewer } from "./viewer.ts";

/** Enough for a page turned at the active file's edge, so that the key does not wait for git. */
const SCREENS_AHEAD = 2;

const showSame = (one: ShownInStream[], other: ShownInStream[]): boolean =>
  one.length === other.length &&
  one.every(({ fileView, index, y }, at) => {
    const same = other[at];
    return same?.fileView === fileView && same.index === index && same.y === y;
  });

/** Loads the files around the active one, those on the screen first, and lets go of the others. */
export class Neighbours {
  private readonly queue = new SerialQueue();

  constructor(
    private readonly host: Needs<"review" | "redraw" | "report">,
    private readonly viewer: Viewer,
  ) {}

  /** Runs after the active file's frame, so that it never holds that up. */
  readonly update = coalesced(() =>
    this.queue.run(async () => {
      const { viewer, host } = this;
      const active = viewer.fileView;
      if (!active) return;
      await this.loadAndDraw(active, viewer.height, active.viewport.overhang);
      const [below, above] = await this.loadAndDraw(active, SCREENS_AHEAD * viewer.height);
      if (!this.isStill(active)) return;
      const kept = new Set([active, ...below, ...above].map(({ path }) => path));
      for (const path of viewer.window.views.keys()) if (!kept.has(path)) viewer.window.views.delete(path);
      host.review.files.keepOnly(kept);
      void this.prepare(active, [below[0], above[0], below[1]]).catch(host.report);
    }),
  );

  /** Returns once at least this many rows are laid out past one end of the active file, or all that there are. */
  async cover(active: FileView, step: Step, rows: number): Promise<void> {
    const { viewer } = this;
    const known = [...viewer.window.beyond(active, step)];
    const isAll = viewer.pathBeside((known.at(-1) ?? active).path, step) === undefined;
    if (isAll || known.reduce((sum, { leastRows }) => sum + leastRows, 0) >= rows) return;
    await this.queue.run(() => this.load(active, step, rows));
  }

  /** Draws again only if that changes the screen. */
  private async loadAndDraw(
    active: FileView,
    rowsBelow: number,
    rowsAbove = rowsBelow,
  ): Promise<[FileView[], FileView[]]> {
    const { viewer } = this;
    const before = viewer.window.visible(active);
    const below = await this.load(active, 1, rowsBelow);
    const above = await this.load(active, -1, rowsAbove);
    // A file above may have shrunk.
    if (this.isStill(active)) active.viewport.scroll(0);
    if (!showSame(before, viewer.window.visible(active))) this.host.redraw();
    return [below, above];
  }

  private async prepare(active: FileView, nearest: (FileView | undefined)[]): Promise<void> {
    for (const fileView of nearest) {
      await yieldToEventLoop();
      if (fileView && this.isStill(active)) this.viewer.stream.prepare(fileView);
    }
  }

  private isStill(active: FileView): boolean {
    const { viewer } = this;
    return viewer.fileView === active && viewer.path === active.path && !viewer.composer;
  }

  private async load(active: FileView, step: Step, rows: number): Promise<FileView[]> {
    const { review } = this.host;
    const { scope } = review;
    const loaded: FileView[] = [];
    for (let covered = 0; covered < rows && this.isStill(active); ) {
      const entry = review.beside((loaded.at(-1) ?? active).path, step);
      if (!entry) break;
      const fileView = await this.viewer.viewOf(await this.viewer.load(entry));
      if (!this.isStill(active) || scope !== review.scope || fileView.path === active.path) break;
      this.viewer.window.views.set(entry.path, fileView);
      loaded.push(fileView);
      covered += fileView.leastRows;
    }
    return loaded;
  }
}
