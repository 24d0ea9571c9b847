// Pairs removed lines with added ones that are the same but for indentation. Pure.
import type { Side } from "../../../shared/protocol/index.ts";
import type { FileDigest } from "../lines/digest.ts";

/** Less than this is as likely a coincidence as a move. */
const LEAST_LINES = 3;
const LEAST_WEIGHT = 20;
/** These two keep a file of one repeated line from taking quadratic time. */
const MOST_TWINS_TRIED = 16;
const LONG_MATCH = 200;

/** One side's changed lines that are not blank, of all files in a row. A position is an index into it. */
export class Lineup {
  readonly size: number;
  /** The file at each position, and the line's index in that file's digest. */
  readonly files: Uint32Array;
  readonly indexes: Uint32Array;
  readonly hashes: Float64Array;
  readonly weights: Uint8Array;
  /** The same number for the lines of one change, on both sides. */
  readonly changes: Uint32Array;
  readonly taken: Uint8Array;

  constructor(digests: readonly FileDigest[], side: Side) {
    const most = digests.reduce((sum, digest) => sum + digest[side].hashes.length, 0);
    this.files = new Uint32Array(most);
    this.indexes = new Uint32Array(most);
    this.hashes = new Float64Array(most);
    this.weights = new Uint8Array(most);
    this.changes = new Uint32Array(most);
    this.taken = new Uint8Array(most);
    let [size, earlierChanges] = [0, 0];
    for (const [file, digest] of digests.entries()) {
      const { hashes, weights, changes } = digest[side];
      for (let index = 0; index < hashes.length; index++) {
        if (hashes[index] === 0) continue;
        this.files[size] = file;
        this.indexes[size] = index;
        this.hashes[size] = hashes[index] ?? 0;
        this.weights[size] = weights[index] ?? 0;
        this.changes[size++] = earlierChanges + (changes[index] ?? 0);
      }
      earlierChanges += digest.after.length;
    }
    this.size = size;
  }

  /** Whether only blank lines lie between this position and the one before. */
  continues(at: number): boolean {
    return at > 0 && at < this.size && this.changes[at] === this.changes[at - 1];
  }

  /** A number for the lines from here on. Nothing if they are too few to start a move. */
  keyAt(at: number): number | undefined {
    let key = 0;
    for (let next = at; next < at + LEAST_LINES; next++) {
      if (next > at && !this.continues(next)) return undefined;
      key = Math.imul(key, 31) ^ (this.hashes[next] ?? 0);
    }
    return key;
  }
}

/** `length` positions from `from` among the removed lines are those from `to` among the added. */
export interface Match {
  from: number;
  to: number;
  length: number;
}

function candidates(removed: Lineup, added: Lineup): Match[] {
  const buckets = 2 ** Math.ceil(Math.log2(2 * removed.size + 1));
  const first = new Int32Array(buckets).fill(-1);
  const next = new Int32Array(removed.size);
  for (let from = removed.size - 1; from >= 0; from--) {
    const key = removed.keyAt(from);
    if (key === undefined) continue;
    next[from] = first[key & (buckets - 1)] ?? -1;
    first[key & (buckets - 1)] = from;
  }
  const same = (from: number, to: number): boolean => removed.hashes[from] === added.hashes[to];
  const joined = (from: number, to: number): boolean => removed.continues(from) && added.continues(to);
  const found: Match[] = [];
  for (let to = 0; to < added.size; to++) {
    const key = added.keyAt(to);
    let from = key === undefined ? -1 : (first[key & (buckets - 1)] ?? -1);
    let longest = 0;
    for (let tried = 0; from >= 0 && tried < MOST_TWINS_TRIED; tried++, from = next[from] ?? -1) {
      const onlyIndented = removed.changes[from] === added.changes[to];
      if (!same(from, to) || onlyIndented || (joined(from, to) && same(from - 1, to - 1))) continue;
      let length = 1;
      while (joined(from + length, to + length) && same(from + length, to + length)) length++;
      if (length >= LEAST_LINES) found.push({ from, to, length });
      longest = Math.max(longest, length);
    }
    if (longest > LONG_MATCH) to += longest - 1;
  }
  return found;
}

/** The longest come first, so that a short twin elsewhere does not take lines from the code that really moved. */
export function matchesBetween(removed: Lineup, added: Lineup): Match[] {
  const matches: Match[] = [];
  for (const { from, to, length } of candidates(removed, added).sort((a, b) => b.length - a.length)) {
    let [start, weight] = [0, 0];
    for (let at = 0; at <= length; at++) {
      if (at < length && !removed.taken[from + at] && !added.taken[to + at]) {
        weight += added.weights[to + at] ?? 0;
        continue;
      }
      if (at - start >= LEAST_LINES && weight >= LEAST_WEIGHT) {
        matches.push({ from: from + start, to: to + start, length: at - start });
        removed.taken.fill(1, from + start, from + at);
        added.taken.fill(1, to + start, to + at);
      }
      [start, weight] = [at + 1, 0];
    }
  }
  return matches.sort((a, b) => a.to - b.to);
}
