import { clamp } from "../../draw/text.ts";

const MARGIN_ROWS = 3;

export interface Surface {
  count(): number;
  height(): number;
  heightOf(index: number): number;
}

/** A window on items of any height. It is held by its top item, so only those near the screen are ever measured. */
export class Viewport {
  top = 0;
  /** Rows of the top item that are above the window. */
  skip = 0;

  constructor(private readonly surface: Surface) {}

  /** Rows kept between the cursor and the window's edge. */
  get margin(): number {
    return clamp((this.surface.height() - 1) >> 2, 0, MARGIN_ROWS);
  }

  /** The items that show, each with the row it starts on. */
  visible(): { index: number; y: number; height: number }[] {
    const found = [];
    for (let index = this.top, y = -this.skip; index < this.surface.count() && y < this.surface.height(); index++) {
      const height = this.surface.heightOf(index);
      found.push({ index, y, height });
      y += height;
    }
    return found;
  }

  rowOf(index: number): number | undefined {
    return this.visible().find((shown) => shown.index === index)?.y;
  }

  /** Scrolls, but not past either end. Returns whether anything moved. */
  scroll(rows: number): boolean {
    const { top, skip } = this;
    this.shift(rows);
    const last = this.visible().at(-1);
    const spare = this.surface.height() - (last ? last.y + last.height : 0);
    if (spare > 0) this.shift(-spare);
    return top !== this.top || skip !== this.skip;
  }

  /** Puts an item on a row of the window, as far as the ends allow. */
  place(index: number, y: number): void {
    this.top = index;
    this.skip = 0;
    this.scroll(-y);
  }

  /** Scrolls as little as it takes to show an item. One that is taller than the window only has to be in it. */
  reveal(index: number): void {
    const { margin } = this;
    const height = this.surface.heightOf(index);
    const lowest = this.surface.height() - margin - height;
    const y = this.rowOf(index);
    if (y === undefined) this.place(index, index < this.top ? Math.min(margin, lowest) : Math.max(margin, lowest));
    else this.place(index, clamp(y, Math.min(margin, lowest), Math.max(margin, lowest)));
  }

  private shift(rows: number): void {
    const { surface } = this;
    this.top = Math.min(this.top, surface.count() - 1);
    this.skip += rows;
    while (this.skip < 0 && this.top > 0) this.skip += surface.heightOf(--this.top);
    while (this.top < surface.count() - 1 && this.skip >= surface.heightOf(this.top)) {
      this.skip -= surface.heightOf(this.top++);
    }
    this.skip = Math.max(0, this.skip);
  }
}
