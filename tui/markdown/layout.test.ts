import { expect, test } from "bun:test";
import fc from "fast-check";
import { rowWidth } from "../draw/text.ts";
import { MarkdownText, renderMarkdown } from "./layout.ts";

const plain = (row) =>
  row
    .map((part) => part.text)
    .join("")
    .trimEnd();
const shown = (markdown, width = 60) => renderMarkdown(markdown, width).map(plain);
const numbered = (markdown, width) =>
  [...new MarkdownText(markdown).rows(width, 4)]
    .filter((row) => !row.filler)
    .map((row) => [row.line, row.endLine, plain(row.row)]);

test("lists nest, keep their numbers, and hang their wrapped text", () => {
  expect(
    shown("3. one two three four\n   - inner\n7. last\n\n- [ ] open\n- [x] done\n\n> quoted\n>\n> more", 16),
  ).toEqual([
    "3. one two three",
    "   four",
    "   ◦ inner",
    "7. last",
    "",
    "☐ open",
    "✓ done",
    "",
    "▎ quoted",
    "▎",
    "▎ more",
  ]);
});

test("each row knows its lines, also where hard-wrapped prose is reflowed", () => {
  const long = `${"word ".repeat(13)}end`;
  expect(numbered(`## Head\r\n\r\n${long}\r\ntail\r\nown line\r\n\r\n\`\`\`\r\ncode\r\n\`\`\``, 40)).toEqual([
    [1, 1, "Head"],
    [3, 3, "word word word word word word word word"],
    [3, 4, "word word word word word end tail"],
    [5, 5, "own line"],
    [8, 8, " code"],
  ]);
});

test("a table is a grid, wraps its widest column, and becomes records when it must", () => {
  const table = "| Step | Cost |\n|---|--:|\n| add the index today | 5 |";
  expect(shown(table)).toEqual([
    "Step                │ Cost",
    "────────────────────┼─────",
    "add the index today │    5",
  ]);
  expect(shown(table, 20).slice(2)).toEqual(["add the index │    5", "today         │"]);
  expect(shown(table, 12).slice(2)).toEqual(["Step: add", "the index", "today", "Cost: 5"]);
});

test("code is highlighted, and a hex colour gets a chip that an issue number does not", () => {
  const [, code] = renderMarkdown("```ts\nconst a = 1;\n```", 40);
  expect(code.find((part) => part.text.includes("const")).fg).toBe("keyword");
  const chips = renderMarkdown("Use `#0af` and #FF8800, as #123 and a#bcd ask.", 80)[0].filter((part) =>
    part.text.includes("█"),
  );
  expect(chips.map((chip) => chip.fg)).toEqual(["#00aaff", "#ff8800"]);
});

test.each([
  ["an HTML comment", "<!-- secret -->"],
  ["a script", "<script>secret()</script>"],
  ["a link's address", "[docs](command:secret)"],
  ["a link's title", '[docs](https://example.invalid "secret")'],
  ["an image", "![logo](https://example.invalid/secret.png)"],
  ["a link definition", "[//]: # (secret)"],
  ["a cell past the last column", "| a |\n|---|\n| b | secret |"],
  ["a fence's info", "```ts secret\nx\n```"],
  ["deep nesting", `${"> ".repeat(150)}secret`],
  ["deep sections", `${"<details>\n".repeat(150)}secret`],
  ["front matter's comment", "---\na: 1\n# secret\n---"],
  ["a section's attribute", '<details title="secret">\n\nbody\n</details>'],
  ["words after a summary", "<details><summary>a</summary>secret</details>"],
  ["words after an alert's mark", "> [!NOTE] secret"],
])("%s is not hidden", (_, markdown) => {
  expect(shown(markdown, 400).join("\n")).toContain("secret");
});

test("escape sequences, bidi controls and invisible letters become marks", () => {
  expect(shown("\ufeffa\x1b[2Jb\u202ec\u{e0041}&#27;")).toEqual(["a␛[2Jb‹U+202E›c‹U+E0041›&#27;"]);
});

