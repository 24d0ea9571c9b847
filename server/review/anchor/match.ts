import { credibleRuns, runsInGaps } from "./evidence.ts";
import type { Fingerprint } from "./fingerprint.ts";
import { Outline } from "./outline.ts";
import { type Found, findRuns, type Run } from "./runs.ts";
import { straysIn } from "./strays.ts";

export const UNMATCHED = -1;

/** Which lines of two texts are the same code. Indexed by line; the file's start and end match each other. */
export interface Match {
  from: Fingerprint;
  to: Fingerprint;
  forward: Int32Array;
  backward: Int32Array;
}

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
      match.forward[line] = target;
      match.backward[target] = line;
    }
  }
}

/** Finds the lines of one text in another. A line is left unmatched rather than matched to what may be other code. */
export function matchLines(fromPrint: Fingerprint, toPrint: Fingerprint): Match {
  const [fromEnd, toEnd] = [fromPrint.hashes.length + 1, toPrint.hashes.length + 1];
  const match: Match = {
    from: fromPrint,
    to: toPrint,
    forward: new Int32Array(fromEnd + 1).fill(UNMATCHED),
    backward: new Int32Array(toEnd + 1).fill(UNMATCHED),
  };
  if (fromEnd === toEnd && fromPrint.hashes.every((hash, index) => hash === toPrint.hashes[index])) {
    const identity = match.forward.map((_, line) => line);
    return { ...match, forward: identity, backward: identity };
  }
  [match.forward[0], match.backward[0], match.forward[fromEnd], match.backward[toEnd]] = [0, 0, toEnd, fromEnd];
  const [from, to] = Outline.pair(fromPrint, toPrint);
  const found = findRuns(from, to, { from: 0, fromEnd: fromEnd + 1, to: 0, toEnd: toEnd + 1 });
  const credible = credibleRuns(from, to, found);
  const claims = [
    ...credible.map((run) => ({ ...run, first: 0, end: run.length, local: false })),
    ...runsInGaps(from, to, credible).map((run) => ({ ...run, first: 0, end: run.length, local: true })),
  ].sort((a, b) => a.from - b.from);
  settleOverlaps(claims, "from", to);
  settleOverlaps(claims, "to", from);
  confirm(from, to, claims, found, match);
  for (const line of straysIn(from, to, match, found.framed)) {
    match.backward[match.forward[line] ?? 0] = UNMATCHED;
    match.forward[line] = UNMATCHED;
  }
  return match;
}
