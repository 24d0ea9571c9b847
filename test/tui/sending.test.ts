import { expect, test } from "bun:test";
import { Hooks } from "../hooks/support.ts";
import { COMPACT, KEYS } from "../support/screen.ts";
import { changedRepo, openViewer, SIZES } from "./viewer.ts";

const footerShows = (screen, wanted) =>
  screen.until(() => wanted.test(screen.lines().at(-1)), `the footer shows ${wanted}`);

/** A session whose real hooks have reported one finished turn. */
async function idleSession(repo, agent, id, prompt) {
  const session = new Hooks(repo, agent, id);
  await session.prompt(prompt);
  await session.stop();
  return session;
}

const afterTool = async (session) =>
  (await session.send(session.agent === "claude" ? "PostToolBatch" : "PostToolUse"))?.hookSpecificOutput
    .additionalContext;

test.each(SIZES)(
  "in a %s terminal the review goes to the chosen session, and the footer follows it",
  async (_, size) => {
    const repo = changedRepo();
    const first = await idleSession(repo, "claude", "s1", "mend the \x1b[31mdocs");
    const screen = await openViewer(repo, { size });
    await footerShows(screen, /Claude Code idle/);
    const second = new Hooks(repo, "codex", "s2");
    await second.prompt();
    await footerShows(screen, /Codex working · Claude Code idle|2 agents, 1 working/);

    screen.type(`jcWhy this?${KEYS.ctrl("l")}Chalf a thought${KEYS.escape}`);
    await screen.shows("Kept as a draft");
    screen.type("S");
    await screen.shows(/○ Claude Code: mend the ␛\S+docs +idle, cannot be woken[\s\S]*● Codex.* working/);
    await screen.shows(/1 thread, 1 held[\s\S]*1 draft will be left behind:[\s\S]*a\.txt {2}half a thought/);
    screen.type(KEYS.ctrl("t"));
    await screen.shows("● All 2 sessions");
    screen.click("Claude Code: mend");
    await screen.shows("● Claude Code");
    screen.type(KEYS.enter);
    await footerShows(screen, /Claude Code has not had the review\. Type anything in its chat\./);

    expect(await afterTool(second)).toBeUndefined();
    const told = await first.prompt();
    expect(told).toContain("Why this?");
    expect(told).not.toContain("half a thought");
    await footerShows(screen, /Claude Code has the review\./);
    screen.type("j");
    await screen.hides("has the review");
  },
);

test("sending wakes an idle session, and the footer says delivered only once its model has the review", async () => {
  const repo = changedRepo();
  const session = await idleSession(repo, "claude", "s1", "add a cache");
  const woken = repo.run(["hook", "claude-wake"], { input: session.payload("Stop") });
  const screen = await openViewer(repo, { size: COMPACT });
  screen.type("jcWhy this?\rS");
  await screen.shows(/● Claude Code: add a cache +idle +│/);
  screen.type(KEYS.enter);
  expect(await woken).toMatchObject({ code: 2, stderr: expect.stringContaining("Why this?") });
  await footerShows(screen, /Claude Code has the review\./);
});

test("a held comment reaches no agent until it is let go or sent now", async () => {
  const repo = changedRepo();
  const session = new Hooks(repo, "claude");
  await session.prompt();
  const screen = await openViewer(repo, { size: COMPACT });
  screen.type("jcWhy this?\rh");
  await screen.shows(/held until you send[\s\S]*1 comment · 1 held/);
  expect(await afterTool(session)).toBeUndefined();
  screen.type("h");
  await screen.shows("not delivered yet");
  screen.type("hN");
  await footerShows(screen, /Claude Code gets the comment at its next step\./);
  expect(await afterTool(session)).toContain("Why this?");
  await screen.shows(/delivered to claude[\s\S]*Claude Code has the comment\./);
  screen.type("h");
  await screen.shows("that no agent has had yet");

  screen.type(`\rAnd this?${KEYS.ctrl("n")}`);
  await footerShows(screen, /gets the comment at its next step/);
});

test("a review is not sent to another session when the chosen one ends", async () => {
  const repo = changedRepo();
  await idleSession(repo, "codex", "s1", "stays");
  const leaving = await idleSession(repo, "claude", "s2", "leaves");
  const screen = await openViewer(repo, { size: COMPACT });
  screen.type("@");
  await screen.shows(/Agent sessions[\s\S]*Claude Code: leaves[\s\S]*Codex/);
  screen.type(KEYS.escape);
  await screen.hides("Agent sessions");
  screen.type("S");
  await screen.shows("● Claude Code: leaves");
  await leaving.send("SessionEnd");
  await screen.hides("leaves");
  screen.type(KEYS.enter);
  await footerShows(screen, /Choose who gets the review first, with Ctrl-T/);
  screen.type(KEYS.ctrl("t") + KEYS.enter);
  await footerShows(screen, /Codex has not had the review/);
});

test("with no agent here the screen says that nobody has had the review, also after a restart", async () => {
  const repo = changedRepo();
  const screen = await openViewer(repo, { size: COMPACT });
  screen.type("S");
  await screen.shows("No agent session is here");
  screen.type(KEYS.enter);
  await footerShows(screen, /No agent has had the review/);
  screen.type("r");
  await footerShows(screen, /Reloaded\..*not delivered/);
  await repo.killServer();
  await footerShows(await openViewer(repo), /No agent has had the review/);
});
