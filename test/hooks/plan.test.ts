import { describe, expect, test } from "bun:test";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runSetup } from "../agents/agent.ts";
import { Person, PLAN, REVISED } from "../agents/person.ts";
import { expectEditAndComment } from "../agents/scenarios.ts";
import { afterTest } from "../support/cleanup.ts";
import { McpAgent } from "../support/mcp.ts";
import { LOOKOVER, type Repo } from "../support/repo.ts";
import { HOOKED, Hooks, hookCommandIn } from "./support.ts";

/** The server starts, and cannot open its database. */
async function breakServer(repo: Repo): Promise<void> {
  await repo.stopServer();
  rmSync(repo.places.stateDir, { recursive: true, force: true });
  mkdirSync(join(repo.places.stateDir, "review.db"), { recursive: true });
}

async function rejectedPlan(agent): Promise<{ person: Person; hooks: Hooks }> {
  const person = new Person();
  await person.opensReview();
  const hooks = new Hooks(person.repo, agent);
  const answer = hooks.proposes();
  await person.decides("rejected", { reason: "Too slow." });
  expect(await answer).toEqual({ answer: "deny", text: expect.stringContaining("Too slow.") });
  return { person, hooks };
}

describe.each(HOOKED)("%s", (agent) => {
  // Here Gemini CLI's process has no terminal, so its own prompt would answer itself.
  const withoutReview = agent === "gemini" ? "deny" : "ask";

  test("a server that is down is started, and with nobody there the plan is not approved", async () => {
    const person = new Person();
    const hooks = new Hooks(person.repo, agent);
    const text = expect.stringContaining("No Lookover review is open.");
    expect(await hooks.proposes()).toEqual({ answer: withoutReview, text });
    expect(await person.plans()).toMatchObject([{ state: agent === "gemini" ? "pending" : "withdrawn" }]);
    expect((await hooks.edit()) !== undefined).toBe(agent === "gemini");
  });

  test("a server that cannot start approves nothing, is named as the cause, and stops no session without a plan", async () => {
    const { repo } = new Person();
    await breakServer(repo);
    const hooks = new Hooks(repo, agent);
    expect(await hooks.proposes()).toEqual({ answer: withoutReview, text: expect.stringContaining("cannot write to") });
    expect(await hooks.edit()).toBeUndefined();
    expect(await hooks.prompt()).toBeUndefined();
  });

  test("a server that cannot start lets no edit of a held session through", async () => {
    const { person, hooks } = await rejectedPlan(agent);
    await breakServer(person.repo);
    expect(await hooks.edit()).toMatch(/was rejected.*lookover doctor/);
  });

  test("after a rejection and a new prompt, edits stay denied until the revised plan is approved", async () => {
    const { person, hooks } = await rejectedPlan(agent);
    await hooks.prompt("use a queue instead");
    expect(await hooks.edit()).toContain("was rejected");
    expect(await hooks.shell("ls")).toBeUndefined();
    const answer = hooks.proposes(REVISED);
    const { id } = await person.pendingPlan();
    // A step of Claude Code's main thread would show that its own dialog has been answered.
    const caller = agent === "claude" ? { agent_id: "a1" } : {};
    expect(await hooks.shell("ls", caller)).toContain("waiting for the user's review");
    expect(await hooks.shell(`lookover plan wait ${id}`, caller)).toBeUndefined();
    await person.approvesWithEditAndComment();
    expect(await answer).toEqual({ answer: "allow" });
    expectEditAndComment(await hooks.prompt());
    expect(await hooks.edit()).toBeUndefined();
  });

  test("a decision made after the agent killed its hook is the answer to the same plan, with no surface left", async () => {
    const person = new Person();
    const quit = await person.opensReview();
    const hooks = new Hooks(person.repo, agent);
    const hook = Bun.spawn([LOOKOVER, "hook", agent], {
      env: { ...person.repo.env, GEMINI_PLANS_DIR: hooks.plansDir },
      stdin: Buffer.from(hooks.payload(...(await hooks.planEvent()))),
    });
    afterTest(() => hook.kill());
    await person.pendingPlan();
    hook.kill();
    await hook.exited;
    expect(await hook.stdout.text()).toBe("");
    expect(await hooks.edit()).toContain("waiting for the user's review");
    await quit();
    await person.decides("closed");
    expect(await hooks.proposes()).toEqual({ answer: "deny", text: expect.stringContaining("No decision was made") });
  });

  test("requirePlan denies an edit though no server has ever run", async () => {
    const { repo } = new Person();
    const hooks = new Hooks(repo.configure("requirePlan = true\n"), agent);
    expect(await hooks.edit()).toContain("requirePlan");
    expect(await hooks.shell("ls")).toBeUndefined();
  });
});

