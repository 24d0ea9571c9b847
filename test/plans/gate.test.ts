import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { until } from "../support/wait.ts";
import { agentProcess, PLAN, review } from "./support.ts";

const allowed = async (agent, ...use) => (await agent.gate(...use)).allowed;

test("edits and the shell are denied while a plan is pending, also after kill -9, and allowed once it is approved", async () => {
  const { repo, agent, decide } = review();
  const claude = agent();
  expect(await allowed(claude)).toBe(true);
  const plan = await claude.submit();
  await repo.killServer();
  for (const use of [["edit"], ["shell", "ls"], ["shell"], ["shell", "lookover plan wait p1; ls"]]) {
    expect((await claude.gate(...use)).reason).toMatch(/plan p1 .* is waiting.* The denial ends when/);
  }
  expect(await allowed(claude, "shell", "lookover plan wait p1")).toBe(true);
  await decide(plan, "approved");
  expect([await allowed(claude), await allowed(claude, "shell", "ls")]).toEqual([true, true]);
});

test("after any other decision and a new prompt, edits stay denied until the revised plan is approved", async () => {
  const { agent, decide } = review();
  const claude = agent();
  for (const outcome of ["rejected", "edited", "closed"]) {
    await claude.delivered(await decide(await claude.submit(), outcome, { comments: ["use a queue instead"] }));
    await claude.hears("stop");
    await claude.hears("prompt");
    expect((await claude.gate()).reason).toMatch(/not approved\. The denial ends when/);
    expect(await allowed(claude, "shell", "ls")).toBe(true);
  }
  const revised = await claude.submit("# With a queue");
  expect(await allowed(claude)).toBe(false);
  await decide(revised, "approved");
  expect(await allowed(claude)).toBe(true);
});

test("a denial brings an undelivered decision and new comments, once", async () => {
  const { agent, decide, comment } = review();
  const claude = agent();
  await decide(await claude.submit(), "rejected", { reason: "Too slow" });
  await comment("And this");
  expect((await claude.gate()).reason).toMatch(/> Too slow[\s\S]*> And this/);
  expect((await claude.gate()).reason).not.toMatch(/Too slow|And this/);
});

test("one session's plan holds no other session", async () => {
  const { agent } = review();
  await agent().submit();
  expect(await allowed(agent({ agent: "claude", id: "s2" }))).toBe(true);
  expect(await allowed(agent({ agent: "codex", id: "s1" }))).toBe(true);
});

test("a tool call that names no session belongs to the one in its process, or else the latest", async () => {
  const { agent } = review();
  const [one, two] = [agentProcess(), agentProcess()];
  const first = agent({ agent: "claude", id: "a", pid: one.pid });
  const second = agent({ agent: "claude", id: "b", pid: two.pid });
  await first.hears("prompt");
  await second.hears("prompt");
  await agent({ agent: "claude", pid: one.pid }).submit();
  expect([await allowed(first), await allowed(second)]).toEqual([false, true]);
  await agent({ agent: "claude" }).submit("# Other");
  expect(await allowed(second)).toBe(false);
});

test("only the person releases the gate, which approves nothing and lasts until the next plan", async () => {
  const { agent, person, decide } = review();
  const claude = agent();
  await decide(await claude.submit(), "rejected");
  await expect(claude.client.request("plan/release", {})).rejects.toThrow("only the person");
  expect(await person.request("gate/list", {})).toEqual([{ agent: "claude", planId: "p1" }]);
  expect(await person.request("plan/release", {})).toEqual({ released: 1 });
  expect(await allowed(claude)).toBe(true);
  expect(await person.request("plan/list", {})).toMatchObject([{ state: "rejected", holdsGate: false }]);
  await claude.submit("# Again");
  expect(await allowed(claude)).toBe(false);
});

