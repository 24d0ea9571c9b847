// A file's changed lines without their text, so that those of a whole review can stay in memory.
import type { Side } from "../../../shared/protocol/index.ts";
import { type Change, numberOn } from "./changes.ts";

/** One side's changed lines. Each array has an entry for each line. */
export interface SideDigest {
  numbers: Uint32Array;
  /** Of the line without its indentation. 0 for a blank line. */
  hashes: Float64Array;
  indents: Uint32Array;
  /** Its letters and digits, counted up to 255. */
  weights: Uint8Array;
  /** 1 if it may open or close a string of several lines. */
  quotes: Uint8Array;
  /** Which of the file's changes it is in. */
  changes: Uint32Array;
}

export interface FileDigest extends Record<Side, SideDigest> {
  path: string;
  stamp: string;
  /** For each change, the old line that it follows. */
  after: Uint32Array;
}

/** 53 bits, which is what a number holds. */
export const hashOf = (text: string): number => Bun.hash.xxHash32(text) * 2 ** 21 + (Bun.hash.crc32(text) >>> 11);

function weightOf(text: string): number {
  let weight = 0;
  for (let at = 0; at < text.length && weight < 255; at++) {
    const code = text.charCodeAt(at);
    if (code > 127 || (code >= 48 && code <= 57) || ((code | 32) >= 97 && (code | 32) <= 122)) weight++;
  }
  return weight;
}

const hasOpenQuote = (text: string): boolean => (text.match(/`|"""|r#+"|"#|<<<?\w/g)?.length ?? 0) % 2 === 1;

function sideDigest(changes: Change[], side: Side): SideDigest {
  const size = changes.reduce((sum, change) => sum + change[side].length, 0);
  const digest: SideDigest = {
    numbers: new Uint32Array(size),
    hashes: new Float64Array(size),
    indents: new Uint32Array(size),
    weights: new Uint8Array(size),
    quotes: new Uint8Array(size),
    changes: new Uint32Array(size),
  };
  let at = 0;
  for (const [index, change] of changes.entries()) {
    for (const line of change[side]) {
      const code = line.text.trimStart();
      digest.numbers[at] = numberOn(side, line);
      digest.hashes[at] = code === "" ? 0 : hashOf(code);
      digest.indents[at] = Bun.hash.crc32(line.text.slice(0, line.text.length - code.length));
      digest.weights[at] = weightOf(code);
      digest.quotes[at] = Number(hasOpenQuote(code));
      digest.changes[at++] = index;
    }
  }
  return digest;
}

export function digestOf({ path, stamp }: Pick<FileDigest, "path" | "stamp">, changes: Change[]): FileDigest {
  const after = Uint32Array.from(changes, (change) => change.after);
  return { path, stamp, after, old: sideDigest(changes, "old"), new: sideDigest(changes, "new") };
}