test("a plan that is over the limit is not approved, and the limit is named", async () => {
  const { repo } = new Person();
  const answer = await new Hooks(repo, "claude").proposes("x".repeat(1024 * 1024 + 1));
  expect(answer).toEqual({ answer: "ask", text: expect.stringContaining("1 MiB") });
});

test.each(["sdk-cli", "claude-code-github-action"])(
  "Claude Code as %s is denied, not handed over, and the resumed wait gets the decision",
  async (entryPoint) => {
    const person = new Person();
    const hooks = new Hooks(person.repo, "claude", "s1", { env: { CLAUDE_CODE_ENTRYPOINT: entryPoint } });
    expect(await hooks.proposes()).toEqual({ answer: "deny", text: expect.stringContaining("is pending") });
    const resumed = new Hooks(person.repo, "claude").proposes();
    await person.decides("approved");
    expect(await resumed).toEqual({ answer: "allow" });
  },
);

test("an agent that leaves plan mode by itself while its plan is pending still cannot edit", async () => {
  const person = new Person();
  const hooks = new Hooks(person.repo, "gemini");
  await hooks.proposes();
  await hooks.send("AfterTool", { tool_name: "exit_plan_mode", tool_response: { returnDisplay: "Plan approved: x" } });
  expect(await person.plans()).toMatchObject([{ state: "pending" }]);
  expect(await hooks.edit()).toContain("waiting for the user's review");
  expect(await hooks.edit(join(hooks.plansDir, "plan.md"))).toBeUndefined();
  expect(await hooks.edit("plan.md")).toEndWith(`by its whole path: ${hooks.plansDir}/plan.md`);
  expect(await hooks.edit(`${hooks.plansDir}/../repo/README.md`)).toContain("waiting for the user's review");
});

test("the gate holds a subagent, spares the plan file, and ends on release or with the session", async () => {
  const { person, hooks } = await rejectedPlan("claude");
  const { repo } = person;
  const thread = await person.comments("Meanwhile.");
  expect(await hooks.edit(undefined, { agent_id: "a1" })).toContain("was rejected");
  expect(await person.deliveredTo(thread)).toEqual([]);
  expect(await hooks.edit()).toContain("Meanwhile.");
  expect(await person.deliveredTo(thread)).toEqual(["claude"]);

  expect(await hooks.edit(join(repo.home, ".claude/plans/p.md"))).toBeUndefined();
  repo.write({ ".claude/settings.json": '{ "plansDirectory": "docs/plans" }' });
  expect(await hooks.edit(join(repo.root, "docs/plans/p.md"), { permission_mode: "plan" })).toBeUndefined();
  expect(await hooks.edit(join(repo.root, "docs/p.md"), { permission_mode: "plan" })).toContain("was rejected");

  expect(await new Hooks(repo, "claude", "s2").edit()).toBeUndefined();
  await person.client.request("plan/release", {});
  expect(await hooks.edit()).toBeUndefined();
});

test("two agents submit, and one cancels and submits under a new title: two plans, one of them revised", async () => {
  const person = new Person();
  const [first, second] = ["s1", "s2"].map((session) => new Hooks(person.repo, "gemini", session));
  await first.proposes(PLAN);
  await second.proposes(PLAN);
  await second.proposes("# Another title\n\nOther steps.\n");
  expect(await person.plans()).toMatchObject([
    { title: "Plan: add b", revision: 1 },
    { title: "Another title", revision: 2 },
  ]);
});