test("with requirePlan an edit needs an approval, which ends with its session, and a broken file opens nothing", async () => {
  const { repo, agent, person, decide } = review();
  repo.configure("requirePlan = true\n");
  const claude = agent();
  expect((await claude.gate()).reason).toMatch(/requirePlan.* The denial ends when/);
  expect(await allowed(claude, "shell", "ls")).toBe(true);
  await claude.delivered(await decide(await claude.submit(), "approved"));
  await repo.killServer();
  expect(await allowed(claude)).toBe(true);
  await claude.hears("end");
  expect(await allowed(claude)).toBe(false);
  repo.configure("requirePlan = tru\n");
  expect((await claude.gate()).reason).toContain("cannot be read");
  await person.request("plan/release", {});
  expect(await allowed(claude)).toBe(true);
});

test("a plan handed to the agent's own prompt lifts the gate, and an approval there is recorded", async () => {
  const { agent, person } = review();
  const claude = agent();
  const approveThere = () => claude.client.request("session/approvedInAgent", { session: claude.session });
  await claude.submit();
  expect(await approveThere()).toEqual({ recorded: false });
  expect((await claude.client.request("plan/withdraw", { id: "p1" })).state).toBe("withdrawn");
  expect(await allowed(claude)).toBe(true);
  expect(await approveThere()).toEqual({ recorded: true });
  expect(await person.request("plan/list", {})).toMatchObject([
    { state: "approved", popsUp: false, decidedIn: "Claude Code's own prompt" },
  ]);
  expect(await claude.hears("tool-done")).toBeUndefined();
});

test("withdrawing cannot undo a rejection", async () => {
  const { agent, decide } = review();
  const claude = agent();
  await decide(await claude.submit(), "rejected");
  expect((await claude.client.request("plan/withdraw", { id: "p1" })).state).toBe("rejected");
  expect(await allowed(claude)).toBe(false);
});

test("when its process exits, a session's plan stays listed but stops popping up, and surfaces are told", async () => {
  const { agent, person } = review();
  const { pid, exit } = agentProcess();
  await agent({ agent: "claude", id: "a", pid }).submit();
  const heard = [];
  person.on("plan/changed", ({ plan }) => heard.push(plan));
  await person.connect();
  await exit();
  await until(() => heard.length > 0);
  expect(heard).toMatchObject([{ id: "p1", state: "pending", popsUp: false, holdsGate: false }]);
});

test("a restarted MCP server resumes its plan, and gets a decision made in between", async () => {
  const { agent, decide } = review();
  const { pid, exit } = agentProcess();
  const plan = await agent({ agent: "cursor", id: "a", pid }).submit();
  await exit();
  await decide(plan, "approved");
  expect((await agent({ agent: "other", id: "c" }).submit(PLAN)).state).toBe("pending");
  expect(await agent({ agent: "cursor", id: "b" }).submit(PLAN)).toMatchObject({ id: "p1", state: "approved" });
});

test("a server that ends tells hooks that all is quiet, unless something waits for an agent", async () => {
  const { repo, agent, person, decide } = review();
  const claude = agent();
  const quietAfterStop = async () => {
    await Promise.all([person.close(), claude.client.close()]);
    await repo.stopServer();
    return existsSync(join(repo.places.stateDir, "quiet"));
  };
  const again = () => ({ user: repo.client(), bot: agent() });
  await claude.delivered(await decide(await claude.submit(), "rejected"));
  expect(await quietAfterStop()).toBe(false);
  const steps = [
    [({ user }) => user.request("plan/release", {}), true],
    [({ user }) => user.request("thread/add", { place: { path: "a.txt" }, body: "b" }), false],
    [({ user }) => user.request("thread/resolve", { id: "c1", resolved: true }), false],
    [({ bot }) => bot.hears("prompt"), true],
    [({ user }) => user.request("verdict/send", { verdict: "approve" }), false],
  ];
  for (const [step, quiet] of steps) {
    const clients = again();
    await step(clients);
    await Promise.all([clients.user.close(), clients.bot.client.close()]);
    expect(await quietAfterStop()).toBe(quiet);
  }
});
