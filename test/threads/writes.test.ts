import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { databaseFile } from "../../server/store/database.ts";
import { numbered } from "../support/repo.ts";
import { until } from "../support/wait.ts";
import { BASE, CHANGED, Review } from "./support.ts";

const place = { path: "a.ts", line: 10 };

test("two clients write at once and the server is killed: nothing is lost or doubled", async () => {
  const review = new Review();
  const clients = [review.person, review.repo.agent()];
  const bodies = numbered(40, "note").trim().split("\n");
  const added = await Promise.all(
    bodies.map((body, index) => clients[index % 2].request("thread/add", { place, body })),
  );
  await review.repo.killServer();
  const listed = await review.list();
  expect(listed.map((thread) => thread.id)).toEqual(bodies.map((_, index) => `c${index + 1}`));
  expect(new Map(listed.map(({ id, body }) => [id, body]))).toEqual(new Map(added.map(({ id, body }) => [id, body])));
});

test("a write that is retried after a crash is made once, even if its file has gone", async () => {
  const review = new Review();
  const writes = [
    ["thread/add", { place, body: "once" }],
    ["thread/reply", { id: "c1", body: "once" }],
    ["thread/import", { comments: [{ ...place, body: "imported" }] }],
    ["thread/delete", { id: "c2" }],
  ];
  const writeAll = async () => {
    for (const [method, params] of writes) await review.person.request(method, { ...params, writeId: method });
  };
  await writeAll();
  await review.repo.killServer();
  review.remove("a.ts");
  await writeAll();
  expect(await review.list()).toMatchObject([{ id: "c1", replies: [{ id: "c1.1" }] }]);
});

test("an agent cannot write as the person, or reword what is not its own", async () => {
  const review = new Review();
  const [bot, other] = [review.repo.agent("bot"), review.repo.agent("other")];
  await review.add();
  await expect(bot.request("thread/delete", { id: "c1" })).rejects.toMatchObject({ kind: "forbidden" });
  await bot.request("thread/reply", { id: "c1", body: "mine" });
  const author = { kind: "user", name: "you" };
  for (const [client, method, params] of [
    [bot, "thread/edit", { id: "c1", body: "forged" }],
    [other, "thread/edit", { id: "c1.1", body: "forged" }],
    [bot, "thread/import", { comments: [{ ...place, body: "forged", author }] }],
    [bot, "thread/import", { comments: [{ ...place, body: "x", replies: [{ body: "forged", author }] }] }],
    [bot, "draft/list", {}],
  ]) {
    await expect(client.request(method, params)).rejects.toMatchObject({ kind: "forbidden" });
  }
  await bot.request("thread/edit", { id: "c1.1", body: "still mine" });
  expect(await review.list()).toMatchObject([{ body: "why?", replies: [{ body: "still mine" }] }]);
});

test("an agent's clearing spares what is undelivered, is announced on the next screen, and can be undone", async () => {
  const review = new Review();
  await review.add();
  await review.deliver();
  await review.add({ line: 11 });
  expect(await review.repo.agent("bot").request("thread/clear", {})).toEqual({ count: 1, spared: 1 });
  const surface = review.repo.client({ role: "user", surface: "terminal" });
  const notices = [];
  surface.on("notice/show", ({ text }) => notices.push(text));
  await surface.request("thread/list", {});
  expect(await until(() => notices[0])).toContain("bot cleared 1 of your comments");
  expect(await surface.request("thread/undo", {})).toEqual({ count: 1 });
  expect(await review.places()).toEqual(["a.ts:10", "a.ts:11"]);
});

test("undo goes back one removal at a time, also after a restart, and ids are never reused", async () => {
  const review = new Review();
  await review.add();
  await review.person.request("thread/reply", { id: "c1", body: "reply" });
  await review.person.request("thread/delete", { id: "c1.1" });
  await review.person.request("thread/clear", { path: "a.ts" });
  expect(await review.repo.agent().request("thread/undo", {})).toEqual({ count: 0 });
  await review.repo.stopServer();
  expect((await review.add({ line: 11 })).id).toBe("c2");
  await review.person.request("thread/undo", {});
  expect((await review.list())[0]).toMatchObject({ id: "c1", replies: [] });
  await review.person.request("thread/undo", {});
  expect((await review.list())[0].replies).toMatchObject([{ body: "reply" }]);
  expect(await review.person.request("thread/undo", {})).toEqual({ count: 0 });
});

test("clearing stale comments spares the undelivered, which still reach the agent with their code", async () => {
  const review = new Review();
  await review.add();
  await review.add({ line: 1 }, "live");
  await review.deliver();
  await review.add({ line: 10 }, "unheard");
  review.change("compute()", "other()");
  expect(await review.person.request("thread/clear", { staleOnly: true })).toEqual({ count: 1, spared: 1 });
  expect(await review.deliver()).toMatch(
    /const ten = compute\(\);[\s\S]*unheard|unheard[\s\S]*const ten = compute\(\);/,
  );
});

