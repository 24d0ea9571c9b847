import { expect, test } from "bun:test";
import { McpAgent } from "../support/mcp.ts";
import { COMPACT, KEYS } from "../support/screen.ts";
import { CONFIRM, changedRepo, leaveField, openPlan, openReview, PLAN, planner, READY } from "./plan-support.ts";

test.each([
  ["running", false],
  ["killed while the plan is pending", true],
])("an MCP client and two terminals share one review, with the server %s", async (_, kill) => {
  const repo = changedRepo();
  const [wide, compact, agent] = await Promise.all([
    openReview(repo, {}, "fresh"),
    openReview(repo, { size: COMPACT }, "fresh"),
    McpAgent.start(repo),
  ]);
  wide.type(`Gcwhy this line?${KEYS.enter}`);
  await compact.shows("why this line?");
  expect(await agent.review("current")).toContain("why this line?");

  const answer = agent.plan("Cache", PLAN);
  await Promise.all([wide.shows(READY), compact.shows(READY)]);
  compact.type(`cmind the memory${KEYS.enter}eMeasure`);
  await Promise.all([wide.shows("mind the memory"), compact.shows("Measure#")]);
  if (kill) await repo.killServer();
  compact.type(` first.${KEYS.enter}`);
  await leaveField(compact, "edited by you");
  compact.type(KEYS.enter + CONFIRM);

  expect(await answer).toMatch(/approved.*with edits[\s\S]*mind the memory[\s\S]*Measure first\.\n# Add a cache/);
  await wide.shows("Plan approved in the terminal: Cache");
  await wide.hides("Plan review");
});

test("a plan waits for typing to end, and a held Enter does not approve it", async () => {
  const repo = changedRepo();
  const agent = planner(repo);
  const screen = await openReview(repo, {}, "fresh");
  screen.type("Gchalf a");
  await screen.shows("half a");
  await agent.submit();
  await screen.shows("1 plan waiting");
  screen.type(" thought");
  await screen.shows("half a thought");
  expect(screen.text()).not.toContain("Plan review");

  screen.type(KEYS.enter);
  await screen.shows("Plan review");
  screen.type(KEYS.enter.repeat(5));
  await screen.shows(READY);
  expect((await agent.plan()).state).toBe("pending");
  expect(await repo.json(["comment", "list"])).toMatchObject([{ body: "half a thought" }]);
});

test("the terminal is asked for a notification when a plan arrives", async () => {
  const { screen } = await openPlan({ env: { TERM_PROGRAM: "iTerm.app" } });
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a notification is an escape sequence
  expect(screen.output).toMatch(/\x1b\](9|99|777);[^\x07\x1b]*A plan from Claude Code is waiting: Add a cache/);
});

test("a decision made elsewhere does not take a field from under the typing", async () => {
  const { repo, screen } = await openPlan();
  screen.type("cnot so");
  await screen.shows("not so");
  const editor = repo.client({ role: "user", surface: "vscode" });
  await editor.request("plan/decide", { id: "p1", revision: 1, outcome: "approved" });
  await screen.shows("This plan was approved in VS Code while you typed");
  screen.type(" quick");
  await screen.shows("not so quick");
  await leaveField(screen, "Plan approved in VS Code: Add a cache");
  screen.type(`H${KEYS.enter}`);
  await screen.shows(/never sent.*\n.*not so quick/);
});

test("a revision that comes during an edit is not decided unseen, and the edit is kept", async () => {
  const { agent, screen } = await openPlan();
  screen.type("eMine. ");
  await screen.shows("Mine. #");
  await agent.submit(`${PLAN}3. Ship it.\n`);
  await screen.shows("This plan was revised while you typed");
  await leaveField(screen, "Ship it.");
  screen.type(KEYS.enter);
  await screen.shows(READY);
  expect(await agent.plan()).toMatchObject({ state: "pending", revision: 2 });
  expect(screen.text()).toContain("Your edit of revision 1 is put aside");
  screen.type("U");
  await screen.shows("Mine. #");
  screen.type(`U${KEYS.enter}${CONFIRM}`);
  expect(await agent.decision()).toMatchObject({ state: "approved", revision: 2, edited: false });
});

test("plans queue, and a key meant for one does not decide the next", async () => {
  const { repo, agent, screen } = await openPlan();
  const codex = planner(repo, "codex");
  await codex.submit("# Drop the cache\n");
  await screen.shows("plan 1 of 2");
  expect(screen.text()).toContain("Approval switches Claude Code to its default mode");
  screen.type("n");
  await screen.shows(/Drop the cache[\s\S]*plan 2 of 2[\s\S]*Implement this plan[\s\S]*Enter approve/);
  screen.type(KEYS.enter);
  await screen.shows("Plan review · Add a cache");
  screen.type(KEYS.enter);
  await screen.shows(READY);
  expect((await codex.plan("p2")).state).toBe("approved");
  expect((await agent.plan("p1")).state).toBe("pending");
});

test("after a rejection the header says that edits are held, and one key releases them", async () => {
  const { agent, screen } = await openPlan({ size: COMPACT });
  screen.type(`r${KEYS.enter}`);
  await screen.shows("edits held · R");
  expect(await agent.mayEdit()).toBe(false);
  screen.type("R");
  await screen.shows("Released: Claude Code may edit");
  await screen.hides("edits held");
  expect(await agent.mayEdit()).toBe(true);
});
