import { clamp } from "../../draw/text.ts";

const MARGIN_ROWS = 3;

export interface Measures {
  count(): number;
  height(): number;
  heightOf(index: number): number;
  /** The rows that come before the first item, counted no further than `most`. */
  rowsAbove(most: number): number;
  /** Whether rows come after the last item. */
  goesOn(): boolean;
}

export interface ShownItem {
  index: number;
  /** The row that it starts on. */
  y: number;
  height: number;
}

/** A scrolling window on items of any height. It stores its top item, not a row, so only items near the screen are measured. */
export class Viewport {
  top = 0;
  /** Rows of the top item that are above the window. Less than 0 while the first item starts further down. */
  skip = 0;

  constructor(private readonly measures: Measures) {}

  /** Rows kept between the cursor and the window's edge. */
  get margin(): number {
    return clamp((this.measures.height() - 1) >> 2, 0, MARGIN_ROWS);
  }

  /** The rows of the window that come before the first item. */
  get overhang(): number {
    return Math.max(0, -this.skip);
  }

  get isPastEnd(): boolean {
    return this.top === this.measures.count() - 1;
  }

  visible(): ShownItem[] {
    const found = [];
    for (let index = this.top, y = -this.skip; index < this.measures.count() && y < this.measures.height(); index++) {
      const height = this.measures.heightOf(index);
      found.push({ index, y, height });
      y += height;
    }
    return found;
  }

  rowOf(index: number): number | undefined {
    return this.visible().find((shown) => shown.index === index)?.y;
  }

  /** Scrolls, but not past either end. The first item can always reach the top. Returns whether anything moved. */
  scroll(rows: number): boolean {
    const { top, skip } = this;
    this.shift(rows);
    if (!this.overhang && !this.measures.goesOn()) {
      const last = this.visible().at(-1);
      const spare = this.measures.height() - (last ? last.y + last.height : 0);
      if (spare > 0) this.shift(-spare);
      this.limitOverhang(0);
    }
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
    const height = this.measures.heightOf(index);
    const lowest = this.measures.height() - margin - height;
    const y = this.rowOf(index);
    const { overhang } = this;
    if (y === undefined) this.place(index, index < this.top ? Math.min(margin, lowest) : Math.max(margin, lowest));
    else this.place(index, clamp(y, Math.min(margin, lowest), Math.max(margin, lowest)));
    // A margin is no reason to bring another file in above this one's title.
    this.limitOverhang(overhang);
  }

  limitOverhang(rows: number): void {
    if (this.overhang > rows) this.shift(this.overhang - rows);
  }

  private shift(rows: number): void {
    const { measures } = this;
    this.top = Math.min(this.top, measures.count() - 1);
    this.skip += rows;
    while (this.skip < 0 && this.top > 0) this.skip += measures.heightOf(--this.top);
    while (this.top < measures.count() - 1 && this.skip >= measures.heightOf(this.top)) {
      this.skip -= measures.heightOf(this.top++);
    }
    if (this.skip < 0) this.skip = 0 - measures.rowsAbove(-this.skip);
  }
}
