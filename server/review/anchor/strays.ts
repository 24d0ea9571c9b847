// Lines that two unrelated blocks have in common by chance, such as a `return null;`.
import type { Outline } from "./outline.ts";
import type { Found } from "./runs.ts";

/** In letters and digits, where a line with twins counts half. */
const BEYOND_CHANCE = 40;
const MOST_OF_IT = 0.7;
/** A line that came with both its neighbours is believed in its place, and anywhere if the three say this much. */
const TELLING_FRAME = 16;

type Targets = Record<"forward" | "backward", Int32Array>;

const isMatched = (targets: Int32Array, line: number): boolean => (targets[line] ?? -1) >= 0;

/** The lines inside blocks that the other text lacks: their first line is unmatched, and so is much of the rest. */
function inForeignBlocks(text: Outline, other: Outline, targets: Int32Array): Set<number> {
  const sums = Array.from({ length: text.end }, () => ({ total: 0, matched: 0, telling: 0 }));
  for (let line = text.end - 1; line > 0; line--) {
    const [inner, outer] = [sums[line], sums[text.parent(line)]];
    if (!inner || !outer) continue;
    const matched = isMatched(targets, line) ? text.weight(line) : 0;
    const hasTwins = text.countOf(text.id(line)) > 1 || other.countOf(text.id(line)) > 1;
    outer.total += inner.total + text.weight(line);
    outer.matched += inner.matched + matched;
    outer.telling += inner.telling + (hasTwins ? matched / 2 : matched);
  }
  const foreign = new Set<number>();
  for (let line = 1; line < text.end; line++) {
    const parent = text.parent(line);
    const { total = 0, matched = 0, telling = 0 } = sums[parent] ?? {};
    const unknown = !isMatched(targets, parent) && telling < BEYOND_CHANCE && matched < MOST_OF_IT * total;
    if (unknown || foreign.has(parent)) foreign.add(line);
  }
  return foreign;
}

/** Matched lines whose block is gone, or that left a block which is still there for one that is new. */
export function straysIn(from: Outline, to: Outline, match: Targets, framed: Found["framed"]): number[] {
  const { forward, backward } = match;
  const [gone, added] = [inForeignBlocks(from, to, forward), inForeignBlocks(to, from, backward)];
  const heldBeside = (line: number, step: -1 | 1): number => {
    let next = line + step;
    while (gone.has(next) || from.isBlank(next) || forward[next] === -1) next += step;
    return forward[next] ?? -1;
  };
  const isVouchedFor = (line: number): boolean => {
    const target = framed.get(line);
    if (target === undefined || from.weight(line) === 0) return false;
    if (from.weight(line - 1) + from.weight(line) + from.weight(line + 1) >= TELLING_FRAME) return true;
    return heldBeside(line, -1) < target && target < heldBeside(line, 1);
  };
  const strays: number[] = [];
  const left = new Set<number>();
  for (let line = 1; line < from.end; line++) {
    if (!isMatched(forward, line)) continue;
    const [target = 0, parentNow = -1] = [forward[line], forward[from.parent(line)]];
    if (left.has(from.parent(line)) || (parentNow >= 0 && !to.isInside(target, parentNow))) left.add(line);
    const suspect = gone.has(line) || (left.has(line) && added.has(target));
    if (suspect && !isVouchedFor(line)) strays.push(line);
  }
  return strays;
}
