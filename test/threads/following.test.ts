import { expect, test } from "bun:test";
import { until } from "../support/wait.ts";
import { BASE, CHANGED, Review } from "./support.ts";

test("a comment follows two insertions, goes stale beside its rewording, and revives on undo", async () => {
  const review = new Review();
  await review.add();
  for (const line of [11, 12]) {
    review.change("", `import ${line};\n`);
    expect(await review.places()).toEqual([`a.ts:${line}`]);
  }
  review.change("compute()", "compute(10)");
  expect(await review.list()).toMatchObject([
    {
      line: 12,
      stale: true,
      staleReason: "edited",
      quote: ["const ten = compute();"],
      now: ["const ten = compute(10);"],
    },
  ]);
  review.change("compute(10)", "compute()");
  expect(await review.places()).toEqual(["a.ts:12"]);
});

test("a comment on one of three `return null;` lines is stale once its function is deleted", async () => {
  const finder = (name) => `function ${name}() {\n  return null;\n}\n\n`;
  const review = new Review({}, { "a.ts": ["one", "two", "three"].map(finder).join("") });
  await review.add({ line: 6 });
  review.change(finder("two"), "");
  expect(await review.list()).toMatchObject([{ staleReason: "removed", quote: ["  return null;"] }]);
});

test("a comment outlasts CRLF, a BOM and re-indentation, also while the server is down", async () => {
  const review = new Review();
  await review.add({ line: 1, endLine: 10 });
  await review.repo.stopServer();
  review.repo.write({ "a.ts": `\ufeff${CHANGED.replace(/^const/gm, "\tconst").replaceAll("\n", "\r\n")}` });
  expect(await review.list()).toMatchObject([{ line: 1, endLine: 10, stale: false }]);
});

test("a comment lands on the code that was on screen, not on what has that number now", async () => {
  const review = new Review();
  const { newVersion: version } = await review.person.request("review/file", { path: "a.ts" });
  review.change("", "one();\ntwo();\n");
  expect(await review.add({ line: 10, version })).toMatchObject({ line: 12, quote: ["const ten = compute();"] });
});

test("a draft keeps its text and its code through an edit and a crash", async () => {
  const review = new Review();
  const { id } = await review.person.request("draft/open", { place: { path: "a.ts", line: 10 } });
  await review.person.request("draft/save", { id, text: "half" });
  await review.repo.killServer();
  review.change("", "one();\n");
  expect(await review.person.request("draft/list", {})).toMatchObject([{ id, text: "half", place: { line: 11 } }]);
  await expect(review.person.request("thread/add", { draft: id, body: "x".repeat(70_000) })).rejects.toThrow("64 KiB");
  expect(await review.person.request("thread/add", { draft: id, body: "whole" })).toMatchObject({
    line: 11,
    stale: false,
  });
  expect(await review.person.request("draft/list", {})).toEqual([]);
});

test("a comment is live again after a save by delete and rename, and after a stash is popped", async () => {
  const review = new Review();
  await review.add();
  review.remove("a.ts");
  expect(await review.places()).toEqual(["a.ts:10 removed"]);
  review.repo.write({ "a.tmp": CHANGED });
  await review.list();
  review.move("a.tmp", "a.ts");
  expect(await review.places()).toEqual(["a.ts:10"]);
  review.repo.git("stash");
  expect(await review.list()).toMatchObject([{ staleReason: "left-diff", now: ["const value = 10"] }]);
  review.repo.git("stash", "pop");
  expect(await review.places()).toEqual(["a.ts:10"]);
});

test("a comment made outside the diff never leaves it, and follows an ignored file", async () => {
  const review = new Review({ "a.ts": BASE, ".gitignore": "local.ts\n" }, { "local.ts": BASE });
  await review.add();
  await review.add({ path: "local.ts", line: 3 });
  for (const path of ["a.ts", "local.ts"]) review.change("", "one();\n", path);
  review.repo.commit();
  expect(await review.places()).toEqual(["a.ts:11", "local.ts:4"]);
  review.remove("a.ts");
  review.repo.commit();
  expect(await review.places()).toEqual(["a.ts:10 removed", "local.ts:4"]);
});

test("comments on a file, an old line and a block that only removes stay through edits of the new side", async () => {
  const review = new Review(undefined, { "a.ts": BASE.replace("const value = 10\nconst value = 11\n", "") });
  await review.add({});
  expect(await review.add({ block: 1 })).toMatchObject({ side: "old", line: 10, endLine: 11, block: 1 });
  review.change("", "one();\n");
  expect(await review.places()).toEqual(["a.ts", "a.ts:10"]);
  review.remove("a.ts");
  expect(await review.places()).toEqual(["a.ts removed", "a.ts:10"]);
  expect(await review.add({})).toMatchObject({ stale: false });
  await expect(review.add({ line: 1 })).rejects.toThrow("old side");
});

