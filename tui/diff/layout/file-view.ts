import type { Draft, Selection, Side } from "../../../shared/protocol/index.ts";
import type { LineMarks } from "../../../shared/reading/aids.ts";
import { otherSide } from "../../../shared/sides.ts";
import { hasUnread } from "../../../shared/thread-state.ts";
import type { LoadedFile } from "../../model/file-loader.ts";
import { around, type CodeItem, type Item, layOut, type MessageItem, numberOn, type SideRange } from "./items.ts";
import { indexOfPosition, type Position, positionOf, startOf, TITLE_INDEX, takesCursor } from "./positions.ts";
import type { Step, StreamHost, StreamWindow } from "./stream-window.ts";
import { Viewport } from "./viewport.ts";

const EXPANDED_LINES = 20;
/** The list, the intro and the notes may take no row. */
const ITEMS_WITHOUT_ROWS = 3;

/** What a `FileView` must know of the screen to lay itself out and scroll. */
export interface FileViewHost extends StreamHost {
  readonly window: StreamWindow;
  readonly drafts: readonly Draft[];
  readonly foldsMoves: boolean;
  isSideBySide(file: LoadedFile): boolean;
  marksOf(file: LoadedFile): LineMarks;
}

/** The cursor, the selection and the opened folds of a file, by line number, so that they can be restored after an edit. */
export interface ViewState {
  cursor: Position;
  /** Where the selection of lines began. The cursor is its other end. */
  selectionStart?: Position;
  /** Unchanged lines that the person unfolded. */
  revealed: SideRange[];
  wholeFile: boolean;
  /** The cursor's row on the screen. */
  row: number;
}

export type CommentRange = Pick<Selection, "line" | "endLine" | "block"> & { side: Side };

/** One file of the stream: its items, the cursor and the scroll position. */
export class FileView {
  items: Item[] = [];
  cursor = TITLE_INDEX;
  selectionStart: number | undefined;
  /** Columns scrolled sideways. */
  scrollX = 0;
  readonly viewport: Viewport;
  private preferredSide: Side = "new";
  private revealed: SideRange[] = [];
  private wholeFile = false;
  private readonly opened = new Set<string>();

  constructor(
    private readonly host: FileViewHost,
    public file: LoadedFile,
  ) {
    this.viewport = new Viewport({
      count: () => this.items.length,
      height: () => host.height,
      heightOf: (index) => host.heightOf(this, index),
      rowsAbove: (most) => host.window.rowsAbove(this, most),
      goesOn: () => host.pathBeside(this.path, 1) !== undefined,
    });
    this.arrange();
    this.cursor = startOf(this.items);
  }

  get path(): string {
    return this.file.diff.path;
  }

  get marks(): LineMarks {
    return this.host.marksOf(this.file);
  }

  get sideBySide(): boolean {
    return this.host.isSideBySide(this.file);
  }

  /** It takes at least this many rows, which is known without measuring any. */
  get leastRows(): number {
    return this.items.length - ITEMS_WITHOUT_ROWS;
  }

  get item(): Item {
    return this.items[this.cursor] ?? { kind: "title" };
  }

  get side(): Side {
    return this.sideBySide ? this.preferredSide : "new";
  }

  set side(side: Side) {
    this.preferredSide = side;
  }

  get viewState(): ViewState {
    const started = this.items[this.selectionStart ?? -1];
    const { revealed, wholeFile } = this;
    const [cursor, selectionStart] = [positionOf(this.item, this.side), started && positionOf(started, this.side)];
    return {
      cursor,
      selectionStart,
      revealed,
      wholeFile,
      row: this.viewport.rowOf(this.cursor) ?? this.viewport.margin,
    };
  }

  /** The message under the cursor, or the first one on the cursor's line. */
  get card(): MessageItem | undefined {
    const item = this.item.kind === "code" ? this.items[this.cursor + 1] : this.item;
    return item?.kind === "message" ? item : undefined;
  }

  /** The diff block that the cursor is in. */
  get block(): number | undefined {
    const item = this.items[this.findItem(this.cursor, -1, ({ kind }) => kind === "code" || kind === "fold") ?? -1];
    return item?.kind === "fold"
      ? (item.block?.index ?? item.moved?.block)
      : item?.kind === "code"
        ? item.block
        : undefined;
  }

  /** The selected rows of code, or the cursor's own row if nothing is selected. */
  get selected(): CodeItem[] {
    const ends = [this.cursor, this.selectionStart ?? this.cursor];
    return this.items.slice(Math.min(...ends), Math.max(...ends) + 1).filter((item) => item.kind === "code");
  }

  /** What a comment made now would be on: lines, a block, or with neither the file. */
  get range(): CommentRange {
    const rows = this.selected;
    const { item, block } = this;
    if (!rows.length) {
      const { side, line } = positionOf(item, this.side);
      return item.kind === "fold" ? { side, block } : { side, line, block };
    }
    const has = (kind: string): boolean => rows.some((row) => row.old?.kind === kind || row.new?.kind === kind);
    const wanted = this.sideBySide ? this.side : has("removed") && !has("added") ? "old" : "new";
    const side = rows.some((row) => row[wanted]) ? wanted : otherSide(wanted);
    const numbers = rows.flatMap((row) => numberOn(side, row[side]) ?? []);
    return { side, line: numbers[0], endLine: numbers.length > 1 ? numbers.at(-1) : undefined, block };
  }

  /** Lays the file out again, with the cursor on the same code and the same row of the screen. */
  update(file = this.file, viewState = this.viewState): void {
    const atTop = this.viewport.top <= TITLE_INDEX && !this.viewport.skip && this.cursor === TITLE_INDEX;
    this.file = file;
    this.revealed = viewState.revealed;
    this.wholeFile = viewState.wholeFile;
    this.arrange();
    this.cursor = indexOfPosition(this.items, viewState.cursor);
    this.selectionStart = viewState.selectionStart && indexOfPosition(this.items, viewState.selectionStart);
    if (atTop) this.viewport.place(0, 0);
    else this.viewport.place(this.cursor, viewState.row);
  }

