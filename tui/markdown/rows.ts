import { type Row, type Span, wrap } from "../draw/text.ts";

/** A row with the lines of the Markdown that it shows, counted from 1. */
export interface SourceRow {
  row: Row;
  line: number;
  endLine: number;
  /** Only space or a rule between blocks: a cursor passes over it. */
  filler?: boolean;
  /** The first row of a heading. */
  heading?: boolean;
}

export function onLine(line: number, rows: Row[]): SourceRow[] {
  return rows.map((row) => ({ row, line, endLine: line }));
}

export function filler(line: number, row: Row = []): SourceRow {
  return { row, line, endLine: line, filler: true };
}

type NumberedSpan = Span & { line?: number };

/** Wraps neighbouring lines as one run of prose. `lastLine` is for where a `<br>` made more of them than the source has. */
export function flow(lines: Row[], firstLine: number, width: number, lastLine = Infinity): SourceRow[] {
  const run = lines.flatMap((row, index): NumberedSpan[] => [
    ...(index > 0 ? [{ text: " " }] : []),
    ...row.map((part) => ({ ...part, line: Math.min(lastLine, firstLine + index) })),
  ]);
  return wrap(run, width).map((row: NumberedSpan[]) => ({
    row,
    line: row.find((part) => part.line)?.line ?? firstLine,
    endLine: row.findLast((part) => part.line)?.line ?? firstLine,
  }));
}