test("front matter has one key a line, and a text that only opens with a rule has none", () => {
  expect(numbered("---\r\ntitle: Add a cache\r\ntags:\r\n  - api\r\n---\r\n# Head", 40)).toEqual([
    [2, 2, " title: Add a cache"],
    [3, 3, " tags:"],
    [4, 4, "   - api"],
    [6, 6, "Head"],
  ]);
  expect(shown("---\n**Prose**\n\n---", 10)).toEqual(["──────────", "", "Prose", "", "──────────"]);
});

test("an alert has its name and colour, and its text keeps its lines", () => {
  const markdown = "> [!WARNING]\n> Drops the table.\n\n> Not [!NOTE]";
  expect(numbered(markdown, 40)).toEqual([
    [1, 1, "▎ Warning"],
    [2, 2, "▎ Drops the table."],
    [4, 4, "▎ Not [!NOTE]"],
  ]);
  expect(renderMarkdown(markdown, 40)[0].map(({ fg }) => fg)).toEqual(["warning", "warning"]);
});

test.each([
  "<details>\n<summary>Risks</summary>\n\nfew\n\n</details>\n\nafter",
  "<details open><summary><b>Risks</b></summary>\nfew\n</details>\nafter",
  "<details>\n  <summary>\n  Risks\n  </summary>\nfew</details>\n\nafter",
  "<details><summary>Risks</summary>few</details>\n\nafter",
])("<details> is a section that shows its text (%#)", (markdown) => {
  expect(shown(markdown)).toEqual(["▾ Risks", "│ few", "", "after"]);
  const line = markdown.split("\n").findIndex((text) => text.includes("few")) + 1;
  expect(numbered(markdown, 40)[1]).toEqual([line, line, "│ few"]);
});

test("a section that is never closed ends with its list item, and code cannot close one", () => {
  expect(shown("- <details>\n\n  ```\n  </details>\n  ```\n- next").filter(Boolean)).toEqual([
    "• ▾ Details",
    "  │  </details>",
    "• next",
  ]);
});

test.each([60, 76, 104])("a six-column table keeps its words whole, and each row its line, in %d columns", (width) => {
  const rows = [
    ["Component", "Responsibility", "File", "Risk", "Owner", "Verification"],
    ["Authentication", "Validates incoming tokens", "src/auth/middleware.ts", "low", "platform", "integration tests"],
    ["Cache", "Invalidation<br>Eviction", "src/cache.ts", "medium", "storage", "benchmarks"],
  ];
  const table = rows.map((cells) => `| ${cells.join(" | ")} |`).toSpliced(1, 0, "|-|-|-|-|-|-|");
  const drawn = numbered(table.join("\n"), width);
  for (const [line, cells] of [3, 4].map((line) => [line, rows[line - 2]])) {
    const words = drawn.filter(([at]) => at === line).flatMap(([, , text]) => text.split(" "));
    expect(words).toEqual(expect.arrayContaining(cells.join(" ").split(/ |<br>/)));
  }
});

test("any text fits its width, keeps its words, and has its rows in the order of its lines", () => {
  const syntax = [
    "\n",
    "\n\n",
    "# ",
    "- ",
    "1. ",
    "> ",
    "  ",
    "\t",
    "|",
    "\n|-|-|\n",
    "```",
    "`",
    "**",
    "_",
    "[",
    "](",
    ")",
    "![",
    "<",
    ">",
    "\\",
    "日本",
    "👩‍💻",
    "\x1b",
    "#abc ",
    "[x] ",
    "---",
    "---\nQ: ",
    "[!NOTE]",
    "<details>",
    "<summary>",
    "</summary>",
    "</details>",
    "<br>",
  ];
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...syntax, "Q", "Q", "Q"), { maxLength: 60, size: "max" }),
      fc.integer({ min: 8, max: 60 }),
      (parts, width) => {
        const markdown = parts.join("");
        const rows = [...new MarkdownText(markdown).rows(width, 4)];
        const count = (text) => text.split("Q").length;
        expect(count(rows.map(({ row }) => plain(row)).join(""))).toBeGreaterThanOrEqual(count(markdown));
        for (const { row } of rows) expect(rowWidth(row)).toBeLessThanOrEqual(width);
        const lines = rows.filter((row) => !row.filler).map((row) => row.line);
        expect(lines).toEqual(lines.toSorted((a, b) => a - b));
      },
    ),
    { seed: 1, numRuns: 1500 },
  );
});
