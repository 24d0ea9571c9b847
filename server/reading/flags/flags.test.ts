import { expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { blocksOf, parseHunks } from "../../sources/common/blocks.ts";
import { changesIn } from "../lines/changes.ts";
import { digestOf } from "../lines/digest.ts";
import { findMoves } from "../moves/moves.ts";
import { flagsInFile, flagsOf, needsWholeFile } from "./flags.ts";

/** A fixture's lines start with a space, `-` or `+`. git diffs its two sides afresh, as it would real files. */
function examined(path: string, fixture: string) {
  const cwd = mkdtempSync(join(tmpdir(), "lookover-test-"));
  for (const other of "+-") {
    const lines = fixture.split("\n").filter((line) => line[0] !== other);
    writeFileSync(join(cwd, `not${other}`), lines.map((line) => `${line.slice(1)}\n`).join(""));
  }
  const context = `-U${needsWholeFile(path) ? 1000 : 3}`;
  const patch = spawnSync("git", ["diff", "--no-index", "--no-color", context, "not+", "not-"], {
    cwd,
  }).stdout.toString();
  rmSync(cwd, { recursive: true });
  const blocks = blocksOf(parseHunks(patch.slice(patch.indexOf("\n@@") + 1)));
  return { ...digestOf({ path, stamp: path }, changesIn(blocks)), ...flagsInFile({ path }, blocks) };
}

function flags(fixtures: Record<string, string>): string[] {
  const files = Object.entries(fixtures).map(([path, fixture]) => examined(path, fixture));
  return flagsOf(files, findMoves(files)).map(({ label, side, line }) => `${label} ${side} ${line}`);
}

// biome-ignore format: one case on each line
const CASES: [what: string, path: string, fixture: string, expected: string[]][] = [
  ["a removed test stands for its assertions", "a.test.ts", '-it("adds", () => {\n-  expect(add(1)).toBe(2);\n-});\n const a = 1;', ["Test removed old 1"]],
  ["a renamed test is no flag", "a.test.ts", '-it("adds", () => {\n+it("sums", () => {\n   expect(add(1)).toBe(2);\n });', []],
  ["a test that is commented out is removed", "a.test.js", '+/*\n it("adds", () => {\n   run();\n });\n+*/', ["Test removed old 1"]],
  ["skip", "a.spec.tsx", '-it("adds", () => {\n+it.skip("adds", () => {\n   run();\n });', ["Test skipped new 1"]],
  ["only", "test/a.js", '-describe("a", () => {\n+describe.only("a", () => {\n });', ["Only this test runs new 1"]],
  ["a skip inside a string", "a.test.ts", ' run();\n+write("it.skip(1) // eslint-disable-line");', []],
  ["a weaker matcher", "a.test.ts", " run();\n-expect(sum).toBe(3);\n+expect(sum).toBeDefined();", ["Assertion changed new 2"]],
  ["a value deep in an assertion", "a.test.ts", " expect(user).toEqual({\n   a: 1,\n   b: 2,\n   c: 3,\n   d: 4,\n-  admin: false,\n });", ["Assertion changed old 6"]],
  ["a new assertion", "a.test.ts", " expect(a).toBe(1);\n+expect(b).toBe(2);", []],
  ["a formatter's run", "a.test.ts", "-expect(f('a')).toEqual([1, 2])\n+expect(f(\"a\")).toEqual([\n+  1,\n+  2,\n+]);", []],
  ["an assertion outside tests", "src/a.ts", "-assert(a);\n+assert(b);", []],
  ["a suppression", "src/a.ts", " a();\n+// @ts-expect-error\n b();", ["Check suppressed new 2"]],
  ["an edited line that keeps its suppression", "a.py", "-x = f(1)  # noqa: E501\n+x = f(2)  # noqa: E501", []],
  ["a wider suppression", "a.py", "-x = f(1)  # noqa: E501\n+x = f(1)  # noqa", ["Check suppressed new 1"]],
  ["a comment that mentions one", "a.ts", " a();\n+// Never use @ts-ignore here.", []],
  ["Python: a test that is no longer collected", "test_a.py", "-def test_a():\n+def _test_a():\n     assert f()", ["Test removed old 1"]],
  ["Python: skip", "tests/a.py", '+@pytest.mark.skip(reason="later")\n def test_a():\n     assert f()', ["Test skipped new 1"]],
  ["Python: an assertion", "a_test.py", " def test_a():\n     f()\n-    self.assertEqual(a, 1)", ["Assertion removed old 3"]],
  ["Go: a condition", "a_test.go", ' func TestA(t *testing.T) {\n-\tif got != 3 {\n+\tif got < 0 {\n \t\tt.Fatal("no")\n \t}\n }', ["Assertion changed new 2"]],
  ["Go: a failure's wording", "a_test.go", ' \tif got != 3 {\n-\t\tt.Fatal("no")\n+\t\tt.Fatal("not 3")\n \t}', []],
  ["Go: a failure that only logs", "a_test.go", ' \tif got != 3 {\n-\t\tt.Fatal("no")\n+\t\tt.Log("no")\n \t}', ["Assertion changed old 2"]],
  ["Go: skip and nolint", "a_test.go", " func TestA(t *testing.T) {\n+\tt.Skip()\n+\tf() //nolint:errcheck\n }", ["Test skipped new 2", "Check suppressed new 3"]],
  ["Rust: a test beside its code", "src/lib.rs", " fn f<'a>(a: &'a str) {}\n-#[test]\n fn works() {\n     assert!(f());\n }", ["Test removed old 2"]],
  ["Rust: ignore and allow", "src/lib.rs", "+#![allow(dead_code)]\n #[test]\n+#[ignore]\n fn works() {}", ["Test skipped new 3", "Check suppressed new 1"]],
  ["Java: one of two tests", "src/test/ATest.java", "   @Test\n-  void one() {\n-    assertTrue(one());\n-  }\n-\n-  @Test\n   void two() {\n   }", ["Test removed old 2"]],
  ["Java: disabled and suppressed", "ATest.java", '+  @Disabled\n+  @SuppressWarnings("all")\n   @Test\n   void two() {}', ["Test skipped new 1", "Check suppressed new 2"]],
  ["CI", ".github/workflows/ci.yml", " - run: npm test\n+  continue-on-error: true", ["CI changed: a failure passes new 2"]],
  ["CI: an excuse after another change", ".ci/run", "+npm ci\n-npm test\n+npm test || true", ["CI changed new 1", "CI changed: a failure passes new 2"]],
  ["a lookalike in a test's place", "a.test.js", '-it("a", () => {\n+it("b", () => {\n   one();\n   two();\n   three();\n-  expect(a).toBe(1);\n-  expect(a).toBe(2);\n+  expect(b).toBe(1);\n });', ["Test removed old 1"]],
  ["a comment in CI", ".github/workflows/ci.yml", "+# Tests\n - run: npm test", []],
  ["a linter's section", "pyproject.toml", ' [project]\n-version = "1"\n+version = "2"\n [tool.ruff]\n+ignore = ["E"]', ["Settings of a check changed new 4"]],
  ["a test script", "package.json", ' {\n   "scripts": {\n-    "test": "jest"\n+    "test": "jest || true"\n   }\n }', ["Settings of a check changed: a failure passes new 3"]],
  ["npm", "package.json", ' {\n+  "license": "MIT",\n   "dependencies": {\n-    "a": "^1.0.0"\n+    "a": "^2.0.0",\n+    "b": "1.0.0"\n   }\n }', ["New dependency new 5"]],
  ["Cargo", "Cargo.toml", ' [package]\n+edition = "2021"\n [dependencies]\n+serde = "1"\n+[dependencies.log]\n+version = "1"', ["New dependency new 4", "New dependency new 5"]],
  ["Python's list", "pyproject.toml", ' [project]\n dependencies = [\n+  "rich>=1",\n ]\n classifiers = [\n+  "Typing",\n ]', ["New dependency new 3"]],
  ["Go's modules", "go.mod", " require (\n+\ta.dev/b v1.0.0\n+\ta.dev/c v1.0.0 // indirect\n )", ["New dependency new 2"]],
  ["Maven", "pom.xml", "+<artifactId>own</artifactId>\n+<dependency>\n+  <artifactId>guava</artifactId>\n+</dependency>", ["New dependency new 3"]],
];

test.each(CASES)("%s", (_, path, fixture, expected) => {
  expect(flags({ [path]: fixture })).toEqual(expected);
});

const signed = (sign: string, text: string): string => text.replace(/^/gm, sign);
const SKIPPED =
  "@pytest.mark.skip\ndef test_total():\n    cart = make()  # type: ignore\n    assert cart.total == 3\n    cart.close()";

test.each([SKIPPED, "def test_a():\n    assert total() == 3"])("moved code raises no flag", (code) => {
  expect(flags({ "test_a.py": ` a = 1\n${signed("-", code)}`, "test_b.py": ` b = 1\n${signed("+", code)}` })).toEqual(
    [],
  );
});

test("an assertion that was edited on the way is a flag", () => {
  const arrived = signed("+", SKIPPED.replace("== 3", ">= 0"));
  expect(flags({ "test_a.py": ` a = 1\n${signed("-", SKIPPED)}`, "test_b.py": ` b = 1\n${arrived}` })).toEqual([
    "Assertion removed old 5",
  ]);
});

test("a removed assertion is not excused by its twin in a new test", () => {
  const twin = "+def test_new():\n+    run_new()\n+    assert code == 0";
  expect(flags({ "test_a.py": " def test_a():\n     run()\n-    assert code == 0", "test_b.py": twin })).toEqual([
    "Assertion removed old 3",
  ]);
});
