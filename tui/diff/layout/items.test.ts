import { expect, test } from "bun:test";
import fc from "fast-check";
import { layOut } from "./items.ts";
import { pairLines } from "./pairs.ts";

const texts = (pairs) => pairs.map((pair) => pair.map((line) => line?.text));
const lines = (kind, ...all) => all.map((text) => ({ kind, text }));

test("a removed line is paired with the added line that is like it, not the first", () => {
  const pairs = pairLines(lines("removed", "return total;"), lines("added", "// why", "return total + 1;", "}"));
  expect(texts(pairs)).toEqual([
    [undefined, "// why"],
    ["return total;", "return total + 1;"],
    [undefined, "}"],
  ]);
});

test("pairing keeps every line once, and in order", () => {
  const some = fc.array(fc.stringMatching(/^[ab ]{0,5}$/), { maxLength: 8 });
  const check = (was, now) => {
    const pairs = texts(pairLines(lines("removed", ...was), lines("added", ...now)));
    expect([0, 1].map((side) => pairs.flatMap((pair) => pair[side] ?? []))).toEqual([was, now]);
  };
  fc.assert(fc.property(some, some, check), { seed: 1 });
});

test("whatever is revealed, each line is shown or folded exactly once, under its own numbers", () => {
  const text = Array.from({ length: 40 }, (_, index) => `line ${index + 1}`);
  const blocks = [
    {
      index: 1,
      oldStart: 9,
      oldCount: 0,
      newStart: 10,
      newCount: 1,
      lines: [{ kind: "added", newLine: 10, text: text[9] }],
    },
    {
      index: 2,
      oldStart: 25,
      oldCount: 1,
      newStart: 25,
      newCount: 0,
      lines: [{ kind: "removed", oldLine: 25, text: "" }],
    },
  ];
  const file = { diff: { path: "a", status: "modified", blocks }, texts: { new: text }, threads: [] };
  const range = fc.record({
    side: fc.constantFrom("old", "new"),
    from: fc.integer({ min: -3, max: 45 }),
    to: fc.nat(45),
  });
  const check = (revealed, sideBySide) => {
    const items = layOut(file, {
      revealed,
      sideBySide,
      wholeFile: false,
      opened: new Set(),
      drafts: [],
      foldedMoves: [],
    });
    const covered = items.flatMap(
      (item) => item.new?.text ?? (item.hidden ? text.slice(item.hidden.from - 1, item.hidden.to) : []),
    );
    expect(covered).toEqual(text);
    expect(items.flatMap((item) => (item.kind === "fold" && item.block?.index) || [])).toEqual([1, 2]);
    for (const { oldLine, newLine } of items.flatMap((item) => (item.old && item.new) || [])) {
      expect(oldLine).toBe(newLine > 10 && newLine <= 25 ? newLine - 1 : newLine);
    }
  };
  fc.assert(fc.property(fc.array(range, { maxLength: 4 }), fc.boolean(), check), { seed: 1 });
});
