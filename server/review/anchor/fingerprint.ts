/** What is kept of a text in place of the text: enough to find its lines again. One entry per line, from 0. */
export interface Fingerprint {
  /** Of the line without the space around it. `BLANK` for a blank line. */
  hashes: Float64Array;
  /** How much a line says: its letters and digits. */
  weights: Uint8Array;
  /** Twice the indentation, and one more for a line such as `}` that continues what an earlier line began. */
  depths: Uint8Array;
}

export const BLANK = 0;
const BYTES_PER_LINE = 10;
const MOST = 255;
const NOT_A_WORD = /[^\p{L}\p{N}_]+/gu;
const CONTINUES = /^(?:[)\]}]|\{$|<\/|end\b)/;

/** 48 bits, which a number holds exactly. Stored fingerprints depend on this function. */
export function hashLine(line: string): number {
  const bare = line.trim();
  return bare === "" ? BLANK : Number(Bun.hash.xxHash64(bare) >> 16n) + 1;
}

export function weightOf(line: string): number {
  return Math.min(MOST, line.slice(0, 4 * MOST).replace(NOT_A_WORD, "").length);
}

function depthOf(line: string): number {
  let columns = 0;
  let index = 0;
  for (; line[index] === " " || line[index] === "\t"; index++) columns += line[index] === "\t" ? 4 : 1;
  return Math.min(MOST, 2 * columns + (CONTINUES.test(line.slice(index)) ? 1 : 0));
}

export function fingerprintOf(lines: readonly string[]): Fingerprint {
  return {
    hashes: Float64Array.from(lines, hashLine),
    weights: Uint8Array.from(lines, weightOf),
    depths: Uint8Array.from(lines, depthOf),
  };
}

export function encodeFingerprint({ hashes, weights, depths }: Fingerprint): Uint8Array {
  return Buffer.concat([new Uint8Array(hashes.buffer, hashes.byteOffset, hashes.byteLength), weights, depths]);
}

export function decodeFingerprint(bytes: Uint8Array): Fingerprint {
  const count = bytes.length / BYTES_PER_LINE;
  const { buffer } = new Uint8Array(bytes);
  return {
    hashes: new Float64Array(buffer, 0, count),
    weights: new Uint8Array(buffer, 8 * count, count),
    depths: new Uint8Array(buffer, 9 * count, count),
  };
}

/** From 0 to 1: how much of the larger text the two have in common, in any order. */
export function likeness(one: Fingerprint, other: Fingerprint): number {
  const unused = new Map<number, number>();
  let [oneSize, otherSize, shared] = [0, 0, 0];
  one.hashes.forEach((hash, index) => {
    unused.set(hash, (unused.get(hash) ?? 0) + 1);
    oneSize += one.weights[index] ?? 0;
  });
  other.hashes.forEach((hash, index) => {
    const [left, weight] = [unused.get(hash) ?? 0, other.weights[index] ?? 0];
    otherSize += weight;
    if (left === 0) return;
    unused.set(hash, left - 1);
    shared += weight;
  });
  return shared / Math.max(oneSize, otherSize, 1);
}
