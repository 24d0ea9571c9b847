// Sending starts a turn in an idle session, once, and in the one that was chosen.
import { expect, test } from "bun:test";
import { join } from "node:path";
import { stateHome } from "../../shared/places.ts";
import { runningProcess } from "../../shared/system/processes.ts";
import { type Person, PLAN } from "../agents/person.ts";
import { begin, count, READ, submit } from "../agents/scenarios.ts";
import { until } from "../support/wait.ts";
import { ClaudeRun, playedClaude } from "./played-claude.ts";
import { Hooks } from "./support.ts";

const sessions = (person: Person) => person.client.request("session/list", {});
const sends = (person: Person, rest = {}) =>
  person.client.request("verdict/send", { verdict: "request-changes", summary: "Not yet.", ...rest });
const delivery = (person: Person, state: string) =>
  until(async () => (await sessions(person)).delivery?.state === state);

async function idleClaude(person: Person, prompt = "go"): Promise<ClaudeRun> {
  const run = await ClaudeRun.opened(person.repo);
  await run.prompted(prompt);
  await run.rests();
  return run;
}

function waiterPid({ repo }: Person, run: ClaudeRun): Promise<number> {
  const file = join(stateHome(repo.env), "sessions", `claude.${run.session}.waiter`);
  return until(async () => {
    const { pid } = await Bun.file(file).json();
    return runningProcess(pid) && pid;
  });
}

test("a review that is opened after the agent went idle wakes it once, across a restart of the server", async () => {
  const person = await begin(playedClaude);
  const run = await idleClaude(person, "Add a cache");
  await waiterPid(person, run);
  expect(await person.repo.json(["server", "status"])).toMatchObject({ running: false });
  await until(async () => (await person.repo.json(["agents"]))[0].canWake);
  expect(await person.repo.json(["agents"])).toEqual([
    { id: run.session, agent: "claude", title: "Add a cache", state: "idle", canWake: true },
  ]);

  const thread = await person.comments("Rename this.");
  await person.repo.killServer();
  expect(await person.deliveredTo(thread)).toEqual([]);
  await sends(person);
  expect(await run.request()).toMatch(/requests changes[\s\S]*Not yet\.[\s\S]*Rename this\./);
  await delivery(person, "delivered");
  await run.rests();

  await person.repo.killServer();
  await sessions(person);
  expect(count(await run.prompted("and now?"), "Not yet.")).toBe(1);
  expect(run.output).not.toContain("hook error");
});

test("of two sessions, only the chosen one is woken and told to make the changes", async () => {
  const person = await begin(playedClaude);
  const [first, second] = [await idleClaude(person), await idleClaude(person)];
  await person.comments("Rename this.");
  expect((await person.client.request("verdict/preview", {})).to).toBe(second.session);
  await sends(person, { to: first.session });
  expect(await first.request()).toContain("Rename this.");
  expect(await second.prompted("anything new?")).not.toMatch(/Rename this|requests changes/);
});

test("a review goes by default to the session that edited the commented file", async () => {
  const person = await begin(playedClaude);
  const author = await ClaudeRun.opened(person.repo);
  await author.prompted();
  await author.does({ write: "a.txt", content: person.repo.read("a.txt") });
  await author.rests();
  await idleClaude(person);
  await person.comments("Rename this.");
  expect((await sends(person)).to).toEqual([author.session]);
  expect(await author.request()).toContain("Rename this.");
});

test("a comment sent now wakes, and a held one stays back until the review is sent", async () => {
  const person = await begin(playedClaude);
  const run = await idleClaude(person);
  await person.repo.json(["comment", "add", "a.txt:4", "For later.", "--hold"]);
  await person.repo.json(["comment", "add", "a.txt:3", "Stop that.", "--now"]);
  expect(await run.request()).toContain("Stop that.");
  expect(await run.does({ ours: "review", args: { action: "comment_list" } })).not.toContain("For later.");
  expect((await sends(person)).delivery.state).toBe("next-step");
  expect(await run.does(READ)).toContain("For later.");
});

test.each(["escape", "outage"])("a turn that ends by %s, with no Stop, can be woken too", async (key) => {
  const person = await begin(playedClaude);
  const run = await ClaudeRun.opened(person.repo);
  await run.prompted();
  await run.goesIdle(() => run.presses(key));
  await until(() => !run.isAsked);
  await sends(person);
  expect(await run.request()).toContain("Not yet.");
});

test("a plan's decision wakes a session that has stopped waiting for it", async () => {
  const person = await begin(playedClaude);
  const run = await ClaudeRun.opened(person.repo);
  await run.prompted();
  expect(await run.does(submit(PLAN))).toContain("No review is open");
  await run.rests();
  await person.decides("rejected", { reason: "Too slow." });
  expect(await run.request()).toContain("Too slow.");
});

test("a plan's call that went to the background brings the decision, and nothing else does", async () => {
  const person = await begin(playedClaude);
  await person.opensReview();
  const run = await ClaudeRun.opened(person.repo);
  expect(await run.prompted()).toContain("moved to the background, end your turn");
  await run.answer(submit(PLAN));
  await person.pendingPlan();
  run.presses("background");
  await run.rests();
  await person.decides("rejected", { reason: "Too slow." });
  expect(await run.request()).toContain("Too slow.");
  await run.rests();
  expect(count(await run.prompted("and now?"), "Too slow.")).toBe(1);
});

test("where nothing can wake the agent, the person is told that it has not had the review, and what to do", async () => {
  const person = await begin(playedClaude);
  const hooks = new Hooks(person.repo, "gemini");
  await hooks.prompt();
  await hooks.stop();
  expect((await sends(person)).delivery).toEqual({
    state: "stuck",
    text: "Gemini CLI has not had the review. Type anything in its chat.",
  });
  expect(await hooks.prompt()).toContain("Not yet.");
  await delivery(person, "delivered");
});

test("a review that an ended session never got goes to the next at its first prompt", async () => {
  const person = await begin(playedClaude);
  const gone = new Hooks(person.repo, "claude");
  await gone.prompt();
  await gone.stop();
  await sends(person);
  await gone.send("SessionEnd");
  const run = await ClaudeRun.opened(person.repo);
  await waiterPid(person, run);
  expect((await sessions(person)).delivery.state).toBe("stuck");
  expect(await run.prompted("something else")).toMatch(/something else[\s\S]*Not yet\./);
});

test("a waiter ends with the next prompt, with its session, and with its agent's process", async () => {
  const person = await begin(playedClaude);
  const run = await ClaudeRun.opened(person.repo);
  for (const end of [() => run.prompted(), () => run.command("/clear"), () => run.process.kill("SIGKILL")]) {
    const pid = await waiterPid(person, run);
    await end();
    await until(() => !runningProcess(pid));
    if (run.isAsked) await run.rests();
  }
  expect(await person.repo.json(["agents"])).toEqual([]);
});
