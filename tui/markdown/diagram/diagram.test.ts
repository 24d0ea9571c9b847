import { expect, test } from "bun:test";
import fc from "fast-check";
import { diagramRows } from "./diagram.ts";
import { readGraph } from "./read-graph.ts";

const draw = (source, width) =>
  diagramRows({ lines: source.split("\n"), firstLine: 1, info: "mermaid" }, width)?.map(({ row }) =>
    row
      .map((part) => part.text)
      .join("")
      .trimEnd(),
  );
const edges = (source) =>
  readGraph(source.split("\n"))?.edges.map((edge) => `${edge.from.label}>${edge.label}>${edge.to.label}`);

test("edge labels get a row of their own, clear of every border", () => {
  expect(draw("graph TD\nA{Cached?} -->|yes| B[Serve]\nA -->|no| C(Fetch)", 21)).toEqual([
    "     ◇─────────◇",
    "     │ Cached? │",
    "     ◇────┬────◇",
    "    ╭─────┴─────╮",
    "   yes         no",
    "    ▼           ▼",
    "┌───────┐   ╭───────╮",
    "│ Serve │   │ Fetch │",
    "└───────┘   ╰───────╯",
  ]);
});

test("a sideways chart wraps its labels, then turns upright, then gives up", () => {
  const source = "graph LR\nA[read the old records] --> B[write the new records]";
  expect(draw(source, 80)[1]).toContain("│ read the old records ├──▶│ write the new records │");
  expect(draw(source, 40).join("\n")).toContain("▶");
  expect(draw(source, 16).join("\n")).toContain("▼");
  expect(draw("graph TD\nA --> B & C & D & E", 16)).toBeUndefined();
});

test("edges are read however they are spaced, and a label may come after its node's first use", () => {
  expect(edges('graph TD; A-->B;B-- no -->C & D\nC-.->|a; b|A\nD["x (y)"]')).toEqual([
    "A>>B",
    "B>no>C",
    "B>no>x (y)",
    "C>a; b>A",
  ]);
  expect(edges("stateDiagram-v2\n[*] --> On\nOn --> [*]: off")).toEqual(["●>>On", "On>off>◉"]);
});

test("a statement that is not understood refuses the diagram", () => {
  for (const statement of ["A --o B", "A --> B and more", "A[open", "end"])
    expect(edges(`graph TD\n${statement}`)).toBeUndefined();
});

test("any graph that is drawn fits, and shows every node and label", () => {
  const edge = fc.tuple(fc.nat(9), fc.constantFrom("-->", "---", "<-->", "-.->"), fc.boolean(), fc.nat(9));
  let drawn = 0;
  fc.assert(
    fc.property(
      fc.constantFrom("TD", "LR", "BT", "RL"),
      fc.array(edge, { minLength: 1, maxLength: 12 }),
      (direction, list) => {
        const lines = list.map(
          ([from, arrow, labelled, to], index) => `n${from} ${arrow}${labelled ? `|語${index}e|` : ""} n${to}`,
        );
        const rows = draw([`graph ${direction}`, ...lines].join("\n"), 100);
        if (!rows) return;
        drawn++;
        for (const word of lines.join(" ").match(/n\d|語\d+e/g)) expect(rows.join("\n")).toContain(word);
        for (const row of rows) expect(Bun.stringWidth(row)).toBeLessThanOrEqual(100);
      },
    ),
    { seed: 1, numRuns: 200 },
  );
  expect(drawn).toBeGreaterThan(190);
});

test("no text makes the reader or the drawing throw", () => {
  const part = fc.constantFrom(
    "A",
    "B",
    "-->",
    "--",
    "|",
    "[",
    "]",
    "(",
    ")",
    '"',
    ";",
    "\n",
    " ",
    "&",
    "subgraph ",
    "end",
    "<br>",
    "==>",
  );
  fc.assert(
    fc.property(fc.array(part, { maxLength: 12 }), (parts) => {
      for (const row of draw(`graph LR\n${parts.join("")}`, 40) ?? [])
        expect(Bun.stringWidth(row)).toBeLessThanOrEqual(40);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
