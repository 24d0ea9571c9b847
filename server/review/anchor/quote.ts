// Finding code from a quote alone, as in an export, where the text that it was taken from is not at hand.
import type { Lines } from "../../../shared/text/lines.ts";
import { BLANK, fingerprintOf, literalHash, weightBetween } from "./fingerprint.ts";

const CONTEXT_LINES = 2;
/** A quote this heavy that occurs once is the code itself, whatever now surrounds it. */
const UNMISTAKABLE = 40;

const LONGEST_QUOTED_LINE = 2000;

/** A minified line would otherwise fill every list of threads. */
export function quotable(line: string): string {
  return line.length > LONGEST_QUOTED_LINE ? `${line.slice(0, LONGEST_QUOTED_LINE - 1).toWellFormed()}…` : line;
}

function digestBeside(text: readonly string[], start: number, step: -1 | 1): string {
  const hashes: number[] = [];
  for (let line = start + step; hashes.length < CONTEXT_LINES; line += step) {
    if (line < 1 || line > text.length) break;
    const hash = literalHash(text[line - 1] ?? "");
    if (hash !== BLANK) hashes.push(hash);
  }
  return (literalHash(hashes.join(" ")) % 2 ** 30).toString(36);
}

/** A digest of the code above and below a range, which tells it from its twins. */
export function surroundingsOf(text: readonly string[], range: Lines): string {
  return `${digestBeside(text, range.line, -1)}.${digestBeside(text, range.endLine, 1)}`;
}

export interface Quoted {
  quote: readonly string[];
  line: number;
  surroundings?: string;
}

/** Where quoted code is, or nothing if that is not certain. */
export function findQuote(text: readonly string[], { quote, line, surroundings }: Quoted): Lines | undefined {
  const bare = quote.map((quoted) => quoted.trim());
  const rangeAt = (start: number): Lines => ({ line: start, endLine: start + quote.length - 1 });
  const standsAt = (start: number): boolean =>
    bare.every((quoted, offset) => text[start - 1 + offset]?.trim() === quoted);
  const isSurrounded = (start: number): boolean => surroundingsOf(text, rangeAt(start)) === surroundings;
  if (standsAt(line) && (surroundings === undefined || isSurrounded(line))) return rangeAt(line);
  const starts: number[] = [];
  for (let start = 1; start <= text.length; start++) if (standsAt(start)) starts.push(start);
  const surrounded = starts.filter(isSurrounded);
  const [start, ...others] = surrounded.length > 0 ? surrounded : starts;
  if (start === undefined || others.length > 0) return undefined;
  const certain =
    surroundings === undefined
      ? weightBetween(fingerprintOf(quote)) >= UNMISTAKABLE
      : surroundings.startsWith(`${digestBeside(text, start, -1)}.`);
  return certain ? rangeAt(start) : undefined;
}
