import { describe, expect, test } from "bun:test";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { Person } from "../agents/person.ts";
import { Repo } from "../support/repo.ts";
import { HOOKED, Hooks } from "./support.ts";

async function expectSilence(hooks: Hooks): Promise<void> {
  const answers = [await hooks.prompt(), await hooks.edit(), await hooks.shell("ls"), await hooks.stop()];
  expect([...answers, await hooks.send("SessionEnd")]).toEqual(Array(5).fill(undefined));
}

describe.each(HOOKED)("%s", (agent) => {
  test("hooks are silent and start nothing outside a repository, or in one that was never reviewed", async () => {
    const repo = new Repo({ "a.txt": "a\n" });
    const outside = new Hooks(repo, agent, "s1", { cwd: repo.home });
    await expectSilence(outside);
    expect(await outside.send(...(await outside.planEvent()))).toBeUndefined();
    await expectSilence(new Hooks(repo, agent, "s2"));
    expect([repo.places.stateDir, repo.places.socket].filter(existsSync)).toEqual([]);
  });

  test("a comment reaches the next prompt with its code, though the review was quit and the line rewritten", async () => {
    const person = new Person();
    const thread = await person.comments("Why this?");
    await person.repo.stopServer();
    person.repo.write({ "a.txt": person.repo.read("a.txt").replace("the changed third line", "something else") });
    const context = await new Hooks(person.repo, agent).prompt();
    expect(context).toContain("Why this?");
    expect(context).toContain("the changed third line");
    expect(await person.deliveredTo(thread)).toEqual([agent]);
  });

  test("an agent about to stop gets a comment once, and none while a hook is keeping it going", async () => {
    const person = new Person();
    const hooks = new Hooks(person.repo, agent);
    const thread = await person.comments("Not yet.");
    expect(await hooks.stop(true)).toBeUndefined();
    expect(await person.deliveredTo(thread)).toEqual([]);
    const told = expect.stringContaining("Not yet.");
    const asFeedback = { hookSpecificOutput: { hookEventName: "Stop", additionalContext: told } };
    expect(await hooks.stop()).toEqual(agent === "claude" ? asFeedback : { decision: "block", reason: told });
    expect(await hooks.stop()).toBeUndefined();
  });

  test("input that is no event is one line on stderr, and an unknown event is ignored", async () => {
    const repo = new Repo();
    for (const input of ["", "{", "[]", '{"hook_event_name":"Stop"}']) {
      expect(await repo.run(["hook", agent], { input })).toEqual({
        ...{ code: 1, stdout: "" },
        stderr: expect.stringMatching(/^lookover: .*; .*\n$/),
      });
    }
    expect(await new Hooks(repo, agent).send("SomethingNew")).toBeUndefined();
  });
});

test("a review with nothing left in it adds nothing, and its server is not started again", async () => {
  const person = new Person();
  person.repo.configure("recordTurns = false\n");
  await person.client.request("review/snapshot", {});
  await expectSilence(new Hooks(person.repo, "claude"));
  await person.repo.stopServer();
  await expectSilence(new Hooks(person.repo, "claude"));
  expect(await person.repo.json(["server", "status"])).toMatchObject({ running: false });
});

test("a large review stays within 8,000 bytes, with the newest comment in it", async () => {
  const person = new Person();
  for (let number = 1; number <= 30; number++) await person.comments(`Comment ${number}: ${"é".repeat(300)}`);
  const context = await new Hooks(person.repo, "codex").prompt();
  expect(Buffer.byteLength(context)).toBeLessThanOrEqual(8000);
  expect(context).toContain("Comment 30:");
});

test("a subagent does not use up the main thread's comment", async () => {
  const person = new Person();
  const hooks = new Hooks(person.repo, "claude");
  await person.comments("For the main thread.");
  expect(await hooks.send("PostToolBatch", { agent_id: "a1" })).toBeUndefined();
  expect(JSON.stringify(await hooks.send("PostToolBatch"))).toContain("For the main thread.");
  expect(await hooks.send("PostToolBatch")).toBeUndefined();
});

test("the context comes again after a compaction", async () => {
  const person = new Person();
  const hooks = new Hooks(person.repo, "claude");
  await person.comments("Remember me.");
  await hooks.prompt();
  const { hookSpecificOutput } = await hooks.send("SessionStart", { source: "compact" });
  expect(hookSpecificOutput.additionalContext).toContain("Remember me.");
});

test("Claude Code's hooks stay with its project when it has gone to another repository", async () => {
  const person = new Person();
  const elsewhere = join(person.repo.dir, "elsewhere");
  mkdirSync(join(elsewhere, ".git"), { recursive: true });
  await person.comments("Still here.");
  const hooks = new Hooks(person.repo, "claude", "s1", {
    cwd: elsewhere,
    env: { CLAUDE_PROJECT_DIR: person.repo.root },
  });
  expect(await hooks.prompt()).toContain("Still here.");
});

test("Codex's $changes opens the review without a model turn", async () => {
  const hooks = new Hooks(new Repo(), "codex");
  expect(await hooks.send("UserPromptSubmit", { prompt: "$changes " })).toEqual({
    decision: "block",
    reason: `Run this in another terminal: lookover -C ${hooks.repo.root}`,
  });
  expect(await hooks.send("UserPromptSubmit", { prompt: "explain $changes" })).toBeUndefined();
});
