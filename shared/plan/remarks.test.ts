import { expect, test } from "bun:test";
import { locate } from "./remarks.ts";

const lineOf = (line, before, after) => locate({ line, quote: [before[line - 1]] }, [...after], [...before])?.line;

test("a comment follows its line through the person's edit", () => {
  expect(lineOf(2, "abc", "abc")).toBe(2);
  expect(lineOf(2, "abc", "xyabc")).toBe(4);
});

test("a comment whose line was rewritten, or cannot be told from a twin, has no place", () => {
  expect(lineOf(2, "abc", "axc")).toBeUndefined();
  expect(lineOf(2, "abcb", "acb")).toBeUndefined();
  expect(lineOf(2, "abc", "xabcb")).toBeUndefined();
  expect(lineOf(2, "abbc", "abc")).toBeUndefined();
  expect(lineOf(4, "abcb", "xyabcb")).toBeUndefined();
});

test("in the text that it was written on, a twin makes no difference", () => {
  expect(lineOf(4, "abcb", "abcb")).toBe(4);
});
