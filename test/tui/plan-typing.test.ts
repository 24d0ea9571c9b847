import { expect, test } from "bun:test";
import { KEYS, WIDE } from "../support/screen.ts";
import { CONFIRM, changedRepo, leaveField, openPlan, openReview, PLAN, planner, READY } from "./plan-support.ts";

const ASKS = "press Ctrl-Y to approve";
const step = (n) => `## Step ${n}\n\n${"Some words about this step. ".repeat(9)}\n\n`;
const LONG = `# Long\n\n${Array.from({ length: 30 }, (_, n) => step(n)).join("")}Drain the outbox.\n`;

test("/outbox and Enter search the plan, the outline jumps, and editing opens where the person reads", async () => {
  const { agent, screen } = await openPlan({}, LONG);
  expect(screen.lines().find((line) => line.includes("Plan review"))).toMatch(new RegExp(`╭.{${WIDE.cols - 20},}╮`));
  screen.type(`/outbox${KEYS.enter}`);
  await screen.shows(/▌Drain the outbox[\s\S]*Match 1 of 1/);
  screen.type(KEYS.enter);
  await screen.shows(ASKS);
  screen.type(`ostep 17${KEYS.enter}`);
  await screen.shows("▌Step 17");
  screen.type("e");
  await screen.shows(/editing line 71[\s\S]*## Step 17[\s\S]*## Step 19/);
  expect((await agent.plan()).state).toBe("pending");
});

test("a revision's changes open at the first of them", async () => {
  const { agent, screen } = await openPlan({}, LONG);
  await agent.submit(LONG.replace("Step 25", "Step twenty-five"));
  await screen.shows(/Revised[\s\S]*Enter approve/);
  screen.type("d");
  await screen.shows(/- ## Step 25.*\n.*\+ ## Step twenty-five/);
});

test("Esc twice only leaves a field, however fast", async () => {
  const { agent, screen } = await openPlan();
  screen.type(`cone${KEYS.escape}${KEYS.escape}`);
  await screen.shows("Your unfinished comment");
  screen.type("c two");
  await screen.shows("one two");
  // As a terminal with the kitty protocol sends them.
  screen.type("\x1b[27u\x1b[27u");
  await screen.shows("You have left the field");
  expect((await agent.plan()).state).toBe("pending");
});

test("keys that come as the plan opens are said to be ignored, and the Enter after them only asks", async () => {
  const repo = changedRepo();
  const [agent, screen] = [planner(repo), await openReview(repo)];
  await agent.submit();
  await screen.shows("Plan review");
  screen.type("what");
  await screen.shows(/t (was ignored|does nothing)/);
  await screen.shows(READY);
  screen.type(KEYS.enter);
  await screen.shows(ASKS);
  screen.type(KEYS.paste("pasted\r"));
  await screen.shows("The pasted text was ignored");
  expect((await agent.plan()).state).toBe("pending");
  screen.type(KEYS.enter + CONFIRM);
  expect((await agent.decision()).state).toBe("approved");
});

test.each([
  ["by mistake in the review", "9", undefined],
  ["in a comment on the diff", "Gcmy note", "my note"],
])("Tab and Enter after text typed %s only ask", async (_, keys, inField) => {
  const { agent, screen } = await openPlan();
  screen.type(KEYS.tab);
  await screen.hides("Plan review");
  screen.type(keys);
  if (inField) {
    await screen.shows(inField);
    await leaveField(screen, "q quit");
  }
  screen.type(KEYS.tab);
  await screen.shows(READY);
  screen.type(KEYS.enter);
  await screen.shows(ASKS);
  expect((await agent.plan()).state).toBe("pending");
});

test("a half-typed comment stays on its lines, and a half-typed edit outlives a decision made elsewhere", async () => {
  const { repo, screen } = await openPlan({}, PLAN);
  screen.type("Gchalf");
  await screen.shows("Comment on line 4");
  await leaveField(screen);
  screen.type("kkkc typed");
  await screen.shows(/Comment on line 4.*\n.*half typed/);
  await leaveField(screen);
  screen.type("geMine. ");
  await screen.shows("Mine. #");
  await repo.client().request("plan/decide", { id: "p1", revision: 1, outcome: "approved" });
  await screen.shows("while you typed");
  await leaveField(screen, "What you typed is kept");
  screen.type(`H${KEYS.enter}d`);
  await screen.shows("+ Mine. # Add a cache");
});

test("a plan that opens while Enter is being tapped in the diff is not approved by the next tap", async () => {
  const repo = changedRepo();
  const [agent, screen] = [planner(repo), await openReview(repo)];
  await agent.mayEdit();
  screen.type(`kkkk${KEYS.enter}`);
  await screen.shows("line 10");
  await agent.submit();
  await screen.shows(READY);
  screen.type(KEYS.enter);
  await screen.shows(ASKS);
  expect((await agent.plan()).state).toBe("pending");
});

test("a word that starts with R releases nothing, and the next R asks", async () => {
  const { agent, screen } = await openPlan();
  screen.type(`r${KEYS.enter}`);
  await screen.shows("edits held · R");
  screen.type("Re");
  await screen.shows("Nothing was released");
  screen.type("R");
  await screen.shows("You have been typing. Ctrl-Y allows edits by Claude Code without");
  expect(await agent.mayEdit()).toBe(false);
  screen.type(CONFIRM);
  await screen.shows("Released");
  expect(await agent.mayEdit()).toBe(true);
});

test("R asks while a plan waits, and Enter is no answer", async () => {
  const { agent, screen } = await openPlan();
  screen.type(`${KEYS.tab}R`);
  await screen.shows("A plan is still waiting");
  screen.type(KEYS.enter);
  await screen.shows("Nothing was released");
  expect(await agent.mayEdit()).toBe(false);
});
