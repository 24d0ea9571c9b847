// Rows of code, unified and side by side.

import { LINE_SIGNS, movedLabel } from "../../../shared/labels.ts";
import type { DiffLine, Side } from "../../../shared/protocol/index.ts";
import type { LineMarks } from "../../../shared/reading/aids.ts";
import { movedAt } from "../../../shared/reading/aids.ts";
import { otherSide } from "../../../shared/sides.ts";
import { searchPattern } from "../../../shared/text/search.ts";
import { withMatches } from "../../draw/matches.ts";
import {
  cut,
  expandRow,
  pad,
  type Row,
  rowWidth,
  sliceRow,
  spaces,
  span,
  spread,
  styled,
  wrapAnywhere,
  wrap as wrapWords,
} from "../../draw/text.ts";
import type { Color } from "../../draw/theme.ts";
import type { LoadedFile } from "../../model/file-loader.ts";
import { type CodeItem, firstLine, numberOn } from "../layout/items.ts";
import { ROW_TINTS, SIGN_COLORS, type SyntaxCache, withChangedWords } from "./code.ts";
import { FLAG_SIGN } from "./file-marks.ts";
import type { RenderedLines, renderLines } from "./rendered.ts";
import type { TextKind } from "./text-kinds.ts";

const LEAST_DIGITS = 3;
const MOST_CACHED_LINES = 1000;
const MOST_CACHED_ROWS = 300;
const PAST_THE_EDGE = span(" changed further right", { fg: "warning", italic: true });
const CURSOR_TINTS = { added: "addedCursor", removed: "removedCursor", context: "cursor" } as const;

export interface LineStyle {
  file: LoadedFile;
  marks: LineMarks;
  kind: TextKind;
  width: number;
  sideBySide: boolean;
  wrap: boolean;
  /** Given for Markdown that is read rendered. */
  render: typeof renderLines | undefined;
  scrollX: number;
  tabWidth: number;
  query: string;
}

/** Which side of a row has the cursor, and which is selected. In a unified diff either means the whole row. */
export interface Emphasis {
  cursor?: Side;
  selected?: Side;
}

/** The offset in `text` from which it ends as `other` does. */
function endOfChange(text: string, other: string): number {
  let same = 0;
  while (same < text.length && text.at(-1 - same) === other.at(-1 - same)) same++;
  return text.length - same;
}

/** Draws one file's lines in one style. */
export class LineRows {
  /** Columns before the code: the cursor's mark, line numbers and the sign. */
  readonly gutter: number;
  readonly codeWidth: number;
  /** The width of the old side. */
  readonly half: number;
  private readonly digits: number;
  private readonly pattern: RegExp | undefined;
  private readonly fitted = new Map<DiffLine, Row[]>();
  private readonly plainRows = new Map<CodeItem, Row>();
  private readonly rendered: Partial<Record<Side, RenderedLines>> = {};

  constructor(
    readonly style: LineStyle,
    private readonly syntax: SyntaxCache,
  ) {
    const { diff, texts } = style.file;
    const last = diff.blocks.at(-1);
    const ends = last ? [firstLine(last, "old") + last.oldCount, firstLine(last, "new") + last.newCount] : [];
    this.digits = Math.max(LEAST_DIGITS, `${Math.max(texts.old?.length ?? 0, texts.new?.length ?? 0, ...ends)}`.length);
    this.gutter = 1 + (style.sideBySide ? 1 : 2) * (this.digits + 1) + 2;
    this.half = style.width >> 1;
    this.codeWidth = Math.max(2, (style.sideBySide ? this.half : style.width) - this.gutter);
    this.pattern = style.query ? searchPattern(style.query) : undefined;
  }

  height(item: CodeItem): number {
    if (!this.style.wrap) return item.old?.noNewline || item.new?.noNewline ? 2 : 1;
    return Math.max(this.code(item, "old").length, this.code(item, "new").length);
  }

  /** One of the rows that an item takes. */
  row(item: CodeItem, part: number, emphasis: Emphasis): Row {
    if (part > 0 || emphasis.cursor || emphasis.selected) return this.newRow(item, part, emphasis);
    if (this.plainRows.size >= MOST_CACHED_ROWS) this.plainRows.clear();
    return this.plainRows.getOrInsertComputed(item, () => this.newRow(item, part, emphasis));
  }

  private newRow(item: CodeItem, part: number, { cursor, selected }: Emphasis): Row {
    const { width, sideBySide } = this.style;
    if (!sideBySide) return this.cell(item, item.new ? "new" : "old", part, width, !!cursor, !!selected);
    return [
      ...this.cell(item, "old", part, this.half, cursor === "old", selected === "old"),
      ...this.cell(item, "new", part, width - this.half, cursor === "new", selected === "new"),
    ];
  }

