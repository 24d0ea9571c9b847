import type { Lines } from "../../shared/text/lines.ts";
import { clamp, type Row } from "../draw/text.ts";
import type { Color } from "../draw/theme.ts";
import type { Remark } from "./model.ts";

export interface PlanRow {
  row: Row;
  /** The lines of the plan that it shows. */
  lines?: Lines;
  /** Set on the card of a comment that the person can still change. */
  comment?: Remark;
  bg?: Color;
  /** The cursor passes over it. */
  filler?: boolean;
  /** A heading, or the first row of a change or a comment. */
  stop?: boolean;
}

/** Rows that are laid out when they are first asked for, and then kept. */
export class LazyRows {
  private readonly made: PlanRow[] = [];
  private done = false;

  constructor(private readonly source: Iterator<PlanRow>) {}

  at(index: number): PlanRow | undefined {
    while (!this.done && index >= this.made.length) {
      const next = this.source.next();
      if (next.done) this.done = true;
      else this.made.push(next.value);
    }
    return this.made[index];
  }

  /** How many there are, counted no further than `most`. */
  count(most: number): number {
    this.at(most - 1);
    return Math.min(most, this.made.length);
  }

  /** Lays more out for a while. Returns whether any are left. */
  advance(milliseconds: number): boolean {
    const until = performance.now() + milliseconds;
    while (!this.done && performance.now() < until) this.at(this.made.length);
    return !this.done;
  }

  *[Symbol.iterator](): Generator<PlanRow> {
    for (let index = 0, row = this.at(0); row; row = this.at(++index)) yield row;
  }
}

const ROWS_AROUND_CURSOR = 2;

/** A window on a plan's rows, with a cursor. At first the cursor is on no row, which stands for the whole plan. */
export class Pager {
  rows = new LazyRows([].values());
  top = 0;
  cursor: number | undefined;
  /** Where a range began. */
  anchor: Lines | undefined;
  /** The line to go to in the next layout. */
  wanted: number | undefined;
  /** The next layout is a diff, which opens at its first change. */
  wantsFirstChange = false;
  /** What was last searched for. */
  query = "";
  private height = 1;

  get current(): PlanRow | undefined {
    return this.cursor === undefined ? undefined : this.rows.at(this.cursor);
  }

  get selection(): Lines | undefined {
    const { anchor } = this;
    const here = anchor ? (this.linesBefore(this.cursor ?? 0) ?? anchor) : this.current?.lines;
    if (!anchor || !here) return here;
    return { line: Math.min(anchor.line, here.line), endLine: Math.max(anchor.endLine, here.endLine) };
  }

  /** The line that an editor should open at. */
  get line(): number {
    return this.linesBefore(this.cursor ?? this.top)?.line ?? 1;
  }

  get visible(): PlanRow[] {
    return Array.from({ length: this.height }, (_, y) => this.rows.at(this.top + y)).filter((row) => row !== undefined);
  }

  /** The lines of the plan that are on screen. */
  get visibleLines(): Lines {
    const shown = this.visible.flatMap(({ lines }) => lines ?? []);
    return { line: shown[0]?.line ?? 0, endLine: shown.at(-1)?.endLine ?? 0 };
  }

  get hasMore(): boolean {
    return this.rows.at(this.top + this.height) !== undefined;
  }

  /** Takes another layout of the plan, and stays at the same lines. */
  show(rows: LazyRows): void {
    if (rows === this.rows) return;
    const sameIn = (index: number): number => {
      const line = this.linesBefore(index)?.line;
      if (line === undefined) return index;
      const [from, to] = [firstRowOf(this.rows, line), firstRowOf(rows, line)];
      let same = to;
      while (same - to < index - from && (rows.at(same + 1)?.lines?.line ?? line) === line) same++;
      return same;
    };
    const [top, cursor] = [this.top && sameIn(this.top), this.cursor === undefined ? undefined : sameIn(this.cursor)];
    this.rows = rows;
    this.top = top;
    if (cursor !== undefined) this.moveTo(cursor, -1);
  }

