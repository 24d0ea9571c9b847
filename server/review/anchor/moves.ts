// Code that left its file. It is found in another only where it arrived as a whole, and was not there before.
import type { Lines } from "../../../shared/text/lines.ts";
import { type Fingerprint, PREAMBLE, weightBetween } from "./fingerprint.ts";
import { sharedWeight } from "./likeness.ts";
import { type Location, locate, type Wording } from "./locate.ts";
import { matchLines } from "./match.ts";
import { Outline } from "./outline.ts";
import { type Match, UNMATCHED } from "./pairing.ts";

/** In letters and digits: the least that a top-level block must say, and the least for any other piece of code. */
const LEAST_BLOCK = 16;
const LEAST_PIECE = 40;
const LEAST_LINES = 3;
const MOST_OF_IT = 0.7;
const CLEAR_LEAD = 1.5;

/** Gives the matched lines hashes that nothing else has. Those from `base` down are ours to use. */
function withoutMatched(text: Fingerprint, targets: Int32Array, base: number): Fingerprint {
  const isMatched = (index: number): boolean => Boolean(text.weights[index]) && targets[index + 1] !== UNMATCHED;
  return { ...text, hashes: text.hashes.map((hash, index) => (isMatched(index) ? base - index : hash)) };
}

function unmatchedWeight({ hashes, weights }: Fingerprint): number {
  return hashes.reduce((sum, hash, index) => (hash > 0 ? sum + (weights[index] ?? 0) : sum), 0);
}

/** Another file, and which of the departed lines are new in it. */
export interface Destination {
  match: Match;
  /** Of all that is new in it. */
  newWeight: number;
}

export interface Arrival {
  location: Location;
  /** How much code came along. */
  weight: number;
}

/** The lines of a text that are no longer in its own file. */
export class Departure {
  private readonly text: Outline;
  private remainder: Fingerprint | undefined;

  /** `stayed` matches the text with its file as that is now. */
  constructor(private readonly stayed: Match) {
    [this.text] = Outline.pair(stayed.from, stayed.from);
  }

  /** Whether enough code left with the range for it to be recognised elsewhere. */
  includes(range: Lines): boolean {
    const hasLeft = (line: number): boolean => this.hasLeft(line);
    const unit = this.unitOf(range, hasLeft);
    return hasLeft(unit.line) && (this.isMostOf(unit, hasLeft) || this.isPiece(this.stretch(unit.line, hasLeft)));
  }

  /** Nothing if the file has none of the code. `before` is the file as it was when the text was commented. */
  async destination(
    now: Fingerprint,
    before: () => Promise<Fingerprint | undefined>,
  ): Promise<Destination | undefined> {
    this.remainder ??= withoutMatched(this.stayed.from, this.stayed.forward, -(2 ** 30));
    const earlier = sharedWeight(this.remainder, now) >= LEAST_BLOCK && (await before());
    if (!earlier) return undefined;
    const added = withoutMatched(now, matchLines(earlier, now).backward, -(2 ** 31));
    return { match: matchLines(this.remainder, added), newWeight: unmatchedWeight(added) };
  }

  arrival(range: Lines, { match, newWeight }: Destination, wording: Wording): Arrival | undefined {
    const arrived = (line: number): boolean => match.forward[line] !== UNMATCHED;
    const unit = this.unitOf(range, arrived);
    if (!arrived(unit.line)) return undefined;
    const location = locate(match, range, wording);
    const along = this.stretch(unit.line, arrived);
    const weight = this.weightOf(along);
    if (location.state === "removed") return undefined;
    if (this.isMostOf(unit, arrived)) return { location, weight: Math.max(weight, this.weightOf(unit)) };
    const left = this.weightOf(this.stretch(unit.line, (line) => this.hasLeft(line)));
    const isWhole = along.endLine >= unit.endLine && this.isPiece(along) && 2 * weight >= Math.min(left, newWeight);
    return isWhole && location.state === "live" ? { location, weight } : undefined;
  }

  private hasLeft(line: number): boolean {
    return this.stayed.forward[line] === UNMATCHED;
  }

  private weightOf({ line, endLine }: Lines): number {
    return weightBetween(this.stayed.from, line, endLine + 1);
  }

  /** The outermost block that left with the range's start, or else that line. A comment counts as part of the block below it, if that went too. */
  private unitOf(range: Lines, went: (line: number) => boolean): Lines {
    const { text } = this;
    let line = text.neighbour(range.line - 1, 1);
    while (text.parent(line) > 0 && this.hasLeft(text.parent(line))) line = text.parent(line);
    let below = line;
    while (text.role(below) === PREAMBLE) below++;
    if (went(below) && text.weight(below) > 0 && text.depth(below) === text.depth(line)) line = below;
    let endLine = line;
    while (endLine + 1 < text.end && text.depth(endLine + 1) > text.depth(line)) endLine++;
    return { line, endLine };
  }

  /** The lines around this one that all pass the test, or say nothing. */
  private stretch(start: number, passes: (line: number) => boolean): Lines {
    const goesOn = (line: number): boolean =>
      line > 0 && line < this.text.end && (passes(line) || !this.text.weight(line));
    let [line, endLine] = [start, start];
    while (goesOn(line - 1)) line--;
    while (goesOn(endLine + 1)) endLine++;
    return { line, endLine };
  }

  /** Comments alone are no piece: many files begin with the same licence. */
  private isPiece(lines: Lines): boolean {
    const telling = this.stayed.from.weights
      .subarray(lines.line - 1, lines.endLine)
      .filter((weight, at) => weight > 0 && this.text.role(lines.line + at) !== PREAMBLE);
    return telling.length >= LEAST_LINES && this.weightOf(lines) >= LEAST_PIECE;
  }

  private isMostOf(block: Lines, passes: (line: number) => boolean): boolean {
    let body = 0;
    for (let line = block.line + 1; line <= block.endLine; line++) if (passes(line)) body += this.text.weight(line);
    const head = this.text.weight(block.line);
    const least = this.text.parent(block.line) === 0 ? LEAST_BLOCK : LEAST_PIECE;
    return body > 0 && head + body >= least && body >= MOST_OF_IT * (this.weightOf(block) - head);
  }
}

/** Code that arrived in two files is in neither, unless much more came along to one. */
export function clearestOf<Found extends Arrival>(arrivals: readonly Found[]): Found | undefined {
  const [best, second] = arrivals.toSorted((a, b) => b.weight - a.weight);
  return best && best.weight >= CLEAR_LEAD * (second?.weight ?? 0) ? best : undefined;
}
