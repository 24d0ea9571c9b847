import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { MIGRATIONS } from "../../server/store/migrations.ts";
import { stateHome } from "../../shared/places.ts";
import { sessionKey, writeJson } from "../../shared/sessions/files.ts";
import { interfaceFacts, RECORDED } from "./interface.ts";
import { finishWork, readBack, storyRepo } from "./story.ts";
import { playTwoBranches, readBothBranches } from "./two-branches.ts";

/** A fixture grows old, and what is 30 days old is pruned. */
function makeRecent(stateDir: string): void {
  using db = new Database(join(stateDir, "review.db"));
  const tables = ["checkpoints", "viewed_files", "sent_looks", "removals"];
  const age = Date.now() - db.query("SELECT max(at) AS at FROM writes").get().at;
  for (const table of tables) db.run(`UPDATE ${table} SET at = at + ?`, [age]);
}

/** Since format 2, each live session has a record outside the worktree's state. */
function restoreSessions(fixture: string, repo): void {
  const recorded = join(fixture, "sessions.json");
  for (const record of existsSync(recorded) ? JSON.parse(readFileSync(recorded, "utf8")) : []) {
    const file = join(stateHome(repo.env), "sessions", `${sessionKey(record)}.json`);
    writeJson(file, { ...record, root: repo.places.root, activeAt: Date.now() });
  }
}

test("the commands, JSON fields, protocol, tools and configuration keep all that was released", async () => {
  const recorded = new Set(readFileSync(RECORDED, "utf8").trimEnd().split("\n"));
  const current = new Set(await interfaceFacts());
  expect([...recorded.difference(current)], "a released promise is broken").toEqual([]);
  expect([...current.difference(recorded)], "record what is new with `npm run record`").toEqual([]);
});

test.each(MIGRATIONS.map((_, step) => step + 1))("a review stored in format %d opens whole", async (format) => {
  const fixture = join(import.meta.dir, "formats", String(format));
  const repo = finishWork(storyRepo());
  cpSync(join(fixture, "state"), repo.places.stateDir, { recursive: true });
  makeRecent(repo.places.stateDir);
  restoreSessions(fixture, repo);
  expect(await readBack(repo)).toMatchObject(JSON.parse(readFileSync(join(fixture, "holds.json"), "utf8")));
});

test("format 1 opens whole with threads and marks on two branches, an approved plan and a pending one", async () => {
  const fixture = join(import.meta.dir, "formats", "1-two-branches");
  const repo = storyRepo();
  await playTwoBranches(repo, false);
  cpSync(join(fixture, "state"), repo.places.stateDir, { recursive: true });
  makeRecent(repo.places.stateDir);
  expect(await readBothBranches(repo)).toMatchObject(JSON.parse(readFileSync(join(fixture, "holds.json"), "utf8")));
});
