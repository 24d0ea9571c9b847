import type { Row } from "../../draw/text.ts";
import { MarkdownText } from "../../markdown/layout.ts";
import type { SourceRow } from "../../markdown/rows.ts";

/** Gives the rows of a line, counted from 1. A line that is only markup has none. */
export type RenderedLines = (line: number) => Row[];

const isRule = ({ row }: SourceRow): boolean => row.some(({ text }) => text.includes("─"));

/** One side of a Markdown file, rendered line by line, so that its changes and comments keep their places. */
export function renderLines(lines: readonly string[], width: number, tabWidth: number): RenderedLines {
  // The parser would count a lone carriage return as a line's end, and git does not.
  const rows = new MarkdownText(lines.join("\n").replaceAll("\r", " ")).unjoinedRows(width, tabWidth);
  const byLine = new Map<number, SourceRow[]>();
  const of = (line: number): SourceRow[] => byLine.getOrInsert(line, []);
  let reached = 0;
  const add = (row: SourceRow): void => {
    // The source's blank lines already space the blocks.
    if (row.filler && !isRule(row)) return;
    // A rule above a table's row stands for the line before it.
    if (!row.filler && of(row.line).every(({ filler }) => filler)) of(row.line - 1).push(...of(row.line).splice(0));
    of(row.line).push(row);
    reached = row.line;
  };
  return (line) => {
    while (reached <= line + 1) {
      const next = rows.next();
      if (next.done) break;
      add(next.value);
    }
    return of(line).map(({ row }) => row);
  };
}
