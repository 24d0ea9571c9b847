// Which session a plan holds, and that nothing else holds any.
import { expect, test } from "bun:test";
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { shellCommand } from "../../shared/text/shell.ts";
import { EDITED, Person, PLAN, REVISED } from "../agents/person.ts";
import { begin, count, expectWriting, OPENED, READ, submit, WRITE } from "../agents/scenarios.ts";
import { afterTest } from "../support/cleanup.ts";
import { LOOKOVER, numbered, Repo } from "../support/repo.ts";
import { Screen } from "../support/screen.ts";
import { until } from "../support/wait.ts";
import { ClaudeRun, EXIT_PLAN_MODE, playedClaude, writePlan } from "./played-claude.ts";
import { Hooks } from "./support.ts";

async function working(person: Person, options = {}): Promise<ClaudeRun> {
  const run = await ClaudeRun.opened(person.repo, options);
  await run.prompted();
  return run;
}

async function expectHeld(person: Person, run: ClaudeRun): Promise<void> {
  expect((await run.does(WRITE)).slice(-1500)).toContain("Lookover denied this");
  expect(person.sees("b.txt")).toBe(false);
}

async function expectFree(person: Person, run: ClaudeRun): Promise<void> {
  const write = `${crypto.randomUUID()}.txt`;
  await run.does({ write, content: "" });
  expect(person.sees(write)).toBe(true);
}

/** A session in plan mode whose own dialog is on screen while the plan waits in an open review. */
async function inDialog(mode = "default") {
  const person = await begin(playedClaude);
  await person.opensReview();
  const run = await working(person, { mode });
  await run.rests();
  await run.command("/plan");
  await run.prompted();
  await run.does(writePlan(person.repo, PLAN));
  await run.answer(EXIT_PLAN_MODE);
  await person.pendingPlan();
  return { person, run };
}

test("after /clear, with another session idle and the server gone, the submitter is held and freed, and no other", async () => {
  const person = await begin(playedClaude);
  await person.comments("Known to the first server.");
  const [submitter, other] = [await working(person), await working(person)];
  await submitter.rests();
  await person.repo.stopServer();
  await submitter.command("/clear");
  await submitter.prompted();
  await other.does(READ);
  await submitter.does(submit(PLAN));
  await expectHeld(person, submitter);
  await expectFree(person, other);
  await person.decides("approved");
  await expectWriting(person, submitter);
  expect(await other.does(READ)).not.toContain("The user approved");
});

test("a session that is resumed in another process is held again by its refused plan", async () => {
  const person = await begin(playedClaude);
  const run = await working(person);
  await run.does(submit(PLAN));
  await person.decides("rejected");
  await run.does(READ);
  run.process.kill("SIGKILL");
  await person.repo.stopServer();
  await expectFree(person, await working(person));
  await expectHeld(person, await working(person, { resume: run.session }));
});

test.each([false, true])("a plan from the agent's shell holds and frees it (requirePlan: %p)", async (requirePlan) => {
  const person = await begin(playedClaude);
  const { repo } = person;
  repo.configure(`requirePlan = ${requirePlan}\n`).write({ "plan.md": PLAN });
  const run = await working(person);
  const command = ["env", `LOOKOVER_HOME=${repo.env.LOOKOVER_HOME}`, LOOKOVER, "plan", "submit", "plan.md"];
  await run.does({ shell: shellCommand([...command, "--no-wait"]) });
  await expectHeld(person, run);
  await person.decides("approved");
  await expectWriting(person, run);
});

test("a rejection holds when its revision is handed to the agent's own prompt and refused there", async () => {
  const person = await begin(playedClaude);
  const run = await working(person);
  await run.does(submit(PLAN));
  await person.decides("rejected");
  await run.does(writePlan(person.repo, REVISED));
  await run.answer(EXIT_PLAN_MODE);
  await run.prints("Decide on the plan here instead");
  run.presses("no");
  await expectHeld(person, run);
});

test("an approval in the agent's own dialog is recorded, with the text that was approved there", async () => {
  const { person, run } = await inDialog();
  run.presses("yes", EDITED);
  await expectWriting(person, run);
  const [{ id }] = await person.plans();
  expect(await person.client.request("plan/get", { id })).toMatchObject({
    state: "approved",
    markdown: EDITED,
    decidedIn: "Claude Code's own prompt",
  });
});

test("an approval there that clears the context frees the new session", async () => {
  const { person, run } = await inDialog();
  run.presses("clear-context");
  expect(await run.request()).toContain("Implement the following plan");
  expect(await person.plans()).toMatchObject([{ state: "approved" }]);
  await expectWriting(person, run);
});

test("a rejection made after the agent's own dialog was answered reaches the model, once", async () => {
  const { person, run } = await inDialog();
  run.presses("no");
  await run.request();
  await person.decides("rejected", { comments: ["Use a queue."] });
  expect(await run.does(READ)).toContain("Use a queue.");
  expect(count(await run.does(READ), "Use a queue.")).toBe(1);
});

test("a session in auto mode returns to it after an approval in Lookover", async () => {
  const { person, run } = await inDialog("auto");
  await person.decides("approved");
  expect(await run.request()).toContain("Left plan mode for auto.");
});

test("a second session that waits on the first one's plan does not use up its decision", async () => {
  const person = await begin(playedClaude);
  const [owner, other] = [await working(person), await working(person)];
  await owner.does(submit(PLAN));
  const { id } = await person.decides("rejected", { reason: "Too slow." });
  expect(await other.does({ ours: "plan_review", args: { id } })).toContain("another agent session's");
  expect(await owner.does(READ)).toContain("Too slow.");
});

