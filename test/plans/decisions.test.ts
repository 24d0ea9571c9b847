import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { databaseFile } from "../../server/store/database.ts";
import { until } from "../support/wait.ts";
import { PLAN, review } from "./support.ts";

test("an approval carries the edit, the comments and their lines to the waiting agent", async () => {
  const { repo, agent } = review();
  const terminal = repo.client({ role: "user", surface: "terminal" });
  const opencode = agent({ agent: "opencode", id: "s" });
  const plan = await opencode.submit();
  expect(plan).toMatchObject({ id: "p1", title: "Add a cache", state: "pending", popsUp: true, holdsGate: true });
  const waiting = opencode.wait(plan);
  await terminal.request("plan/comment", { id: "p1", revision: 1, line: 4, body: "With real git." });
  const markdown = `${PLAN}3. Document it.\n`;
  await terminal.request("plan/decide", {
    id: "p1",
    revision: 1,
    outcome: "approved",
    markdown,
    comments: ["Be brief."],
  });
  const decided = await waiting;
  expect(decided).toMatchObject({
    state: "approved",
    markdown,
    edited: true,
    decidedIn: "the terminal",
    holdsGate: false,
  });
  expect(decided.instruction).toBe(
    `The user approved plan p1 ("Add a cache") in plan review, with edits. Switch to the implementation agent (build) and implement the final Markdown below.
The user's implementation comments:
- On line 4:
  | 2. Test it.
  > With real git.
- On the whole plan:
  > Be brief.
<lookover_plan>
${markdown}</lookover_plan>`,
  );
});

test("each other outcome tells the agent what to do next, with the person's comments", async () => {
  const { agent, decide } = review();
  const claude = agent();
  const expected = [
    ["edited", { markdown: "# Mine" }, ["source of truth", "not yet approved", "# Mine"]],
    ["rejected", { reason: "Too slow" }, ["rejected", "> Too slow", "Revise it, or explain"]],
    ["closed", {}, ["No decision was made", "what needs to change"]],
  ];
  for (const [outcome, rest, phrases] of expected) {
    const decided = await decide(await claude.submit(), outcome, { ...rest, comments: [`About ${outcome}`] });
    for (const phrase of [...phrases, `> About ${outcome}`]) expect(decided.instruction).toContain(phrase);
    expect(decided.instruction).not.toContain("Not told to you before");
    await claude.delivered(decided);
  }
});

test("the first decision wins, and one on an old revision or from an agent is refused", async () => {
  const { agent, decide, person } = review();
  const claude = agent();
  const first = await claude.submit();
  const second = await claude.submit("# Another way");
  await expect(decide(first, "approved")).rejects.toThrow("at revision 2, not 1");
  await expect(claude.client.request("plan/decide", { id: "p1", revision: 2, outcome: "approved" })).rejects.toThrow(
    "only the person",
  );
  const answers = await Promise.allSettled([decide(second, "rejected"), decide(second, "approved")]);
  expect(answers[1].reason.message).toContain("already rejected in the command line");
  expect((await person.request("plan/get", { id: "p1" })).state).toBe("rejected");
});

test("a decision made after a time-out and kill -9 is kept until it was delivered", async () => {
  const { repo, agent, decide } = review();
  const claude = agent();
  const plan = await claude.submit();
  expect((await claude.wait(plan, 1)).state).toBe("pending");
  await repo.killServer();
  await decide(plan, "approved");
  await repo.killServer();
  const again = await claude.submit(`\uFEFF${PLAN.replaceAll("\n", "\r\n")}`);
  expect(again).toMatchObject({ id: "p1", state: "approved", markdown: PLAN, delivered: false });
  await claude.delivered(again);
  expect(await claude.submit()).toMatchObject({ id: "p2", state: "pending" });
});

test("a wait goes on through kill -9", async () => {
  const { repo, agent, decide } = review();
  const claude = agent();
  const plan = await claude.submit();
  const waiting = claude.wait(plan);
  await repo.killServer();
  await decide(plan, "closed");
  expect((await waiting).state).toBe("closed");
});

test("two agents' plans queue, and a resubmission under a new title is a revision", async () => {
  const { agent, person } = review();
  const codex = agent({ agent: "codex", id: "c" });
  await agent().submit();
  await codex.submit(PLAN, "First");
  await codex.submit(PLAN, "Second");
  expect(await person.request("plan/list", {})).toMatchObject([
    { id: "p1", agent: "claude", revision: 1 },
    { id: "p2", agent: "codex", revision: 2, title: "Second" },
  ]);
  expect(await person.request("plan/history", { id: "p2" })).toMatchObject([
    { title: "First", state: "replaced" },
    { title: "Second", state: "pending" },
  ]);
});

