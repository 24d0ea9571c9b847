import { expect, test } from "bun:test";
import { rowWidth } from "../draw/text.ts";
import { Diagrams } from "./diagram.ts";
import { MarkdownText } from "./layout.ts";

/** Lays a diagram out, waits for its picture, and lays it out again. */
async function drawn(source, width = 76, info = "mermaid") {
  const done = Promise.withResolvers();
  const diagrams = new Diagrams(() => diagrams.isDrawing || done.resolve());
  const markdown = new MarkdownText(`\`\`\`${info}\n${source}\n\`\`\``, diagrams);
  const rows = () => [...markdown.rows(width, 4)];
  const text = () =>
    rows()
      .map(({ row }) => row.map((part) => part.text).join(""))
      .join("\n");
  const meanwhile = text();
  await done.promise;
  for (const { row } of rows()) expect(rowWidth(row)).toBeLessThanOrEqual(width);
  return { diagrams, rows, text, meanwhile };
}

test("a small flowchart fits an 80-column terminal, on its source's lines, and is its source until it is drawn", async () => {
  const { text, rows, meanwhile, diagrams } = await drawn(`flowchart TD
A[Plan drafted] --> B[Plan Review modal]
B --> C{User action}
C -->|Approve| D[Switch to implementation agent]
C -->|Edit| E[Use edited Markdown]
C -->|Reject| F[Revise plan]`);
  expect(meanwhile).toContain("B --> C{User action}");
  expect(text()).toMatch(/Plan drafted.*User action.*Approve +Edit +Reject.*│ Revise plan │/s);
  expect(text()).not.toContain("-->");
  expect(new Set(rows().map(({ line, endLine }) => `${line}-${endLine}`))).toEqual(new Set(["2-7"]));
  expect(diagrams.canScroll({ line: 1, endLine: 8 })).toBe(false);
});

test.each([
  ["an arrow that points back", "classDiagram\nStore <-- Cache", /Store.*▲.*Cache/s, /▼/],
  ["a member with its type last", "classDiagram\nclass A {\n+id: string\n}", /\+id: string/, /string:/],
  ["an entity's alias", "erDiagram\nt[Team] {\nint id\n}\nt ||--o{ User : has", /Team.*has.*User/s, /│ +t +│/],
  ["an arrow with two heads", "sequenceDiagram\nApp<<->>Bus: sync", /│ App │ +│ Bus │.*◄─+►/s, /App<</],
  ["a note after a loop", "sequenceDiagram\nloop poll\nA->>B: hi\nend\nNote over A: done", /hi.*[┘╯].*done/s, /end/],
  [
    "seven steps across",
    "graph LR\nFetch-->Parse-->Check-->Build-->Package-->Publish-->Announce",
    /Fetch.*▼.*Announce/s,
    /›/,
  ],
])("%s is drawn as Mermaid means it", async (_, source, right, wrong) => {
  const { text } = await drawn(source);
  expect(text()).toMatch(right);
  expect(text()).not.toMatch(wrong);
});

test("a filled node has black or white text, whichever shows on its fill", async () => {
  const { rows } = await drawn("graph LR\nA[pale] --> B[deep]\nstyle A fill:#ffcccc,color:#eee\nstyle B fill:navy");
  const labels = rows().flatMap(({ row }) => row.filter(({ text }) => /pale|deep/.test(text)));
  expect(labels).toMatchObject([
    { fg: "#000000", bg: "#ffcccc" },
    { fg: "#ffffff", bg: "#000080" },
  ]);
});

test("a wide diagram scrolls to its far edge and back", async () => {
  const { text, diagrams } = await drawn("sequenceDiagram\nFirst->>Second: a long message\nSecond->>Last: another", 30);
  const lines = { line: 1, endLine: 5 };
  const atFirst = text();
  expect(atFirst).toMatch(/First.*›/);
  expect(atFirst).not.toContain("Last");
  expect(diagrams.canScroll({ line: 6, endLine: 9 })).toBe(false);
  for (let step = 0; step < 9; step++) diagrams.scroll(1, lines);
  expect(text()).toMatch(/‹.*│ Last │/);
  expect(text()).not.toContain("›");
  for (let step = 0; step < 9; step++) diagrams.scroll(-1, lines);
  expect(text()).toBe(atFirst);
});

test.each([
  ["a mistake", "sequenceDiagram\nA->>B: hi\noops", "Expected an arrow"],
  ["no kind", "A --> B", "a kind of diagram"],
  ["nothing", "graph TD", "nothing in it"],
  ["lines that would touch", "stateDiagram-v2\n[*] --> A\n[*] --> B\nA --> [*]\nB --> [*]", "run into each other"],
  ["too many links", `graph TD\n${"A --> B\n".repeat(501)}C`, "500"],
])("a diagram with %s is shown as its source, with the reason", async (_, source, reason) => {
  const { text } = await drawn(source, 200);
  expect(text()).toMatch(new RegExp(`^This diagram is shown as its source\\. .*${reason}`));
  expect(text()).toContain(source.split("\n").at(-1));
});

test("arrows that merge at a state diagram's end are drawn, above their source", async () => {
  const { text } = await drawn("stateDiagram-v2\n[*] --> A\nA --> [*]\nA --> B\nB --> [*]");
  expect(text()).toMatch(/│ A │.*│ B │.*◎.*Some arrows share a line.*B --> \[\*\]/s);
});

test("a picture that lacks something says so, above its source", async () => {
  const { text } = await drawn('gitGraph\ncommit id: "one"\ncommit id: "one"', 200);
  expect(text()).toMatch(/no longer drawn.*commit id: "one"/s);
});

test.each([
  ["a comment", "graph TD\n%% secret\nA --> B", "mermaid"],
  ["a label that is replaced", "graph TD\nA[secret]\nA[plain]", "mermaid"],
  ["a tooltip", 'graph TD\nA\nclick A "https://example.invalid" "secret"', "mermaid"],
  ["a fence's info", "graph TD\nA --> B", "mermaid secret"],
])("%s is not hidden by the picture", async (_, source, info) => {
  const { text } = await drawn(source, 76, info);
  expect(text()).toContain("secret");
  expect(text()).toContain("┌");
});

test("an escape that Mermaid decodes cannot act on the terminal", async () => {
  expect((await drawn("graph TD\nA[a#27;b]")).text()).toContain("a␛b");
});
