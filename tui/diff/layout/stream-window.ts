import type { FileView } from "./file-view.ts";
import type { ShownItem } from "./viewport.ts";

export type Step = 1 | -1;

export interface StreamHost {
  readonly height: number;
  heightOf(fileView: FileView, index: number): number;
  /** The file after or before this one in the stream. */
  pathBeside(path: string, step: Step): string | undefined;
}

export interface ShownInStream extends ShownItem {
  fileView: FileView;
}

/**
 * The part of the stream that is laid out: the active file and a few around it. The active file holds the scroll position
 * and the others hang on its ends, so no change to them can move the cursor's line.
 */
export class StreamWindow {
  readonly views = new Map<string, FileView>();

  constructor(private readonly host: StreamHost) {}

  /** The files on one side of this one, nearest first, as far as they are laid out. */
  *beyond(fileView: FileView, step: Step): Generator<FileView> {
    for (let next = this.beside(fileView, step); next; next = this.beside(next, step)) yield next;
  }

  /** The rows of earlier files, counted no further than `most`. A file that is still loading may have any number. */
  rowsAbove(fileView: FileView, most: number): number {
    let [rows, first] = [0, fileView];
    for (const earlier of this.beyond(fileView, -1)) {
      for (let index = earlier.items.length - 1; index >= 0; index--) {
        rows += this.host.heightOf(earlier, index);
        if (rows >= most) return most;
      }
      first = earlier;
    }
    return this.host.pathBeside(first.path, -1) === undefined ? rows : most;
  }

  /** The items on the screen, from the top. No other item is measured. */
  visible(active: FileView): ShownInStream[] {
    const { host } = this;
    const shown = active.viewport.visible().map((item) => ({ ...item, fileView: active }));
    const last = shown.at(-1);
    let top = active.viewport.overhang;
    for (const fileView of this.beyond(active, -1)) {
      for (let index = fileView.items.length - 1; index >= 0 && top > 0; index--) {
        const height = host.heightOf(fileView, index);
        top -= height;
        shown.unshift({ fileView, index, y: top, height });
      }
    }
    let bottom = last ? last.y + last.height : host.height;
    for (const fileView of this.beyond(active, 1)) {
      for (let index = 0; index < fileView.items.length && bottom < host.height; index++) {
        const height = host.heightOf(fileView, index);
        shown.push({ fileView, index, y: bottom, height });
        bottom += height;
      }
    }
    return shown.filter(({ y, height }) => height > 0 && y + height > 0 && y < host.height);
  }

  private beside(fileView: FileView, step: Step): FileView | undefined {
    return this.views.get(this.host.pathBeside(fileView.path, step) ?? "");
  }
}
