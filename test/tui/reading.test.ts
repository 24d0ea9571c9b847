import { expect, test } from "bun:test";
import { branchWithCommits, HELPER, playRound, playTurns } from "../reading/story.ts";
import { Repo } from "../support/repo.ts";
import { KEYS } from "../support/screen.ts";
import { openViewer, SIZES, threadsOf } from "./viewer.ts";

test.each(SIZES)("in a %s terminal a clean branch offers its commits, each under its message", async (_, size) => {
  const screen = await openViewer(branchWithCommits(), { size });
  await screen.shows("read this branch's 2 commits");
  screen.type("O");
  await screen.shows(/Add one[\s\S]*Add two[\s\S]*Because one was missing/);
  await screen.press("\r", "1 + the first");
  await screen.shows(/Commit 1 of 2 · Test[\s\S]*Because one was missing/);
  await screen.press(")", "1 + the second");
  await screen.shows("Commit 2 of 2");
  screen.type(")");
  await screen.shows("This is the last commit.");
  await screen.press("(", "1 + the first");
});

test("a revision typed in the scope picker is not taken for a scope that was visited", async () => {
  const repo = branchWithCommits().write({ "three.txt": "third\n" }).commit("Keep the main thing in mind");
  const screen = await openViewer(repo);
  await screen.press("(", "1 + third");
  await screen.press("(", "1 + the second");
  screen.type("smain\r");
  await screen.shows("+ export function totalOf");
});

test("turns are listed and stepped through, and a diff block names its prompt", async () => {
  const repo = branchWithCommits();
  await playTurns(repo);
  const screen = await openViewer(repo);
  await screen.cursorIs(/- export function totalOf/);
  screen.type("i");
  await screen.shows("Turn 1: Move the total out");
  screen.type("~\r");
  await screen.shows(/1 file[\s\S]*Turn 2 of 2 · Claude Code.*\n.*Make the tests pass/);
  screen.type("(");
  await screen.shows(/2 files[\s\S]*Turn 1 of 2/);
  screen.type("~1..2\r");
  await screen.shows(/Turns 1–2.*3 files/);
});

test("flags are counted, listed and marked, and moved code is marked, followed and folded", async () => {
  const repo = branchWithCommits();
  await playTurns(repo);
  const screen = await openViewer(repo);
  await screen.shows(/⚑ 1 flag[\s\S]*moved to total\.js:1/);
  await screen.press("jm", /^2 \+┊ const prices.*moved from cart\.js:1/);
  screen.type("_");
  await screen.shows("5 lines moved from cart.js:1");
  await screen.hides("const positive");
  repo.write({ "total.js": HELPER.replace("price, 0", "price, 1") });
  await screen.shows(/3 lines moved from cart\.js:1.*\n.*sum \+ price, 1/);
  await screen.press("^\r", /\+⚑test\.skip.*Test skipped/);
});

test("a word's uses and a search of all files lead out of the diff, and one key leads back", async () => {
  const repo = branchWithCommits().write({ "use.js": "show(totalOf(cart));\n" });
  const screen = await openViewer(repo);
  screen.type("*\r");
  await screen.shows(/Uses of totalOf[\s\S]*cart\.js:1 .*definition[\s\S]*cart\.test\.js:2/);
  await screen.press("\r", /export function totalOf/);
  await screen.press("\\line 27\r\r", "27 27 line 27");
  await screen.press(KEYS.ctrl("o").repeat(2), "1 + show(totalOf(cart));");
});

test.each(SIZES)("in a %s terminal the round is walked: each thread, then what nobody asked for", async (_, size) => {
  const repo = branchWithCommits();
  await playRound(repo);
  const screen = await openViewer(repo, { size });
  screen.type("=");
  await screen.shows(/was line 3.*\n.*now mended[\s\S]*Thread 1 of 2: Changed and resolved/);
  screen.type("x");
  await screen.shows("Thread 2 of 2: Resolved with no change");
  await screen.press("=", "28 + surprise");
  await screen.shows("Nobody asked for this: 1 of 1");
  screen.type("X");
  await screen.shows("asks the agent to undo this");
  expect((await threadsOf(repo)).at(-1)).toMatchObject({
    quote: ["surprise"],
    body: expect.stringContaining("line 28"),
  });
  expect(repo.read("notes.txt")).toContain("surprise");
  screen.type("=");
  await screen.shows("That was the whole round; 1 thread not confirmed");
});

test("a change that cannot be seen is said in words, and a binary file gives its sizes", async () => {
  const repo = new Repo({ "a.txt": "one\ntwo\n", "b.bin": new Uint8Array(10) });
  const screen = await openViewer(repo.write({ "a.txt": "one\r\ntwo\r\n", "b.bin": new Uint8Array(2048) }));
  await screen.shows(/line endings LF → CRLF on 2 lines[\s\S]*10 bytes.*2 KiB/);
});
