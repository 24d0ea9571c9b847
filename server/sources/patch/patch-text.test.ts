import { expect, test } from "bun:test";
import fc from "fast-check";
import { Failure } from "../../../shared/errors.ts";
import { RepoPath } from "../../../shared/protocol/common.ts";
import { quoted, unquoted } from "../../files/names.ts";
import { blocksOf, parseHunks, partialText } from "../common/blocks.ts";
import { entryOf } from "../common/rows.ts";
import { readPatch } from "./patch-text.ts";

const rowsOfPatch = (text: string) => readPatch(text).rows;

const read = (text: string) =>
  rowsOfPatch(text)
    .map(entryOf)
    .map(
      (f) =>
        `${f.status} ${f.oldPath ? `${f.oldPath} → ` : ""}${f.path} ${f.binary ? "binary" : `+${f.additions} -${f.deletions}`}`,
    );

const HUNK = "@@ -1,3 +1,3 @@\n one\n \n--- note\n+++ x\n";
const gitPatch = (a: string, b: string) =>
  `diff --git ${a} ${b}\nindex 1111111..2222222 100644\n--- ${a}\n+++ ${b}\n${HUNK}`;
const CLEAN = gitPatch("a/src/x", "b/src/x");

test.each([
  ["as git writes it", CLEAN],
  ["without prefixes", gitPatch("src/x", "src/x")],
  ["with mnemonic prefixes", gitPatch("i/src/x", "w/src/x")],
  ["with CRLF and a byte order mark", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
  ["with trailing spaces and the last newline stripped", CLEAN.replace(/ +$/gm, "").trimEnd()],
  ["with spaces after its header's lines", CLEAN.replace(/^.*src\/x$/gm, "$& ")],
  ["in colour", CLEAN.replace(/^(.+)$/gm, "\x1b[1m$1\x1b[m")],
  ["as a mail", `From 1 Mon\nSubject: x\n\n- a list\n---\n src/x | 2\n\n${CLEAN}-- \n2.39.5\n\n`],
  ["from diff -ru", `diff -ru old/src/x new/src/x\n--- old/src/x\t2026-01-01\n+++ new/src/x\t2026-01-02\n${HUNK}`],
  ["from diff -u of a backup", `--- src/x.orig\n+++ src/x\n${HUNK}`],
  ["with names outside the worktree", `--- ../src/x\n+++ ../src/x\n${HUNK}`],
])("a patch %s reads the same", (_, text) => {
  expect(read(text)).toEqual(["modified src/x +1 -1"]);
  expect(partialText(blocksOf(parseHunks(rowsOfPatch(text)[0].hunks ?? "")), "newLine")).toBe("one\n\n++ x\n");
});

test("a patch whose lines end in a carriage return alone is refused with that cause", () => {
  expect(() => read(CLEAN.replaceAll("\n", "\r"))).toThrow("end in a carriage return alone");
});

const KINDS = `diff --git "a/\\346\\227\\245" "b/\\346\\227\\245"
new file mode 100644
index 0000000..e69de29
diff --git a/x b/y b/x b/y
old mode 100644
new mode 100755
diff --git a/from b/to here
similarity index 100%
rename from from
rename to to here
diff --git a/image b/image
index 1111111..2222222 100644
Binary files a/image and b/image differ
diff --git a/link b/link
deleted file mode 100644
--- a/link
+++ /dev/null
@@ -1 +0,0 @@
-text
diff --git a/link b/link
new file mode 120000
--- /dev/null
+++ b/link
@@ -0,0 +1 @@
+target
\\ No newline at end of file
`;

test("empty, renamed, binary and retyped files, modes and odd names are read", () => {
  expect(read(KINDS)).toEqual([
    "modified image binary",
    "type-changed link +1 -1",
    "renamed from → to here +0 -0",
    "modified x b/y +0 -0",
    "added 日 +0 -0",
  ]);
});

test("an empty patch has no files", () => expect(read("\n")).toEqual([]));

test.each([
  ["just words\n", "not a patch"],
  [CLEAN.replace("+++ x\n", ""), "cut short at line 9"],
  [`${CLEAN}+uncounted\n`, "damaged or cut short at line 10"],
  [CLEAN.replace("+1,3", "+999999999,3"), "damaged or cut short at line 5"],
  [CLEAN + CLEAN, "more than once"],
  [CLEAN.replace("a/src/x\n+++", "/dev/null\n+++"), "disagree on whether"],
  ["diff --cc x\n", "combined diff"],
  [gitPatch("a/.git/config", "b/.git/config"), "cannot be in a worktree"],
])("a bad patch is refused with the cause (%#)", (text, cause) => {
  expect(() => read(text)).toThrow(cause);
});

test("a mangled patch gives rows that can be shown, or a clear error", () => {
  const lines = (CLEAN + KINDS).split("\n");
  const line = fc.oneof(fc.constantFrom(...lines), fc.string({ unit: fc.constantFrom(...'@-+ \\1,\r"/') }));
  const splices = fc.array(fc.tuple(fc.nat(lines.length), fc.nat(3), fc.array(line, { maxLength: 2 })), {
    maxLength: 4,
  });
  const check = fc.property(splices, (edits) => {
    const text = edits.reduce((all, [at, count, added]) => all.toSpliced(at, count, ...added), lines).join("\n");
    try {
      for (const { path, hunks = "" } of rowsOfPatch(text)) {
        RepoPath.parse(path);
        for (const side of ["oldLine", "newLine"] as const) partialText(blocksOf(parseHunks(hunks)), side);
      }
    } catch (error) {
      expect(error).toBeInstanceOf(Failure);
    }
  });
  fc.assert(check, { seed: 1, numRuns: 2000 });
});

test("any name survives git's quoting", () => {
  fc.assert(
    fc.property(
      fc.string({ unit: fc.oneof(fc.string({ unit: "binary-ascii" }), fc.string({ unit: "binary" })) }),
      (name) => unquoted(quoted(name)) === name,
    ),
    { seed: 1 },
  );
});
