// A line belongs to the function, test, entry or section around it. Its owner is the innermost one that both texts have.
import { PREAMBLE } from "./fingerprint.ts";
import type { Outline } from "./outline.ts";
import { type Match, UNMATCHED } from "./pairing.ts";

/** Each round can pair the blocks that are one level further inside blocks with twins. */
const MOST_ROUNDS = 5;
const SEVERAL = -1;

/** For each line of each text: its owner, named by that block's first line in the old text. 0 for none. */
export interface Owners {
  from: Int32Array;
  to: Int32Array;
}

/** For each line, the first line of the block or section that it is part of. */
function containersOf(text: Outline): Int32Array {
  const containers = new Int32Array(text.end + 1);
  const sections: number[] = [];
  for (let line = 1; line < text.end; line++) {
    const level = text.role(line) % PREAMBLE;
    while (level > 0 && text.role(sections.at(-1) ?? 0) >= level) sections.pop();
    containers[line] = text.parent(line) || (sections.at(-1) ?? 0);
    if (level > 0) sections.push(line);
  }
  return containers;
}

/** One text, with those of its blocks that have a counterpart in the other. */
class Blocks {
  readonly containers: Int32Array;
  readonly hasBody: Uint8Array;
  /** For the first line of a paired block, the pair's name. */
  readonly pairs: Int32Array;
  readonly owners: Int32Array;

  constructor(readonly text: Outline) {
    this.containers = containersOf(text);
    this.hasBody = new Uint8Array(text.end + 1);
    for (let line = 1; line < text.end; line++) if (!text.isBlank(line)) this.hasBody[this.containers[line] ?? 0] = 1;
    this.pairs = new Int32Array(text.end + 1);
    this.owners = new Int32Array(text.end + 1);
  }

  assignOwners(): void {
    const { text, owners, pairs } = this;
    for (let line = 1; line < text.end; line++) {
      owners[line] = pairs[line] || (owners[this.containers[line] ?? 0] ?? 0);
      if (!pairs[line]) continue;
      for (let above = line - 1; text.role(above) === PREAMBLE && text.depth(above) >= text.depth(line); above--) {
        owners[above] = pairs[line] ?? 0;
      }
    }
  }

  /** Equal for equal lines under one owner. */
  key(line: number): number {
    return (this.owners[line] ?? 0) * 2 ** 26 + this.text.id(line);
  }

  /** The lines that say something, by key. */
  linesByKey(): Map<number, number> {
    const lines = new Map<number, number>();
    for (let line = 1; line < this.text.end; line++) {
      if (this.text.weight(line) > 0) lines.set(this.key(line), lines.has(this.key(line)) ? SEVERAL : line);
    }
    return lines;
  }

  countsByKey(): Map<number, number> {
    const counts = new Map<number, number>();
    for (let line = 1; line < this.text.end; line++) counts.set(this.key(line), (counts.get(this.key(line)) ?? 0) + 1);
    return counts;
  }
}

/** Pairs blocks by a first line that each text has once under one owner. Says whether there were any. */
function pairNamed(old: Blocks, now: Blocks, singles: [number, number][]): boolean {
  const named = singles.filter(([line, target]) => old.hasBody[line] && now.hasBody[target] && !old.pairs[line]);
  for (const [line, target] of named) [old.pairs[line], now.pairs[target]] = [line, line];
  return named.length > 0;
}

/** Pairs blocks that have no name, such as a list's `{`, where all the lines that tell them apart agree. */
function pairNameless(old: Blocks, now: Blocks, singles: [number, number][]): boolean {
  const [forward, backward] = [new Map<number, number>(), new Map<number, number>()];
  const opener = ({ text }: Blocks, line: number): number => (text.weight(text.parent(line)) ? 0 : text.parent(line));
  for (const [line, target] of singles) {
    const [block, other] = [opener(old, line), opener(now, target)];
    forward.set(block, (forward.get(block) ?? other) === other ? other : SEVERAL);
    backward.set(other, (backward.get(other) ?? block) === block ? block : SEVERAL);
  }
  const agreed = [...forward].filter(
    ([block, other]) => block > 0 && other > 0 && backward.get(other) === block && old.key(block) === now.key(other),
  );
  return pairNamed(old, now, agreed);
}

/**
 * Finds each line's owner, and gives a line whose twins all stand under other owners an id of its own, so that the
 * matcher cannot take one for the other. Lines that came to or left their owner keep their id: they may have moved.
 */
export function separateTwins(from: Outline, to: Outline): Owners {
  const [old, now] = [new Blocks(from), new Blocks(to)];
  for (let round = 0, found = true; found && round < MOST_ROUNDS; round++) {
    const targets = now.linesByKey();
    const singles = [...old.linesByKey()]
      .map(([key, line]): [number, number] => [line, targets.get(key) ?? SEVERAL])
      .filter(([line, target]) => line !== SEVERAL && target !== SEVERAL);
    found = [pairNamed(old, now, singles), pairNameless(old, now, singles)].includes(true);
    for (const blocks of [old, now]) blocks.assignOwners();
  }
  const [oldCounts, newCounts] = [old.countsByKey(), now.countsByKey()];
  const ids = new Map<number, number>();
  for (const blocks of [old, now]) {
    // Under a block that the other text lacks, a line is alone only because its twins are spoken for.
    const inDoubt = new Uint8Array(blocks.text.end);
    for (let line = 1; line < blocks.text.end; line++) {
      const container = blocks.containers[line] ?? 0;
      inDoubt[line] = +(container > 0 && (!blocks.pairs[container] || inDoubt[container] === 1));
      const key = blocks.key(line);
      if (blocks.text.isBlank(line) || oldCounts.get(key) !== newCounts.get(key)) continue;
      if (!ids.has(key)) ids.set(key, from.end + to.end + 3 + ids.size);
      blocks.text.rename(line, ids.get(key) ?? 0, inDoubt[line] === 1);
    }
  }
  return { from: old.owners, to: now.owners };
}

/**
 * Matched lines that went to another owner, but did not move there. Code that moves leaves its neighbours or takes them
 * along, so a neighbour that is both still here and there too shows a copy.
 */
export function linesInCopies({ from, to, forward }: Match, owners: Owners): number[] {
  const left = (line: number): boolean =>
    forward[line] !== UNMATCHED && owners.from[line] !== 0 && owners.from[line] !== owners.to[forward[line] ?? 0];
  const copies: number[] = [];
  for (let first = 1, end = 2; first <= from.hashes.length; first = end++) {
    if (!left(first)) continue;
    const shift = (forward[first] ?? 0) - first;
    while (left(end) && forward[end] === end + shift) end++;
    const isInBoth = (line: number): boolean =>
      Boolean(from.weights[line - 1]) &&
      from.hashes[line - 1] === to.hashes[line + shift - 1] &&
      ![UNMATCHED, line + shift].includes(forward[line] ?? UNMATCHED);
    if (isInBoth(first - 1) || isInBoth(end)) for (let line = first; line < end; line++) copies.push(line);
  }
  return copies;
}
