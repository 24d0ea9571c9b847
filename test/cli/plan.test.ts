import { expect, test } from "bun:test";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { LOOKOVER, Repo } from "../support/repo.ts";
import { Screen } from "../support/screen.ts";
import { until } from "../support/wait.ts";

const PLAN = "# Add a cache\n\nChange `a.txt` and `b.txt`.\n";

async function submitted() {
  const repo = new Repo({ "a.txt": "a\n", "b.txt": "b\n" });
  const waiting = repo.run(["plan", "submit", "-", "--json"], { input: PLAN });
  const { id } = await until(async () => (await repo.json(["plan", "list"]))[0]);
  const edited = join(repo.dir, "edited.md");
  writeFileSync(edited, `${PLAN}Keep it small.\n`);
  return { repo, id, waiting, edited };
}

const inTerminal = (repo: Repo, args: string[], env = {}) => new Screen(repo, args, { env }).process.exited;

test("an approval with an edit and a comment reaches the waiting command", async () => {
  const { repo, id, waiting, edited } = await submitted();
  expect(await inTerminal(repo, ["plan", "approve", id, "--file", edited, "--comment", "add a test"])).toBe(0);
  const { code, stdout } = await waiting;
  expect(code).toBe(0);
  const plan = JSON.parse(stdout);
  expect(plan).toMatchObject({ id, title: "Add a cache", state: "approved", comments: [{ body: "add a test" }] });
  expect(plan.markdown).toContain("Keep it small.");
  for (const part of ["build", "Keep it small.", "add a test"]) expect(plan.instruction).toContain(part);
});

test.each([
  ["edited", (edited) => ["edit", "--file", edited], "Keep it small."],
  ["rejected", () => ["reject", "--reason", "use a queue"], "use a queue"],
  ["closed", () => ["close"], "what needs to change"],
])("a plan that is %s exits with 3", async (state, args, told) => {
  const { repo, id, waiting, edited } = await submitted();
  expect(await inTerminal(repo, ["plan", ...args(edited), id])).toBe(0);
  const { code, stdout } = await waiting;
  expect(code).toBe(3);
  expect(JSON.parse(stdout)).toMatchObject({ state, instruction: expect.stringContaining(told) });
  expect((await repo.run(["plan", "wait", id])).code).toBe(3);
});

test("a rejection exits with 3 even if nobody reads the output", async () => {
  const { repo, id } = await submitted();
  const waiting = spawn(LOOKOVER, ["plan", "wait", id], { cwd: repo.root, env: repo.env });
  const exited = once(waiting, "exit");
  waiting.stdout.destroy();
  await inTerminal(repo, ["plan", "reject", id]);
  expect(await exited).toEqual([3, null]);
});

test("without a terminal, or in an agent's own terminal, nothing is decided, released or reset", async () => {
  const { repo, id } = await submitted();
  for (const args of [["plan", "approve", id], ["plan", "release"], ["send", "approve"], ["reset"]]) {
    expect(await repo.run(args)).toMatchObject({ code: 1, stderr: expect.stringContaining("needs a terminal") });
    expect(await inTerminal(repo, args, { GEMINI_CLI: "1" })).toBe(1);
  }
  expect((await repo.json(["plan", "show", id])).state).toBe("pending");
});

test("the wait outlives kill -9 of the server", async () => {
  const { repo, id, waiting } = await submitted();
  await repo.killServer();
  expect(await inTerminal(repo, ["plan", "approve", id])).toBe(0);
  expect((await waiting).code).toBe(0);
});

test("a plan over the limit is refused", async () => {
  const repo = new Repo({});
  const { code, stderr } = await repo.run(["plan", "submit", "-"], { input: "x".repeat(1024 * 1024 + 1) });
  expect(code).toBe(1);
  expect(stderr).toContain("1 MiB");
  expect(await repo.json(["plan", "list"])).toEqual([]);
});

test("revisions are listed and compared, with the comments on their lines", async () => {
  const repo = new Repo({});
  const submit = (markdown) => repo.agent().request("plan/submit", { markdown, session: { agent: "bot", id: "s" } });
  const { id } = (await submit(PLAN)).plan;
  await repo.json(["plan", "comment", id, "why b?", "--line", "3"]);
  await inTerminal(repo, ["plan", "reject", id]);
  await submit(PLAN.replace(" and `b.txt`", ""));
  expect((await repo.run(["plan", "history", id])).stdout).toMatch(
    /Revision 1 {2}rejected[\s\S]*line 3:\n {4}why b\?\nRevision 2 {2}pending/,
  );
  expect((await repo.run(["plan", "diff", id])).stdout).toContain("-Change `a.txt` and `b.txt`.\n+Change `a.txt`.\n");
  expect(await inTerminal(repo, ["plan", "approve", id, "--revision", "1"])).toBe(1);
});

test("the approved plan is held against the diff", async () => {
  const { repo, id, waiting } = await submitted();
  await inTerminal(repo, ["plan", "approve", id]);
  await waiting;
  repo.write({ "a.txt": "A\n", "c.txt": "c\n" });
  expect(await repo.json(["plan", "coverage"])).toMatchObject({
    namedAndChanged: ["a.txt"],
    namedNotChanged: ["b.txt"],
    changedNotNamed: ["c.txt"],
  });
  expect((await repo.run(["status"])).stdout).toContain("c.txt  +1 -0  (not in the plan)");
});

test("wait returns the review that the person sends", async () => {
  const repo = new Repo({ "a.txt": "a\n" });
  await repo.json(["comment", "add", "a.txt:1", "rename this"]);
  expect((await repo.run(["wait", "--timeout", "0"])).code).toBe(1);
  const waiting = repo.json(["wait"]);
  expect(await inTerminal(repo, ["send", "request-changes", "nearly there"])).toBe(0);
  expect(await waiting).toMatchObject({
    verdict: "request-changes",
    summary: "nearly there",
    text: expect.stringContaining("rename this"),
  });
});
