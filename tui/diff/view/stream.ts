import type { DiffLine, Side } from "../../../shared/protocol/index.ts";
import { LateChanges } from "../../../shared/reading/late-changes.ts";
import { searchPattern } from "../../../shared/text/search.ts";
import type { Painter, Rect } from "../../draw/painter.ts";
import { clamp, type Row, spaces, span, styled } from "../../draw/text.ts";
import type { Mouse } from "../../terminal/overlay.ts";
import type { FileView } from "../layout/file-view.ts";
import type { DraftItem, Item, MessageItem } from "../layout/items.ts";
import { sideOf, TITLE_INDEX, takesCursor } from "../layout/positions.ts";
import type { ShownInStream } from "../layout/stream-window.ts";
import { draftRows, messageRows } from "../rows/card.ts";
import { SyntaxCache } from "../rows/code.ts";
import { endRows, foldRow, noteRows, titleRow } from "../rows/file-rows.ts";
import { introRows } from "../rows/intro.ts";
import { LineRows, type LineStyle } from "../rows/lines.ts";
import { isMarkdown, textKindOf } from "../rows/text-kinds.ts";
import type { Needs } from "./context.ts";
import { drawStackedList, stackedListHeight } from "./file-list.ts";
import { scrollRows } from "./scrolling.ts";
import type { Viewer } from "./viewer.ts";

type Host = Needs<"review" | "viewer" | "run" | "keymap" | "config" | "overlays">;

const WIDEST_CARD = 100;
const NARROWEST_CARD = 44;
const LONGEST_PREPARED_FILE = 5000;
/** Once the frame has gone out, and before a held key repeats. */
const NEXT_PAGE_AFTER_MS = 10;
const WHEEL = { rows: 3, columns: 8 };

/** Measures and draws the items that are on the screen. */
export class DiffStream {
  private readonly syntax = new SyntaxCache();
  readonly lateChanges = new LateChanges((text) => Bun.hash.crc32(text) | 0);
  private readonly lineRows = new WeakMap<FileView, LineRows>();
  private readonly cards = new WeakMap<Item, { key: string; rows: Row[] }>();
  private nextPageTimer: Timer | undefined;
  private lastIntro: { of: unknown; width: number; rows: Row[] } | undefined;

  constructor(
    private readonly host: Host,
    private readonly viewer: Viewer,
  ) {}

  heightOf(fileView: FileView, index: number): number {
    const box = index === this.cursorIn(fileView) ? this.composerBox(fileView) : undefined;
    return this.ownHeight(fileView, index) + (box?.height ?? 0);
  }

  draw(painter: Painter, active: FileView): void {
    const { area, composer, window } = this.viewer;
    const box = this.composerBox(active);
    if (box) this.makeRoom(active);
    const selected = active.selectionStart === undefined ? undefined : active.range.side;
    const shown = window.visible(active);
    for (const { fileView, index, y } of shown) {
      const height = this.ownHeight(fileView, index);
      const item = fileView.items[index];
      if (item?.kind === "list") drawStackedList(painter, this.host, area, y);
      else if (item) {
        const rowAt = this.rowsOf(fileView, item, index, fileView === active ? selected : undefined);
        for (let part = Math.max(0, -y); part < Math.min(height, area.height - y); part++) {
          painter.row(area.x, area.y + y + part, area.width, rowAt(part));
        }
      }
      if (box && index === this.cursorIn(fileView)) composer?.drawCard(painter, { ...box, y: area.y + y + height });
    }
    const titled = this.underTitle(shown);
    if (titled) painter.row(area.x, area.y, area.width, this.title(titled, false), "raised");
    this.noteShown(active, shown);
    this.prepareNextPageSoon(active);
  }

  /** Makes the rows of the first screen of a file before it is shown. A long file is left until it is. */
  prepare(fileView: FileView): void {
    if (Object.values(fileView.file.texts).some((text) => text && text.length > LONGEST_PREPARED_FILE)) return;
    this.prepareScreen(fileView, 0);
  }

  release(): void {
    clearTimeout(this.nextPageTimer);
    this.syntax.clear();
  }

