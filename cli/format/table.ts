import { visibleLine } from "../../shared/text/visible.ts";

/** Rows as lines, with their cells in columns. */
export function table(rows: string[][]): string[] {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) =>
    visibleLine(
      row
        .map((cell, column) => cell.padEnd(widthOf(column)))
        .join("  ")
        .trimEnd(),
    ),
  );
}
