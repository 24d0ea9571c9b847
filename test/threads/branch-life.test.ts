import { expect, test } from "bun:test";
import { cpSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { until } from "../support/wait.ts";
import { BASE, CHANGED, Review } from "./support.ts";

class Life extends Review {
  git(...commands: string[]) {
    for (const command of commands) this.repo.git(...command.split(" "));
  }

  /** With the server up it sees each command's result, and with it down only the last. */
  async run(server: string, ...commands: string[]) {
    if (server === "down") await this.repo.stopServer();
    for (const command of commands) {
      this.git(command);
      if (server === "up") await this.list();
    }
  }

  ids = async () => (await this.list(true)).map(({ id }) => id);
  reviews = async () => (await this.person.request("review/list", {})).map(({ id }) => id);
  plans = async () => (await this.person.request("plan/list", {})).map(({ id }) => id);

  async approvePlan() {
    const { plan } = await this.person.request("plan/submit", { markdown: "# Do it" });
    await this.person.request("plan/decide", { id: plan.id, revision: 1, outcome: "approved" });
  }

  /** The ids of the comments in another folder. Its server is stopped again. */
  async idsIn(cwd: string) {
    const threads = await this.repo
      .json(["comment", "list"], { cwd })
      .finally(() => this.repo.run(["server", "stop"], { cwd }));
    return threads.map(({ id }) => id);
  }
}

const BOTH = ["up", "down"];

test.each(BOTH)("a comment on committed work goes to the branch that is made for it (server %s)", async (server) => {
  for (const start of ["checkout -q main", "checkout -q --detach"]) {
    const life = new Life();
    life.git(start);
    await life.add();
    await life.run(server, "commit -qam work", "checkout -qb feature");
    expect(await life.deliver()).toContain("why?");
  }
});

test.each(BOTH)("a name that is used again after a squash merge starts a new review (server %s)", async (server) => {
  const life = new Life();
  life.git("checkout -qb feature");
  await life.approvePlan();
  await life.add();
  const merge = ["checkout -q main", "merge -q --squash feature", "commit -qm squashed", "branch -qD feature"];
  await life.run(server, "commit -qam work", ...merge, "checkout -qb feature");
  expect([await life.ids(), await life.plans()]).toEqual([[], []]);
  const { stdout } = await life.repo.run(["reviews"]);
  expect(stdout).toMatch(/\* \w+ +feature +empty.*\n +\w+ +feature +1 open \(1 not delivered\), 1 plan/);
  expect((await life.repo.run(["reviews", "show", "feature"])).stdout).toContain("why?");
  expect((await life.repo.run(["reviews", "restore", "feature"])).stdout).toContain("with 1 comment");
  expect([await life.ids(), await life.plans()]).toEqual([["c1"], ["p1"]]);
});

test("a branch keeps its review when it is renamed from elsewhere, or deleted and made again from its commit", async () => {
  const life = new Life();
  life.git("checkout -qb feature");
  await life.add();
  await life.run(
    "up",
    "commit -qam work",
    "tag work",
    "checkout -q main",
    "branch -m feature better",
    "checkout -qb feature",
  );
  expect(await life.ids()).toEqual([]);
  await life.run("up", "checkout -q better");
  expect(await life.ids()).toEqual(["c1"]);
  await life.run("up", "checkout -q main", "branch -qD better", "checkout -qb better work");
  expect(await life.ids()).toEqual(["c1"]);
});

test("detached HEADs at different commits share nothing, and each keeps its review through its own commits", async () => {
  const life = new Life({ "a.ts": BASE }, {});
  life.git("commit -qm second --allow-empty", "checkout -q --detach main^");
  life.repo.write({ "a.ts": CHANGED });
  await life.add();
  await life.run("down", "commit -qam work", "commit -qm better --amend", "tag work", "checkout -q --detach main");
  expect(await life.ids()).toEqual([]);
  await life.run("up", "checkout -q work");
  expect(await life.ids()).toEqual(["c1"]);
});

test.each(["--detach", "-b fresh"])(
  "work begun with checkout %s keeps its review when its reflog expires",
  async (how) => {
    const life = new Life({ "a.ts": BASE }, {});
    // As in a script that does all of this within the second of the checkout.
    life.repo.env.GIT_COMMITTER_DATE = `${Math.floor(Date.now() / 1000) + 3600} +0000`;
    life.git(`checkout -q ${how}`);
    life.repo.write({ "a.ts": CHANGED });
    await life.add();
    await life.run("up", "commit -qam work", "commit -qm better --amend");
    const before = await life.reviews();
    await life.run("down", "commit -qm best --amend", "reflog expire --expire-unreachable=all --all");
    expect(await life.reviews()).toEqual(before);
    await life.run(
      "down",
      "commit -qm more --amend",
      "reflog expire --expire-unreachable=all --all",
      "commit -qm last --amend",
    );
    expect([await life.ids(), await life.reviews()]).toEqual([["c1"], before]);
  },
);

test.each(["--continue", "--abort"])(
  "a new branch keeps its review through a rebase that stops, and %s",
  async (end) => {
    const life = new Life({ "a.ts": BASE }, {});
    life.repo.env.GIT_COMMITTER_DATE = `${Math.floor(Date.now() / 1000) + 3600} +0000`;
    life.git("checkout -qb fresh", "checkout -q main", "commit -qm theirs --allow-empty", "checkout -q fresh");
    life.repo.write({ "a.ts": CHANGED });
    await life.add();
    await life.run("up", "commit -qam work");
    const before = await life.reviews();
    life.repo.git("-c", 'sequence.editor=printf \'break\\n\' | cat - "$1" >"$1~" && mv "$1~"', "rebase", "-qi", "main");
    await life.list();
    await life.run("up", `rebase ${end}`);
    expect([await life.ids(), await life.reviews()]).toEqual([["c1"], before]);
  },
);

test.each(["pop", "apply"])("a stash takes its comments along when no server sees the %s", async (verb) => {
  const life = new Life();
  life.git("branch other");
  await life.add();
  await life.run("up", "stash");
  await life.run("down", "checkout -q other", `stash ${verb}`);
  expect(await life.places()).toEqual(["a.ts:10"]);
});

test("a comment that stays behind is announced, also to a surface that opens later", async () => {
  const life = new Life();
  life.git("checkout -qb feature");
  await life.add();
  await life.run("down", "commit -qam work", "checkout -q main");
  const notice = "1 open comment stayed with feature; see `lookover reviews`";
  expect((await life.repo.run(["status"])).stderr).toContain(notice);
  const surface = life.repo.client({ role: "user", surface: "terminal" });
  const notices: string[] = [];
  surface.on("notice/show", ({ text }) => notices.push(text));
  await surface.request("thread/list", {});
  await until(() => notices.includes(notice));
});

test("a review follows its folder, and a copy of the folder starts a new one", async () => {
  const life = new Life();
  await life.add();
  const [copy, moved] = ["copy", "moved"].map((name) => join(life.repo.dir, name));
  cpSync(life.repo.root, copy, { recursive: true, preserveTimestamps: true });
  expect(await life.idsIn(copy)).toEqual([]);
  renameSync(life.repo.root, moved);
  const input = JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id: "one", cwd: moved, prompt: "go" });
  expect((await life.repo.run(["hook", "claude"], { cwd: moved, input })).stdout).toContain("why?");
  expect(await life.idsIn(moved)).toEqual(["c1"]);
});

