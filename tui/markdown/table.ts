import type { Token } from "markdown-it";
import { joinRows, type Row, rowWidth, spaces, span, wrap } from "../draw/text.ts";
import { inlineRows } from "./inline.ts";
import { filler, onLine, type SourceRow } from "./rows.ts";

const NARROWEST_COLUMN = 8;
const DIVIDER = span(" │ ", "border");

interface TableRow {
  line: number;
  /** Each has a row for each of its lines. */
  cells: Row[][];
  /** Given instead of cells where the line has more of them than the table has columns, and would lose some. */
  source?: string;
}

function readRows(tokens: Token[], lines: string[], columns: number): TableRow[] {
  const rows: TableRow[] = [];
  for (const token of tokens) {
    const current = rows.at(-1);
    if (token.type === "tr_open" && token.map) {
      const source = (lines[token.map[0]] ?? "").replace(/^[\s>]+/, "").trimEnd();
      const overfull = rows.length > 0 && source.replace(/^\||\|$/g, "").split(/(?<!\\)\|/).length > columns;
      rows.push({ line: token.map[0] + 1, cells: [], source: overfull ? source : undefined });
    } else if (token.type === "inline" && current && current.source === undefined) {
      current.cells.push(inlineRows(token.content, { bold: rows.length === 1 }));
    }
  }
  return rows;
}

const widest = (rows: Row[]): number => rows.reduce((most, row) => Math.max(most, rowWidth(row)), 1);

function longestWord(rows: Row[]): number {
  const words = rows.flatMap((row) =>
    row
      .map(({ text }) => text)
      .join("")
      .split(" "),
  );
  return widest(words.map((text) => [{ text }]));
}

/** Each column gets room for its longest word, and the narrowest that wrap share the rest. Nothing if words would split. */
function fitColumns(columns: Row[][], room: number): number[] | undefined {
  const wanted = columns.map(widest);
  const least = columns.map((rows) => Math.max(NARROWEST_COLUMN, longestWord(rows)));
  for (let share = room; share > 0; share--) {
    const widths = wanted.map((width, at) => Math.min(width, Math.max(share, least[at] ?? 0)));
    if (widths.reduce((sum, width) => sum + width) <= room) return widths;
  }
  return undefined;
}

function aligned(row: Row, width: number, style: string): Row {
  const spare = width - rowWidth(row);
  const before = style.endsWith("right") ? spare : style.endsWith("center") ? spare >> 1 : 0;
  return [spaces(before), ...row, spaces(spare - before)];
}

/** A grid if the columns fit, and else one `heading: value` record for each row. */
export function* tableRows(tokens: Token[], lines: string[], width: number): Generator<SourceRow> {
  const styles = tokens.filter((token) => token.type === "th_open").map((token) => `${token.attrGet("style")}`);
  const rows = readRows(tokens, lines, styles.length);
  const columns = styles.map((_, at) => rows.flatMap(({ cells }) => cells[at] ?? []));
  const widths = fitColumns(columns, width - DIVIDER.text.length * (styles.length - 1));
  const rule = [span(widths?.map((one) => "─".repeat(one)).join("─┼─") ?? "─".repeat(width), "border")];
  const wraps = columns.some((column, at) => column.length > rows.length || widest(column) > (widths?.[at] ?? 0));
  const oneLine = (cell: Row[] = []): Row => joinRows(cell, spaces(1));
  for (const [index, { line, cells, source }] of rows.entries()) {
    if (index === 1 || (index > 1 && wraps)) yield filler(line, rule);
    if (source !== undefined) yield* onLine(line, wrap([span(source.replaceAll("\t", " "))], width));
    else if (widths) {
      const wrapped = widths.map((one, at) => (cells[at] ?? []).flatMap((row) => wrap(row, one)));
      const height = Math.max(...wrapped.map((cell) => cell.length));
      for (let y = 0; y < height; y++) {
        const parts = wrapped.map((cell, at) => aligned(cell[y] ?? [], widths[at] ?? 0, styles[at] ?? ""));
        yield* onLine(line, [joinRows(parts, DIVIDER)]);
      }
    } else if (index === 0) yield* onLine(line, wrap(joinRows(cells.map(oneLine), DIVIDER), width));
    else {
      for (const [at, cell] of cells.entries()) {
        yield* onLine(line, wrap([...oneLine(rows[0]?.cells[at]), span(": ", "muted"), ...oneLine(cell)], width));
      }
    }
  }
}