  mouse(active: FileView, { kind, x, y }: Mouse): unknown {
    const { viewer } = this;
    const { area } = viewer;
    if (kind === "wheel-up" || kind === "wheel-down")
      return scrollRows(viewer, active, WHEEL.rows * (kind === "wheel-up" ? -1 : 1));
    if (kind === "wheel-left") return this.scrollSideways(active, -WHEEL.columns);
    if (kind === "wheel-right") return this.scrollSideways(active, WHEEL.columns);
    const row = y - area.y;
    const shown = viewer.window.visible(active);
    const hit = shown.find((each) => row >= each.y && row < each.y + each.height);
    const item = hit?.fileView.items[hit.index];
    if (!hit || !item || (row === 0 && this.underTitle(shown))) return undefined;
    const { fileView, index } = hit;
    if (kind === "drag") {
      if (fileView !== active || !takesCursor(item)) return undefined;
      if (index !== fileView.cursor) fileView.selectionStart ??= fileView.cursor;
      return fileView.moveTo(index);
    }
    if (item.kind === "title") return viewer.open(fileView.path);
    if (item.kind === "notes") return viewer.open(fileView.path).then(() => this.host.run("unfold"));
    if (!takesCursor(item)) return undefined;
    fileView.selectionStart = undefined;
    viewer.activate(fileView, index, hit.y);
    if (fileView.sideBySide) fileView.side = x - area.x < this.lines(fileView).half ? "old" : "new";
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

  private prepareNextPageSoon(active: FileView): void {
    const prepare = (): void => this.prepareScreen(active, active.viewport.visible().at(-1)?.index ?? 0);
    clearTimeout(this.nextPageTimer);
    this.nextPageTimer = setTimeout(prepare, NEXT_PAGE_AFTER_MS).unref();
  }

  private prepareScreen(fileView: FileView, firstItem: number): void {
    const lines = this.lines(fileView);
    for (const item of fileView.items.slice(firstItem, firstItem + this.viewer.height))
      if (item.kind === "code") lines.row(item, 0, {});
  }

  private title({ file }: FileView, hasCursor: boolean): Row {
    const { area, composer } = this.viewer;
    return titleRow(this.host, file, area.width, { hasCursor, isFrozen: composer !== undefined });
  }

  private intro({ path }: FileView): Row[] {
    const { intro, round } = this.host.review.aids;
    const { width } = this.viewer.area;
    if (!(intro || round) || this.host.review.indexOf(path) > 0) return [];
    if (this.lastIntro?.of !== (intro ?? round) || this.lastIntro?.width !== width)
      this.lastIntro = { of: intro ?? round, width, rows: introRows(this.host, width) };
    return this.lastIntro.rows;
  }

  private cursorIn(fileView: FileView): number | undefined {
    return fileView === this.viewer.fileView ? fileView.cursor : undefined;
  }

  /** The file whose title has scrolled away, and is drawn over the first row instead. */
  private underTitle([first]: ShownInStream[]): FileView | undefined {
    return first && first.index > TITLE_INDEX && first.fileView.viewport.margin ? first.fileView : undefined;
  }

  /** A file that merely reaches into the screen has not been shown: it must have the cursor, or be there in full. */
  private noteShown(active: FileView, shown: ShownInStream[]): void {
    const { review, overlays } = this.host;
    if (!overlays.every((overlay) => overlay.leavesDiffInView)) return;
    const has = (fileView: FileView, index: number): boolean =>
      shown.some((each) => each.fileView === fileView && each.index === index);
    const { area } = this.viewer;
    const drawn: (DiffLine | undefined)[] = [];
    for (const { fileView, index, y, height } of shown) {
      const item = fileView.items[index];
      if (item?.kind === "code") drawn.push(item.old, item.new);
      // Of a card that is taller than the screen, it is the end that counts.
      const isWhole = y + height <= area.height && (y >= 0 || height >= area.height);
      if (item?.kind === "message" && !item.collapsed && isWhole) review.unread.noteShown(item.message);
    }
    for (const fileView of new Set(shown.map((each) => each.fileView))) {
      const { diff, folded, error } = fileView.file;
      const isWhole = has(fileView, TITLE_INDEX) && has(fileView, fileView.edge(1));
      const isCurrent = review.entry(diff.path)?.stamp === diff.stamp;
      if (folded || error || diff.tooLarge) continue;
      this.lateChanges.noteDrawn(review.scope, diff, drawn);
      const hasLateChanges = this.lateChanges.of(review.scope, diff).length > 0;
      if ((fileView === active || isWhole) && isCurrent && !hasLateChanges) review.shown.add(review.scope, diff);
    }
  }

  private lines(fileView: FileView): LineRows {
    const { file, marks, scrollX, sideBySide, path } = fileView;
    const { area, wraps, query, renderMarkdown } = this.viewer;
    const { tabWidth } = this.host.config;
    const last = this.lineRows.get(fileView);
    const kind = last?.style.file === file ? last.style.kind : textKindOf(path);
    const render = renderMarkdown && isMarkdown(path) ? renderMarkdown : undefined;
    const wrap = wraps[kind] || render !== undefined;
    const style: LineStyle = {
      file,
      marks,
      kind,
      width: area.width,
      sideBySide,
      wrap,
      render,
      scrollX,
      tabWidth,
      query,
    };
    if (last && (Object.keys(style) as (keyof LineStyle)[]).every((key) => last.style[key] === style[key])) return last;
    const lines = new LineRows(style, this.syntax);
    this.lineRows.set(fileView, lines);
    return lines;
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
        return this.viewer.pathBeside(fileView.path, -1) ? 0 : stackedListHeight(this.host);
      case "intro":
        return this.intro(fileView).length;
      case "notes":
        return noteRows(this.host, fileView.file, width).length;
      case "end":
        return endRows(this.host, fileView.file).length;
      default:
        return 1;
    }
  }

