// The long stretches that two versions of a large file share. Skipping them makes the cost follow the edit.
import type { Fingerprint } from "./fingerprint.ts";
import type { Region } from "./runs.ts";

/** Smaller texts are matched whole. */
const LARGE = 4000;
/** Lines beside an edit stay with the matcher, since they may be twins of the edited ones. */
const MARGIN = 200;
/** After an edit, this many equal lines show that the texts are in step again. */
const IN_STEP = 8;
const SEVERAL = -1;

function windowsFrom(hashes: Float64Array, start: number, reach: number): Map<number, number> {
  const starts = new Map<number, number>();
  for (let index = start; index < Math.min(start + reach, hashes.length - IN_STEP); index++) {
    let key = 0;
    for (let offset = 0; offset < IN_STEP; offset++)
      key = (Math.imul(key, 31) + ((hashes[index + offset] ?? 0) | 0)) | 0;
    starts.set(key, starts.has(key) ? SEVERAL : index);
  }
  return starts;
}

/** The nearest indexes at which the texts agree again. */
function nextAgreement(old: Float64Array, now: Float64Array, from: number, to: number): [number, number] | undefined {
  for (let reach = 64; reach <= 4096; reach *= 8) {
    const targets = windowsFrom(now, to, reach);
    for (const [key, start] of windowsFrom(old, from, reach)) {
      const target = targets.get(key) ?? SEVERAL;
      if (start !== SEVERAL && target !== SEVERAL && old[start] === now[target]) return [start, target];
    }
  }
  return undefined;
}

/** In order. None for texts that are not large. */
export function unchangedStretches({ hashes: old }: Fingerprint, { hashes: now }: Fingerprint): Region[] {
  if (Math.min(old.length, now.length) < LARGE) return [];
  const stretches: Region[] = [];
  const add = (from: number, to: number, length: number): void => {
    const [first, end] = [1 + MARGIN, 1 + length - MARGIN];
    if (end - first > MARGIN)
      stretches.push({ from: from + first, fromEnd: from + end, to: to + first, toEnd: to + end });
  };
  let [from, to] = [0, 0];
  for (let next: [number, number] | undefined = [0, 0]; next; next = nextAgreement(old, now, from, to)) {
    const [start, target] = next;
    let length = 0;
    while (start + length < old.length && old[start + length] === now[target + length]) length++;
    add(start, target, length);
    [from, to] = [start + length, target + length];
  }
  const most = Math.min(old.length - from, now.length - to);
  let tail = 0;
  while (tail < most && old[old.length - 1 - tail] === now[now.length - 1 - tail]) tail++;
  add(old.length - tail, now.length - tail, tail);
  return stretches;
}
