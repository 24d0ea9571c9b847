// How alike two files are, and whether that makes them one file.
import { type Fingerprint, fingerprintLike, weightBetween } from "./fingerprint.ts";
import { unchangedStretches } from "./unchanged.ts";

export const ALIKE = 0.5;
const ALL_BUT_SAME = 0.95;

function forEachOutside(stretches: [number, number][], count: number, visit: (index: number) => void): void {
  let line = 1;
  for (const [start, end] of [...stretches, [count + 1, 0] as const]) {
    for (; line < start; line++) visit(line - 1);
    line = end;
  }
}

/** The weight of the lines that both texts have, in any order. */
export function sharedWeight(one: Fingerprint, other: Fingerprint): number {
  const stretches = unchangedStretches(one, other);
  let shared = stretches.reduce((sum, { from, fromEnd }) => sum + weightBetween(one, from, fromEnd), 0);
  const unused = new Map<number, number>();
  forEachOutside(
    stretches.map(({ from, fromEnd }) => [from, fromEnd]),
    one.hashes.length,
    (index) => {
      const hash = one.hashes[index] ?? 0;
      unused.set(hash, (unused.get(hash) ?? 0) + 1);
    },
  );
  forEachOutside(
    stretches.map(({ to, toEnd }) => [to, toEnd]),
    other.hashes.length,
    (index) => {
      const hash = other.hashes[index] ?? 0;
      const left = unused.get(hash) ?? 0;
      if (left === 0) return;
      unused.set(hash, left - 1);
      shared += other.weights[index] ?? 0;
    },
  );
  return shared;
}

/** From 0 to 1: how much of the larger text the two have in common. */
export function likeness(one: Fingerprint, other: Fingerprint): number {
  return sharedWeight(one, other) / Math.max(weightBetween(one), weightBetween(other), 1);
}

/** The first lines of its top-level blocks: its functions, classes and entries. */
function declarationsOf({ hashes, weights, depths }: Fingerprint): Set<number> {
  return new Set(hashes.filter((_, index) => weights[index] && depths[index] === 0 && (depths[index + 1] ?? 0) > 1));
}

/** The words of a path, without its extension or a plural's ending. */
function subjectsOf(path: string): Set<string> {
  const words = path.replace(/\.\w+$/, "").match(/\p{Lu}?\p{Ll}{3,}/gu) ?? [];
  return new Set(words.map((word) => word.toLowerCase().replace(/(?<=...)s$/, "")));
}

function withWordSwapped(lines: readonly string[], word: string, other: string): string[] {
  const pattern = new RegExp(word, "giu");
  const inCaseOf = (found: string): string => {
    if (found === found.toUpperCase()) return other.toUpperCase();
    return found === word ? other : other.charAt(0).toUpperCase() + other.slice(1);
  };
  return lines.map((line) => line.replace(pattern, inCaseOf));
}

/**
 * Whether a file is made on the pattern of another, and is about something else, as `orders/index.ts` is beside
 * `users/index.ts`. It declares other things, or has its own name where the other had the other's.
 */
export function isLookalike(
  old: { path: string; print: Fingerprint },
  path: string,
  lines: readonly string[],
): boolean {
  const print = fingerprintLike(old.print, lines);
  const alike = likeness(old.print, print);
  if (alike >= ALL_BUT_SAME) return false;
  const [declared, declaredNow] = [declarationsOf(old.print), declarationsOf(print)];
  const fewShared = 2 * declared.intersection(declaredNow).size < Math.min(declared.size, declaredNow.size);
  if (alike >= ALIKE && fewShared) return true;
  const [was, now] = [subjectsOf(old.path), subjectsOf(path)];
  return [...now.difference(was)].some((word) =>
    [...was.difference(now)].some((other) => {
      const swapped = likeness(old.print, fingerprintLike(old.print, withWordSwapped(lines, word, other)));
      return swapped > alike && swapped >= ALIKE;
    }),
  );
}
