import { describe, expect, test } from "bun:test";
import { numbered } from "../support/repo.ts";
import { BASE, CHANGED, Review } from "./support.ts";

const KINDS = {
  tracked: () => new Review(),
  untracked: () => new Review({}),
  "never committed": () => new Review(null),
};

const MOVES = {
  "a plain mv": (review) => review.move("a.ts", "c.ts"),
  "git mv": (review) => {
    review.repo.git("add", "a.ts");
    review.repo.git("mv", "a.ts", "c.ts");
  },
  "a rewrite under another name": (review) => review.rewriteAs("a.ts", "c.ts", `${CHANGED}more();\n`),
  "two committed renames": (review) => {
    review.rewriteAs("a.ts", "b.ts");
    review.repo.commit();
    review.rewriteAs("b.ts", "c.ts");
    review.repo.commit();
    review.change("= 20", "= 21", "c.ts");
  },
};

describe.each(Object.keys(KINDS))("a comment on a file that is %s", (kind) => {
  test.each(Object.keys(MOVES))("follows %s made while the server was down", async (move) => {
    const review = KINDS[kind]();
    await review.add();
    await review.repo.stopServer();
    MOVES[move](review);
    expect(await review.places()).toEqual(["c.ts:10"]);
  });
});

test("comments on both sides and on the file follow a chain of renames, and come back with a stash", async () => {
  const review = new Review();
  for (const place of [{}, { line: 5, side: "old" }, { line: 10 }]) await review.add(place);
  for (const [from, to] of [
    ["a.ts", "b.ts"],
    ["b.ts", "c.ts"],
  ]) {
    review.move(from, to);
    expect(await review.places()).toEqual([to, `${to}:5`, `${to}:10`]);
  }
  review.repo.git("stash", "-u");
  expect(await review.places()).toEqual(["a.ts left-diff", "a.ts:5 left-diff", "a.ts:10 left-diff"]);
  review.repo.git("stash", "pop");
  expect(await review.places()).toEqual(["c.ts", "c.ts:5", "c.ts:10"]);
});

test("a file that has grown beyond recognition is still followed", async () => {
  const review = new Review({});
  await review.add();
  review.repo.write({ "a.ts": CHANGED + numbered(200, "call") });
  await review.list();
  review.rewriteAs("a.ts", "b.ts");
  expect(await review.places()).toEqual(["b.ts:10"]);
});

test("a comment goes with its file when another file takes the old name", async () => {
  const review = new Review({});
  await review.add();
  review.move("a.ts", "b.ts");
  review.repo.write({ "a.ts": "export * from './b.ts';\n" });
  expect(await review.places()).toEqual(["b.ts:10"]);
});

test("a comment does not stay on an editor's backup", async () => {
  const review = new Review();
  await review.add();
  review.move("a.ts", "a.ts~");
  await review.list();
  review.repo.write({ "a.ts": `one();\n${CHANGED}` });
  expect(await review.places()).toEqual(["a.ts:11"]);
});

test("a comment on a binary file follows a move", async () => {
  const review = new Review({ "a.png": new Uint8Array([0, 1, 2]) }, { "a.png": new Uint8Array([0, 1, 3]) });
  await review.add({ path: "a.png" });
  review.repo.git("mv", "a.png", "b.png");
  expect(await review.places()).toEqual(["b.png"]);
});

test.each([
  ["tracked", { "a.ts": BASE }],
  ["untracked", {}],
])("a deleted %s file's comment does not go to a look-alike that stood beside it", async (_, committed) => {
  const review = new Review(committed, { "a.ts": CHANGED, "twin.ts": CHANGED });
  await review.add();
  review.remove("a.ts");
  expect(await review.list()).toMatchObject([{ path: "a.ts", stale: true }]);
  review.move("twin.ts", "moved-twin.ts");
  expect(await review.list()).toMatchObject([{ path: "a.ts", stale: true }]);
});

test("a deleted file's comment does not go to a new file with the same boilerplate, nor to one of two copies", async () => {
  const header = numbered(12, "// licence");
  const text = header + numbered(6, "first");
  const review = new Review({}, { "a.ts": text });
  await review.add();
  review.rewriteAs("a.ts", "b.ts", header + numbered(6, "other"));
  expect(await review.places()).toEqual(["a.ts:10 left-diff"]);
  review.repo.write({ "c.ts": text, "d.ts": text });
  expect(await review.places()).toEqual(["a.ts:10 left-diff"]);
});

test("look-alikes that move together each keep their own comments", async () => {
  const review = new Review({}, { "x/a.ts": BASE, "x/b.ts": CHANGED });
  for (const name of ["a", "b"]) await review.add({ path: `x/${name}.ts`, line: 3 }, name);
  for (const name of ["a", "b"]) review.rewriteAs(`x/${name}.ts`, `y/${name}.ts`);
  expect(await review.list()).toMatchObject([
    { path: "y/a.ts", body: "a", stale: false },
    { path: "y/b.ts", body: "b", stale: false },
  ]);
});

test("a comment on a moved binary file stays there when the file that took its name is commented", async () => {
  const review = new Review({}, { "logo.png": "\0first" });
  review.repo.git("add", "-A");
  await review.add({ path: "logo.png" });
  review.repo.git("mv", "logo.png", "old.png");
  expect(await review.places()).toEqual(["old.png"]);
  review.repo.write({ "logo.png": "\0second" }).git("add", "-A");
  await review.add({ path: "logo.png" });
  await review.repo.stopServer();
  expect(await review.places()).toEqual(["logo.png", "old.png"]);
});
