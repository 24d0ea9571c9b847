// What is particular to viewing a part of a file.
import type { Block, DiffLine } from "../../../shared/protocol/index.ts";

/**
 * Names each block by all that it shows but its line numbers, so that a mark outlasts edits elsewhere in the file.
 * Blocks that look the same are counted, since one of them says nothing of another.
 */
export function blockKeys(blocks: readonly Block[]): string[] {
  const hashes = blocks.map(({ heading, lines }) =>
    Bun.hash(JSON.stringify([heading, lines.map(({ kind, text, noNewline }) => [kind, text, noNewline])])).toString(36),
  );
  const twins = Map.groupBy(hashes.keys(), (at) => hashes[at]);
  return hashes.map((hash, at) => {
    const alike = twins.get(hash) ?? [];
    return `${hash} ${alike.indexOf(at)}/${alike.length}`;
  });
}

/** Whether every changed line of a block lies in the stretch that another shows, as with whitespace changes hidden. */
export function liesWithin({ lines }: Block, shown: Block): boolean {
  const isIn = (line: number | undefined, start: number, count: number): boolean =>
    line === undefined || (line >= start && line < start + count);
  return lines.every(
    ({ kind, oldLine, newLine }) =>
      kind === "context" ||
      (isIn(oldLine, shown.oldStart, shown.oldCount) && isIn(newLine, shown.newStart, shown.newCount)),
  );
}

/** The blocks on screen with their marks. `marked` is of `real`, which are other blocks if whitespace is hidden. */
export function withViewed(shown: Block[], real: readonly Block[], marked: readonly boolean[]): Block[] {
  if (!marked.includes(true)) return shown;
  const end = ({ newStart, newCount }: Block): number => newStart + newCount;
  const isViewed = (block: Block, at: number): boolean | undefined =>
    shown === real
      ? marked[at]
      : real.every((other, index) => marked[index] || end(other) <= block.newStart || end(block) <= other.newStart) &&
        real.some((other, index) => marked[index] && end(other) >= block.newStart && end(block) >= other.newStart);
  return shown.map((block, at) => (isViewed(block, at) ? { ...block, viewed: true } : block));
}

/** With their endings, and byte for byte. */
const linesOf = (bytes: Buffer): string[] => bytes.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? [];

/** How a removed line is told from others of its text: by the new file's line that follows it. */
function removals(blocks: readonly Block[]): Map<DiffLine, string> {
  const places = new Map<DiffLine, string>();
  for (const { lines, newStart, newCount } of blocks) {
    let next = newStart + Math.max(newCount, 1);
    for (const line of lines.toReversed()) {
      if (line.kind === "context") next = line.newLine ?? next;
      else if (line.kind === "removed") places.set(line, `${next} ${line.text}`);
    }
  }
  return places;
}

/**
 * `seen`, with those of its changes to `now` that the person was shown. `unseen` is the diff between the two, and
 * `shown` is from any diff that also ends in `now`.
 */
export function withShownChanges(seen: Buffer, now: Buffer, unseen: readonly Block[], shown: readonly Block[]): Buffer {
  const [before, after] = [linesOf(seen), linesOf(now)];
  const added = new Set(
    shown.flatMap(({ lines }) => lines.flatMap((line) => (line.kind === "added" ? line.newLine : []))),
  );
  const removed = new Set(removals(shown).values());
  const dropped = new Set([...removals(unseen)].flatMap(([line, place]) => (removed.has(place) ? line.oldLine : [])));
  const result: string[] = [];
  let passed = 0;
  const keepThrough = (last: number): void => {
    for (; passed < last; passed++) if (!dropped.has(passed + 1)) result.push(before[passed] ?? "");
  };
  for (const { lines } of unseen)
    for (const { oldLine, newLine = 0 } of lines) {
      if (oldLine) keepThrough(oldLine);
      else if (added.has(newLine)) result.push(after[newLine - 1] ?? "");
    }
  keepThrough(before.length);
  const ended = result.map((line, at) => (line.endsWith("\n") || at === result.length - 1 ? line : `${line}\n`));
  return Buffer.from(ended.join(""), "latin1");
}