  /** Makes an item's rows one at a time, as a wrapped line may have thousands. */
  private rowsOf(fileView: FileView, item: Item, index: number, selectedSide: Side | undefined): (part: number) => Row {
    const { width } = this.viewer.area;
    const { file, cursor, selectionStart = cursor } = fileView;
    const current = index === this.cursorIn(fileView);
    const lines = this.lines(fileView);
    const from = (rows: Row[]) => (part: number) => rows[part] ?? [];
    switch (item.kind) {
      case "code": {
        const selected = (index - cursor) * (index - selectionStart) <= 0 ? selectedSide : undefined;
        return (part) => lines.row(item, part, { cursor: current ? sideOf(item, fileView.side) : undefined, selected });
      }
      case "fold": {
        const row = foldRow(item, file.diff, lines.gutter, width);
        return () => styled([span(current ? "▌" : " ", "accent"), ...row], { bg: current ? "cursor" : "panel" });
      }
      case "message":
      case "draft":
        return from(this.card(fileView, item));
      case "title":
        return () => styled(this.title(fileView, current), { bg: current ? "cursor" : "raised" });
      case "intro":
        return from(this.intro(fileView));
      case "notes":
        return from(noteRows(this.host, file, width));
      default:
        return from(endRows(this.host, file));
    }
  }

  /** A card starts under the code of its side, or further left if it would be too narrow. */
  private cardColumns(fileView: FileView, side: Side): { indent: number; width: number } {
    const { gutter, half } = this.lines(fileView);
    const { area } = this.viewer;
    const inColumn = fileView.sideBySide && half - gutter >= NARROWEST_CARD;
    const wanted = (inColumn && side === "new" ? half : 0) + gutter - 2;
    const indent = clamp(area.width - NARROWEST_CARD, 0, wanted);
    const end = inColumn && side === "old" ? half : area.width;
    return { indent, width: clamp(end - indent - 1, 8, WIDEST_CARD) };
  }

  private card(fileView: FileView, item: MessageItem | DraftItem): Row[] {
    const { indent, width } = this.cardColumns(fileView, item.kind === "draft" ? item.side : item.placement.side);
    const at = this.viewer.composer || fileView !== this.viewer.fileView ? undefined : fileView.item;
    const current = at === item;
    const focused = current || (at?.kind === "message" && item.kind === "message" && at.thread === item.thread);
    const id = item.kind === "message" && item.thread.id;
    const outcome = this.host.review.aids.round?.threads.find((thread) => thread.id === id);
    const isNew = item.kind === "message" && this.host.review.unread.isNew(item.message);
    const key = [indent, width, focused, current, outcome?.text, isNew].join();
    const known = this.cards.get(item);
    if (known?.key === key) return known.rows;
    const style = {
      width,
      focused,
      current,
      outcome,
      isNew,
      tabWidth: this.host.config.tabWidth,
      drafts: this.viewer.drafts,
    };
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
