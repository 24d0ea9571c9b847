import type { Lines } from "../../../shared/text/lines.ts";
import { BLANK, type Fingerprint } from "./fingerprint.ts";
import { isFormatterRun } from "./formatter-run.ts";
import { type Match, UNMATCHED } from "./pairing.ts";
import { quotable } from "./quote.ts";
import { differsOnlyInStyle } from "./reformatting.ts";
import type { Region } from "./runs.ts";

/** Where a range is now: on its own code, on what replaced that, or at the nearest line to where it was. */
export interface Location extends Lines {
  state: "live" | "edited" | "removed";
  /** Live, in another style. Known only with the wording. */
  reformatted?: true;
}

/** The range's text and the new text, with which the replacement is picked out of a larger rewrite. */
export interface Wording {
  quote: readonly string[];
  lines: readonly string[];
}

/** A rewrite up to this much longer than the range is shown whole. */
const MOST_GROWTH = 20;
/** How far from the expected place a reworded line is looked for. */
const SEARCH_LINES = 200;
const ALIKE = 0.5;

const sizeOf = (range: Lines): number => range.endLine - range.line + 1;
const isBlank = (text: Fingerprint, line: number): boolean => text.hashes[line - 1] === BLANK;
const targetOf = (match: Match, line: number): number => match.forward[line] ?? UNMATCHED;
const linesIn = (range: Lines): number[] =>
  Array.from({ length: Math.max(0, sizeOf(range)) }, (_, index) => range.line + index);

function withoutBlankEnds(text: Fingerprint, { line, endLine }: Lines): Lines {
  while (line <= endLine && isBlank(text, line)) line++;
  while (line <= endLine && isBlank(text, endLine)) endLine--;
  return { line, endLine };
}

/** The range is whole where one of its lines went, blank lines aside. That settles its doubtful lines, such as a last `}`. */
function findWhole(match: Match, range: Lines): Lines | undefined {
  const all = linesIn(range);
  const solid = all.filter((line) => !isBlank(match.from, line));
  const held = (solid.length > 0 ? solid : all).find((line) => targetOf(match, line) !== UNMATCHED);
  if (held === undefined) return undefined;
  const fits = (line: number, target: number): boolean =>
    match.from.hashes[line - 1] === match.to.hashes[target - 1] &&
    (isBlank(match.from, line) || [target, UNMATCHED].includes(targetOf(match, line)));
  const shift = targetOf(match, held) - held;
  if (all.every((line) => fits(line, line + shift)))
    return { line: range.line + shift, endLine: range.endLine + shift };
  const [first] = solid;
  if (first === undefined) return undefined;
  let target = first + shift - 1;
  for (const line of solid) {
    do target++;
    while (line !== first && isBlank(match.to, target));
    if (!fits(line, target)) return undefined;
  }
  return { line: first + shift, endLine: target };
}

/** For a range with lines that were split or joined: all its content, if nothing came between. */
function findRewrapped(match: Match, range: Lines): Lines | undefined {
  let whole: Lines | undefined;
  for (const line of linesIn(range).filter((one) => !isBlank(match.from, one))) {
    const target = targetOf(match, line);
    const now = match.rewrapped.get(line) ?? { line: target, endLine: target };
    if (target === UNMATCHED || now.line < (whole?.line ?? 0)) return undefined;
    const between = whole ? linesIn({ line: whole.endLine + 1, endLine: now.line - 1 }) : [];
    if (between.some((one) => match.to.weights[one - 1])) return undefined;
    whole = { line: whole?.line ?? now.line, endLine: Math.max(whole?.endLine ?? 0, now.endLine) };
  }
  return whole;
}

/** Lines with equal hashes may still differ, in a string's spaces or in their parentheses. */
function judged(match: Match, found: Lines, rewrapped: boolean, wording: Wording): Location {
  const [was, now] = wasAndNow(found, wording);
  if (Bun.deepEquals(was, now)) return { state: "live", ...found };
  const isOnlySpaced = was.join("\n").replace(/[ \t]/g, "") === now.join("\n").replace(/[ \t]/g, "");
  return differsOnlyInStyle(was, now, rewrapped) && (isOnlySpaced || isFormatterRun(match))
    ? { state: "live", ...found, reformatted: true }
    : { state: "edited", ...found };
}

function wasAndNow(found: Lines, { quote, lines }: Wording): [string[], string[]] {
  const solid = (some: readonly string[]): string[] => some.map((line) => line.trim()).filter(Boolean);
  return [solid(quote), solid(lines.slice(found.line - 1, found.endLine).map(quotable))];
}

/** For a range that is far from every edit of a large file, which spares matching the rest. */
export function locateUntouched(unchanged: Region[], range: Lines, wording: Wording): Location | undefined {
  const stretch = unchanged.find(({ from, fromEnd }) => from <= range.line && range.endLine < fromEnd);
  if (!stretch) return undefined;
  const shift = stretch.to - stretch.from;
  const found = { line: range.line + shift, endLine: range.endLine + shift };
  const [was, now] = wasAndNow(found, wording);
  return Bun.deepEquals(was, now) ? { state: "live", ...found } : undefined;
}

/** The nearest line in that direction that is matched and not blank. The file's start and end always are. */
function nearestHeld(text: Fingerprint, targets: Int32Array, start: number, step: -1 | 1): number {
  let line = start + step;
  while (targets[line] === UNMATCHED || isBlank(text, line)) line += step;
  return line;
}

function wordsOf(line: string): Set<string> {
  return new Set(line.slice(0, 1000).match(/[\p{L}\p{N}_]+/gu));
}

