import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { pruneThreads } from "../../server/review/threads/prune.ts";
import { databaseFile } from "../../server/store/database.ts";
import { BASE, CHANGED, Review } from "./support.ts";

async function delivered(review = new Review()) {
  await review.add();
  await review.deliver();
  return review;
}

const resolve = (review, resolved = true) => review.person.request("thread/resolve", { id: "c1", resolved });

test("a resolved thread is archived once its code is committed, and shows only in a scope that holds it", async () => {
  const review = await delivered();
  await resolve(review);
  expect(await review.places()).toEqual(["a.ts:10"]);
  review.repo.commit();
  expect(await review.list()).toEqual([]);
  review.change("", "one();\n");
  expect(await review.list(true)).toMatchObject([{ archived: true, line: 11 }]);
  expect(await review.placements(undefined)).toEqual([]);
  expect(await review.placements({ kind: "commit", revision: "HEAD" })).toMatchObject([{ fit: "on", line: 10 }]);
  expect(await resolve(review, false)).toMatchObject({ archived: false });
});

test("an open thread is archived by viewing its file after the commit, not before", async () => {
  const review = await delivered();
  await review.person.request("review/markViewed", { path: "a.ts", viewed: true });
  review.change("compute()", "fixed()");
  review.repo.commit();
  expect(await review.list()).toMatchObject([{ staleReason: "left-diff", now: ["const ten = fixed();"] }]);
  const scope = { kind: "commit", revision: "HEAD" };
  await review.person.request("review/markViewed", { scope, path: "a.ts", viewed: true });
  expect(await review.list()).toEqual([]);
  review.change("", "one();\n");
  await review.repo.stopServer();
  expect(await review.list()).toEqual([]);
  await review.person.request("thread/reply", { id: "c1", body: "one more thing" });
  await review.deliver();
  expect(await review.list()).toHaveLength(1);
});

test("a thread that an agent resolved stays until the person has looked", async () => {
  const review = await delivered();
  await review.repo.agent("bot").request("thread/resolve", { id: "c1", resolved: true });
  review.repo.commit();
  expect(await review.list()).toMatchObject([{ resolved: true, archived: false }]);
  await review.person.request("review/markViewed", {
    scope: { kind: "commit", revision: "HEAD" },
    path: "a.ts",
    viewed: true,
  });
  expect(await review.list()).toEqual([]);
});

test("a resolved thread is not archived while it is undelivered, stashed, or left out of a commit", async () => {
  const undelivered = new Review();
  await undelivered.add();
  await resolve(undelivered);
  undelivered.repo.commit();
  expect(await undelivered.list()).toHaveLength(1);

  const review = await delivered();
  await resolve(review);
  review.repo.git("stash");
  review.repo.write({ "other.ts": "x\n" }).commit();
  expect(await review.places()).toEqual(["a.ts:10 left-diff"]);
  review.repo.write({ "a.ts": `one();\n${BASE}` }).git("add", "a.ts");
  review.repo.write({ "a.ts": `one();\n${CHANGED}` }).git("commit", "-qm", "without it");
  expect(await review.places()).toEqual(["a.ts:11"]);
});

test.each(["up", "down"])("threads stay with their branch and return with it (server %s)", async (server) => {
  const review = new Review();
  review.repo.git("branch", "other");
  await review.add();
  if (server === "down") await review.repo.stopServer();
  review.repo.git("stash");
  review.repo.git("checkout", "-q", "other");
  expect(await review.list(true)).toEqual([]);
  expect(await review.deliver()).not.toContain("why?");
  review.repo.git("checkout", "-q", "main");
  review.repo.git("stash", "pop");
  expect(await review.places()).toEqual(["a.ts:10"]);
});

test.each(["up", "down"])("work carried to another branch keeps its threads (server %s)", async (server) => {
  const review = new Review();
  await review.add();
  if (server === "down") await review.repo.stopServer();
  review.repo.git("checkout", "-qb", "feature");
  expect(await review.places()).toEqual(["a.ts:10"]);
  review.repo.commit();
  review.repo.git("checkout", "-q", "main");
  expect(await review.list(true)).toEqual([]);
});

