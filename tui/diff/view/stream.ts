import type { DiffLine, Side } from "../../../shared/protocol/index.ts";
import { searchPattern } from "../../../shared/text/search.ts";
import type { Painter, Rect } from "../../draw/painter.ts";
import { clamp, type Row, spaces, span, styled } from "../../draw/text.ts";
import type { Mouse } from "../../terminal/overlay.ts";
import type { FileView } from "../layout/file-view.ts";
import type { DraftItem, Item, MessageItem } from "../layout/items.ts";
import { sideOf, TITLE_INDEX, takesCursor } from "../layout/positions.ts";
import { draftRows, messageRows } from "../rows/card.ts";
import { SyntaxCache } from "../rows/code.ts";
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
export class DiffStream {
  readonly syntax = new SyntaxCache();
  private lineRows: LineRows | undefined;
  private readonly cards = new WeakMap<Item, { key: string; rows: Row[] }>();

  constructor(
    private readonly host: Host,
    private readonly viewer: Viewer,
  ) {}

  heightOf(fileView: FileView, index: number): number {
    return (
      this.ownHeight(fileView, index) + (index === fileView.cursor ? (this.composerBox(fileView)?.height ?? 0) : 0)
    );
  }

  draw(painter: Painter, fileView: FileView): void {
    const { area, composer } = this.viewer;
    const { viewport } = fileView;
    const box = this.composerBox(fileView);
    if (box) this.makeRoom(fileView);
    const selected = fileView.selectionStart === undefined ? undefined : fileView.range.side;
    const shown = viewport.visible();
    for (const { index, y } of shown) {
      const height = this.ownHeight(fileView, index);
      const item = fileView.items[index];
      if (item?.kind === "list") drawStackedList(painter, this.host, area, y);
      else if (item) {
        const rowAt = this.rowsOf(fileView, item, index, selected);
        for (let part = Math.max(0, -y); part < Math.min(height, area.height - y); part++) {
          painter.row(area.x, area.y + y + part, area.width, rowAt(part));
        }
      }
      if (box && index === fileView.cursor) composer?.drawCard(painter, { ...box, y: area.y + y + height });
    }
    if (viewport.top > TITLE_INDEX && viewport.margin) {
      painter.row(area.x, area.y, area.width, titleRow(this.host, fileView.file, area.width), "raised");
    }
  }

  mouse(fileView: FileView, { kind, x, y }: Mouse): unknown {
    const { area, sideBySide } = this.viewer;
    if (kind === "wheel-up" || kind === "wheel-down")
      return fileView.scroll(WHEEL.rows * (kind === "wheel-up" ? -1 : 1));
    if (kind === "wheel-left") return this.scrollSideways(fileView, -WHEEL.columns);
    if (kind === "wheel-right") return this.scrollSideways(fileView, WHEEL.columns);
    const row = y - area.y;
    const underTitle = row === 0 && fileView.viewport.top > TITLE_INDEX;
    const index = fileView.viewport.visible().find((shown) => row < shown.y + shown.height)?.index ?? -1;
    const item = fileView.items[index];
    if (kind === "press" && item?.kind === "end") return this.host.run("next-file");
    if (kind === "press" && item?.kind === "notes") return this.host.run("unfold");
    if (!item || !takesCursor(item) || underTitle) return undefined;
    if (kind === "drag") {
      if (index !== fileView.cursor) fileView.selectionStart ??= fileView.cursor;
      return fileView.moveTo(index);
    }
    fileView.selectionStart = undefined;
    fileView.cursor = index;
    if (sideBySide) fileView.side = x - area.x < this.lines(fileView).half ? "old" : "new";
    if (item.kind === "message" && item.collapsed) return fileView.openThread(item.thread.id);
    return this.host.run("expand");
  }

  /** Scrolls no further than it takes to show the end of the longest line on the screen. */
  scrollSideways(fileView: FileView, columns: number): void {
    const lines = this.lines(fileView);
    const widths = fileView.viewport.visible().map(({ index }) => {
      const item = fileView.items[index];
      return item?.kind === "code" ? Math.max(lines.columns(item.old), lines.columns(item.new)) : 0;
    });
    fileView.scrollX = clamp(fileView.scrollX + columns, 0, Math.max(...widths) - lines.codeWidth);
  }

