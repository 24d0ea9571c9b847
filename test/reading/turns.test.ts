import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { placesFor } from "../../shared/places.ts";
import { Hooks } from "../hooks/support.ts";
import { McpAgent } from "../support/mcp.ts";
import { type Files, numbered, Repo } from "../support/repo.ts";
import { until } from "../support/wait.ts";

async function usedRepo(): Promise<Repo> {
  const repo = new Repo({ "a.txt": numbered(30), "b.txt": "b\n" });
  await repo.json(["status"]);
  return repo;
}

async function turn(hooks: Hooks, prompt: string, files: Files): Promise<void> {
  await hooks.prompt(prompt);
  hooks.repo.write(files);
  await hooks.stop();
}

const pathsIn = async (repo: Repo, ...scope: string[]): Promise<string[]> =>
  (await repo.json(["status", ...scope])).files.map(({ path }) => path);

const origins = async (repo: Repo, path: string): Promise<string[]> =>
  (await repo.client().request("turn/origins", { path })).blocks.map(({ text }) => text);

test("each turn is a scope, and the person's edits between turns belong to none", async () => {
  const repo = await usedRepo();
  const hooks = new Hooks(repo, "claude");
  await repo.stopServer();
  await turn(hooks, "Rename\nthe first", { "a.txt": numbered(30).replace("line 1\n", "one\n") });
  repo.write({ "b.txt": "mine\n", "a.txt": repo.read("a.txt").replace("line 15\n", "mine\n") });
  await hooks.prompt("Drop the last");
  repo.write({ "a.txt": repo.read("a.txt").replace("line 30\n", ""), "new.txt": "new\n" });
  expect(await repo.json(["status", "--turn"])).toMatchObject({
    scopeLabel: "Turn 2 (running): Drop the last",
    stats: { files: 2 },
  });
  await repo.killServer();
  await hooks.stop();
  expect(await origins(repo, "a.txt")).toEqual([
    "Turn 1: Rename the first",
    "No recorded turn wrote this",
    "Turn 2: Drop the last",
  ]);
  repo.write({ "later.txt": "mine\n" }).commit();
  expect(await repo.json(["turns"])).toMatchObject([
    {
      number: 1,
      session: "s1",
      agent: "claude",
      prompt: "Rename\nthe first",
      stats: { files: 1, additions: 1, deletions: 1 },
    },
    { number: 2, stats: { files: 2, additions: 1, deletions: 1 } },
  ]);
  expect(await pathsIn(repo, "--turn", "1")).toEqual(["a.txt"]);
  expect(await repo.json(["status", "--turn", "1..2"])).toMatchObject({
    scopeLabel: expect.stringContaining("edits made between them"),
    files: [{ path: "a.txt" }, { path: "new.txt" }],
  });
  expect(await repo.run(["status", "--turn", "3"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("the last is 2"),
  });
  const agent = await McpAgent.start(repo);
  expect(await agent.review("turns")).toStartWith("2  claude  Drop the last  (2 files, +1 -1)");
  expect(await agent.review("file", { path: "new.txt", turn: 2, includePatch: true })).toContain("+new");
});

test("where two sessions worked at once, a diff block says that it cannot tell", async () => {
  const repo = await usedRepo();
  const [one, other] = [new Hooks(repo, "claude"), new Hooks(repo, "codex", "s2")];
  await one.prompt("First");
  repo.write({ "b.txt": "before the second began\n" });
  await turn(other, "Second", { "a.txt": "by either\n" });
  await one.stop();
  expect(await origins(repo, "a.txt")).toEqual(["Cannot tell: two sessions worked at once, in turns 1 and 2"]);
  expect(await origins(repo, "b.txt")).toEqual(["Turn 1: First"]);
});

test("a turn whose stop was never reported says so", async () => {
  const repo = await usedRepo();
  const hooks = new Hooks(repo, "claude");
  await hooks.prompt("First");
  repo.write({ "b.txt": "edited\n" });
  await turn(hooks, "Second", {});
  expect((await repo.json(["turns"])).map(({ caveat }) => caveat)).toEqual([
    expect.stringContaining("stop was not seen"),
    undefined,
  ]);
});

test("hooks start a server only in a repository that the person has used, in any of its worktrees", async () => {
  const repo = new Repo({ "a.txt": "a\n" });
  const linked = join(repo.dir, "linked");
  repo.git("worktree", "add", "-q", linked);
  const hooks = new Hooks(repo, "claude");
  const startsServer = async (): Promise<boolean> => {
    await turn(hooks, "go", {});
    return existsSync(repo.places.stateDir);
  };
  await repo.json(["status"], { cwd: linked, env: { CLAUDECODE: "1", CLAUDE_CODE_CHILD_SESSION: "1" } });
  expect(await startsServer()).toBe(false);
  await repo.json(["status"], { cwd: linked });
  await repo.run(["server", "stop"], { cwd: linked });
  expect(existsSync(placesFor(linked, repo.env).stateDir)).toBe(true);
  repo.configure("recordTurns = false\n");
  expect(await startsServer()).toBe(false);
  repo.configure("");
  expect(await startsServer()).toBe(true);
});

test("an agent goes on when its turn cannot be recorded", async () => {
  const repo = await usedRepo();
  await repo.stopServer();
  repo.write({ ".git/index": "damaged" });
  const hooks = new Hooks(repo, "claude");
  expect(await hooks.prompt()).toBeUndefined();
  expect(await hooks.edit()).toBeUndefined();
});

test("after 30 days a turn is pruned, with its prompt and its copies", async () => {
  const repo = await usedRepo();
  const hooks = new Hooks(repo, "claude");
  for (const word of ["old", "middle", "new"]) await turn(hooks, word, { "b.txt": `${word}\n` });
  await repo.stopServer();
  const db = new Database(join(repo.places.stateDir, "review.db"));
  db.run("UPDATE turns SET started_at = 1, ended_at = 2 WHERE number < 3");
  db.close();
  expect(await repo.json(["turns"])).toMatchObject([{ number: 3, prompt: "new" }]);
  const copies = () =>
    readdirSync(join(repo.places.stateDir, "objects"), { recursive: true }).filter((name) => name.length > 20);
  await until(() => copies().length === 2);
  expect((await repo.run(["file", "b.txt", "--turn", "--patch"])).stdout).toContain("-middle\n+new");
});
