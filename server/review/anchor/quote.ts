// Finding code from a quote alone, as in an export, where the text that it was taken from is not at hand.
import type { Lines } from "../../../shared/text/lines.ts";
import { BLANK, type Fingerprint, hashLine, weightOf } from "./fingerprint.ts";

const CONTEXT_LINES = 2;
/** A quote this heavy that occurs once is the code itself, whatever now surrounds it. */
const UNMISTAKABLE = 40;

function digestBeside(text: Fingerprint, start: number, step: -1 | 1): string {
  const hashes: number[] = [];
  for (let line = start + step; hashes.length < CONTEXT_LINES; line += step) {
    const hash = text.hashes[line - 1];
    if (hash === undefined) break;
    if (hash !== BLANK) hashes.push(hash);
  }
  return (hashLine(hashes.join(" ")) % 2 ** 30).toString(36);
}

/** A digest of the code above and below a range, which tells it from its twins. */
export function surroundingsOf(text: Fingerprint, range: Lines): string {
  return `${digestBeside(text, range.line, -1)}.${digestBeside(text, range.endLine, 1)}`;
}

export interface Quoted {
  quote: readonly string[];
  line: number;
  surroundings?: string;
}

/** Where quoted code is, or nothing if that is not certain. */
export function findQuote(text: Fingerprint, { quote, line, surroundings }: Quoted): Lines | undefined {
  const hashes = quote.map(hashLine);
  const rangeAt = (start: number): Lines => ({ line: start, endLine: start + hashes.length - 1 });
  const standsAt = (start: number): boolean => hashes.every((hash, offset) => text.hashes[start - 1 + offset] === hash);
  const isSurrounded = (start: number): boolean => surroundingsOf(text, rangeAt(start)) === surroundings;
  if (standsAt(line) && (surroundings === undefined || isSurrounded(line))) return rangeAt(line);
  const starts: number[] = [];
  for (let start = 1; start <= text.hashes.length; start++) if (standsAt(start)) starts.push(start);
  const surrounded = starts.filter(isSurrounded);
  const [start, ...others] = surrounded.length > 0 ? surrounded : starts;
  if (start === undefined || others.length > 0) return undefined;
  const certain =
    surroundings === undefined
      ? quote.reduce((sum, quoted) => sum + weightOf(quoted), 0) >= UNMISTAKABLE
      : surroundings.startsWith(`${digestBeside(text, start, -1)}.`);
  return certain ? rangeAt(start) : undefined;
}
