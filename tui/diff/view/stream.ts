import type { DiffLine, Side } from "../../../shared/protocol/index.ts";
import type { Painter, Rect } from "../../draw/painter.ts";
import { clamp, type Row, spaces, span, styled } from "../../draw/text.ts";
import type { Mouse } from "../../terminal/overlay.ts";
import type { DraftItem, Item, MessageItem } from "../layout/items.ts";
import type { Pane } from "../layout/pane.ts";
import { isStop, sideOf, TITLE_INDEX } from "../layout/spots.ts";
import { draftRows, messageRows } from "../rows/card.ts";
import { patternFor, Syntax } from "../rows/code.ts";
import { endRows, foldRow, noteRows, titleRow } from "../rows/file-rows.ts";
import { LineRows, type LineStyle } from "../rows/lines.ts";
import type { Needs } from "./context.ts";
import { drawStackedList, stackedListHeight } from "./file-list.ts";
import type { Viewer } from "./viewer.ts";

type Host = Needs<"review" | "viewer" | "run" | "keymap" | "config">;

const WIDEST_CARD = 100;
const NARROWEST_CARD = 44;
const WHEEL = { rows: 3, columns: 8 };

/** Measures and draws the items of the file on the screen. */
export class Stream {
  readonly syntax = new Syntax();
  private lineRows: LineRows | undefined;
  private readonly cards = new WeakMap<Item, { key: string; rows: Row[] }>();

  constructor(
    private readonly host: Host,
    private readonly viewer: Viewer,
  ) {}

  heightOf(pane: Pane, index: number): number {
    return this.ownHeight(pane, index) + (index === pane.cursor ? (this.composerBox(pane)?.height ?? 0) : 0);
  }

  draw(painter: Painter, pane: Pane): void {
    const { area, composer } = this.viewer;
    const { viewport } = pane;
    const box = this.composerBox(pane);
    if (box) this.makeRoom(pane);
    const selected = pane.anchor === undefined ? undefined : pane.range.side;
    const shown = viewport.visible();
    for (const { index, y } of shown) {
      const height = this.ownHeight(pane, index);
      const item = pane.items[index];
      if (item?.kind === "list") drawStackedList(painter, this.host, area, y);
      else if (item) {
        const rowAt = this.rowsOf(pane, item, index, selected);
        for (let part = Math.max(0, -y); part < Math.min(height, area.height - y); part++) {
          painter.row(area.x, area.y + y + part, area.width, rowAt(part));
        }
      }
      if (box && index === pane.cursor) composer?.drawCard(painter, { ...box, y: area.y + y + height });
    }
    if (viewport.top > TITLE_INDEX && viewport.margin) {
      painter.row(area.x, area.y, area.width, titleRow(this.host, pane.file, area.width), "raised");
    }
  }

  mouse(pane: Pane, { kind, x, y }: Mouse): unknown {
    const { area, sideBySide } = this.viewer;
    if (kind === "wheel-up" || kind === "wheel-down") return pane.scroll(WHEEL.rows * (kind === "wheel-up" ? -1 : 1));
    if (kind === "wheel-left") return this.scrollSideways(pane, -WHEEL.columns);
    if (kind === "wheel-right") return this.scrollSideways(pane, WHEEL.columns);
    const row = y - area.y;
    const underTitle = row === 0 && pane.viewport.top > TITLE_INDEX;
    const index = pane.viewport.visible().find((shown) => row < shown.y + shown.height)?.index ?? -1;
    const item = pane.items[index];
    if (kind === "press" && item?.kind === "end") return this.host.run("next-file");
    if (kind === "press" && item?.kind === "notes") return this.host.run("unfold");
    if (!item || !isStop(item) || underTitle) return undefined;
    if (kind === "drag") {
      if (index !== pane.cursor) pane.anchor ??= pane.cursor;
      return pane.moveTo(index);
    }
    pane.anchor = undefined;
    pane.cursor = index;
    if (sideBySide) pane.side = x - area.x < this.lines(pane).half ? "old" : "new";
    if (item.kind === "message" && item.collapsed) return pane.openThread(item.thread.id);
    return this.host.run("expand");
  }

  /** Scrolls no further than it takes to show the end of the longest line on the screen. */
  scrollSideways(pane: Pane, columns: number): void {
    const lines = this.lines(pane);
    const widths = pane.viewport.visible().map(({ index }) => {
      const item = pane.items[index];
      return item?.kind === "code" ? Math.max(lines.columns(item.old), lines.columns(item.new)) : 0;
    });
    pane.shift = clamp(pane.shift + columns, 0, Math.max(...widths) - lines.codeWidth);
  }

