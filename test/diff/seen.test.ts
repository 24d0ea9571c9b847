import { expect, test } from "bun:test";
import { join } from "node:path";
import { numbered, Repo } from "../support/repo.ts";
import { changes, gitFolderState, list, WORKTREE } from "./support.ts";

const [LOOK, PLAN, BRANCH] = ["since-look", "since-plan", "branch"].map((kind) => ({ kind }));
const TEXT = numbered(40);

function start(files = { a: TEXT, b: TEXT }) {
  const repo = new Repo(files);
  repo.git("checkout", "-qb", "feature");
  const person = repo.client();
  return {
    repo,
    person,
    git: (...commands: string[]) => commands.map((command) => repo.git(...command.split(" "))),
    edit: (path: string, line: number, text = `new ${line}`) =>
      repo.write({
        [path]: repo
          .read(path)
          .split("\n")
          .with(line - 1, text)
          .join("\n"),
      }),
    mark: (path: string, more = {}) => person.request("review/markViewed", { path, viewed: true, ...more }),
    viewed: async (scope = WORKTREE) =>
      (await person.request("review/snapshot", { scope })).files.filter((file) => file.viewed).map((file) => file.path),
    send: (more = {}) => person.request("verdict/send", { verdict: "request-changes", ...more }),
    approvePlan: async () => {
      const { plan } = await person.request("plan/submit", { markdown: "# Do it" });
      await person.request("plan/decide", { id: plan.id, revision: 1, outcome: "approved" });
    },
  };
}

test("a file that is viewed in one commit is viewed in the branch only once its other commit is", async () => {
  const { person, edit, mark, viewed } = start();
  edit("a", 2).commit();
  edit("a", 39).commit();
  await mark("a", { scope: { kind: "commit", revision: "HEAD" } });
  expect(await viewed(BRANCH)).toEqual([]);
  const { blocks } = await person.request("review/file", { scope: BRANCH, path: "a" });
  expect(blocks.map((block) => block.viewed)).toEqual([undefined, true]);
  await mark("a", { scope: { kind: "commit", revision: "HEAD^" } });
  expect(await viewed(BRANCH)).toEqual(["a"]);
});

test("a mark in the working tree leaves a commit that was never shown in since my last look", async () => {
  const { person, edit, mark, send } = start();
  await send();
  edit("a", 2).commit();
  edit("a", 3);
  edit("a", 39);
  await mark("a");
  expect(await changes(person, "a", LOOK)).toEqual(["-2 line 2", "+2 new 2"]);
});

test("a diff block keeps its mark through edits elsewhere, and the last one marks the file", async () => {
  const { repo, person, edit, mark, viewed } = start();
  const marks = async (more = {}) =>
    (await person.request("review/file", { path: "a", ...more })).blocks.map((block) => !!block.viewed);
  edit("a", 20);
  edit("a", 39);
  await mark("a", { block: 1 });
  expect(await changes(person, "a", LOOK)).toEqual(["-39 line 39", "+39 new 39"]);
  repo.write({ a: ` ${repo.read("a")}` });
  expect([await marks(), await marks({ ignoreWhitespace: true })]).toEqual([
    [false, true, false],
    [true, false],
  ]);
  await mark("a", { block: 2, ignoreWhitespace: true });
  expect([await marks(), await viewed()]).toEqual([[false, true, true], []]);
  await mark("a", { block: 1 });
  expect([await viewed(), await list(person, LOOK)]).toEqual([["a"], []]);
  await mark("a", { block: 2, viewed: false });
  expect([await marks(), await viewed()]).toEqual([[true, false, true], []]);
  expect(await changes(person, "a", LOOK)).toEqual(["-20 line 20", "+20 new 20"]);
  await expect(mark("a", { block: 4 })).rejects.toThrow("has 3 diff blocks");
});

test("a send is a look only at the files that were marked, or on screen as they are now", async () => {
  const { repo, person, mark, send } = start();
  repo.write({ a: "a\n", b: "b\n", c: "c\n", d: "d\n" });
  await mark("a");
  const shown = (await person.request("review/snapshot", {})).files
    .slice(1, 3)
    .map(({ path, stamp }) => ({ path, stamp }));
  repo.write({ c: "changed since\n" });
  expect(await send({ shown })).toMatchObject({ unseen: 2 });
  expect(await list(person, LOOK)).toEqual(["untracked c +1 -0", "untracked d +1 -0"]);
  expect(await person.request("verdict/preview", { shown: [] })).toMatchObject({ unseen: 2 });
});

