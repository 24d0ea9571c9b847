import { credibleRuns, runsInGaps } from "./evidence.ts";
import { type Fingerprint, joinedHash } from "./fingerprint.ts";
import { matchInStep } from "./in-step.ts";
import { matchJoined } from "./joining.ts";
import { Outline } from "./outline.ts";
import { linesInCopies, separateTwins } from "./owners.ts";
import { emptyMatch, type Match, pairLines, UNMATCHED } from "./pairing.ts";
import { rewrapsBetween } from "./rewraps.ts";
import { type Found, findRuns, type Run, uniquelyFramed } from "./runs.ts";
import { straysIn } from "./strays.ts";
import { unchangedStretches } from "./unchanged.ts";

/** A run, with the offsets of the part that no other run has a better claim to. */
interface Claim extends Run {
  first: number;
  end: number;
  /** Its lines occur once only within a gap, not in the whole text. */
  local: boolean;
}

/** Low where code naturally begins: little indented, beside a blank line. */
function seamCost(text: Outline, line: number): number {
  return 2 * text.depth(line) + (text.isBlank(line) || text.isBlank(line - 1) ? 0 : 1);
}

/**
 * Two runs claim the same lines when code was added or removed next to its twin. They part at the most natural seam,
 * and lines between equally good seams go to neither.
 */
function settleOverlaps(claims: Claim[], side: "from" | "to", otherText: Outline): void {
  const otherSide = side === "from" ? "to" : "from";
  const ordered = claims.toSorted((a, b) => a[side] - b[side]);
  for (const [index, lower] of ordered.entries()) {
    const upper = ordered[index - 1];
    if (!upper || upper[side] + upper.length <= lower[side]) continue;
    const lead = lower[side] - upper[side];
    let [least, firstSeam, lastSeam] = [Number.POSITIVE_INFINITY, 0, 0];
    for (let seam = 0; lead + seam <= upper.length; seam++) {
      const cost = seamCost(otherText, upper[otherSide] + lead + seam) + seamCost(otherText, lower[otherSide] + seam);
      if (cost < least) [least, firstSeam] = [cost, seam];
      if (cost === least) lastSeam = seam;
    }
    upper.end = Math.min(upper.end, lead + firstSeam);
    lower.first = Math.max(lower.first, lastSeam);
  }
}

/** Lays the claims into a match, from the top down, leaving out each line that could as well be its twin. */
function confirm(from: Outline, to: Outline, claims: Claim[], found: Found, match: Match): void {
  const framedFrom = new Map([...found.framed].map(([line, target]) => [target, line]));
  const isSingle = (line: number): boolean => from.countOf(from.id(line)) === 1 && to.countOf(from.id(line)) === 1;
  for (const claim of claims) {
    const shift = claim.to - claim.from;
    const [first, end] = [claim.from + claim.first, claim.from + claim.end];
    const speaksForItself = (line: number): boolean =>
      !claim.local &&
      from.weight(line) > 0 &&
      (isSingle(line) || found.framed.get(line) === line + shift || isDeepInside(line));
    const isDeepInside = (line: number): boolean => found.cores.has(line) && line - first > 3 && end - line > 4;
    const vouchedBlocks = new Set<number>();
    for (let line = first; line < end; line++) {
      if (!speaksForItself(line)) continue;
      for (let block = from.parent(line); !vouchedBlocks.has(block); block = from.parent(block)) {
        vouchedBlocks.add(block);
      }
    }
    for (let line = first; line < end; line++) {
      const [target, parent] = [line + shift, from.parent(line)];
      const parentNow = match.forward[parent] ?? UNMATCHED;
      const withItsParent = parentNow !== UNMATCHED && (parentNow === parent + shift || to.isInside(target, parentNow));
      const framedElsewhere =
        (found.framed.get(line) ?? target) !== target || (framedFrom.get(target) ?? line) !== line;
      if (from.weight(line) > 0 && framedElsewhere) continue;
      if (match.forward[line] !== UNMATCHED || match.backward[target] !== UNMATCHED) continue;
      if (!withItsParent && !vouchedBlocks.has(parent)) continue;
      pairLines(match, line, target);
    }
  }
}

function matchEqualLines(fromPrint: Fingerprint, toPrint: Fingerprint): Match {
  const match = emptyMatch(fromPrint, toPrint);
  if (Bun.deepEquals(fromPrint.hashes, toPrint.hashes)) {
    pairLines(match, 1, 1, fromPrint.hashes.length);
    return match;
  }
  const [from, to] = Outline.pair(fromPrint, toPrint);
  const framedAlone = uniquelyFramed(from);
  const owners = separateTwins(from, to);
  const found = findRuns(from, to, { from: 0, fromEnd: from.end + 1, to: 0, toEnd: to.end + 1 });
  const credible = credibleRuns(from, to, found);
  const claims = [
    ...credible.map((run) => ({ ...run, first: 0, end: run.length, local: false })),
    ...runsInGaps(from, to, credible).map((run) => ({ ...run, first: 0, end: run.length, local: true })),
  ].sort((a, b) => a.from - b.from);
  settleOverlaps(claims, "from", to);
  settleOverlaps(claims, "to", from);
  confirm(from, to, claims, found, match);
  const vouching = new Map([...found.framed].filter(([line]) => framedAlone.has(line)));
  for (const line of new Set([...straysIn(from, to, match, vouching), ...linesInCopies(match, owners)])) {
    match.backward[match.forward[line] ?? 0] = UNMATCHED;
    match.forward[line] = UNMATCHED;
  }
  matchInStep(from, to, match);
  return match;
}

function matchRewrapped(from: Fingerprint, to: Fingerprint): Match {
  const groups = (from.literal ? [] : rewrapsBetween(from, to)).map((region) => ({
    ...region,
    hash: joinedHash(from.hashes.subarray(region.from - 1, region.fromEnd - 1)),
  }));
  return matchJoined(from, to, groups, matchEqualLines);
}

/** Finds the lines of one text in another. A line is left unmatched rather than matched to what may be other code. */
export function matchLines(from: Fingerprint, to: Fingerprint): Match {
  // No line's hash is negative, and the outline takes -1 and -2 for a file's ends.
  const groups = unchangedStretches(from, to).map((region, index) => ({ ...region, hash: -3 - index }));
  return matchJoined(from, to, groups, matchRewrapped);
}
