import { type BoxStyle, centred, type Painter, type Rect } from "./painter.ts";

/** A box in the middle of the dimmed review. Returns the area inside it. */
export function dialog(painter: Painter, area: Rect, size: Pick<Rect, "width" | "height">, style: BoxStyle): Rect {
  if (painter.theme !== "plain") painter.fill(area, "scrim");
  return painter.box(centred(area, size.width, size.height), style);
}