  /** The first item from `start` on, in a direction, that passes a test. */
  findItem(start: number, step: Step, test: (item: Item) => boolean): number | undefined {
    for (let index = start, item = this.items[index]; item; index += step, item = this.items[index]) {
      if (test(item)) return index;
    }
    return undefined;
  }

  /** The first (-1) or the last (1) item that takes the cursor. In a file that has none, the title does. */
  edge(step: Step): number {
    return this.findItem(step > 0 ? this.items.length - 1 : 0, step > 0 ? -1 : 1, takesCursor) ?? TITLE_INDEX;
  }

  isStop(index: number): boolean {
    const item = this.items[index];
    return item !== undefined && (takesCursor(item) || (index === TITLE_INDEX && this.edge(-1) === index));
  }

  /** The rows from the cursor to an edge, counted no further than `most`. */
  rowsToEdge(step: Step, most: number): number {
    const edge = this.edge(step);
    let rows = 0;
    for (let index = this.cursor; (edge - index) * step > 0 && rows < most; index += step) {
      rows += this.host.heightOf(this, index);
    }
    return rows;
  }

  /** An intro that is taller than the screen is read with the cursor waiting out of sight. */
  get isBelowIntro(): boolean {
    return this.viewport.top < TITLE_INDEX && this.viewport.rowOf(this.cursor) === undefined;
  }

  moveTo(index: number): void {
    this.cursor = index;
    this.viewport.reveal(index);
    // The cursor cannot reach what stands above the stream's first line, so that comes into view along with it.
    const isFirstLine = this.findItem(index - 1, -1, ({ kind }) => kind === "code" || kind === "message") === undefined;
    if (isFirstLine && this.host.pathBeside(this.path, -1) === undefined) this.showFromTop();
  }

  /** Puts the file's start at the top of the screen, as far as that leaves the cursor on it. */
  showFromTop(): void {
    this.viewport.place(0, 0);
    this.viewport.reveal(this.cursor);
  }

  /** Moves to an item that may be far away, and then shows what follows it. */
  jumpTo(index: number): void {
    const row = this.viewport.rowOf(index);
    if (row === undefined || row > (2 * this.host.height) / 3) {
      this.viewport.place(index, this.host.height >> 2);
      this.viewport.limitOverhang(0);
    }
    this.moveTo(index);
  }

  /** Returns false at the file's edge. */
  step(direction: Step): boolean {
    const { viewport, host, cursor } = this;
    const top = viewport.rowOf(cursor) ?? 0;
    const height = host.heightOf(this, cursor);
    const goesOn = direction > 0 ? top + height > host.height : top < viewport.margin;
    // A card that is taller than the screen is read row by row.
    if (height > host.height - 2 * viewport.margin && goesOn && viewport.scroll(direction)) return true;
    const next = this.findItem(cursor + direction, direction, takesCursor);
    this.moveTo(next ?? cursor);
    return next !== undefined;
  }

  /** Goes to a line, and opens the fold that it is in. Returns false, and stays, if there is no such line. */
  goToLine(side: Side, line: number): boolean {
    const find = (): number =>
      this.items.findIndex((item) => item.kind === "code" && numberOn(side, item[side]) === line);
    if (find() < 0 && line <= (this.file.texts[side]?.length ?? 0)) this.reveal([around(side, line)]);
    const index = find();
    if (index < 0) return false;
    this.side = side;
    this.jumpTo(index);
    return true;
  }

  /** Shows more of the fold under the cursor, from the ends that touch code. */
  expand(): void {
    const { item, cursor } = this;
    if (item.kind === "fold" && item.moved) this.reveal([item.moved]);
    if (item.kind !== "fold" || !item.hidden) return;
    const { from, to } = item.hidden;
    const [above, below] = [from > 1 || !item.block, to < (this.file.texts.new?.length ?? 0)];
    const count = above && below ? EXPANDED_LINES / 2 : EXPANDED_LINES;
    const { top, skip } = this.viewport;
    this.reveal([
      ...(above ? [{ side: "new", from, to: Math.min(to, from + count - 1) } as const] : []),
      ...(below ? [{ side: "new", from: Math.max(from, to - count + 1), to } as const] : []),
    ]);
    Object.assign(this.viewport, { top, skip });
    const rest = cursor + (above ? count : 0);
    this.moveTo(this.items[rest]?.kind === "fold" ? rest : cursor);
  }

  /** Shows the whole file, or else only its diff blocks. */
  toggleWholeFile(): void {
    this.update(this.file, { ...this.viewState, revealed: [], wholeFile: !this.wholeFile });
  }

  /** Shows a resolved thread in full. */
  openThread(id: string): void {
    this.opened.add(id);
    this.update();
  }

  collapseThread(id: string): void {
    this.opened.delete(id);
  }

  private reveal(lines: SideRange[]): void {
    this.update(this.file, { ...this.viewState, revealed: [...this.revealed, ...lines] });
  }

  private arrange(): void {
    const { revealed, wholeFile, opened, sideBySide } = this;
    const { drafts } = this.host;
    // A resolved thread opens for a new reply, and stays open once that is read.
    for (const { thread } of this.file.threads) if (hasUnread(thread)) opened.add(thread.id);
    const foldedMoves = this.host.foldsMoves ? this.marks.moved.filter(({ foldable }) => foldable) : [];
    this.items = layOut(this.file, { sideBySide, drafts, revealed, wholeFile, opened, foldedMoves });
  }
}
