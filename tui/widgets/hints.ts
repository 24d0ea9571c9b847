import type { Painter } from "../draw/painter.ts";
import type { Row } from "../draw/text.ts";
import { rowWidth, span } from "../draw/text.ts";
import type { Hint } from "../terminal/overlay.ts";

const GAP = 2;

/** Draws the hints that fit, and `last` at the right edge. Unless `full` says, labels are short where long ones do not all fit. */
export function drawHints(
  painter: Painter,
  hints: Hint[],
  last: Hint[],
  bar: { y: number; width: number; full?: boolean },
): void {
  const { y, width } = bar;
  const rowOf = (hint: Hint, full: boolean): Row => [
    span(hint.keys, { fg: "accent", bold: true }),
    span(` ${full ? hint.label : (hint.short ?? hint.label)}`, "muted"),
  ];
  const widthOf = (some: Hint[], full: boolean): number =>
    some.reduce((sum, hint) => sum + rowWidth(rowOf(hint, full)) + GAP, 0);
  const full = bar.full ?? widthOf([...hints, ...last], true) <= width;
  const edge = Math.max(1, width - widthOf(last, full) + 1);
  const drawFrom = (start: number, some: Hint[], end: number): void => {
    let x = start;
    for (const hint of some) {
      const row = rowOf(hint, full);
      const area = { x, y, width: rowWidth(row), height: 1 };
      if (x + area.width > end) return;
      painter.row(x, y, area.width, row, "bar");
      if (hint.click) painter.onClick(area, hint.click);
      x += area.width + GAP;
    }
  };
  painter.fill({ x: 0, y, width, height: 1 }, "bar");
  drawFrom(1, hints, edge - GAP);
  drawFrom(edge, last, width);
}