test.each(BOTH)("a new repository at an old one's path starts a new review (server %s)", async (server) => {
  const life = new Life();
  await life.approvePlan();
  await life.add();
  if (server === "down") await life.repo.stopServer();
  rmSync(join(life.repo.root, ".git"), { recursive: true });
  life.git("init -q -b main", "commit -qm first --allow-empty");
  const { stdout, stderr } = await life.repo.run(["comment", "list", "--json"]);
  expect([JSON.parse(stdout), await life.plans()]).toEqual([[], []]);
  expect(stderr).toContain("1 open comment stayed with main of the repository that was here before");
  expect((await life.repo.run(["reviews", "restore", "main"])).stderr).toBe("");
  expect(await life.ids()).toEqual(["c1"]);
});

test("a review whose worktree is gone is not restored over a waiting plan, and says what it replaces", async () => {
  const life = new Life();
  await life.add();
  const [{ id }] = await life.person.request("review/list", {});
  rmSync(join(life.repo.root, ".git"), { recursive: true });
  life.git("init -q -b main", "commit -qm first --allow-empty");
  await life.repo.run(["status"]);
  await life.add();
  const [agent, session] = [life.repo.agent("claude"), { agent: "claude", id: "s1" }];
  const restore = () => life.repo.run(["reviews", "restore", id]);
  await agent.request("plan/submit", { markdown: "# Plan", session });
  expect((await restore()).stderr).toContain("decide or release it first");
  await life.person.request("plan/decide", { id: "p1", revision: 1, outcome: "rejected" });
  expect((await restore()).stderr).toContain("decide or release it first");
  expect((await agent.request("gate/check", { session, tool: "edit" })).allowed).toBe(false);
  await life.person.request("plan/release", {});
  const surface = life.repo.client({ role: "user", surface: "terminal" });
  await surface.request("view/typing", { typing: true });
  expect((await restore()).stderr).toContain("you are typing");
  await surface.request("view/typing", { typing: false });
  surface.close();
  expect((await restore()).stderr).toContain("1 open comment stayed with main, which the restored review replaced");
});