  revealMatch(fileView: FileView, line: DiffLine | undefined): void {
    const { query } = this.viewer;
    const lines = this.lines(fileView);
    const end = lines.columns(line, (line?.text.search(searchPattern(query)) ?? 0) + query.length);
    fileView.scrollX = end < lines.codeWidth ? 0 : (end - (2 * lines.codeWidth) / 3) | 0;
  }

  private lines({ file, scrollX }: FileView): LineRows {
    const { area, sideBySide, wrap, query } = this.viewer;
    const { tabWidth } = this.host.config;
    const style: LineStyle = { file, width: area.width, sideBySide, wrap, scrollX, tabWidth, query };
    const last = this.lineRows?.style;
    const same = last && (Object.keys(style) as (keyof LineStyle)[]).every((key) => last[key] === style[key]);
    if (!this.lineRows || !same) this.lineRows = new LineRows(style, this.syntax);
    return this.lineRows;
  }

  private ownHeight(fileView: FileView, index: number): number {
    const item = fileView.items[index];
    const { width } = this.viewer.area;
    switch (item?.kind) {
      case "code":
        return this.lines(fileView).height(item);
      case "message":
      case "draft":
        return this.card(fileView, item).length;
      case "list":
        return stackedListHeight(this.host);
      case "notes":
        return noteRows(this.host, fileView.file, width).length;
      case "end":
        return endRows(this.host, fileView.file, width).length;
      default:
        return 1;
    }
  }

  /** Makes an item's rows one at a time, as a wrapped line may have thousands. */
  private rowsOf(fileView: FileView, item: Item, index: number, selectedSide: Side | undefined): (part: number) => Row {
    const { width } = this.viewer.area;
    const { file, cursor, selectionStart = cursor } = fileView;
    const current = index === cursor;
    const lines = this.lines(fileView);
    const from = (rows: Row[]) => (part: number) => rows[part] ?? [];
    switch (item.kind) {
      case "code": {
        const selected = (index - cursor) * (index - selectionStart) <= 0 ? selectedSide : undefined;
        return (part) => lines.row(item, part, { cursor: current ? sideOf(item, fileView.side) : undefined, selected });
      }
      case "fold": {
        const row = foldRow(item, file.diff.blocks.length, lines.gutter, width);
        return () => styled([span(current ? "▌" : " ", "accent"), ...row], { bg: current ? "cursor" : "panel" });
      }
      case "message":
      case "draft":
        return from(this.card(fileView, item));
      case "title":
        return () => styled(titleRow(this.host, file, width), { bg: "raised" });
      case "notes":
        return from(noteRows(this.host, file, width));
      default:
        return from(endRows(this.host, file, width));
    }
  }

  /** A card starts under the code of its side, or further left if it would be too narrow. */
  private cardColumns(fileView: FileView, side: Side): { indent: number; width: number } {
    const { gutter, half } = this.lines(fileView);
    const { area, sideBySide } = this.viewer;
    const inColumn = sideBySide && half - gutter >= NARROWEST_CARD;
    const wanted = (inColumn && side === "new" ? half : 0) + gutter - 2;
    const indent = clamp(area.width - NARROWEST_CARD, 0, wanted);
    const end = inColumn && side === "old" ? half : area.width;
    return { indent, width: clamp(end - indent - 1, 8, WIDEST_CARD) };
  }

  private card(fileView: FileView, item: MessageItem | DraftItem): Row[] {
    const { indent, width } = this.cardColumns(fileView, item.kind === "draft" ? item.side : item.placement.side);
    const at = this.viewer.composer ? undefined : fileView.item;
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

  private composerBox(fileView: FileView): Omit<Rect, "y"> | undefined {
    const { composer, area } = this.viewer;
    if (!composer) return undefined;
    const { indent, width } = this.cardColumns(fileView, composer.options.side);
    return { x: area.x + indent, width, height: composer.height(width, area.height) };
  }

  /** Scrolls until all of the composer shows. */
  private makeRoom(fileView: FileView): void {
    const { viewport, cursor } = fileView;
    const lowest = this.viewer.height - this.heightOf(fileView, cursor);
    const row = viewport.rowOf(cursor);
    if (row === undefined || row > lowest || row < Math.min(0, lowest)) viewport.place(cursor, lowest);
  }
}
