// The places where two texts have the same content, and only break it into lines differently.
import { BLANK, contentLength, type Fingerprint, joinedHash } from "./fingerprint.ts";
import type { Region } from "./runs.ts";

const MOST_LINES = 200;
const SEVERAL = -1;

/** A line with content, and the lines without any that follow it, such as a `);`. */
interface Piece {
  line: number;
  end: number;
  hash: number;
  taken: boolean;
}

function piecesOf({ hashes }: Fingerprint): Piece[] {
  const pieces: Piece[] = [];
  hashes.forEach((hash, index) => {
    if (hash === BLANK) return;
    const last = pieces.at(-1);
    if (last && last.hash > 0 && contentLength(hash) === 0) last.end = index + 2;
    else pieces.push({ line: index + 1, end: index + 2, hash, taken: false });
  });
  return pieces;
}

function indexesByHash(pieces: Piece[]): Map<number, number> {
  const indexes = new Map<number, number>();
  for (const [index, { hash }] of pieces.entries()) indexes.set(hash, indexes.has(hash) ? SEVERAL : index);
  return indexes;
}

/** The fewest pieces of each text, from these on in one direction, that have the same content. */
function equalPieces(
  old: Piece[],
  now: Piece[],
  from: number,
  to: number,
  step: -1 | 1,
): [Piece[], Piece[]] | undefined {
  const [was, is]: [Piece[], Piece[]] = [[], []];
  let surplus = 0;
  do {
    const fromOld = was.length === 0 || (is.length > 0 && surplus < 0);
    const piece = fromOld ? old[from + step * was.length] : now[to + step * is.length];
    if (!piece || piece.taken || piece.hash < 0 || was.length + is.length > MOST_LINES) return undefined;
    (fromOld ? was : is).push(piece);
    surplus += (fromOld ? 1 : -1) * contentLength(piece.hash);
  } while (surplus !== 0 || is.length === 0);
  if (step < 0) for (const pieces of [was, is]) pieces.reverse();
  const hashOf = (pieces: Piece[]): number | undefined =>
    pieces.length === 1 ? pieces[0]?.hash : joinedHash(pieces.map(({ hash }) => hash));
  return hashOf(was) === hashOf(is) ? [was, is] : undefined;
}

/** Walks outwards from the texts' ends and from each line that both have once, for as long as their content agrees. */
export function rewrapsBetween(from: Fingerprint, to: Fingerprint): Region[] {
  const [old, now] = [piecesOf(from), piecesOf(to)];
  const rewraps: Region[] = [];
  const walk = (index: number, target: number, step: -1 | 1): void => {
    for (
      let equal = equalPieces(old, now, index, target, step);
      equal;
      equal = equalPieces(old, now, index, target, step)
    ) {
      const [was, is] = equal;
      for (const pieces of equal) for (const piece of pieces) piece.taken = true;
      const [first, fromEnd, to, toEnd] = [
        was[0]?.line ?? 0,
        was.at(-1)?.end ?? 0,
        is[0]?.line ?? 0,
        is.at(-1)?.end ?? 0,
      ];
      if (was.length + is.length > 2 || fromEnd - first !== toEnd - to)
        rewraps.push({ from: first, fromEnd, to, toEnd });
      index += step * was.length;
      target += step * is.length;
    }
  };
  const targets = indexesByHash(now);
  for (const [hash, index] of indexesByHash(old)) {
    const target = targets.get(hash) ?? SEVERAL;
    if (index === SEVERAL || target === SEVERAL || old[index]?.taken) continue;
    walk(index, target, 1);
    walk(index - 1, target - 1, -1);
  }
  walk(0, 0, 1);
  walk(old.length - 1, now.length - 1, -1);
  return rewraps;
}