test("a session that moves to a worktree gets the comments made there, and its plan goes there", async () => {
  const person = await begin(playedClaude);
  const run = await working(person);
  await run.does({ native: "EnterWorktree", args: { name: "w" } });
  const there = new Person(person.repo.at(".claude/worktrees/w"));
  await there.comments("In the worktree.");
  expect(await run.does(READ)).toContain("In the worktree.");
  await run.does(submit(PLAN));
  expect([await person.plans(), await there.plans()]).toMatchObject([[], [{ state: "pending" }]]);
  await expectHeld(there, run);
  expect(await person.repo.json(["agents"])).toEqual([]);
});

test("with a stored comment and no plan, a broken index or a hung server denies nothing", async () => {
  const person = new Person();
  const { repo } = person;
  await person.comments("Stored.");
  await repo.stopServer();
  const hooks = new Hooks(repo, "claude");
  writeFileSync(join(repo.root, ".git/index"), "DIRC");
  expect([await hooks.shell("rm .git/index; git reset"), await hooks.edit()]).toEqual([undefined, undefined]);

  rmSync(join(repo.root, ".git/index"));
  repo.git("reset", "-q");
  expect(await hooks.prompt()).toContain("Stored.");
  const { pid } = await repo.json(["server", "status"]);
  process.kill(pid, "SIGSTOP");
  afterTest(() => process.kill(pid, "SIGCONT"));
  expect([await hooks.shell("ls"), await hooks.edit()]).toEqual([undefined, undefined]);
});

test("with Lookover uninstalled, a session works as before unless it is held", async () => {
  const person = await begin(playedClaude);
  const held = await working(person);
  await held.does(submit(PLAN));
  held.process.kill("SIGKILL");
  for (const name of [".claude/settings.json", ".claude.json"]) {
    const file = join(person.repo.home, name);
    writeFileSync(file, readFileSync(file, "utf8").replaceAll(LOOKOVER, "/uninstalled/bin/lookover"));
  }
  const free = await working(person);
  await expectFree(person, free);
  expect(free.output).not.toContain("hook error");
  await expectHeld(person, await working(person, { resume: held.session }));
});

test("a project's hooks are personal settings, which a teammate does not get", async () => {
  const { repo } = await begin(playedClaude, ["--project"]);
  expect(existsSync(join(repo.root, ".claude/settings.json"))).toBe(false);
  expect(repo.read(".claude/settings.local.json")).toContain("hook claude");
});

test("a terminal that only inherited CLAUDECODE is the person's, and the agent's own shell is not", async () => {
  const person = new Person();
  for (const env of [{ CLAUDECODE: "1" }, { CLAUDECODE: "1", CLAUDE_CODE_CHILD_SESSION: "1" }]) {
    await new Screen(person.repo, ["comment", "add", "a.txt:3", "Why?"], { env }).shows(/c\d/);
  }
  await person.repo.json(["comment", "add", "a.txt:3", "Why?"], { env: { CLAUDECODE: "1" } });
  const threads = await person.repo.json(["comment", "list"]);
  expect(threads.map(({ author }) => author.kind)).toEqual(["user", "agent", "agent"]);
  await new Screen(person.repo, ["send", "approve"], { env: { CLAUDECODE: "1" } }).shows("No agent has had the review");
});

test.each(["claude", "codex", "gemini"])(
  "%s stays held outside its repository, and when that is renamed",
  async (agent) => {
    const { repo } = new Person();
    const hooks = new Hooks(repo, agent);
    await hooks.prompt();
    await repo.agent(agent).request("plan/submit", { markdown: PLAN, session: { agent, id: "s1" } });
    const editIn = async (cwd, session = "s1") => {
      const away = new Hooks(repo, agent, session, { cwd: repo.dir });
      return away.edit(undefined, { cwd });
    };
    expect(await editIn(repo.dir)).toContain("Lookover denied this");
    const moved = join(repo.dir, "moved");
    renameSync(repo.root, moved);
    expect(await editIn(repo.root)).toContain("Lookover denied this");
    expect(await editIn(repo.root, "another")).toBeUndefined();
    afterTest(() => repo.run(["server", "stop"], { cwd: moved }));
    await new Screen(repo, ["plan", "approve", "p1"], { cwd: moved }).shows(/approved/i);
    await until(async () => (await editIn(repo.root)) === undefined);
  },
);

test("/changes opens the review from outside the sandbox, and asks no model", async () => {
  const person = await begin(playedClaude);
  await person.opensReview();
  const run = await ClaudeRun.opened(person.repo);
  await run.command("/changes");
  expect(run.output).toContain(OPENED);
});

test("with 150 changed files and one comment, four prompts add the comment once, in under 1,500 bytes", async () => {
  const files = (word) =>
    Object.fromEntries(
      Array.from({ length: 149 }, (_, index) => [
        `packages/feature-${index % 30}/source/module-${index}.ts`,
        numbered(5, word),
      ]),
    );
  const person = new Person(new Repo({ ...files("old"), "a.txt": numbered(20) }));
  person.repo.write(files("new"));
  await person.opensReview();
  await person.comments("Why this?");
  const hooks = new Hooks(person.repo, "claude");
  const first = await hooks.prompt();
  expect(first).toMatch(/150 files[\s\S]*Why this\?[\s\S]*comment_reply/);
  expect(Buffer.byteLength(first)).toBeLessThan(1500);
  await until(async () => (await person.repo.json(["comment", "list"]))[0].delivered);
  expect([await hooks.prompt(), await hooks.prompt(), await hooks.prompt()]).toEqual(Array(3).fill(undefined));
});
