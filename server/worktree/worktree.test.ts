import { expect, test } from "bun:test";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterTest } from "../../test/support/cleanup.ts";
import { Repo } from "../../test/support/repo.ts";
import { openSources } from "../sources/sources.ts";
import { startSources } from "../sources/start.ts";
import { openDatabase } from "../store/database.ts";
import { Store } from "../store/store.ts";
import { Worktree } from "./worktree.ts";

test("in the moment before its server ends, a review does not follow the work into another repository", async () => {
  const repo = new Repo({ a: "a\n" }).write({ a: "work\n" });
  mkdirSync(repo.places.stateDir, { recursive: true });
  const store = new Store(openDatabase(repo.places.stateDir).db);
  const worktree = new Worktree(await openSources(await startSources(repo.places), store), store);
  afterTest(() => worktree.close());
  const { review } = await worktree.position();
  rmSync(join(repo.root, ".git"), { recursive: true });
  repo.git("init", "-q", "-b", "other");
  repo.git("commit", "-qm", "first", "--allow-empty");
  await worktree.refresh();
  expect(worktree.reviews.all().map(({ id }) => id)).toEqual([review]);
});
