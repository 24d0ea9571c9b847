import { expect, test } from "bun:test";
import fc from "fast-check";
import { cleanMarkdown, titleOf } from "./markdown.ts";

test.each([
  ["intro\n\n## The title ##\n# Later", "The title"],
  ["```sh\n# a comment\n```\nThe title\n===", "The title"],
  ["---\ntitle: The title\nowner: me\n---\n# Other", "The title"],
  ['---\ntitle: "The \\"title\\""\n---\n', 'The "title"'],
  ["---\ntitle: >-\n  The\n  title\n---\n", "The title"],
  ["---\ntitle: Plan: fix #12\n---\n", "Plan: fix #12"],
  ["---\nowner: me\n# a comment\n---\n\nThe title", "The title"],
  ["- step\n\n  ```sh\n  # a comment\n  ```\n# The title", "The title"],
  ["\n  The   title\nand more", "The title"],
])(
  "the title is the front matter's, the first heading outside code, or else the first line (%#)",
  (markdown, title) => {
    expect(titleOf(markdown)).toBe(title);
  },
);

test("whatever the text, a plan has a title of one short line", () => {
  const piece = fc.constantFrom(..."#= \t\r\n\ufeff\u2028🙂", "```", "~~~", "word", "long ".repeat(30));
  const hasTitle = fc.property(fc.string({ unit: piece, maxLength: 30 }), (text) => {
    fc.pre(text.trim() !== "");
    expect(titleOf(cleanMarkdown(text))).toMatch(/^\S.{0,120}$/u);
  });
  fc.assert(hasTitle, { seed: 7, numRuns: 3000 });
});