  revealMatch(pane: Pane, line: DiffLine | undefined): void {
    const { query } = this.viewer;
    const lines = this.lines(pane);
    const end = lines.columns(line, (line?.text.search(patternFor(query)) ?? 0) + query.length);
    pane.shift = end < lines.codeWidth ? 0 : (end - (2 * lines.codeWidth) / 3) | 0;
  }

  private lines({ file, shift }: Pane): LineRows {
    const { area, sideBySide, wrap, query } = this.viewer;
    const { tabWidth } = this.host.config;
    const style: LineStyle = { file, width: area.width, sideBySide, wrap, shift, tabWidth, query };
    const last = this.lineRows?.style;
    const same = last && (Object.keys(style) as (keyof LineStyle)[]).every((key) => last[key] === style[key]);
    if (!this.lineRows || !same) this.lineRows = new LineRows(style, this.syntax);
    return this.lineRows;
  }

  private ownHeight(pane: Pane, index: number): number {
    const item = pane.items[index];
    const { width } = this.viewer.area;
    switch (item?.kind) {
      case "code":
        return this.lines(pane).height(item);
      case "message":
      case "draft":
        return this.card(pane, item).length;
      case "list":
        return stackedListHeight(this.host);
      case "notes":
        return noteRows(this.host, pane.file, width).length;
      case "end":
        return endRows(this.host, pane.file, width).length;
      default:
        return 1;
    }
  }

  /** Makes an item's rows one at a time, as a wrapped line may have thousands. */
  private rowsOf(pane: Pane, item: Item, index: number, selectedSide: Side | undefined): (part: number) => Row {
    const { width } = this.viewer.area;
    const { file, cursor, anchor = cursor } = pane;
    const current = index === cursor;
    const lines = this.lines(pane);
    const from = (rows: Row[]) => (part: number) => rows[part] ?? [];
    switch (item.kind) {
      case "code": {
        const selected = (index - cursor) * (index - anchor) <= 0 ? selectedSide : undefined;
        return (part) => lines.row(item, part, { cursor: current ? sideOf(item, pane.side) : undefined, selected });
      }
      case "fold": {
        const row = foldRow(item, file.diff.blocks.length, lines.gutter, width);
        return () => styled([span(current ? "▌" : " ", "accent"), ...row], { bg: current ? "cursor" : "panel" });
      }
      case "message":
      case "draft":
        return from(this.card(pane, item));
      case "title":
        return () => styled(titleRow(this.host, file, width), { bg: "raised" });
      case "notes":
        return from(noteRows(this.host, file, width));
      default:
        return from(endRows(this.host, file, width));
    }
  }

  /** A card starts under the code of its side, or further left if it would be too narrow. */
  private cardColumns(pane: Pane, side: Side): { indent: number; width: number } {
    const { gutter, half } = this.lines(pane);
    const { area, sideBySide } = this.viewer;
    const inColumn = sideBySide && half - gutter >= NARROWEST_CARD;
    const wanted = (inColumn && side === "new" ? half : 0) + gutter - 2;
    const indent = clamp(area.width - NARROWEST_CARD, 0, wanted);
    const end = inColumn && side === "old" ? half : area.width;
    return { indent, width: clamp(end - indent - 1, 8, WIDEST_CARD) };
  }

  private card(pane: Pane, item: MessageItem | DraftItem): Row[] {
    const { indent, width } = this.cardColumns(pane, item.kind === "draft" ? item.side : item.placement.side);
    const at = this.viewer.composer ? undefined : pane.item;
    const current = at === item;
    const focused = current || (at?.kind === "message" && item.kind === "message" && at.thread === item.thread);
    const key = [indent, width, focused, current].join();
    const known = this.cards.get(item);
    if (known?.key === key) return known.rows;
    const style = { width, focused, current, tabWidth: this.host.config.tabWidth, drafts: this.viewer.drafts };
    const own = item.kind === "draft" ? draftRows(item, style) : messageRows(item, style);
    const rows = own.map((row) => [spaces(indent), ...row]);
    this.cards.set(item, { key, rows });
    return rows;
  }

  private composerBox(pane: Pane): Omit<Rect, "y"> | undefined {
    const { composer, area } = this.viewer;
    if (!composer) return undefined;
    const { indent, width } = this.cardColumns(pane, composer.writing.side);
    return { x: area.x + indent, width, height: composer.height(width, area.height) };
  }

  /** Scrolls until all of the composer shows. */
  private makeRoom(pane: Pane): void {
    const { viewport, cursor } = pane;
    const lowest = this.viewer.height - this.heightOf(pane, cursor);
    const row = viewport.rowOf(cursor);
    if (row === undefined || row > lowest || row < Math.min(0, lowest)) viewport.place(cursor, lowest);
  }
}