function mostAlike(quoted: string, lines: readonly string[], within: Lines, expected: number): number | undefined {
  const words = wordsOf(quoted);
  const nearby = {
    line: Math.max(within.line, expected - SEARCH_LINES),
    endLine: Math.min(within.endLine, expected + SEARCH_LINES),
  };
  let best: { line: number; score: number } | undefined;
  for (const line of linesIn(nearby)) {
    const theirs = wordsOf(lines[line - 1] ?? "");
    const alike = (2 * words.intersection(theirs).size) / (words.size + theirs.size || 1);
    const score = alike - Math.abs(line - expected) / (50 * SEARCH_LINES);
    if (alike >= ALIKE && score > (best?.score ?? 0)) best = { line, score };
  }
  return best?.line;
}

/** The part of a rewrite, from `was` to `now`, that stands for the range. Nothing if the range has no successor in it. */
function counterpart(range: Lines, was: Lines, now: Lines, wording?: Wording): Lines | undefined {
  const size = sizeOf(range);
  if (sizeOf(now) <= 0) return undefined;
  if (sizeOf(was) <= size && sizeOf(now) <= size + MOST_GROWTH) return now;
  const expected = now.line + Math.floor((Math.max(0, range.line - was.line) * sizeOf(now)) / Math.max(1, sizeOf(was)));
  const startingAt = (start: number): Lines => {
    const line = Math.min(now.endLine, Math.max(now.line, start));
    return { line, endLine: Math.min(now.endLine, line + size - 1) };
  };
  for (const [offset, quoted] of wording?.quote.slice(0, 5).entries() ?? []) {
    const alike = mostAlike(quoted, wording?.lines ?? [], now, expected + offset);
    if (alike !== undefined) return startingAt(alike - offset);
  }
  if (sizeOf(was) > size + 1 && sizeOf(was) > 2 * sizeOf(now)) return undefined;
  return startingAt(expected);
}

/** What stands where unmatched lines stood, between the matched lines around them. */
function rewriteOf(match: Match, range: Lines, wording?: Wording): Location {
  const { from, to, forward, backward } = match;
  const [above, below] = [nearestHeld(from, forward, range.line, -1), nearestHeld(from, forward, range.endLine, 1)];
  const [top, bottom] = [targetOf(match, above), targetOf(match, below)];
  const afterTop = withoutBlankEnds(to, { line: top + 1, endLine: nearestHeld(to, backward, top, 1) - 1 });
  const beforeBottom = withoutBlankEnds(to, { line: nearestHeld(to, backward, bottom, -1) + 1, endLine: bottom - 1 });
  const was = withoutBlankEnds(from, { line: above + 1, endLine: below - 1 });
  const now = sizeOf(afterTop) > 0 ? afterTop : beforeBottom;
  // Doubtful lines at the ends of a rewrite are no part of it.
  const same = (line: number, target: number): boolean =>
    sizeOf(now) > 0 && from.hashes[line - 1] === to.hashes[target - 1];
  while (was.line < range.line && same(was.line, now.line)) [was.line, now.line] = [was.line + 1, now.line + 1];
  while (was.endLine > range.endLine && same(was.endLine, now.endLine)) {
    [was.endLine, now.endLine] = [was.endLine - 1, now.endLine - 1];
  }
  const replacement = counterpart(range, was, withoutBlankEnds(to, now), wording);
  if (replacement) return { state: "edited", ...replacement };
  const line = Math.max(1, Math.min(top + 1, to.hashes.length));
  return { state: "removed", line, endLine: line };
}

/** For a range of which some lines survive: from its first line's successor to its last one's. */
function remainsOf(match: Match, range: Lines, held: number[], wording?: Wording): Location {
  const reach = 2 * sizeOf(range) + MOST_GROWTH;
  const middle = targetOf(match, held[held.length >> 1] ?? range.line);
  const together = held.filter((line) => Math.abs(targetOf(match, line) - middle) <= reach);
  const [first = range.line, last = range.endLine] = [together[0], together.at(-1)];
  const span = { line: middle, endLine: middle };
  const include = (other: Lines): void => {
    if (Math.abs(other.line - middle) > reach) return;
    [span.line, span.endLine] = [Math.min(span.line, other.line), Math.max(span.endLine, other.endLine)];
  };
  for (const line of together) include({ line: targetOf(match, line), endLine: targetOf(match, line) });
  for (const edge of [
    { line: range.line, endLine: first - 1 },
    { line: last + 1, endLine: range.endLine },
  ]) {
    if (sizeOf(withoutBlankEnds(match.from, edge)) <= 0) continue;
    const quote = wording?.quote.slice(edge.line - range.line, edge.endLine - range.line + 1) ?? [];
    const rewrite = rewriteOf(match, edge, wording && { ...wording, quote });
    if (rewrite.state === "edited") include(rewrite);
  }
  return { state: "edited", ...span };
}

export function locate(match: Match, range: Lines, wording?: Wording): Location {
  const rewrapped = match.rewrapped.size > 0 && linesIn(range).some((line) => match.rewrapped.has(line));
  const whole = rewrapped ? findRewrapped(match, range) : findWhole(match, range);
  if (whole) return wording ? judged(match, whole, rewrapped, wording) : { state: "live", ...whole };
  const held = linesIn(range).filter((line) => targetOf(match, line) !== UNMATCHED && match.from.weights[line - 1]);
  return held.length > 0 ? remainsOf(match, range, held, wording) : rewriteOf(match, range, wording);
}
