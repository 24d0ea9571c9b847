// Matching with groups of lines joined into one, and taking the result apart again.
import { BLANK, contentLength, emptyFingerprint, type Fingerprint, MOST_WEIGHT, weightBetween } from "./fingerprint.ts";
import { emptyMatch, type Match, pairLines, UNMATCHED } from "./pairing.ts";
import type { Region } from "./runs.ts";

/** Lines of each text that have the same content, and the hash that they get as one line. */
export interface Group extends Region {
  hash: number;
}

interface Joined {
  print: Fingerprint;
  /** For each of its lines, and for its end: where that starts in the whole text. */
  starts: number[];
}

function joined(text: Fingerprint, groups: Group[], side: "from" | "to"): Joined {
  const byStart = new Map(groups.map((group) => [group[side], group]));
  const starts = [0];
  for (let line = 1; line <= text.hashes.length; line = byStart.get(line)?.[`${side}End`] ?? line + 1)
    starts.push(line);
  const print = { ...emptyFingerprint(starts.length - 1), literal: text.literal };
  starts.push(text.hashes.length + 1);
  for (let index = 0; index < print.hashes.length; index++) {
    const [start = 0, end = 0] = [starts[index + 1], starts[index + 2]];
    let depth = text.depths[start - 1] ?? 0;
    for (let inner = start; inner < end - 1; inner++) {
      // A closing line is one deeper than the line that it closes, and so never lowers that one's depth.
      if (text.hashes[inner] !== BLANK) depth = Math.min(depth, text.depths[inner] ?? 0);
    }
    print.hashes[index] = byStart.get(start)?.hash ?? text.hashes[start - 1] ?? BLANK;
    print.weights[index] = Math.min(MOST_WEIGHT, weightBetween(text, start, end));
    print.names[index] = text.names[start - 1] ?? 0;
    print.depths[index] = depth;
    print.roles[index] = text.roles[start - 1] ?? 0;
  }
  return { print, starts };
}

/** A line's share of its group's content: in letters and digits if it has any, else in characters. */
function sizeAt(text: Fingerprint, line: number, inWords: boolean): number {
  return inWords ? (text.weights[line - 1] ?? 0) : Math.max(0, contentLength(text.hashes[line - 1] ?? BLANK));
}

/** Gives each old line of a group the new lines that hold its content. */
function spread(match: Match, { from, fromEnd, to, toEnd }: Region): void {
  for (let line = from; line < fromEnd; line++) {
    if (match.from.hashes[line - 1] === BLANK) continue;
    const inWords = sizeAt(match.from, line, true) > 0;
    let before = 0;
    for (let above = from; above < line; above++) before += sizeAt(match.from, above, inWords);
    const holderOf = (offset: number): number => {
      let holder = to;
      for (let passed = sizeAt(match.to, holder, inWords); passed <= offset && holder < toEnd - 1; ) {
        passed += sizeAt(match.to, ++holder, inWords);
      }
      return holder;
    };
    const last = line === fromEnd - 1 ? toEnd - 1 : holderOf(before + sizeAt(match.from, line, inWords) - 1);
    const first = Math.min(holderOf(before), last);
    match.forward[line] = first;
    match.rewrapped.set(line, { line: first, endLine: last });
    match.backward.fill(line, first, last + 1);
  }
  for (let target = to; target < toEnd; target++)
    if (match.backward[target] === UNMATCHED) match.backward[target] = from;
}

export function matchJoined(
  from: Fingerprint,
  to: Fingerprint,
  groups: Group[],
  matcher: (from: Fingerprint, to: Fingerprint) => Match,
): Match {
  if (groups.length === 0) return matcher(from, to);
  const [old, now] = [joined(from, groups, "from"), joined(to, groups, "to")];
  const inner = matcher(old.print, now.print);
  const match = emptyMatch(from, to);
  const [oldStart, newStart] = [(line: number) => old.starts[line] ?? 0, (line: number) => now.starts[line] ?? 0];
  for (let line = 1; line <= now.print.hashes.length; line++) {
    const source = inner.backward[line] ?? UNMATCHED;
    if (source !== UNMATCHED) match.backward[newStart(line)] = oldStart(source);
  }
  for (let line = 1; line <= old.print.hashes.length; line++) {
    const target = inner.forward[line] ?? UNMATCHED;
    if (target === UNMATCHED) continue;
    const region = {
      from: oldStart(line),
      fromEnd: oldStart(line + 1),
      to: newStart(target),
      toEnd: newStart(target + 1),
    };
    const count = region.fromEnd - region.from;
    let same = count === region.toEnd - region.to;
    for (let offset = -1; same && offset < count - 1; offset++) {
      same = from.hashes[region.from + offset] === to.hashes[region.to + offset];
    }
    const rewrapped = inner.rewrapped.get(line);
    if (rewrapped) {
      match.forward[region.from] = region.to;
      match.rewrapped.set(region.from, { line: region.to, endLine: newStart(rewrapped.endLine) });
    } else if (same) pairLines(match, region.from, region.to, count);
    else spread(match, region);
  }
  return match;
}
