import type { DiffLine } from "../../../shared/protocol/index.ts";

/** Past this many comparisons, the lines of a change are paired in order. */
const MOST_COMPARISONS = 900;
const LEAST_LIKENESS = 0.3;

export type Pair = [removed: DiffLine | undefined, added: DiffLine | undefined];

/** The share of two lines that is their common start and end. */
function likeness(one: string, other: string): number {
  const shortest = Math.min(one.length, other.length);
  let [head, tail] = [0, 0];
  while (head < shortest && one[head] === other[head]) head++;
  while (head + tail < shortest && one[one.length - 1 - tail] === other[other.length - 1 - tail]) tail++;
  return (2 * (head + tail)) / (one.length + other.length || 1);
}

function inOrder(removed: DiffLine[], added: DiffLine[]): Pair[] {
  return Array.from({ length: Math.max(removed.length, added.length) }, (_, at) => [removed[at], added[at]]);
}

/** Puts each removed line of one change beside the added line that most likely replaced it, keeping their order. */
export function pairLines(removed: DiffLine[], added: DiffLine[]): Pair[] {
  const comparisons = removed.length * added.length;
  if (comparisons < 2 || comparisons > MOST_COMPARISONS) return inOrder(removed, added);
  const was = removed.map((line) => line.text.trim());
  const now = added.map((line) => line.text.trim());
  const columns = now.length + 1;
  const scores = new Float64Array((was.length + 1) * columns);
  const best = (row: number, column: number): number => scores[row * columns + column] ?? 0;
  for (let row = was.length - 1; row >= 0; row--) {
    for (let column = now.length - 1; column >= 0; column--) {
      const like = likeness(was[row] ?? "", now[column] ?? "");
      const paired = like < LEAST_LIKENESS ? 0 : like + best(row + 1, column + 1);
      scores[row * columns + column] = Math.max(paired, best(row + 1, column), best(row, column + 1));
    }
  }
  const pairs: Pair[] = [];
  let [row, column, doneRows, doneColumns] = [0, 0, 0, 0];
  while (row < was.length && column < now.length) {
    if (best(row, column) === best(row, column + 1)) column++;
    else if (best(row, column) === best(row + 1, column)) row++;
    else {
      pairs.push(...inOrder(removed.slice(doneRows, row), added.slice(doneColumns, column)));
      pairs.push([removed[row++], added[column++]]);
      [doneRows, doneColumns] = [row, column];
    }
  }
  return [...pairs, ...inOrder(removed.slice(doneRows), added.slice(doneColumns))];
}
