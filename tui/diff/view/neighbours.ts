import { coalesced, SerialQueue } from "../../../shared/serial-queue.ts";
import type { FileView } from "../layout/file-view.ts";
import type { Step } from "../layout/stream-window.ts";
import type { Needs } from "./context.ts";
import type { Viewer } from "./viewer.ts";

/** Loads the files around the active one, as many as the screen can reach, and lets go of the others. */
export class Neighbours {
  private readonly queue = new SerialQueue();

  constructor(
    private readonly host: Needs<"review" | "redraw">,
    private readonly viewer: Viewer,
  ) {}

  /** Runs after the active file's frame, so that it never holds that up. */
  readonly update = coalesced(() =>
    this.queue.run(async () => {
      const { viewer, host } = this;
      const active = viewer.fileView;
      if (!active) return;
      const below = await this.load(active, 1, viewer.height);
      const above = await this.load(active, -1, Math.max(1, active.viewport.overhang));
      if (!this.isStill(active)) return;
      const kept = new Set([active, ...below, ...above].map(({ path }) => path));
      for (const path of viewer.window.views.keys()) if (!kept.has(path)) viewer.window.views.delete(path);
      host.review.files.keepOnly(kept);
      // A file above may have shrunk.
      active.viewport.scroll(0);
      for (const nearest of [below[0], above[0]]) if (nearest) viewer.stream.syntax.prepare(nearest.file);
      host.redraw();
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
