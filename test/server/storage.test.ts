import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { databaseFile } from "../../server/store/database.ts";
import { pruneDeletedWorktrees } from "../../server/store/prune.ts";
import { Store } from "../../server/store/store.ts";
import { tidy } from "../../server/tidy.ts";
import { worktreesDir } from "../../shared/places.ts";
import { numbered, Repo } from "../support/repo.ts";

const DAY_MS = 24 * 60 * 60 * 1000;

async function storedReview() {
  const repo = new Repo({ "a.txt": "one\n" });
  await repo.json(["comment", "add", "a.txt:1", "kept"]);
  await repo.stopServer();
  return { repo, file: databaseFile(repo.places.stateDir) };
}

test.each([
  ["from its first byte", 0],
  ["in its tables alone", 8192],
])("a database that is damaged %s is set aside as it is, and the person is told", async (_, from) => {
  const { repo, file } = await storedReview();
  const damaged = readFileSync(file).fill("junk", from);
  writeFileSync(file, damaged);

  const client = repo.client({ role: "user", surface: "terminal" });
  const notice = new Promise((resolve) => client.on("notice/show", ({ text }) => resolve(text)));
  expect(await client.request("thread/list", {})).toEqual([]);
  const setAside = readdirSync(repo.places.stateDir).find((name) => /^review\.db\.damaged-\d+$/.test(name));
  expect(await notice).toContain(setAside);
  expect(readFileSync(join(repo.places.stateDir, setAside)).equals(damaged)).toBe(true);
  expect((await repo.json(["comment", "add", "a.txt:1", "new"])).body).toBe("new");
});

test("a database from a newer release is refused, and not touched", async () => {
  const { repo, file } = await storedReview();
  const db = new Database(file);
  db.run("PRAGMA user_version = 999");
  db.close();
  const before = readFileSync(file);
  const { code, stderr } = await repo.run(["comment", "list"]);
  expect(code).toBe(1);
  expect(stderr).toMatch(/^lookover: .*newer Lookover.*upgrade.*\n$/);
  expect(readFileSync(file).equals(before)).toBe(true);
});

test("the file that holds a long decision is pruned after 30 days, and written again when it is asked for", async () => {
  const repo = new Repo({});
  const person = repo.client();
  const { id } = (await person.request("plan/submit", { markdown: numbered(2000) })).plan;
  const { instruction } = await person.request("plan/decide", { id, revision: 1, outcome: "approved" });
  const file = / is in (\S+\.md)/.exec(instruction)[1];
  await repo.stopServer();
  const store = new Store(new Database(databaseFile(repo.places.stateDir)));
  tidy({ store, places: repo.places }, Date.now() + 29 * DAY_MS);
  expect(existsSync(file)).toBe(true);
  tidy({ store, places: repo.places }, Date.now() + 31 * DAY_MS);
  store.db.close();
  expect(existsSync(file)).toBe(false);
  await person.request("plan/get", { id });
  expect(readFileSync(file, "utf8")).toContain("line 2000");
});

test("a worktree's state is pruned once it has been missing for 30 days, and never while it exists", async () => {
  const { repo } = await storedReview();
  const { stateDir } = repo.places;
  const pruneAfter = (days: number) => pruneDeletedWorktrees(worktreesDir(repo.env), Date.now() + days * DAY_MS);
  utimesSync(stateDir, 0, 0);
  pruneAfter(100);
  pruneAfter(200);
  expect(existsSync(stateDir)).toBe(true);

  rmSync(repo.root, { recursive: true });
  pruneAfter(300);
  pruneAfter(329);
  expect(existsSync(stateDir)).toBe(true);
  pruneAfter(331);
  expect(existsSync(stateDir)).toBe(false);
});