test("a comment made on staged code counts in the working tree, and shows in every scope that has its code", async () => {
  const review = new Review();
  review.repo.git("add", "a.ts");
  review.change("", "one();\n");
  expect(await review.add({ scope: { kind: "staged" }, line: 10 })).toMatchObject({ line: 11, stale: false });
  await review.add({ line: 1 });
  expect(await review.placements({ kind: "staged" })).toMatchObject([
    { id: "c2", fit: "near" },
    { id: "c1", fit: "on", line: 10 },
  ]);
  expect(await review.placements({ kind: "unstaged" })).toMatchObject([
    { fit: "on", line: 1 },
    { fit: "on", line: 11 },
  ]);
  review.repo.git("reset", "-q");
  expect(await review.places()).toEqual(["a.ts:1", "a.ts:11"]);
});

test("a comment on code that only a commit has is pinned there, and is not stale", async () => {
  const review = new Review();
  review.repo.commit();
  review.change("compute()", "other()");
  const { scope, ...thread } = await review.add({ scope: { kind: "commit", revision: "HEAD" }, line: 10 });
  expect(thread).toMatchObject({ pinned: true, stale: false, quote: ["const ten = compute();"] });
  expect(await review.placements(undefined)).toMatchObject([{ fit: "on", side: "old", line: 10 }]);
  review.rewriteAs("a.ts", "b.ts");
  review.repo.commit();
  expect(await review.places()).toEqual(["a.ts:10"]);
  expect(await review.placements(scope)).toMatchObject([{ fit: "on", side: "new", line: 10 }]);
});

test("a comment made in the branch scope outlasts a commit", async () => {
  const review = new Review();
  review.repo.git("checkout", "-qb", "feature");
  await review.add({ scope: { kind: "branch", base: "main" }, line: 10 });
  review.repo.commit();
  expect(await review.places()).toEqual(["a.ts:10"]);
});

test("a comment made in an unsaved buffer is on its code there, and in the file once that is saved", async () => {
  const review = new Review();
  const text = `unsaved();\n${CHANGED}`;
  const { version } = await review.person.request("text/put", { text });
  await review.add({ line: 1, version });
  expect(await review.person.request("thread/placements", { path: "a.ts", newVersion: version })).toMatchObject([
    { placement: { fit: "on", line: 1 } },
  ]);
  review.repo.write({ "a.ts": text });
  expect(await review.places()).toEqual(["a.ts:1"]);
});

test("a save tells surfaces of that file's threads alone, unasked", async () => {
  const review = new Review({}, { "a.ts": BASE, "b.ts": CHANGED });
  await review.add();
  await review.add({ path: "b.ts", line: 10 });
  const watcher = review.repo.client({ role: "user", surface: "terminal" });
  const events = [];
  watcher.on("thread/changed", (event) => events.push(event));
  await watcher.request("review/snapshot", { live: true });
  review.change("", "one();\n");
  await until(() => events.length > 0);
  expect(events[0]).toEqual({ paths: ["a.ts"] });
});

test("a comment on committed work since the last look outlasts sending the review, until its file changes", async () => {
  const review = new Review(undefined, {});
  const send = () => review.person.request("verdict/send", { verdict: "request-changes" });
  await send();
  review.repo.write({ "a.ts": CHANGED }).commit();
  await review.add({ scope: { kind: "since-look" }, line: 10 });
  await send();
  expect(await review.places()).toEqual(["a.ts:10"]);
  review.repo.write({ "a.ts": BASE }).commit();
  await send();
  expect(await review.places()).toEqual(["a.ts:10 left-diff"]);
});

test("a diff block counts in the diff that was shown: without whitespace, and before a save", async () => {
  const review = new Review(undefined, { "a.ts": `  ${CHANGED}` });
  expect(await review.add({ block: 1 })).toMatchObject({ line: 1 });
  expect(await review.add({ block: 1, ignoreWhitespace: true })).toMatchObject({ line: 10 });
  const { stamp, oldVersion } = await review.person.request("review/file", { path: "a.ts" });
  review.repo.write({ "a.ts": CHANGED });
  await expect(review.add({ block: 1, side: "old", version: oldVersion, stamp })).rejects.toThrow("has changed since");
});

test.each([
  ["UTF-16LE", "utf16le"],
  ["ISO-8859-1", "latin1"],
])("a comment in a file that git converts from %s is on the text that the diff shows", async (name, encoding) => {
  const saved = (text) => ({ "a.ts": Buffer.from(text, encoding) });
  const review = new Review({ ".gitattributes": `a.ts working-tree-encoding=${name}\n`, ...saved(BASE) }, {});
  const changed = CHANGED.replace("compute", "calculé");
  review.repo.write(saved(changed));
  const { newVersion: version } = await review.person.request("review/file", { path: "a.ts" });
  await review.add({ line: 10, version });
  expect(await review.add({ line: 10 })).toMatchObject({ quote: ["const ten = calculé();"] });
  review.repo.write(saved(`first();\n${changed}`));
  expect(await review.places()).toEqual(["a.ts:11", "a.ts:11"]);
});
