import { expect, test } from "bun:test";
import { existsSync, readdirSync } from "node:fs";
import { Repo, tempDir } from "../support/repo.ts";
import { KEYS, Screen } from "../support/screen.ts";
import { READY } from "../tui/plan-support.ts";

test("in the demo a scripted agent waits for approval, makes the change, answers a comment and works a second round", async () => {
  const repo = new Repo();
  const TMPDIR = tempDir();
  const screen = new Screen(repo, ["demo"], { cwd: repo.home, env: { TMPDIR } });
  await screen.shows(READY);
  expect(screen.text()).toContain("from scripted agent");
  screen.type(`rnot yet${KEYS.enter}`);
  await screen.shows(/revision 2/i);
  await screen.shows(READY);
  expect(screen.lines()[0]).not.toMatch(/\+\d/);

  screen.type(KEYS.enter);
  await screen.shows("The change is in.");
  await screen.shows("1 not in the plan");
  screen.type(`cWhy here?${KEYS.enter}`);
  await screen.shows(/Why here\?[\s\S]*reached me through the review tool/);
  screen.type(`S${KEYS.enter}`);
  await screen.shows("The second round is in.");
  screen.type("=");
  await screen.shows(/Thread 1 of \d/);
  await screen.shows("1 change that nobody asked for");
  await screen.shows("1 flag");

  screen.type("q");
  expect(await screen.process.exited).toBe(0);
  expect(readdirSync(TMPDIR).filter((name) => name.startsWith("lookover"))).toEqual([]);
  expect(existsSync(repo.env.LOOKOVER_HOME)).toBe(false);
});
