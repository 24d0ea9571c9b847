// One side of a diff block, as the rules for flags read it.
import type { Block, DiffLine, Side } from "../../../shared/protocol/index.ts";
import { numberOn } from "../lines/changes.ts";

/** git starts a new diff block after more unchanged lines than this. */
const NEARBY_LINES = 6;
/** A longer line is minified or data, and could make a pattern slow. */
const LONGEST_LINE = 1000;

export interface Line {
  side: Side;
  number: number;
  text: string;
  changed: boolean;
  /** The same on both sides for a change, and for the unchanged lines after it. */
  change: number;
  /** The same for changes that are near each other, as in one diff block of the usual size. */
  group: number;
  /** Lines of the other side stand just before it. */
  afterOthers: boolean;
  /** The text with its comments and the insides of its strings made blank. */
  code: string;
  /** The text with only its comments made blank. */
  uncommented: string;
}

export type Excerpt = Record<Side, Line[]>;

const blank = (text: string): string => text.replace(/[^\n]/g, " ");
const emptied = (string: string): string => `"${blank(string.slice(1, -1))}"`;

/** Without the top of the file it is unknown whether a line begins inside a string, so each is taken by itself. */
function maskCommentsAndStrings(lines: Line[], syntax: RegExp): void {
  for (const part of lines[0]?.number === 1 ? [lines] : lines.map((line) => [line])) {
    const text = part.map((line) => line.code).join("\n");
    const masked = (ofString: (string: string) => string): string[] =>
      text.replace(syntax, (found, comment) => (comment ? blank(found) : ofString(found))).split("\n");
    const [code, uncommented] = [masked(emptied), masked((string) => string)];
    for (const [at, line] of part.entries()) Object.assign(line, { code: code[at], uncommented: uncommented[at] });
  }
}

export function excerptOf({ lines }: Block, commentsAndStrings?: RegExp): Excerpt {
  const excerpt: Excerpt = { old: [], new: [] };
  const othersBefore = { old: false, new: false };
  let [change, group, unchanged] = [0, 0, Infinity];
  const add = (side: Side, line: DiffLine): void => {
    const { text, kind } = line;
    const code = text.length > LONGEST_LINE ? "" : text;
    const place = { side, number: numberOn(side, line), change, group, afterOthers: othersBefore[side] };
    excerpt[side].push({ ...place, text, changed: kind !== "context", code, uncommented: code });
    othersBefore[side] = false;
  };
  for (const line of lines) {
    if (line.kind !== "context") {
      if (unchanged > 0) change++;
      if (unchanged > NEARBY_LINES) group++;
      othersBefore[line.kind === "added" ? "old" : "new"] = true;
    }
    unchanged = line.kind === "context" ? unchanged + 1 : 0;
    if (line.kind !== "added") add("old", line);
    if (line.kind !== "removed") add("new", line);
  }
  if (commentsAndStrings) for (const side of Object.values(excerpt)) maskCommentsAndStrings(side, commentsAndStrings);
  return excerpt;
}

/** The same for code that only a formatter told apart. */
export const unformatted = (text: string): string =>
  text
    .replace(/\s+/g, "")
    .replace(/['`]/g, '"')
    .replace(/,(?=[)\]}])|[;,]$|;(?=\})/g, "")
    .replace(/\((\w+)\)=>/g, "$1=>");

/** Those of `items` that are left when each of `others` has cancelled one with the same key. */
export function unmatched<T>(items: readonly T[], others: readonly T[], keyOf: (item: T) => string): T[] {
  const left = Map.groupBy(others, keyOf);
  return items.filter((item) => left.get(keyOf(item))?.pop() === undefined);
}
