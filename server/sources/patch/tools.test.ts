// Patches as git, diff, Mercurial and Subversion write them. The first two are run; the others' are typed in.
import { expect, test } from "bun:test";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { structuredPatch } from "diff";
import fc from "fast-check";
import { plainFolder, remove } from "../../../test/diff/support.ts";
import { numbered, Repo } from "../../../test/support/repo.ts";
import { applyHunks, parseHunks } from "../common/blocks.ts";
import { entryOf } from "../common/rows.ts";
import { combineHunks } from "./combine-hunks.ts";
import { readPatch } from "./patch-text.ts";

function read(text: string): string[] {
  const { rows, skipped } = readPatch(text);
  const lines = rows
    .map(entryOf)
    .map((f) => `${f.status} ${f.path} ${f.binary ? "binary" : `+${f.additions} -${f.deletions}`}`);
  return [...lines, ...[...skipped.keys()].map((path) => `skipped ${path}`)];
}

const FILES = {
  ...{ "v1/old/a b": "one\n", "v1/old/d/gone": "g\n", "v1/old/d/x and y": "\0a" },
  ...{ "newer/a b": "two\n", "newer/d/came": "c\n", "newer/d/x and y": "\0b" },
};
const output = (repo: Repo, line: string) =>
  Bun.spawnSync(["sh", "-c", line], { cwd: repo.root, env: repo.env }).stdout.toString();

test.each([
  [
    "diff -ru v1/old newer",
    ["modified a b +1 -1", "added d/came +0 -0", "deleted d/gone +0 -0", "modified d/x and y binary"],
  ],
  [
    "TZ=EST5 diff -ruN v1/old/ newer/",
    ["modified a b +1 -1", "added d/came +1 -0", "deleted d/gone +0 -1", "modified d/x and y binary"],
  ],
  [
    "diff -rq v1/old newer",
    ["modified a b +0 -0", "added d/came +0 -0", "deleted d/gone +0 -0", "modified d/x and y +0 -0"],
  ],
  ["diff -ru -x 'a b' -x 'x*' v1/old newer", ["skipped newer/d/came", "skipped v1/old/d/gone"]],
  ...["", "--binary"].map((flag) => [
    `git diff --no-index ${flag} v1/old newer`,
    [
      "modified newer/a b +1 -1",
      "added newer/d/came +1 -0",
      "modified newer/d/x and y binary",
      "deleted v1/old/d/gone +0 -1",
    ],
  ]),
] as [string, string[]][])("%s lists every file", (line, expected) => {
  expect(read(output(plainFolder(FILES), line))).toEqual(expected);
});

test.each([
  ["diff -r v1/old newer", "default format"],
  ["diff -rc v1/old newer", "context diff"],
])("%s is refused, and not read in part", (line, cause) => {
  expect(() => read(output(plainFolder(FILES), line))).toThrow(cause);
});

test("Mercurial's and Subversion's binary and new files are listed", () => {
  const hunk = "@@ -0,0 +1 @@\n+x\n";
  const hg = "diff -r 0123456789ab";
  const expected = ["added a +1 -0", "modified b.png binary"];
  expect(read(`${hg} b.png\nBinary file b.png has changed\n${hg} a\n--- /dev/null\n+++ b/a\n${hunk}`)).toEqual(
    expected,
  );
  const binary = "Index: b.png\n===\nCannot display: file marked as a binary type.\n";
  expect(read(`${binary}Index: a\n===\n--- a\t(nonexistent)\n+++ a\t(working copy)\n${hunk}`)).toEqual(expected);
});

test("git diff --submodule=log lists the submodule", () => {
  const repo = new Repo({ a: "a\n" }).write({ a: "b\n" });
  repo.git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},sub`, "a");
  expect(read(repo.git("diff", "--cached", "--submodule=log"))).toEqual(["modified a +1 -1", "added sub +0 -0"]);
});

test("a series, mailed or logged, is its combined change, and one with a commit missing is refused", () => {
  const base = numbered(40);
  const repo = new Repo({ a: base, back: "b\n", from: numbered(9, "moved") });
  repo.write({ a: base.replace("line 5\n", "five\nand more\n"), back: "c\n", brief: "x\n", n: "1\n" }).commit();
  repo.git("mv", "from", "to");
  remove(repo, "brief");
  repo.write({ a: repo.read("a").replace("and more", "and less").replace("line 30\n", ""), back: "b\n" }).commit();
  chmodSync(join(repo.root, "n"), 0o755);
  repo.write({ a: `${repo.read("a")}end`, to: numbered(10, "moved"), n: "2\n" }).commit();
  const mails = (...range: string[]) => repo.git("format-patch", "--stdout", ...range);
  const log = (...flags: string[]) => repo.git("log", "-p", ...flags, "HEAD~3..");
  for (const text of [mails("-3"), log(), log("--reverse")]) {
    expect(read(text).sort()).toEqual([
      "added n +1 -0",
      "modified a +3 -2",
      "renamed to +1 -0",
      "skipped back",
      "skipped brief",
    ]);
    expect(applyHunks(base, parseHunks(readPatch(text).rows[0].hunks ?? ""))).toBe(repo.read("a"));
  }
  expect(() => read(mails("-1", "HEAD~2") + mails("-1"))).toThrow("does not follow from the last");
});

test("any diffs that follow each other combine into one that gives the last text", () => {
  const edit = fc.tuple(fc.nat(30), fc.nat(3), fc.array(fc.constantFrom("x\n", "y\r\n", "line 7\n"), { maxLength: 3 }));
  const step = fc.tuple(fc.array(edit, { maxLength: 3 }), fc.boolean());
  const check = fc.property(fc.array(step, { minLength: 2, maxLength: 4 }), fc.nat(3), (steps, context) => {
    let lines: string[] = numbered(25).split(/(?<=\n)/);
    let text = lines.join("");
    const diffs = steps.map(([edits, ended]) => {
      const before = text;
      for (const [at, count, added] of edits) lines = lines.toSpliced(at, count, ...added);
      text = lines.join("") + (ended ? "" : "end");
      return structuredPatch("", "", before, text, "", "", { context }).hunks.flatMap((h) => [
        `@@ -${h.oldStart - +!h.oldLines},${h.oldLines} +${h.newStart},${h.newLines} @@`,
        ...h.lines,
      ]);
    });
    const hunks = combineHunks(diffs)?.map((line) => `${line}\n`);
    expect(hunks && applyHunks(numbered(25), parseHunks(hunks.join("")))).toBe(text);
  });
  fc.assert(check, { seed: 1, numRuns: 500 });
});
