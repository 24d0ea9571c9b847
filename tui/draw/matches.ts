// Marks parts of a row, such as the matches of a search.
import type { Row } from "./text.ts";
import type { Color } from "./theme.ts";

const MOST_MATCHES_IN_LINE = 500;

export type TextRange = [from: number, to: number];

/** Gives ranges of a row's text, in order and by UTF-16 offset, another background. */
export function tinted(row: Row, ranges: TextRange[], bg: Color): Row {
  if (!ranges.length) return row;
  const parts: Row = [];
  let start = 0;
  for (const part of row) {
    const end = start + part.text.length;
    let done = start;
    const take = (until: number, style?: { bg: Color }): void => {
      if (until > done) parts.push({ ...part, ...style, text: part.text.slice(done - start, until - start) });
      done = Math.max(done, until);
    };
    for (const [from, to] of ranges) {
      if (to <= start || from >= end) continue;
      take(from);
      take(Math.min(to, end), { bg });
    }
    take(end);
    start = end;
  }
  return parts;
}

export function withMatches(row: Row, text: string, pattern: RegExp | undefined): Row {
  if (!pattern) return row;
  const found = text.matchAll(pattern).take(MOST_MATCHES_IN_LINE);
  return tinted(row, [...found.map((match): TextRange => [match.index, match.index + match[0].length])], "match");
}