  /** The columns that a line's text takes, up to an offset in it. */
  columns(line: DiffLine | undefined, until?: number): number {
    return rowWidth(expandRow([{ text: line?.text.slice(0, until) ?? "" }], this.style.tabWidth));
  }

  private cell(item: CodeItem, side: Side, part: number, width: number, cursor: boolean, selected: boolean): Row {
    const line = item[side];
    if (!line) return [spaces(width, { bg: "panel" })];
    const { kind } = line;
    const { marks, file } = this.style;
    const number = kind === "context" ? undefined : numberOn(side, line);
    const moved = movedAt(marks.moved, side, number);
    const flag = marks.flags.find((each) => each.side === side && each.line === number);
    const bg: Color = selected ? "selection" : cursor ? CURSOR_TINTS[kind] : moved ? "movedRow" : ROW_TINTS[kind];
    const numbers = (this.style.sideBySide ? [side] : (["old", "new"] as const))
      .map((of) => `${(part ? undefined : numberOn(of, line)) ?? ""}`.padStart(this.digits))
      .join(" ");
    const mark = cursor ? span("▌", "accent") : this.isCommented(line, side) ? span("▏", "warning") : spaces(1);
    const gutter: Row = [
      mark,
      { text: `${numbers} `, fg: cursor ? "text" : "faint" },
      { text: part ? " " : LINE_SIGNS[kind], fg: SIGN_COLORS[kind] },
      flag && !part ? span(FLAG_SIGN, "warning") : moved ? span("┊", "accent") : spaces(1),
    ];
    const row = [...gutter, ...(this.code(item, side)[part] ?? [])];
    const isNamed = moved && (cursor || number === moved.from);
    const tag = flag
      ? span(`  ${flag.label} `, "warning")
      : isNamed && span(`  ${movedLabel(moved, file.diff.path)} `, "accent");
    // A tag never covers code.
    const fits = tag && !part && rowWidth([...row, tag]) <= width;
    return styled(fits ? spread(row, [tag], width) : pad(row, width), { bg });
  }

  private isCommented(line: DiffLine, shownSide: Side): boolean {
    return this.style.file.threads.some(({ thread, placement: { side, fit, line: from, endLine = from } }) => {
      if (thread.resolved || fit === "near" || (this.style.sideBySide && side !== shownSide)) return false;
      const number = numberOn(side, line) ?? 0;
      return from !== undefined && endLine !== undefined && number >= from && number <= endLine;
    });
  }

  private code(item: CodeItem, side: Side): Row[] {
    const line = item[side];
    if (!line) return [];
    const known = this.fitted.get(line);
    if (known) return known;
    const rows = this.renderedRows(line) ?? this.sourceRows(line, item.partner ?? item[otherSide(side)]);
    if (line.noNewline) rows.push([span("no newline at the end of the file", { fg: "faint", italic: true })]);
    if (this.fitted.size >= MOST_CACHED_LINES) this.fitted.clear();
    this.fitted.set(line, rows);
    return rows;
  }

  /** A changed line that renders as nothing is shown as it is written. */
  private renderedRows(line: DiffLine): Row[] | undefined {
    const { render, file, tabWidth } = this.style;
    const side = line.kind === "removed" ? "old" : "new";
    const text = file.texts[side];
    if (!render || !text) return undefined;
    this.rendered[side] ??= render(text, this.codeWidth - 1, tabWidth);
    const rows = this.rendered[side](numberOn(side, line) ?? 0);
    return rows.length ? rows : line.kind === "context" ? [[]] : undefined;
  }

  private sourceRows(line: DiffLine, partner: DiffLine | undefined): Row[] {
    const { file, kind, wrap, scrollX, tabWidth } = this.style;
    const { codeWidth } = this;
    const marked = withChangedWords(this.syntax.line(file, line), line, partner?.text);
    const whole = expandRow(withMatches(marked, line.text, this.pattern), tabWidth);
    if (wrap) return (kind === "prose" ? wrapWords : wrapAnywhere)(whole, codeWidth);
    const shifted = scrollX && line.text ? [span("…", "faint"), ...sliceRow(whole, scrollX + 1, codeWidth)] : whole;
    const isCut = rowWidth(shifted) > codeWidth && codeWidth > 2 * PAST_THE_EDGE.text.length;
    const hidesChange =
      isCut && partner && this.columns(line, endOfChange(line.text, partner.text)) >= scrollX + codeWidth;
    return [
      hidesChange ? [...cut(shifted, codeWidth - PAST_THE_EDGE.text.length), PAST_THE_EDGE] : cut(shifted, codeWidth),
    ];
  }
}