test("a repository that made way for another keeps its review", async () => {
  const life = new Life();
  await life.add();
  const old = join(life.repo.dir, "old");
  renameSync(life.repo.root, old);
  mkdirSync(life.repo.root);
  life.git("init -q -b main");
  expect([await life.idsIn(life.repo.root), await life.idsIn(old)]).toEqual([[], ["c1"]]);
});

test("requesting changes after a commit archives nothing, and approving does", async () => {
  const life = new Life();
  await life.add();
  await life.deliver();
  await life.run("up", "commit -qam work");
  await life.person.request("verdict/send", { verdict: "request-changes" });
  expect(await life.deliver()).toContain("why?");
  await life.person.request("verdict/send", { verdict: "approve" });
  expect(await life.list(true)).toMatchObject([{ archived: true }]);
});

test("an archived thread stays archived when its file is deleted, or its commit is undone", async () => {
  const life = new Life({}, { "a.ts": CHANGED });
  await life.add();
  await life.deliver();
  await life.run("up", "add a.ts", "commit -qm work");
  await life.person.request("verdict/send", { verdict: "approve" });
  for (const command of ["rm -q a.ts", "commit -qm gone", "reset -q --hard HEAD^", "reset -q HEAD^"]) {
    life.git(command);
    expect(await life.list(true)).toMatchObject([{ archived: true }]);
  }
  expect(await life.deliver("later")).not.toContain("why?");
});

test("a comment that is typed during a switch of branch goes to the review that has its code", async () => {
  const life = new Life();
  const begin = async () => (await life.person.request("draft/open", { place: { path: "a.ts", line: 10 } })).id;
  const carried = await begin();
  await life.run("up", "checkout -qb feature");
  await life.person.request("thread/add", { draft: carried, body: "why?" });
  const late = await begin();
  await life.run("up", "commit -qam work", "checkout -q main");
  await life.person.request("thread/add", { draft: late, body: "and why?" });
  expect(await life.ids()).toEqual([]);
  await life.run("up", "checkout -q feature");
  expect(await life.ids()).toEqual(["c1", "c2"]);
});
