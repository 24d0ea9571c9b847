import { expect, test } from "bun:test";
import { readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { Changes } from "../../server/review/changes.ts";
import { Peers } from "../../server/rpc/peers.ts";
import { HEAD, type ReviewChange, type State, WORKING_TREE } from "../../server/sources/common/source.ts";
import { openSources } from "../../server/sources/sources.ts";
import { startSources } from "../../server/sources/start.ts";
import { openDatabase } from "../../server/store/database.ts";
import { Store } from "../../server/store/store.ts";
import { Worktree } from "../../server/worktree/worktree.ts";
import type { Scope } from "../../shared/protocol/index.ts";
import { afterTest } from "../support/cleanup.ts";
import { numbered, Repo } from "../support/repo.ts";
import { until } from "../support/wait.ts";
import { changedLines, changes, gitFolderState, listed, remove, WORKTREE } from "./support.ts";

const LOOK: Scope = { kind: "since-look" };
const PLAN: Scope = { kind: "since-plan" };

/** The server's diff alone, in this process, so that checkpoints can be made without a plan or a verdict. */
class Review {
  changes!: Changes;
  worktree!: Worktree;
  store!: Store;
  readonly switches: ReviewChange[] = [];

  constructor(readonly repo: Repo) {
    afterTest(() => this.stop());
  }

  get diffs() {
    return this.changes.diffs;
  }

  async start() {
    this.store = new Store(openDatabase(this.repo.places.stateDir).db);
    const { places } = this.repo;
    this.worktree = new Worktree(await openSources(await startSources(places), this.store), this.store);
    this.changes = new Changes({ places, store: this.store, peers: new Peers(), worktree: this.worktree });
    this.worktree.reviewChanged.listen((change) => this.switches.push(change));
    await this.worktree.refresh();
    return this;
  }

  async stop() {
    await this.worktree.refresh();
    this.worktree.close();
    this.changes.close();
    this.store.db.close();
  }

  async restart(meanwhile = () => {}) {
    await this.stop();
    meanwhile();
    await this.start();
  }

  list = async (scope: Scope) => listed(await this.diffs.snapshot(scope, { live: false }));
  mark = (path: string, viewed = true, stamp?: string) =>
    this.changes.viewing.mark({ scope: WORKTREE, path, viewed, stamp });
  viewed = async (scope = WORKTREE) =>
    (await this.diffs.snapshot(scope, { live: false })).files.filter((file) => file.viewed).map((file) => file.path);
}

test("round two shows only the fix, and since the plan shows everything, through commits and restarts", async () => {
  const repo = new Repo({ a: numbered(9, "a"), b: numbered(9, "b"), c: numbered(9, "c"), d: "d\n", mine: "m\n" });
  repo.write({ mine: "before the plan\n", notes: "untracked before the plan\n" });
  const review = await new Review(repo).start();
  expect(await review.list(LOOK)).toEqual(await review.list(WORKTREE));
  await review.changes.checkpoints.take("plan");
  expect(await review.list(PLAN)).toEqual([]);

  await review.restart(() => {
    repo.write({ a: numbered(10, "a"), b: numbered(10, "b"), e: "e\n" });
    renameSync(join(repo.root, "c"), join(repo.root, "c2"));
    remove(repo, "d");
  });
  for (const path of ["a", "b", "c2", "d", "e"]) await review.mark(path);
  expect(await review.list(LOOK)).toEqual(["modified mine +1 -1", "untracked notes +1 -0"]);
  await review.changes.viewing.lookAtAll(true);
  expect(await review.list(LOOK)).toEqual([]);

  repo.write({ a: numbered(10, "a").replace("a 10", "fixed") }).git("add", "a", "c", "c2", "d", "notes");
  repo.git("commit", "-qm", "halfway");
  for (let run = 0; run < 2; run++) {
    expect(await review.list(LOOK)).toEqual(["modified a +1 -1"]);
    expect(changedLines(await review.diffs.file({ scope: LOOK, path: "a" }))).toEqual(["-10 a 10", "+10 fixed"]);
    expect(await review.list(PLAN)).toEqual([
      "modified a +1 -0",
      "modified b +1 -0",
      "renamed c → c2 +0 -0",
      "deleted d +0 -1",
      "untracked e +1 -0",
    ]);
    expect(await review.viewed(PLAN)).toEqual(["b", "c2", "d", "e"]);
    await review.restart();
  }
  repo.git("checkout", "b");
  expect(await review.list(LOOK)).toEqual(["modified a +1 -1", "modified b +0 -1"]);
});

test("a viewed mark lasts until the content changes, and is refused for content that was not shown", async () => {
  const repo = new Repo({ a: "a\n" }).write({ a: "one\n" });
  const review = await new Review(repo).start();
  const began = Date.now();
  const { stamp } = await review.diffs.file({ path: "a" });
  await review.mark("a", true, stamp);
  expect([began, Date.now() + 1].map((time) => review.changes.viewed.seenSince("a", time))).toEqual([true, false]);
  repo.write({ a: "one\n" }).git("add", "a");
  expect([await review.viewed(), await review.viewed({ kind: "staged" })]).toEqual([["a"], ["a"]]);
  repo.write({ a: "two\n" });
  expect(await review.viewed()).toEqual([]);
  await expect(review.mark("a", true, stamp)).rejects.toThrow("has changed since it was shown");
  await review.mark("a");
  await review.mark("a", false);
  expect([await review.viewed(), await review.list(LOOK)]).toEqual([[], ["modified a +1 -1"]]);
});

test("checkpoints hold only the change, are pruned after 30 days, and leave .git byte for byte the same", async () => {
  const repo = new Repo({ a: "a\n", same: "as committed\n", untouched: "u\n" });
  repo.write({ a: "changed\n", copy: "as committed\n" }).git("update-index", "--split-index");
  const before = gitFolderState(repo);
  const blobs = () =>
    readdirSync(join(repo.places.stateDir, "objects"), { recursive: true }).filter((name) => name.length > 2);
  const review = await new Review(repo).start();
  await review.changes.checkpoints.take("plan");
  await review.changes.viewing.lookAtAll(true);
  expect(blobs()).toHaveLength(2);
  const age = (days: number) => review.store.db.run("UPDATE checkpoints SET at = ?", [Date.now() - days * 86_400_000]);
  age(29);
  await review.restart();
  expect(await review.list(PLAN)).toEqual([]);
  age(31);
  await review.restart();
  await expect(review.list(PLAN)).rejects.toThrow("no plan has been approved");
  await until(() => blobs().length === 0);
  expect(gitFolderState(repo)).toEqual(before);
});

test("a file that git refuses to convert does not stop a checkpoint, nor the conversion of others", async () => {
  const repo = new Repo({ ".gitattributes": "*.ps1 working-tree-encoding=UTF-16\n*.txt text\n" });
  repo.write({ "not-utf-16.ps1": "one\n", "crlf.txt": "one\r\n" });
  const review = await new Review(repo).start();
  await review.changes.checkpoints.take("plan");
  expect(await review.list(PLAN)).toEqual([]);
  repo.write({ "not-utf-16.ps1": "one\ntwo\n" });
  expect(await review.list(PLAN)).toEqual(["modified not-utf-16.ps1 +1 -0"]);
});

test("marks and checkpoints stay with their branch and return with it, and a rebase is no change of branch", async () => {
  const repo = new Repo({ a: "a\n" });
  repo.git("checkout", "-qb", "work");
  repo.write({ b: "b\n" }).commit();
  const review = await new Review(repo).start();
  await review.changes.checkpoints.take("plan");
  repo.write({ a: "work\n" });
  await review.mark("a");
  await review.restart(() => {
    repo.git("stash");
    repo.git("checkout", "-q", "main");
    repo.write({ a: "other work\n" });
  });
  expect(review.switches).toMatchObject([{ carriedPaths: [], stashedPaths: ["a"], created: false }]);
  expect([await review.viewed(), await review.list(LOOK)]).toEqual([[], ["modified a +1 -1"]]);
  await expect(review.list(PLAN)).rejects.toThrow("no plan");
  repo.git("checkout", "-qf", "work");
  repo.git("stash", "pop");
  expect([await review.viewed(), await review.list(LOOK), await review.list(PLAN)]).toEqual([
    ["a"],
    [],
    ["modified a +1 -1"],
  ]);
  repo.commit().git("rebase", "-f", "main", "--exec", "true");
  expect(() => repo.git("rebase", "-f", "main", "--exec", "false")).toThrow();
  await review.worktree.refresh();
  expect([(await review.worktree.position()).branch, review.switches.length]).toEqual(["work", 2]);
});

test("uncommitted work takes its marks to another branch, and a new branch inherits the plan", async () => {
  const repo = new Repo({ a: "a\n", b: "b\n" });
  repo.git("branch", "old");
  repo.write({ c: "c\n" }).commit();
  const review = await new Review(repo).start();
  await review.changes.checkpoints.take("plan");
  repo.write({ a: "edited\n", b: "edited\n" });
  for (const path of ["a", "b"]) await review.mark(path);
  await review.restart(() => {
    repo.git("checkout", "-qb", "feature");
    repo.git("commit", "-qm", "first", "b");
  });
  expect(await review.viewed(PLAN)).toEqual(["a", "b"]);
  repo.git("checkout", "-q", "old");
  expect([await review.viewed(), await review.list(LOOK)]).toEqual([["a"], []]);
  expect(review.switches).toMatchObject([
    { carriedPaths: ["a", "b"], created: true },
    { carriedPaths: ["a"], created: false },
  ]);
});

test("work that is stashed on one branch and popped on another is carried too", async () => {
  const repo = new Repo({ a: "a\n" });
  repo.git("branch", "old");
  repo.git("checkout", "-qb", "feat/x");
  repo.write({ c: "c\n" }).commit().write({ a: "edited\n" });
  const review = await new Review(repo).start();
  await review.mark("a");
  for (const command of ["stash", "checkout -q old", "stash pop"]) {
    repo.git(...command.split(" "));
    await review.worktree.refresh();
  }
  expect(await review.viewed()).toEqual(["a"]);
  expect(review.switches.at(-1)).toMatchObject({ carriedPaths: ["a"], created: false });
});

test("a look at staged work outlasts git's pruning of it", async () => {
  const repo = new Repo({ a: "a\n" }).write({ a: "seen\n" });
  const client = repo.client();
  repo.git("add", "a");
  await client.request("review/markViewed", { scope: { kind: "staged" }, path: "a", viewed: true });
  repo.write({ a: "later\n" }).git("add", "a");
  repo.git("gc", "-q", "--prune=now");
  await repo.stopServer();
  expect(await changes(repo.client(), "a", { kind: "since-look" })).toEqual(["-1 seen", "+1 later"]);
});

test("a moved file's old side is found under its new name, and a revision is pinned to its id", async () => {
  const repo = new Repo({ a: numbered(9, "a"), b: numbered(9, "b") });
  const first = repo.git("rev-parse", "HEAD").trim();
  repo.git("mv", "a", "a2");
  repo.commit();
  renameSync(join(repo.root, "b"), join(repo.root, "b2"));
  const { diffs } = await new Review(repo).start();
  expect((await diffs.sideText(WORKTREE, "b2", "old"))?.text).toBe(numbered(9, "b"));
  expect(await diffs.scopes.pin({ kind: "commit", revision: "HEAD^" })).toEqual({ kind: "commit", revision: first });
});

test("any two checkpoints can be compared, also across a commit, and with a commit or the working tree", async () => {
  const repo = new Repo({ a: numbered(9, "a"), b: numbered(9, "b"), c: "c\n" }).write({ c: "first\n", d: "d\n" });
  const review = await new Review(repo).start();
  const take = async () => (await review.changes.checkpoints.state(await review.changes.checkpoints.take())) as State;
  const first = await take();
  repo.write({ a: numbered(10, "a") }).git("commit", "-qm", "a", "a");
  renameSync(join(repo.root, "b"), join(repo.root, "b2"));
  repo.write({ c: "c\n" });
  const second = await take();
  repo.write({ d: "later\n" });
  await review.worktree.refresh();
  const before = gitFolderState(repo);
  const between = async (from: State, to: State) =>
    listed({ files: [...(await review.diffs.filesBetween(from, to)).values()] });
  expect(await between(first, second)).toEqual(["modified a +1 -0", "renamed b → b2 +0 -0", "modified c +1 -1"]);
  expect(await between(second, first)).toEqual(["modified a +0 -1", "renamed b2 → b +0 -0", "modified c +1 -1"]);
  expect(await between(second, second)).toEqual([]);
  expect(await between(HEAD, second)).toEqual(["renamed b → b2 +0 -0", "added d +1 -0"]);
  expect([...(await review.diffs.filesBetween(second, WORKING_TREE)).keys()]).toEqual(["d"]);
  expect(gitFolderState(repo)).toEqual(before);
});
