import { visibleLine } from "../../shared/text/visible.ts";
import type { Color } from "./theme.ts";

export interface Style {
  fg?: Color;
  bg?: Color;
  bold?: boolean;
  italic?: boolean;
  underline?: boolean;
  strike?: boolean;
}

/** Text in one style. It holds no control character, tab or newline: make it with `span` or `expandRow`. */
export interface Span extends Style {
  text: string;
}

export type Row = Span[];

const PRINTABLE_ASCII = /^[ -~]*$/;
const ELLIPSIS = "…";
let segmenter: Intl.Segmenter | undefined;

function graphemes(text: string): Intl.Segments {
  segmenter ??= new Intl.Segmenter();
  return segmenter.segment(text);
}

/** Any text, made safe to draw: controls become visible marks. */
export function span(text: string, style?: Style | Color): Span {
  return { ...(typeof style === "string" ? { fg: style } : style), text: visibleLine(text) };
}

export function spaces(count: number, style?: Style): Span {
  return { ...style, text: " ".repeat(Math.max(0, count)) };
}

/** Makes one line of raw spans safe to draw, with its tabs expanded to their stops. */
export function expandRow(raw: Row, tabWidth: number): Row {
  let column = 0;
  return raw.map((part) => {
    let text = "";
    for (const [index, piece] of part.text.split("\t").entries()) {
      const shown = " ".repeat(index ? tabWidth - (column % tabWidth) : 0) + visibleLine(piece);
      column += textWidth(shown);
      text += shown;
    }
    return { ...part, text };
  });
}

export function textWidth(text: string): number {
  return Bun.stringWidth(text);
}

export function rowWidth(row: Row): number {
  let width = 0;
  for (const part of row) width += textWidth(part.text);
  return width;
}

/** Columns `from` up to `to` of a text. What is left of a wide grapheme that is split becomes a space. */
function sliceText(text: string, from: number, to: number): string {
  if (PRINTABLE_ASCII.test(text)) return text.slice(Math.max(0, from), to);
  let column = 0;
  let kept = "";
  for (const { segment } of graphemes(text)) {
    const end = column + textWidth(segment);
    if (column >= from && end <= to) kept += segment;
    else if (end > from) kept += " ".repeat(Math.min(end, to) - Math.max(column, from));
    column = end;
    if (column >= to) break;
  }
  return kept;
}

/** `width` columns of a row, starting at column `from`. */
export function sliceRow(row: Row, from: number, width: number): Row {
  const kept: Row = [];
  const to = from + width;
  let column = 0;
  for (const part of row) {
    if (column >= to) break;
    const end = column + textWidth(part.text);
    if (column >= from && end <= to) kept.push(part);
    else if (end > from) kept.push({ ...part, text: sliceText(part.text, from - column, to - column) });
    column = end;
  }
  return kept;
}

/** Fits a row into `width`, with a mark where its end was cut off. */
export function cut(row: Row, width: number): Row {
  if (rowWidth(row) <= width) return row;
  return width < 1 ? [] : [...sliceRow(row, 0, width - 1), { text: ELLIPSIS, fg: "muted" }];
}

/** Keeps the end instead, which is the part of a path that matters. No piece of a folder's name is left. */
export function cutLeft(row: Row, width: number): Row {
  const excess = rowWidth(row) - width;
  if (excess <= 0) return row;
  if (width < 1) return [];
  const tail = sliceRow(row, excess, width)
    .map((part) => part.text)
    .join("");
  const from = excess + Math.max(1, textWidth(tail.slice(0, Math.max(0, tail.indexOf("/")))));
  return [{ text: ELLIPSIS, fg: "faint" }, ...sliceRow(row, from, width - 1)];
}

/** Exactly `width` columns: cut, or filled with spaces. */
export function pad(row: Row, width: number, style?: Style): Row {
  const room = width - rowWidth(row);
  return room < 0 ? cut(row, width) : [...row, spaces(room, style)];
}

/** Exactly `width` columns, with `right` at the right edge. `left` is cut first. */
export function spread(left: Row, right: Row, width: number): Row {
  const end = cut(right, width);
  const room = width - rowWidth(end);
  return [...pad(cut(left, end.length ? room - 1 : room), room), ...end];
}

/** Gives a style to the spans that do not set that part of it themselves. */
export function styled(row: Row, style: Style): Row {
  return row.map((part) => ({ ...style, ...part }));
}

export function joinRows(rows: Row[], separator: Span): Row {
  return rows.filter((row) => row.length).flatMap((row, index) => (index ? [separator, ...row] : row));
}

/** Breaks a row at exactly `width` columns, between graphemes: for code. */
export function wrapAnywhere(row: Row, width: number): Row[] {
  const most = Math.max(2, width);
  let current: Row = [];
  const rows = [current];
  let used = 0;
  const breakRow = (): void => {
    current = [];
    rows.push(current);
    used = 0;
  };
  for (const part of row) {
    if (PRINTABLE_ASCII.test(part.text)) {
      for (let at = 0; at < part.text.length; ) {
        if (used >= most) breakRow();
        const text = part.text.slice(at, at + most - used);
        current.push({ ...part, text });
        used += text.length;
        at += text.length;
      }
      continue;
    }
    let piece: Span | undefined;
    for (const { segment } of graphemes(part.text)) {
      const size = textWidth(segment);
      if (used + size > most) breakRow();
      if (!piece || current.at(-1) !== piece) {
        piece = { ...part, text: "" };
        current.push(piece);
      }
      piece.text += segment;
      used += size;
    }
  }
  return rows;
}

/** Breaks a row between words, or inside one that is longer than `width`: for prose. */
export function wrap(row: Row, width: number): Row[] {
  if (rowWidth(row) <= width) return [row];
  const rows: Row[] = [];
  let current: Row = [];
  let used = 0;
  for (const { gap, word } of words(row)) {
    const size = rowWidth(gap) + rowWidth(word);
    if (used + size <= width) {
      current.push(...gap, ...word);
      used += size;
    } else if (word.length) {
      if (current.length) rows.push(current);
      const pieces = wrapAnywhere(word, width);
      current = pieces.pop() ?? [];
      for (const piece of pieces) rows.push(piece);
      used = rowWidth(current);
    }
  }
  return [...rows, current];
}

/** Each word with the spaces before it. A word may change style on its way. */
function* words(row: Row): Generator<{ gap: Row; word: Row }> {
  let next: { gap: Row; word: Row } = { gap: [], word: [] };
  for (const part of row) {
    for (const [text] of part.text.matchAll(/ +|[^ ]+/g)) {
      if (text[0] === " " && next.word.length) {
        yield next;
        next = { gap: [], word: [] };
      }
      (text[0] === " " ? next.gap : next.word).push({ ...part, text });
    }
  }
  yield next;
}

/** A path with its folders dimmed. */
export function pathRow(path: string, style: Style = {}): Row {
  const nameAt = path.lastIndexOf("/") + 1;
  return [span(path.slice(0, nameAt), "muted"), span(path.slice(nameAt), style)];
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}
