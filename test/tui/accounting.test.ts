// Nothing drops out of the stream unannounced.
import { expect, test } from "bun:test";
import { structuredPatch } from "diff";
import fc from "fast-check";
import { layOut } from "../../tui/diff/layout/items.ts";
import { foldRow } from "../../tui/diff/rows/file-rows.ts";
import { Review } from "../../tui/model/review.ts";

const SEEDED = { seed: 16, numRuns: 300 };
const text = fc.array(fc.constantFrom("a", "b", "c", "d", "e", "f"), { maxLength: 40 });
const KINDS = { " ": "context", "+": "added", "-": "removed" };

function blocksOf(before, after) {
  const { hunks } = structuredPatch(
    "",
    "",
    ...[before, after].map((lines) => lines.map((line) => `${line}\n`).join("")),
    "",
    "",
    { context: 1 },
  );
  return hunks.map(({ oldStart, oldLines, newStart, newLines, lines }, at) => {
    let [old, now] = [oldStart, newStart];
    return {
      ...{
        index: at + 1,
        heading: "",
        oldStart: oldStart - (oldLines ? 0 : 1),
        newStart: newStart - (newLines ? 0 : 1),
      },
      ...{ oldCount: oldLines, newCount: newLines },
      lines: lines.map(([sign, letter]) => ({
        ...{ kind: KINDS[sign], text: letter },
        ...{ oldLine: sign === "+" ? undefined : old++, newLine: sign === "-" ? undefined : now++ },
      })),
    };
  });
}

/** Cuts the changed lines into runs, and calls some of them moved. */
function movesAmong(changed, choices) {
  const moves = [];
  for (const [at, { side, number }] of changed.entries()) {
    const [choice, last] = [choices[at % choices.length], moves.at(-1)];
    if (choice === "goes on" && last?.side === side && last.to === number - 1) last.to = number;
    else if (choice !== "stays")
      moves.push({ side, from: number, to: number, foldable: true, other: { path: "b", line: 1 } });
  }
  return moves;
}

const placeOf = ({ kind, oldLine, newLine }) =>
  kind === "added" ? { side: "new", number: newLine } : { side: "old", number: oldLine };

test("every changed line of a file is shown once, or counted on the row of one fold", () => {
  const choices = fc.array(fc.constantFrom("goes on", "goes on", "starts", "stays"), { minLength: 1 });
  const range = fc.record({ side: fc.constantFrom("old", "new"), from: fc.nat(40), to: fc.nat(40) });
  let foldedInAll = 0;
  fc.assert(
    fc.property(
      text,
      text,
      choices,
      fc.array(range, { maxLength: 2 }),
      fc.boolean(),
      fc.boolean(),
      (before, after, how, revealed, sideBySide, wholeFile) => {
        const diff = { path: "a", status: "modified", blocks: blocksOf(before, after) };
        const changed = diff.blocks.flatMap(({ lines }) => lines.filter(({ kind }) => kind !== "context")).map(placeOf);
        const arrangement = {
          sideBySide,
          wholeFile,
          revealed,
          opened: new Set(),
          drafts: [],
          foldedMoves: movesAmong(changed, how),
        };
        const accounted = layOut({ diff, texts: { old: before, new: after }, threads: [] }, arrangement).flatMap(
          (item) => {
            if (item.kind === "code")
              return item.old === item.new ? [] : [item.old, item.new].filter(Boolean).map(placeOf);
            if (!item.moved) return [];
            const count = Number.parseInt(foldRow(item, diff, 10, 80).at(-1).text, 10);
            foldedInAll += count;
            return Array.from({ length: count }, (_, n) => ({ side: item.moved.side, number: item.moved.from + n }));
          },
        );
        const sorted = (places) => places.map(({ side, number }) => `${side} ${number}`).sort();
        expect(sorted(accounted)).toEqual(sorted(changed));
      },
    ),
    SEEDED,
  );
  expect(foldedInAll).toBeGreaterThan(500);
});

test("every changed file is in the stream, or counted with its lines as hidden", () => {
  const path = fc
    .array(fc.constantFrom("src", "test", "a"), { minLength: 1, maxLength: 3 })
    .map((parts) => `${parts.join("/")}.ts`);
  const file = fc.record({ path, additions: fc.nat(9), deletions: fc.nat(9), viewed: fc.boolean() });
  const filters = fc.record({
    words: fc.constantFrom("", "src", "!test", "a*.ts"),
    onlyUnviewed: fc.boolean(),
    onlyWithThreads: fc.boolean(),
  });
  const folders = fc.subarray(["src/", "test/a/"]);
  fc.assert(
    fc.property(
      fc.uniqueArray(file, { selector: ({ path }) => path }),
      filters,
      folders,
      path,
      (files, chosen, folded, visited) => {
        const review = new Review(undefined, { kind: "worktree" });
        review.snapshot = { files };
        review.narrow((narrowing) => Object.assign(narrowing, chosen, { foldedFolders: new Set(folded) }));
        review.visit(visited);
        const lines = (some) => some.reduce((sum, { additions, deletions }) => sum + additions + deletions, 0);
        const listed = review.entries.filter((entry) => files.includes(entry));
        expect([listed.length + review.hidden.files, lines([...listed, review.hidden])]).toEqual([
          files.length,
          lines(files),
        ]);
      },
    ),
    SEEDED,
  );
});
