// Makes one diff of several that follow each other, without the file: only the lines that they quote are known.
import { structuredPatch } from "diff";
import { HUNK_HEADER } from "./sections.ts";

/** Past this many changed lines, a stretch is shown as replaced whole: finding the shortest diff would take too long. */
const LONGEST_EDIT = 2000;

/** Lines of the original file that no diff has quoted. */
interface Gap {
  first: number;
  count: number;
}

/** A file as far as it is known. A line has its line ending, and the last gap is endless. */
type Pieces = (string | Gap)[];

interface Hunk {
  /** How many lines come before it. */
  skipped: number;
  lines: { sign: string; text: string }[];
}

function parse(lines: string[]): Hunk[] {
  const hunks: Hunk[] = [];
  for (const line of lines) {
    const header = HUNK_HEADER.exec(line);
    const previous = hunks.at(-1)?.lines.at(-1);
    if (header) hunks.push({ skipped: Number(header[1]) - (header[2] === "0" ? 0 : 1), lines: [] });
    else if (!line.startsWith("\\")) hunks.at(-1)?.lines.push({ sign: line.charAt(0), text: `${line.slice(1)}\n` });
    else if (previous) previous.text = previous.text.replace(/\n$/, "");
  }
  return hunks;
}

/** Adds to `original` the lines that it quotes for the first time. Nothing if the hunks do not fit. */
function apply(pieces: Pieces, hunks: Hunk[], original: Map<number, string>): Pieces | undefined {
  const rest = pieces.toReversed();
  const result: Pieces = [];
  let passed = 0;
  const take = (most: number): string | Gap => {
    const piece = rest.pop() as string | Gap;
    const count = typeof piece === "string" ? 1 : Math.min(most, piece.count);
    passed += count;
    if (typeof piece === "string") return piece;
    if (count < piece.count) rest.push({ first: piece.first + count, count: piece.count - count });
    return { first: piece.first, count };
  };
  for (const { skipped, lines } of hunks) {
    while (passed < skipped) result.push(take(skipped - passed));
    for (const { sign, text } of lines) {
      const there = sign === "+" ? text : take(1);
      if (typeof there !== "string") original.set(there.first, text);
      else if (there !== text) return undefined;
      if (sign !== "-") result.push(text);
    }
  }
  return result.concat(rest.reverse());
}

/** The hunks of a stretch that is known on both sides, and starts at these lines. */
function hunksOfStretch(before: string[], after: string[], oldLine: number, newLine: number): string[] {
  const whole = (sign: string, lines: string[]): string[] =>
    lines.flatMap((line) =>
      line.endsWith("\n") ? sign + line.slice(0, -1) : [sign + line, "\\ No newline at end of file"],
    );
  const options = { context: 3, maxEditLength: LONGEST_EDIT };
  const hunks = structuredPatch("", "", before.join(""), after.join(""), "", "", options)?.hunks ?? [
    {
      oldStart: 1,
      oldLines: before.length,
      newStart: 1,
      newLines: after.length,
      lines: [...whole("-", before), ...whole("+", after)],
    },
  ];
  const range = (first: number, start: number, count: number): string => `${first + start - (count ? 1 : 2)},${count}`;
  return hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${range(oldLine, oldStart, oldLines)} +${range(newLine, newStart, newLines)} @@`,
    ...lines,
  ]);
}

/** Each step is one diff's lines from its first `@@` on, and so is the result. Nothing if a step does not fit. */
export function combineHunks(steps: string[][]): string[] | undefined {
  const original = new Map<number, string>();
  let pieces: Pieces | undefined = [{ first: 1, count: Infinity }];
  for (const step of steps) pieces &&= apply(pieces, parse(step), original);
  if (!pieces) return undefined;
  const stretches: string[][] = [];
  let [oldLine, newLine] = [1, 1];
  let after: string[] = [];
  for (const piece of pieces) {
    if (typeof piece === "string") {
      after.push(piece);
      continue;
    }
    const before = Array.from({ length: piece.first - oldLine }, (_, at) => original.get(oldLine + at) ?? "");
    stretches.push(hunksOfStretch(before, after, oldLine, newLine));
    oldLine = piece.first + piece.count;
    newLine += after.length + piece.count;
    after = [];
  }
  return stretches.flat();
}
