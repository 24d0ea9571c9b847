import { expect, test } from "bun:test";
import { folderCycles, importsOf } from "./folder-cycles.ts";

function cyclesIn(sources: Record<string, string>): string[][] {
  const imports = Object.entries(sources).flatMap(([file, source]) => importsOf(file, source));
  return folderCycles(imports).map((cycle) => cycle.map(({ from }) => from).sort());
}

test.each([
  'import { x } from "../a/other.ts";',
  'import type {\n  X,\n} from "../a/other.ts";',
  'export * from "../a/other.ts";',
  'import "../a/other.ts";',
  'const x = await import("../a/other.ts");',
  'let x: typeof import("../a/other.ts");',
])("two folders are a cycle even if no two files are: %j", (back) => {
  const sources = { "top/a/one.ts": 'import "../ab/deep/x.ts";', "top/ab/two.ts": back };
  expect(cyclesIn(sources)).toEqual([["top/a/one.ts", "top/ab/two.ts"]]);
});

test("a cycle through a third folder and a file beside them is reported once", () => {
  const sources = { "a/x.ts": 'import "../b/x.ts";', "b/y.ts": 'import "../a.ts";', "a.ts": 'import "./a/y.ts";' };
  expect(cyclesIn(sources)).toEqual([["a.ts", "a/x.ts", "b/y.ts"]]);
});

test("files of one folder may import each other, and a folder may lie between two files", () => {
  expect(cyclesIn({ "a/x.ts": 'import "./y.ts";', "a/y.ts": 'import "./x.ts";' })).toEqual([]);
  expect(cyclesIn({ "high.ts": 'import "./a/x.ts";', "a/x.ts": 'import "../low.ts";' })).toEqual([]);
});
