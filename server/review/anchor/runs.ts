import type { Outline } from "./outline.ts";

/** Consecutive lines that are equal in both texts. */
export interface Run {
  from: number;
  to: number;
  length: number;
}

/** Lines of each text, up to but without the ends. */
export interface Region {
  from: number;
  fromEnd: number;
  to: number;
  toEnd: number;
}

export interface Found {
  /** In the order of the first text. They may overlap at their ends, but none lies within another. */
  runs: Run[];
  /** For a line that, with its two neighbours, occurs once in each text: where. */
  framed: Map<number, number>;
  /** Lines in the middle of a longer stretch that occurs once in each text. */
  cores: Set<number>;
}

const FRAME = 3;
/** The longer windows are for texts made of few distinct lines. */
const WINDOWS = [1, FRAME, 9, 27];
const SEVERAL = -1;
const MULTIPLIER = 0x9e3779b1;

/** Each window's rolling hash, with where it starts. */
function windowStarts(text: Outline, start: number, end: number, size: number): Map<number, number> {
  const starts = new Map<number, number>();
  const mixed = (line: number): number => {
    const spread = Math.imul(text.id(line) + 1, 0x85ebca6b);
    return spread ^ (spread >>> 15);
  };
  let leaving = 1;
  for (let step = 0; step < size; step++) leaving = Math.imul(leaving, MULTIPLIER);
  for (let line = start, hash = 0; line < end; line++) {
    hash = (Math.imul(hash, MULTIPLIER) + mixed(line)) | 0;
    if (line - size >= start) hash = (hash - Math.imul(mixed(line - size), leaving)) | 0;
    if (line - size + 1 >= start) starts.set(hash, starts.has(hash) ? SEVERAL : line - size + 1);
  }
  return starts;
}

/** The longest runs around whatever occurs exactly once in each text. No run can pass another's seed, so this is linear. */
export function findRuns(from: Outline, to: Outline, region: Region): Found {
  const found: Found = { runs: [], framed: new Map(), cores: new Set() };
  const latestByShift = new Map<number, Run>();
  const seen = new Map<string, Run>();

  function runThrough(start: number, target: number): Run {
    const shift = target - start;
    const latest = latestByShift.get(shift);
    if (latest && latest.from <= start && start < latest.from + latest.length) return latest;
    const equal = (line: number): boolean => from.id(line) === to.id(line + shift);
    let [first, end] = [start, start];
    while (first > region.from && first + shift > region.to && equal(first - 1)) first--;
    while (end < region.fromEnd && end + shift < region.toEnd && equal(end)) end++;
    const run = seen.get(`${first} ${shift}`) ?? { from: first, to: first + shift, length: end - first };
    latestByShift.set(shift, run);
    return run;
  }

  const kept = new Set<Run>();
  for (const size of WINDOWS) {
    const targets = windowStarts(to, region.to, region.toEnd, size);
    for (const [hash, start] of windowStarts(from, region.from, region.fromEnd, size)) {
      const target = targets.get(hash) ?? SEVERAL;
      if (start === SEVERAL || target === SEVERAL || (size === 1 && from.isBlank(start))) continue;
      const run = runThrough(start, target);
      if (start + size > run.from + run.length) continue;
      if (!kept.has(run)) seen.set(`${run.from} ${target - start}`, run);
      kept.add(run);
      if (size === FRAME) found.framed.set(start + 1, target + 1);
      else if (size > FRAME) found.cores.add(start + (size >> 1));
    }
  }
  found.runs = [...kept].sort((a, b) => a.from - b.from);
  return found;
}

/** The lines that, with their two neighbours, occur once in the text. */
export function uniquelyFramed(text: Outline): Set<number> {
  const starts = [...windowStarts(text, 0, text.end + 1, FRAME).values()];
  return new Set(starts.filter((start) => start !== SEVERAL).map((start) => start + 1));
}
