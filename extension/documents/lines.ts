import { Range, type TextDocument } from "vscode";

const PAST_ANY_LINE_END = 2 ** 30;

/** Lines as the review counts them: from 1, with both ends included. */
export interface Lines {
  line: number;
  endLine?: number;
}

/** The editor shows one more line after a final newline. To git that is no line. */
function lineCountOf(document: TextDocument): number {
  return document.lineCount - (document.lineAt(document.lineCount - 1).text === "" ? 1 : 0);
}

/** From the editor's line indexes, which count from 0. */
export function linesOf(start: number, end: number, lineCount: number): Lines | undefined {
  if (lineCount === 0) return undefined;
  const [line, endLine] = [Math.min(start + 1, lineCount), Math.min(end + 1, lineCount)];
  return endLine > line ? { line, endLine } : { line };
}

/** A selection that ends at the start of a line does not take that line in. */
export function selectedLines(document: TextDocument, selection: Range): Lines | undefined {
  const { start, end } = selection;
  const overshoots = end.character === 0 && end.line > start.line;
  return linesOf(start.line, overshoots ? end.line - 1 : end.line, lineCountOf(document));
}

/** With no line, the top of the file. */
export function rangeOf({ line = 1, endLine = line }: Partial<Lines>): Range {
  return new Range(line - 1, 0, endLine - 1, endLine > line ? PAST_ANY_LINE_END : 0);
}