test("Codex: a patch through the shell is an edit, and a plan is reviewed once, in its own turn", async () => {
  const { person, hooks } = await rejectedPlan("codex");
  expect(await hooks.shell("cd src && apply_patch <<'EOF'\nEOF")).toContain("was rejected");
  expect(await hooks.shell("cat fix.txt | applypatch")).toContain("was rejected");
  expect(await hooks.shell("rg 'patch|apply_patch.rs'")).toBeUndefined();
  expect(await hooks.send("Stop", { turn_id: "turn-2" })).toBeUndefined();
  hooks.record({ type: "HookPrompt" });
  hooks.record({ type: "AgentMessage" });
  expect(await hooks.stop(true)).toBeUndefined();
  expect(await person.plans()).toMatchObject([{ state: "rejected", revision: 1 }]);
});

test("Codex: yes to its own prompt is recorded for a plan that was handed over, and no other prompt is", async () => {
  const person = new Person();
  const hooks = new Hooks(person.repo, "codex");
  await hooks.proposes();
  await hooks.prompt("Do not implement the plan.");
  expect(await person.plans()).toMatchObject([{ state: "withdrawn" }]);
  await hooks.prompt("Implement the plan.");
  expect(await person.plans()).toMatchObject([{ state: "approved", decidedIn: "Codex's own prompt" }]);
});

test("Gemini CLI: the command that setup writes turns a hook that dies into a denial", async () => {
  const { repo } = new Person();
  await runSetup(repo, "gemini");
  const crashing = join(repo.dir, "crashing");
  writeFileSync(crashing, "#!/bin/sh\nkill -9 $$\n", { mode: 0o755 });
  const command = hookCommandIn(join(repo.home, ".gemini/settings.json"), "BeforeTool").replace(LOOKOVER, crashing);
  const { exitCode, stderr } = Bun.spawnSync(["bash", "-c", command], { env: repo.env });
  expect(exitCode).toBe(2);
  expect(stderr.toString()).toContain("this is denied");
});

test("Gemini CLI: a hook whose shell was killed does not use up the decision", async () => {
  const person = new Person();
  const { repo } = person;
  await runSetup(repo, "gemini");
  await person.opensReview();
  const hooks = new Hooks(repo, "gemini");
  const shell = Bun.spawn(["bash", "-c", hookCommandIn(join(repo.home, ".gemini/settings.json"), "BeforeTool")], {
    env: { ...repo.env, GEMINI_PLANS_DIR: hooks.plansDir },
    stdin: Buffer.from(hooks.payload(...(await hooks.planEvent()))),
  });
  await person.pendingPlan();
  shell.kill();
  await shell.exited;
  await person.decides("rejected", { reason: "Too slow." });
  expect(await shell.stdout.text()).toBe("");
  expect(await hooks.prompt()).toContain("Too slow.");
});

test("Gemini CLI outside a repository is left alone, until our rule is there and nobody would be asked", async () => {
  const { repo } = new Person();
  const hooks = new Hooks(repo, "gemini", "s1", { cwd: repo.home });
  await runSetup(repo, "gemini", []);
  expect(await hooks.send(...(await hooks.planEvent()))).toBeUndefined();
  await runSetup(repo, "gemini", ["--trust"]);
  expect(await hooks.proposes()).toEqual({ answer: "deny", text: expect.stringContaining("only in a git repository") });
  expect(await hooks.edit()).toBeUndefined();
});

test("another MCP client with Claude in its name is not taken for Claude Code's session", async () => {
  const { repo } = new Person();
  const hooks = new Hooks(repo, "claude");
  const submitsAs = async (name: string) =>
    (await McpAgent.start(repo, { name })).call("plan_review", { markdown: PLAN });
  await repo.client().connect();
  await hooks.prompt();
  await submitsAs("claude-ai");
  expect(await hooks.edit()).toBeUndefined();
  await submitsAs("claude-code");
  expect(await hooks.edit()).toContain("waiting for the user's review");
});

test.each(["experimental_image_generate", "opencode_schedule_create"])(
  "OpenCode's %s is held by the gate",
  async (tool) => {
    const { repo } = new Person();
    const ask = async (fields: object) => {
      const input = JSON.stringify({ cwd: repo.root, session: "s1", ...fields });
      return JSON.parse((await repo.run(["hook", "opencode"], { input })).stdout);
    };
    await ask({ event: "tool", tool: "plan_review", args: { markdown: PLAN } });
    expect((await ask({ event: "gate", tool, args: { path: "logo.png" } })).denial).toContain("is waiting");
  },
);
