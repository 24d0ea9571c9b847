import { expect, test } from "bun:test";
import { traceBack } from "./trace.ts";

const inserted = (at, count) => ({ start: at, oldEnd: at, newEnd: at + count });

test("a marker is traced exactly through edits above it, below it and within its line", () => {
  const edits = [inserted(2, 3), inserted(20, 5), inserted(13, 0), { start: 0, oldEnd: 2, newEnd: 0 }];
  expect(traceBack(11, edits)).toEqual({ first: 10, last: 10 });
});

test("a marker at the end of a replaced stretch can have been anywhere in it", () => {
  expect(traceBack(14, [{ start: 3, oldEnd: 9, newEnd: 12 }, inserted(0, 2)])).toEqual({ first: 3, last: 9 });
});

test("a line that may have been noted before an edit stands for both places", () => {
  const twoLinesOnTop = { start: 0, oldEnd: 0, newEnd: 2 };
  expect(traceBack(462, [twoLinesOnTop], 1)).toEqual({ first: 460, last: 460 });
  expect(traceBack(462, [twoLinesOnTop], 0)).toEqual({ first: 460, last: 462 });
});
