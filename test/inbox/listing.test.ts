import { expect, test } from "bun:test";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { summaryFile } from "../../shared/inbox/summary.ts";
import { Hooks } from "../hooks/support.ts";
import { afterTest } from "../support/cleanup.ts";
import type { Repo } from "../support/repo.ts";
import { until } from "../support/wait.ts";
import { agentReplies, repositoryBeside, shop, submitPlan, worktreeOf } from "./support.ts";

const needs = async (repo: Repo, ...flags: string[]) =>
  (await repo.json(["inbox", ...flags])).map(({ root, needs }) => `${basename(root)} ${needs}`);

test("plans come first, then replies, then an idle agent's changes, the longest wait first; and no server is started", async () => {
  const repo = shop();
  const [idle, replied, later, sooner] = ["idle", "replied", "later", "sooner"].map((name) => worktreeOf(repo, name));
  const site = repositoryBeside(repo, "site");
  await repo.json(["status"]);
  const agent = new Hooks(idle, "claude");
  await agent.prompt("Tidy up");
  await agent.stop();
  await until(async () => (await needs(repo)).includes("idle review"));
  await agentReplies(replied, "Because.");
  for (const each of [sooner, site, later]) await submitPlan(each, "Add a cache");
  // What was acknowledged is in the summaries, whatever becomes of the servers.
  for (const each of [replied, later]) await each.killServer();
  for (const each of [repo, idle, sooner, site]) await each.stopServer();

  expect(await needs(repo)).toEqual([
    "sooner plan",
    "site plan",
    "later plan",
    "replied reply",
    "idle review",
    "shop nothing",
  ]);
  expect(await needs(site, "--here")).toEqual(["site plan"]);
  expect((await repo.run(["inbox", "--count"], { cwd: repo.home })).stdout).toBe("5\n");
  expect((await repo.json(["inbox"]))[4]).toMatchObject({
    ...{ root: idle.root, branch: "idle", waitingPlans: 0, unreadReplies: 0, unviewedFiles: 1 },
    agents: [{ id: "s1", agent: "claude", title: "Tidy up", state: "idle" }],
  });
  for (const each of [repo, idle, sooner, replied])
    expect(await each.json(["server", "status"])).toMatchObject({ running: false });
});

test("a worktree waits no longer once its plan is decided, its reply read, and its changes viewed or sent back", async () => {
  const repo = shop();
  const [person, agent] = [repo.client(), new Hooks(repo, "claude")];
  await submitPlan(repo, "Go");
  await agentReplies(repo, "Because.");
  await agent.prompt();
  await person.request("plan/decide", { id: "p1", revision: 1, outcome: "approved" });
  expect(await needs(repo)).toEqual(["shop reply"]);
  await expect(repo.agent().request("thread/markRead", { ids: ["c1.1"] })).rejects.toThrow("only the person");
  await person.request("thread/markRead", { ids: ["c1.1"] });
  expect(await needs(repo)).toEqual(["shop nothing"]);
  await agent.stop();
  await until(async () => (await needs(repo))[0] === "shop review");
  await person.request("review/markViewed", { path: "a.txt", viewed: true });
  expect(await needs(repo)).toEqual(["shop nothing"]);
  await person.request("review/markViewed", { path: "a.txt", viewed: false });
  expect(await needs(repo)).toEqual(["shop review"]);
  await person.request("verdict/send", { verdict: "request-changes" });
  expect(await needs(repo)).toEqual(["shop nothing"]);
});

test("work that an agent has committed still waits for review", async () => {
  const repo = shop().commit();
  await repo.json(["status"]);
  const agent = new Hooks(repo, "claude");
  await agent.prompt();
  repo.write({ "b.txt": "new\n" }).commit();
  await agent.stop();
  await until(async () => (await needs(repo))[0] === "shop review");
});

test("a worktree that only an agent has been in is listed, and a plan whose agent has ended waits for nobody", async () => {
  const repo = shop();
  const agent = new Hooks(repo, "claude");
  await agent.prompt();
  expect(await repo.json(["inbox"])).toMatchObject([
    { root: repo.root, branch: "main", agents: [{ state: "working" }] },
  ]);
  expect(existsSync(repo.places.stateDir)).toBe(false);
  await repo.agent("claude").request("plan/submit", { markdown: "# Go", session: { agent: "claude", id: "s1" } });
  expect(await repo.json(["inbox"])).toMatchObject([{ needs: "plan", agents: [{ state: "waiting" }] }]);
  await repo.killServer();
  rmSync(`${repo.env.LOOKOVER_HOME}/sessions`, { recursive: true });
  expect(await repo.json(["inbox"])).toMatchObject([{ needs: "nothing", agents: [] }]);
});

test("a worktree that is gone, a hung server and another release's state each cost one row's detail", async () => {
  const repo = shop();
  const [gone, hung, older, newer, torn] = ["gone", "hung", "older", "newer", "torn"].map((name) =>
    worktreeOf(repo, name),
  );
  for (const each of [gone, hung, older, newer, torn]) await submitPlan(each, "Go");
  for (const each of [gone, older, newer, torn]) await each.stopServer();
  const { pid } = await hung.json(["server", "status"]);
  process.kill(pid, "SIGSTOP");
  afterTest(() => process.kill(pid, "SIGCONT"));
  rmSync(gone.root, { recursive: true });
  rmSync(summaryFile(older.places.stateDir));
  writeFileSync(summaryFile(newer.places.stateDir), '{"format":2,"waits":[]}');
  writeFileSync(summaryFile(torn.places.stateDir), '{"form');
  const unknown = { needs: "nothing", problem: "open it to see what waits" };
  expect(await repo.json(["inbox"])).toMatchObject([
    { branch: "hung", needs: "plan" },
    ...["newer", "older", "torn"].map((branch) => ({ branch, ...unknown })),
    { root: gone.root, problem: "its folder is gone" },
  ]);
  await older.json(["status"]);
  expect(await needs(repo)).toContain("older plan");
});