test.each(["rebase main", "merge -q main"])(
  "git %s brings nothing into since my last look or since the plan",
  async (command) => {
    const { repo, person, git, edit, mark, viewed, send, approvePlan } = start();
    await approvePlan();
    edit("a", 2).commit();
    await mark("a", { scope: BRANCH });
    await send();
    git("checkout -q main");
    edit("a", 30).write({ theirs: "t\n" }).commit();
    git("checkout -q feature", command);
    expect([await list(person, LOOK), await viewed(BRANCH)]).toEqual([[], ["a"]]);
    expect(await list(person, PLAN)).toEqual(["modified a +1 -1"]);
    edit("b", 5);
    edit("a", 10);
    await mark("b");
    await repo.stopServer();
    expect(await list(person, LOOK)).toEqual(["modified a +1 -1"]);
  },
);

test("since my last look shows how a conflict was resolved", async () => {
  const { repo, person, git, edit, send } = start();
  edit("a", 2, "ours").commit();
  await send();
  git("checkout -q main");
  edit("a", 2, "theirs").write({ b: "upstream\n" }).commit();
  expect(() => git("checkout -q feature", "merge main")).toThrow();
  repo.write({ a: TEXT.replace("line 2\n", "ours\n") });
  const resolution = ["-2 <<<<<<< before", "-4 =======", "-5 theirs", "-6 >>>>>>> base"];
  expect(await list(person, LOOK)).toEqual(["conflicted a +0 -4"]);
  repo.commit();
  expect([await list(person, LOOK), await changes(person, "a", LOOK)]).toEqual([["modified a +0 -4"], resolution]);
});

test("a pull is left out, and the work's own commits are not though they were pushed", async () => {
  const { repo, person, git, edit, approvePlan } = start();
  const [origin, other] = ["origin", "other"].map((name) => join(repo.dir, name));
  git("checkout -q main", `clone -q --bare . ${origin}`, `remote add origin ${origin}`, "push -qu origin main");
  await approvePlan();
  edit("a", 2).commit();
  git(
    "push -q",
    `clone -q ${origin} ${other}`,
    `-C ${other} rm -q b`,
    `-C ${other} commit -qm theirs`,
    `-C ${other} push -q`,
  );
  git("pull -q --ff-only");
  expect(await list(person, PLAN)).toEqual(["modified a +1 -1"]);
  git("checkout -qb next");
  expect(await list(person, PLAN)).toContain("modified a +1 -1");
});

test("a file that is only added to .gitignore has not changed", async () => {
  const { repo, person, approvePlan } = start();
  repo.write({ ".env": "SECRET=1\n", "node_modules/x/index.js": "x\n" });
  await approvePlan();
  expect(await list(person, PLAN)).toEqual([]);
  repo.write({ ".gitignore": ".env\nnode_modules\n" });
  expect(await list(person, PLAN)).toEqual(["untracked .gitignore +2 -0"]);
});

test.each(["up", "down"])("since the plan outlasts an amend and gc (server %s)", async (server) => {
  const { repo, person, git, edit, approvePlan } = start();
  edit("a", 2).commit();
  const before = gitFolderState(repo);
  await approvePlan();
  expect([await list(person, PLAN), gitFolderState(repo)]).toEqual([[], before]);
  if (server === "down") await repo.stopServer();
  edit("a", 2, "again");
  git("commit -qam amended --amend", "reflog expire --expire=now --all", "gc -q --prune=now");
  const after = gitFolderState(repo);
  expect([await changes(person, "a", PLAN), gitFolderState(repo)]).toEqual([["-2 new 2", "+2 again"], after]);
});

test.each([
  ["develop", ["checkout -qb develop", "commit -qm theirs --allow-empty", "checkout -qb mine"]],
  [
    "release/2",
    ["checkout -qb release/2", "commit -qm theirs --allow-empty", "checkout -q main", "switch -qc mine release/2"],
  ],
  [
    "upstream/main",
    [
      "commit -qm theirs --allow-empty",
      "update-ref refs/remotes/upstream/main HEAD",
      "checkout -qb mine upstream/main",
    ],
  ],
  [
    "upstream/main",
    [
      "commit -qm theirs --allow-empty",
      "update-ref refs/remotes/upstream/main HEAD",
      "reflog expire --expire=now --all",
    ],
  ],
])("the base of a branch that was cut from %s is that", async (base, commands) => {
  const { person, git, edit } = start();
  git(...commands);
  edit("a", 2).commit();
  expect((await person.request("review/snapshot", { scope: BRANCH })).scopeLabel).toBe(`Branch against ${base}`);
});

test("a first look at a branch leaves its committed files that were not shown in since my last look", async () => {
  const { person, edit, mark } = start();
  edit("a", 2);
  edit("b", 3).commit();
  await mark("a", { scope: BRANCH });
  expect(await list(person, LOOK)).toEqual(["modified b +1 -1"]);
});
