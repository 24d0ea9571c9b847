import { expect, test } from "bun:test";
import fc from "fast-check";
import { type Files, numbered, Repo } from "../support/repo.ts";

const BODY = "const total = sum(items);\nlog(total, items);\n\nreturn total * rate;\n";
const indented = (text: string): string => text.replace(/^(?=.)/gm, "    ");

test("a move is marked at both ends, into an untracked file, in a commit and under a strange name", async () => {
  const repo = new Repo({ "a.ts": `${numbered(5)}${BODY}` });
  const target = 'b/é "x" b/y.ts';
  repo.write({ "a.ts": numbered(5), [target]: `start\n${indented(BODY)}` });
  const movedIn = async (...args: string[]) =>
    (await repo.json(["file", ...args])).blocks.flatMap(({ lines }) => lines.flatMap(({ moved }) => moved ?? []));
  expect(await movedIn("a.ts")).toEqual([2, 3, 4, 5].map((line) => ({ path: target, line })));
  expect(await movedIn(target)).toEqual([6, 7, 8, 9].map((line) => ({ path: "a.ts", line })));
  repo.commit();
  const moves = await repo.client().request("move/list", { scope: { kind: "commit", revision: "HEAD" } });
  expect(moves).toMatchObject([
    { from: { path: "a.ts", line: 6 }, to: { path: target, line: 2 }, lines: 4, foldable: true },
  ]);
});

test("a change of indentation is no move by itself, and is not folded where it may have meaning", async () => {
  const other = (word: string): string => BODY.replaceAll("total", word);
  const repo = new Repo({
    "a.ts": BODY,
    "a.py": `${numbered(9)}${other("one")}`,
    "c.yml": `${other("two")}${numbered(9)}`,
  });
  repo.write({
    "a.ts": indented(BODY),
    "a.py": `${indented(other("one"))}${numbered(9)}`,
    "c.yml": `${numbered(9)}${other("two")}`,
  });
  const moves = await repo.client().request("move/list", {});
  expect(moves.map(({ to, foldable }) => [to.path, foldable])).toEqual([
    ["a.py", false],
    ["c.yml", true],
  ]);
});

test("of 1,000 edits of one token inside moved code, none is folded away", async () => {
  // Few words, so that many an edited line has a twin in some other function.
  const word = fc.constantFrom("count", "limit", "index", "value");
  const statement = fc.tuple(word, word, word);
  const edit = fc.record({
    body: fc.array(statement, { minLength: 6, maxLength: 14 }),
    line: fc.nat(),
    token: fc.nat(2),
    word,
  });
  const [before, after]: Files[] = [{}, {}];
  const edited: { path: string; line: number }[] = [];
  for (const [n, { body, line, token, word }] of fc.sample(edit, { numRuns: 1000, seed: 16 }).entries()) {
    const code = (statements: string[][]): string =>
      `function f${n}() {\n${statements.map(([a, b, c]) => `  ${a} = compute(${b}, ${c});\n`).join("")}}\n`;
    const [source, target, at] = [`from${n % 20}.ts`, `to${n % 25}.ts`, line % body.length];
    before[source] = (before[source] ?? "") + code(body);
    const earlier = String(after[target] ?? "");
    after[target] = earlier + code(body.with(at, body[at].with(token, word === body[at][token] ? "other" : word)));
    edited.push({ path: target, line: earlier.split("\n").length + 1 + at });
  }
  const repo = new Repo({ ...before, ...Object.fromEntries(Object.keys(after).map((path) => [path, ""])) });
  repo.write({ ...after, ...Object.fromEntries(Object.keys(before).map((path) => [path, ""])) });
  const folded = (await repo.client().request("move/list", {})).filter(({ foldable }) => foldable);
  const isFolded = ({ path, line }) =>
    folded.some(({ to, lines }) => to.path === path && line >= to.line && line < to.line + lines);
  expect(edited.filter(isFolded)).toEqual([]);
  expect(folded.reduce((sum, { lines }) => sum + lines, 0)).toBeGreaterThan(5000);
});