  resize(height: number): void {
    const changed = height !== this.height;
    this.height = Math.max(1, height);
    if (this.wanted) this.moveTo(firstRowOf(this.rows, this.wanted), 1);
    else if (this.wantsFirstChange) this.toFirstChange();
    else if (changed) this.reveal();
    this.wanted = undefined;
    this.wantsFirstChange = false;
    this.scrollTo(this.top);
  }

  move(rows: number): void {
    if (this.cursor === 0 && rows < 0 && !this.anchor) this.toStart();
    else if (this.cursor !== undefined) this.moveTo(this.cursor + rows, Math.sign(rows));
    else if (rows > 0) this.moveTo(this.top + rows - 1, 1);
    else if (this.top > 0) this.moveTo(this.top + this.height - 1, -1);
  }

  page(direction: number): void {
    const before = this.top;
    this.scroll(direction * Math.max(1, this.height - ROWS_AROUND_CURSOR));
    if (this.top === before && this.cursor !== undefined) this.moveTo(direction * Infinity, direction);
  }

  /** The cursor keeps its place on the screen. */
  scroll(rows: number): void {
    const before = this.top;
    this.scrollTo(before + rows);
    if (this.cursor !== undefined) this.cursor = this.nearest(this.cursor + this.top - before, Math.sign(rows));
  }

  toStart(): void {
    this.top = 0;
    this.cursor = this.anchor && this.nearest(0, 1);
  }

  toStop(direction: number): void {
    for (let index = (this.cursor ?? this.top) + direction; this.rows.at(index); index += direction) {
      if (this.rows.at(index)?.stop) return void this.jumpTo(index);
    }
  }

  /** Puts the cursor on a row, near the top. */
  jumpTo(index: number): void {
    this.cursor = this.nearest(index, 1);
    this.scrollTo(index - ROWS_AROUND_CURSOR);
  }

  jumpToLine(line: number): void {
    this.jumpTo(firstRowOf(this.rows, line));
  }

  private toFirstChange(): void {
    const index = [...this.rows].findIndex(({ bg }) => bg !== undefined);
    if (index >= 0) this.jumpTo(index);
  }

  private moveTo(index: number, direction: number): void {
    this.cursor = this.nearest(index, direction);
    this.reveal();
  }

  toggleRange(): void {
    if (this.cursor === undefined) this.move(1);
    this.anchor = this.anchor ? undefined : this.current?.lines;
  }

  private nearest(index: number, direction: number): number | undefined {
    const from = clamp(index, 0, this.rows.count(Math.max(1, index + 1)) - 1);
    for (const step of [direction || 1, -(direction || 1)]) {
      let at = from;
      while (this.rows.at(at)?.filler) at += step;
      if (this.rows.at(at)) return at;
    }
    return undefined;
  }

  private reveal(): void {
    if (this.cursor === undefined) return;
    const margin = Math.min(ROWS_AROUND_CURSOR, (this.height - 1) >> 1);
    this.scrollTo(clamp(this.top, this.cursor + margin + 1 - this.height, this.cursor - margin));
  }

  private scrollTo(top: number): void {
    this.top = clamp(top, 0, this.rows.count(Math.max(0, top) + this.height) - this.height);
  }

  private linesBefore(index: number): Lines | undefined {
    for (let at = index; at >= 0; at--) {
      const lines = this.rows.at(at)?.lines;
      if (lines) return lines;
    }
    return undefined;
  }
}

function firstRowOf(rows: LazyRows, line: number): number {
  let index = 0;
  for (let row = rows.at(0); row && (row.lines?.endLine ?? 0) < line; row = rows.at(index)) index++;
  for (let at = index, row = rows.at(at); row && (row.lines?.line ?? 0) <= line; row = rows.at(++at)) {
    if (row.lines?.line === line) return at;
  }
  return index;
}