test("what the person said about revisions that the agent replaced goes with the next decision", async () => {
  const { agent, person, decide } = review();
  const claude = agent();
  await decide(await claude.submit(), "rejected", { reason: "Use a queue" });
  await claude.submit("# Two\nstep");
  await person.request("plan/comment", { id: "p1", revision: 2, line: 2, body: "Which step?" });
  const { instruction } = await decide(await claude.submit("# Three"), "approved");
  expect(instruction).toContain("revision 1 was rejected.\nThe user's reason:\n  > Use a queue");
  expect(instruction).toContain("  | step\n  > Which step?");
});

test("plans from the command line queue, resume and always pop up", async () => {
  const { person } = review();
  const submit = (markdown) => person.request("plan/submit", { markdown });
  await submit("# One");
  await submit("# Two");
  expect(await submit("# One\n")).toMatchObject({ resumed: true, plan: { id: "p1", popsUp: true, holdsGate: false } });
});

test("a person who waits on an agent's plan does not use up its decision", async () => {
  const { agent, person, decide } = review();
  const claude = agent();
  await decide(await claude.submit(), "approved");
  await person.request("plan/delivered", { id: "p1", revision: 1 });
  expect((await claude.submit()).state).toBe("approved");
});

test("a long decision is cut to fit an agent, and is whole in the file that it names first", async () => {
  const { agent, decide } = review();
  const markdown = `# Long\n${"日本語 step\n".repeat(40_000)}the end\n`;
  const { instruction } = await decide(await agent().submit(markdown), "approved", { comments: ["Mind this"] });
  expect(Buffer.byteLength(instruction)).toBeLessThanOrEqual(8000);
  expect(instruction).toContain("> Mind this");
  const [, file] = /^The whole of this decision is in (\S+)\. .*is cut below/.exec(instruction);
  expect(readFileSync(file, "utf8")).toContain(markdown);
});

test("bad input is refused in one line and changes nothing", async () => {
  const { agent, person, decide } = review();
  const claude = agent();
  await expect(claude.submit("x".repeat(2 ** 20 + 1))).rejects.toThrow("over the limit of 1 MiB");
  await expect(claude.submit("\uFEFF\r\n")).rejects.toThrow("cannot be empty");
  const plan = await claude.submit("x".repeat(2 ** 20));
  const comment = (rest) => person.request("plan/comment", { id: "p1", revision: 1, body: "b", ...rest });
  await expect(comment({ line: 2 })).rejects.toThrow("past the end of the plan, which has 1 line");
  await expect(comment({ body: "x".repeat(2 ** 16 + 1) })).rejects.toThrow("over the limit of 64 KiB");
  await expect(comment({ id: "p9" })).rejects.toThrow("there is no plan p9");
  await expect(decide(plan, "edited")).rejects.toThrow("nothing to send back");
  expect(await person.request("plan/get", { id: "p1" })).toMatchObject({ state: "pending", comments: [] });
});

test("a comment can be taken off a pending plan, and surfaces hear of each change", async () => {
  const { agent, person } = review();
  const heard = [];
  person.on("plan/changed", ({ plan }) => heard.push(plan.id));
  await person.connect();
  await agent().submit();
  const { comments } = await person.request("plan/comment", { id: "p1", revision: 1, body: "No" });
  expect((await person.request("plan/uncomment", { id: "p1", commentId: comments[0].id })).comments).toEqual([]);
  await until(() => heard.length === 3);
});

test("the exit agent is set per agent, and by default loosens no permissions", async () => {
  const { repo, agent, decide } = review();
  const submit = (name) => agent({ agent: name, id: "s" }).submit();
  const claude = await submit("claude");
  expect([claude.exitAgent, claude.afterApproval]).toEqual(["default", undefined]);
  expect((await submit("gemini")).exitAgent).toBe("default");
  expect((await submit("codex")).afterApproval).toContain("Implement this plan?");
  repo.configure('planExitAgent = "coder"\n[agents.claude]\nplanExitAgent = "acceptEdits"\n');
  expect((await submit("opencode")).exitAgent).toBe("coder");
  expect((await decide(claude, "approved")).exitAgent).toBe("acceptEdits");
  repo.configure("not toml");
  expect(await decide(await submit("other"), "approved")).toMatchObject({ state: "approved", exitAgent: "build" });
});

test("a long decision never names the file of an earlier plan that had its id", async () => {
  const { repo, agent, decide } = review();
  const approvedText = async (word: string): Promise<string> => {
    const { instruction } = await decide(await agent().submit(`# Plan\n\n${`${word}\n`.repeat(3000)}`), "approved");
    return readFileSync(/is in (\S+)\. Read/.exec(instruction)?.[1] ?? "", "utf8");
  };
  await approvedText("first");
  await repo.stopServer();
  writeFileSync(databaseFile(repo.places.stateDir), "damaged ".repeat(1000));
  expect(await approvedText("second")).toContain("second");
});