test("work that is carried and committed in one go keeps its threads", async () => {
  const review = new Review();
  await review.add();
  await review.repo.stopServer();
  review.repo.git("checkout", "-qb", "feature");
  review.repo.commit();
  expect(await review.places()).toEqual(["a.ts:10 left-diff"]);
});

test("work carried by a stash keeps its threads", async () => {
  const review = new Review();
  review.repo.git("branch", "other");
  await review.add();
  review.repo.git("stash");
  review.repo.git("checkout", "-q", "other");
  expect(await review.list()).toEqual([]);
  review.repo.git("stash", "pop");
  expect(await review.places()).toEqual(["a.ts:10"]);
});

test("a renamed branch keeps all its threads", async () => {
  const review = new Review(undefined, {});
  await review.add();
  review.repo.git("branch", "-m", "trunk");
  expect(await review.places()).toEqual(["a.ts:10"]);
});

test("what was deleted is forgotten after 30 days, with what only it needed", async () => {
  const review = new Review({}, { "a.ts": BASE, "c.ts": "drafted();\n" });
  await review.add();
  const { id } = await review.person.request("draft/open", { place: { path: "c.ts", line: 1 } });
  await review.person.request("draft/save", { id, text: "half" });
  review.repo.write({ "b.ts": CHANGED });
  await review.add({ path: "b.ts", line: 10 });
  await review.person.request("thread/delete", { id: "c2" });
  await review.repo.stopServer();
  const countsAfter = (days) => {
    using db = new Database(databaseFile(review.repo.places.stateDir));
    db.run("PRAGMA foreign_keys = ON");
    pruneThreads(db, Date.now() + days * 86_400_000);
    return ["threads", "messages", "fingerprints"].map((table) => db.query(`SELECT 1 FROM ${table}`).all().length);
  };
  expect(countsAfter(29)).toEqual([2, 2, 3]);
  expect(countsAfter(31)).toEqual([1, 1, 2]);
  for (const path of ["a.ts", "c.ts"]) review.change("", "one();\n", path);
  await review.person.request("thread/add", { draft: id, body: "whole" });
  expect(await review.places()).toEqual(["a.ts:11", "c.ts:2"]);
});

test("a comment on an unchanged file goes along with carried work, and to a new branch while it is undelivered", async () => {
  const review = new Review({ "a.ts": BASE, "caller.ts": "call();\n" }, {});
  await review.add({ path: "caller.ts", line: 1 }, "update this too");
  review.repo.git("checkout", "-qb", "first");
  expect(await review.deliver()).toContain("update this too");
  review.repo.write({ "a.ts": CHANGED });
  await review.list();
  review.repo.git("checkout", "-qb", "second");
  expect(await review.places()).toEqual(["caller.ts:1"]);
  review.repo.commit();
  await review.list();
  review.repo.git("checkout", "-qb", "third");
  expect(await review.places()).toEqual([]);
});

test("the first prompt after a return to a branch brings its comments, though no server saw the switch", async () => {
  const review = new Review();
  await review.add();
  review.repo.git("stash");
  review.repo.git("checkout", "-qb", "other");
  expect(await review.list()).toEqual([]);
  await review.repo.stopServer();
  review.repo.git("checkout", "-q", "main");
  review.repo.git("stash", "pop");
  const session = { agent: "bot", id: "one" };
  const { text } = await review.repo.agent("bot").request("session/event", { session, event: "prompt" });
  expect(text).toContain("why?");
});

test("a comment on an ignored file is not taken for committed by the first commit", async () => {
  const review = new Review(null, { ".gitignore": "a.ts\n", "a.ts": BASE });
  await resolve(await delivered(review));
  review.repo.commit();
  expect(await review.places()).toEqual(["a.ts:10"]);
});
