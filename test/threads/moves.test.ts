import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { databaseFile } from "../../server/store/database.ts";
import { Store } from "../../server/store/store.ts";
import { tidy } from "../../server/tidy.ts";
import { Review } from "./support.ts";

const WORKTREE = { kind: "worktree" } as const;
const OTHER = "export function main(args) {\n  run(parse(args), process.env);\n}\n";
const TOTAL = `function total(items) {
  if (items.length === 0) return null;
  return items.reduce((sum, item) => sum + item.price, 0);
}
`;
const REST = "export const version = 1;\n";

/** Line 5 of `a.ts`, in `total`, is commented. */
async function commented(committed = {}, working = {}): Promise<Review> {
  const review = new Review({ "a.ts": "", ...committed }, { "a.ts": OTHER + TOTAL, ...working });
  await review.add({ line: 5 });
  return review;
}

async function withDatabase(review: Review, use: (db: Database) => void): Promise<void> {
  await review.repo.stopServer();
  using db = new Database(databaseFile(review.repo.places.stateDir), { strict: true });
  use(db);
}

test("a comment follows its function into a new file, and comes back with it", async () => {
  const review = await commented();
  review.repo.write({ "a.ts": OTHER });
  expect(await review.places()).toEqual(["a.ts:3 removed"]);
  review.repo.write({ "total.ts": `export ${TOTAL}` });
  expect(await review.places()).toEqual(["total.ts:2"]);
  expect(await review.placements(WORKTREE, "total.ts")).toMatchObject([{ fit: "on", line: 2 }]);
  expect(await review.placements(WORKTREE, "a.ts")).toEqual([]);
  review.repo.write({ "a.ts": OTHER + TOTAL });
  expect(await review.places()).toEqual(["a.ts:5"]);
});

test.each([
  ["was clean", { "b.ts": REST }, {}],
  ["had changes already", { "b.ts": "" }, { "b.ts": REST }],
])(
  "it follows into a file that %s, past a tidying and a commit, with the server down",
  async (_, committed, working) => {
    const review = await commented(committed, working);
    await withDatabase(review, (db) => tidy({ store: new Store(db), places: review.repo.places }));
    review.repo.write({ "a.ts": OTHER, "b.ts": REST + TOTAL }).commit();
    review.repo.write({ "b.ts": `// Sums.\n${REST}${TOTAL}` });
    expect(await review.places()).toEqual(["b.ts:4"]);
  },
);

test("a twin that another file had already, committed or not, does not attract it", async () => {
  const review = await commented({ "b.ts": TOTAL }, { "c.ts": TOTAL });
  review.repo.write({ "a.ts": OTHER, "b.ts": REST + TOTAL });
  expect(await review.places()).toEqual(["a.ts:3 removed"]);
  review.repo.write({ "b.ts": TOTAL, "c.ts": REST + TOTAL });
  expect(await review.places()).toEqual(["a.ts:3 removed"]);
});

test("nor does the same body under another name, or a function that went to two files", async () => {
  const review = await commented();
  review.repo.write({ "a.ts": OTHER, "b.ts": TOTAL.replace("total", "cost") });
  expect(await review.places()).toEqual(["a.ts:3 removed"]);
  review.repo.write({ "b.ts": TOTAL, "c.ts": TOTAL });
  expect(await review.places()).toEqual(["a.ts:3 removed"]);
});

const routes = (things: string, handler: string): string => `import { Router } from "express";
import { database } from "../database";

export async function ${handler}(request, response) {
  const found = await database.${things}.find(request.params.id);
  if (!found) return response.status(404).end();
  response.setHeader("Cache-Control", "no-store");
  return response.json(found);
}
`;

test.each([
  ["other functions", "getUser", "getOrder"],
  ["the same function", "handler", "handler"],
])("a deleted file's comments do not go to a like file with %s, even if git calls it a rename", async (_, was, now) => {
  const review = new Review({ "users/index.ts": routes("users", was) }, {});
  for (const line of [1, 6]) await review.add({ path: "users/index.ts", line });
  review.repo.write({ "orders/index.ts": routes("orders", now) });
  review.remove("users/index.ts");
  const stale = ["users/index.ts:1 removed", "users/index.ts:6 removed"];
  expect(await review.places()).toEqual(stale);
  review.repo.git("add", "-A");
  expect(await review.places()).toEqual(stale);
});

test.each([
  ["two lines, both restyled, is taken for rewritten", "", "a.ts:2 edited"],
  ["two restyled lines and one left as it was keeps its comment", "// done\n", "a.ts:2"],
])("a file of %s", async (_, rest, place) => {
  const review = new Review({}, { "a.ts": `start()\nsend('a', user)\n${rest}` });
  await review.add({ line: 2 });
  review.repo.write({ "a.ts": `start();\nsend("a", user);\n${rest}` });
  expect(await review.places()).toEqual([place]);
});

test("a reformatted line is live, with what it was and what it is, also after an export", async () => {
  const review = new Review({}, { "a.ts": "start()\nsend('a', user)\nfinish()\n" });
  await review.add({ line: 2 });
  review.repo.write({ "a.ts": 'start();\nsend(\n  "a",\n  user,\n);\nfinish();\n' });
  const [thread] = await review.list();
  const now = ["send(", '  "a",', "  user,", ");"];
  expect(thread).toMatchObject({ stale: false, line: 2, endLine: 5, quote: ["send('a', user)"], now });
  await review.repo.json(["comment", "import", "-"], {
    input: JSON.stringify([{ ...thread, id: undefined, body: "again" }]),
  });
  expect(await review.places()).toEqual(["a.ts:2", "a.ts:2"]);
});

test("a thread whose stored anchor is damaged is stale, and the others are still listed and placed", async () => {
  const review = await commented({}, { "b.ts": REST });
  await review.add({ path: "b.ts", line: 1 });
  await withDatabase(review, (db) => db.run("DELETE FROM trails WHERE trail ->> 'origin' = 'a.ts'"));
  expect(await review.places()).toEqual(["a.ts:5 removed", "b.ts:1"]);
  expect(await review.placements(WORKTREE)).toMatchObject([{ fit: "file" }]);
});
