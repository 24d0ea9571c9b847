import type { App } from "../commands/app.ts";
import type { Size } from "../draw/painter.ts";
import { contains, type Painter, type Rect } from "../draw/painter.ts";
import { clamp, type Row } from "../draw/text.ts";
import type { Mouse, Overlay } from "../terminal/overlay.ts";
import { drawEmpty } from "./empty.ts";
import { type Flash, footerRow } from "./footer.ts";
import { drawHeader } from "./header.ts";
import { drawKeyBar } from "./key-bar.ts";

const WIDE_FROM = 100;
const SIDEBAR = { share: 0.23, least: 28, most: 48 };
/** The header, the key bar and the footer. */
const BAR_ROWS = 3;
const WHEEL_FILES = 3;

/** The whole screen: header, file list, diff stream, key bar and footer, with the overlays on top. */
export class Frame {
  message: Flash | undefined;
  readonly badges = new Map<string, Row>();
  /** What answers a click, and under which overlay it was drawn. */
  private clickable: { top: Overlay | undefined; targets: Painter["targets"] } = { top: undefined, targets: [] };

  constructor(private readonly app: App) {}

  /** Divides the screen between the file list and the diff. Returns the area between the header and the key bar. */
  fit({ width, height }: Size): Rect {
    const { viewer, review } = this.app;
    const body = { x: 0, y: 1, width, height: Math.max(1, height - BAR_ROWS) };
    const compact = width < WIDE_FROM;
    const beside =
      !compact && viewer.showsList && (review.entries.length > 0 || review.hidden.files > 0 || review.coverage);
    const x = beside ? clamp(Math.round(width * SIDEBAR.share), SIDEBAR.least, SIDEBAR.most) : 0;
    viewer.resize({ ...body, x, width: width - x }, compact);
    return body;
  }

  draw(painter: Painter, size: Size): void {
    const { app } = this;
    const { viewer, overlays } = app;
    const { width, height } = size;
    const body = this.fit(size);
    painter.fill(body, "background");
    if (viewer.area.x) viewer.sidebar.draw(painter, { ...body, width: viewer.area.x });
    if (viewer.fileView) viewer.stream.draw(painter, viewer.fileView);
    else if (!viewer.loading) drawEmpty(painter, app, viewer.area);
    drawHeader(painter, app, this.badges, width);
    for (const overlay of overlays) {
      painter.targets.length = 0;
      if (overlay !== viewer.composer) painter.caret = undefined;
      overlay.draw(painter, body);
    }
    drawKeyBar(painter, app, height - 2, width);
    painter.row(0, height - 1, width, footerRow(app, this.message, width), "panel");
    this.clickable = { top: overlays.at(-1), targets: painter.targets };
  }

  mouse(mouse: Mouse): unknown {
    const { viewer, overlays } = this.app;
    const top = overlays.at(-1);
    const targets = mouse.kind === "press" && this.clickable.top === top ? this.clickable.targets : [];
    const target = targets.findLast(({ area }) => contains(area, mouse));
    if (target) return target.click();
    if (top) return top.mouse?.(mouse);
    if (contains(viewer.area, mouse)) return viewer.fileView && viewer.stream.mouse(viewer.fileView, mouse);
    if (mouse.kind === "wheel-up") viewer.sidebar.scroll(-WHEEL_FILES);
    if (mouse.kind === "wheel-down") viewer.sidebar.scroll(WHEEL_FILES);
    return undefined;
  }
}
