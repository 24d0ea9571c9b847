import { splitAtKey } from "../../shared/markdown/github.ts";
import { highlighted, languageOf } from "../draw/highlight.ts";
import { expandRow, pad, type Row, spaces, span, styled, wrap, wrapAnywhere } from "../draw/text.ts";
import { withChips } from "./inline.ts";
import { onLine, type SourceRow } from "./rows.ts";

export interface CodeBlock {
  lines: string[];
  /** The line of the Markdown that holds the first of them. */
  firstLine: number;
  /** What follows the opening fence. */
  info: string;
}

const shaded = (row: Row, width: number): Row => styled(pad([spaces(1), ...row], width), { bg: "raised" });

/** A shaded block. Long lines wrap, since nothing may be out of sight. */
export function* codeRows(
  { lines, firstLine, info }: CodeBlock,
  width: number,
  tabWidth: number,
): Generator<SourceRow> {
  const shade = (row: Row): Row => shaded(row, width);
  if (info) yield* onLine(firstLine - 1, wrap([span(info, "faint")], width - 2).map(shade));
  const coloured = highlighted(lines, languageOf(info.split(/\s/)[0] ?? ""));
  for (const [index, row] of coloured.entries()) {
    const chipped = withChips(styled(expandRow(row, tabWidth), { bg: "raised" }));
    yield* onLine(firstLine + index, wrapAnywhere(chipped, width - 2).map(shade));
  }
}

/** Each line as it was written, with its key dimmed. */
export function frontMatterRows(lines: string[], firstLine: number, width: number, tabWidth: number): SourceRow[] {
  return lines.flatMap((line, index) => {
    const [key, value] = splitAtKey(line);
    const row = expandRow([{ text: key, fg: "muted" }, { text: value }], tabWidth);
    return onLine(
      firstLine + index,
      wrap(row, width - 2).map((one) => shaded(one, width)),
    );
  });
}