test("a reworded comment and a new reply are undelivered again", async () => {
  const review = new Review();
  await review.add();
  for (const method of ["thread/edit", "thread/reply"]) {
    await review.deliver();
    expect(await review.list()).toMatchObject([{ delivered: true, deliveredTo: ["bot"] }]);
    expect(await review.person.request(method, { id: "c1", body: "again" })).toMatchObject({ delivered: false });
  }
});

test("among 100 old comments a new one reaches the agent", async () => {
  const review = new Review();
  const comments = Array.from({ length: 100 }, (_, index) => ({
    ...place,
    body: `old ${index} ${"word ".repeat(30)}`,
  }));
  await review.person.request("thread/import", { comments });
  await review.add({ line: 20 }, "the new one");
  expect(await review.deliver()).toContain("the new one");
});

test("an import with one bad comment adds none, and names it", async () => {
  const review = new Review();
  const comments = [10, 99].map((line) => ({ path: "a.ts", line, body: "x" }));
  await expect(review.person.request("thread/import", { comments })).rejects.toThrow(/comment 2: line 99/);
  expect(await review.list()).toEqual([]);
});

test("an export comes back the same, stale comments included", async () => {
  const review = new Review({ "a.ts": BASE }, { "a.ts": CHANGED, "gone.ts": numbered(3) });
  const places = [{}, { line: 2, endLine: 4 }, { line: 10 }, { line: 15 }, { line: 10, side: "old" }, { block: 1 }];
  for (const one of [...places, { path: "gone.ts" }, { path: "gone.ts", line: 2 }]) await review.add(one);
  await review.repo.agent("bot").request("thread/reply", { id: "c2", body: "reply" });
  await review.person.request("thread/resolve", { id: "c2", resolved: true });
  review.change("compute()", "other()");
  review.change("const value = 15\n", "");
  review.remove("gone.ts");
  const exported = await review.list();
  const copy = new Review(undefined, { "a.ts": review.repo.read("a.ts") });
  await copy.person.request("thread/import", { comments: exported });
  // No agent of the other review has had them.
  const ofReview = (key, value) => (["id", "delivered", "deliveredTo"].includes(key) ? undefined : value);
  const essence = (threads) => threads.map((thread) => JSON.stringify(thread, ofReview));
  // A file that is not there has no lines to count.
  const expected = exported.map((thread) => (thread.path === "gone.ts" ? { ...thread, line: undefined } : thread));
  expect(essence(await copy.list()).sort()).toEqual(essence(expected).sort());
});

test("an export that is imported after edits finds its code, and not a twin at its old line", async () => {
  const finder = (name) => `function ${name}() {\n  return null;\n}\n`;
  const review = new Review({}, { "a.ts": ["one", "two", "three"].map(finder).join("") });
  for (const line of [2, 8]) await review.add({ line }, `on ${line}`);
  const comments = await review.list();
  await review.person.request("thread/clear", {});
  review.change(finder("one"), "");
  await review.person.request("thread/import", { comments });
  expect(await review.list()).toMatchObject([
    { body: "on 2", stale: true },
    { body: "on 8", stale: false, line: 5 },
  ]);
});

test("2,000 comments on one version store its lines once, and all follow a save", async () => {
  const review = new Review({}, { "a.ts": numbered(2000) });
  const comments = Array.from({ length: 2000 }, (_, index) => ({ path: "a.ts", line: index + 1, body: "x" }));
  await review.person.request("thread/import", { comments });
  review.change("", "one();\n");
  expect(await review.places()).toEqual(comments.map(({ line }) => `a.ts:${line + 1}`));
  using db = new Database(databaseFile(review.repo.places.stateDir), { readonly: true });
  expect(db.query("SELECT count(*) AS count FROM fingerprints").get()).toEqual({ count: 1 });
});

test("a minified line is quoted in part, with a mark", async () => {
  const review = new Review({ "a.ts": "x".repeat(2_000_000) }, {});
  expect(await review.add({ line: 1 })).toMatchObject({ stale: false, quote: [`${"x".repeat(1999)}…`] });
});

test("a reply that was stored is acknowledged, though git fails", async () => {
  const review = new Review();
  await review.add();
  review.repo.write({ ".git/index": "damaged" });
  const { replies } = await review.person.request("thread/reply", { id: "c1", body: "once" });
  expect(replies).toMatchObject([{ body: "once" }]);
});

test("a body comes back as it was written", async () => {
  const review = new Review();
  for (const body of ["\ufeffmarked", "a\0b", "\ufffe日本", "\r\n🙂 "])
    expect((await review.add({}, body)).body).toBe(body);
  expect((await review.add({}, "half \ud83d, and more")).body).toBe("half \ufffd, and more");
});
