import type { Lines } from "../../../shared/text/lines.ts";
import type { Fingerprint } from "./fingerprint.ts";

export const UNMATCHED = -1;

/** Which lines of two texts are the same code. Indexed by line; the file's start and end match each other. */
export interface Match {
  from: Fingerprint;
  to: Fingerprint;
  forward: Int32Array;
  backward: Int32Array;
  /** For each line that was split or joined: the lines that its content is on now. */
  rewrapped: Map<number, Lines>;
}

/** A match in which no line is matched yet. */
export function emptyMatch(from: Fingerprint, to: Fingerprint): Match {
  const [fromEnd, toEnd] = [from.hashes.length + 1, to.hashes.length + 1];
  const [forward, backward] = [new Int32Array(fromEnd + 1).fill(UNMATCHED), new Int32Array(toEnd + 1).fill(UNMATCHED)];
  [forward[0], backward[0], forward[fromEnd], backward[toEnd]] = [0, 0, toEnd, fromEnd];
  return { from, to, forward, backward, rewrapped: new Map() };
}

/** Matches `count` consecutive lines. */
export function pairLines({ forward, backward }: Match, line: number, target: number, count = 1): void {
  for (let offset = 0; offset < count; offset++) {
    forward[line + offset] = target + offset;
    backward[target + offset] = line + offset;
  }
}
