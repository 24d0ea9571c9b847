import { expect, test } from "bun:test";
import { Highlighter, highlighted } from "./highlight.ts";

test.each([
  ["ts", ["/* a", "b */ const é = `x`; // 日本", "", "f(\r'y')", "z".repeat(5000), "if (a) {}"]],
  ["python", ['def f(x):\t"""doc', 'more"""', "  return None  # why"]],
  [undefined, ["plain", ""]],
])("a short text in %s gets the colours that a long one gets", (language, lines) => {
  const looks = (row) =>
    row.flatMap(({ text, ...style }) => [...text].map((letter) => [letter, letter.trim() ? style : {}]));
  const lazy = new Highlighter([...lines, ...Array(100).fill(" ".repeat(1000))], language);
  expect(highlighted(lines, language).map(looks)).toEqual(lines.map((_, index) => looks(lazy.line(index))));
});
