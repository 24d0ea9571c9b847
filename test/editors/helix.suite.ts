import { expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Repo } from "../support/repo.ts";
import { KEYS, type Screen } from "../support/screen.ts";
import { PLAN, repoWith, setUp, startEditor } from "./terminal-editors.ts";

/** `first` is the top of the menu, where its cursor starts. */
async function choose(screen: Screen, title: string, first = "Comment on line"): Promise<void> {
  screen.type(" a");
  const rowOf = (text: string) => screen.lines().findIndex((line) => line.includes(` ${text}`));
  await screen.until(() => rowOf(title) >= 0 && rowOf(first) >= 0 && rowOf("Comment on the whole") >= 0, title);
  screen.type(KEYS.down.repeat(rowOf(title) - rowOf(first)) + KEYS.enter);
}

/** Escape must arrive alone, or it is read as Alt with the next key. */
async function insert(screen: Screen, keys: string): Promise<void> {
  screen.type(keys);
  await screen.until(() => screen.has(" INS ") && screen.has(keys.slice(-8)));
  screen.type(KEYS.escape);
  await screen.hides(" INS ");
}

async function write(screen: Screen, text: string): Promise<void> {
  await screen.shows("leave it empty to cancel");
  await insert(screen, `i${text}`);
  screen.type(":wq\r");
}

function serversOf(repo: Repo, language: string): string[] {
  const report = execFileSync("hx", ["--health", language], { cwd: repo.root, env: repo.env, encoding: "utf8" });
  const [servers = ""] = stripVTControlCharacters(report).split("Configured debug adapter");
  return [...servers.matchAll(/^ {2}\S (\S+):/gm)].map(([, name]) => name);
}

test("in Helix a comment is read, one is written on a range of unsaved text, and a plan is approved", async () => {
  const repo = repoWith("LOOKOVER_HELIX");
  await setUp(repo, "helix");
  const agent = repo.agent("robot");
  await agent.request("thread/add", { place: { path: "cart.js", line: 6 }, body: "Should this round?" });
  const screen = startEditor(repo, ["hx", "cart.js:6"]);
  await screen.shows("robot (agent): Should this round?");

  await insert(screen, "ggOlet unsaved");
  screen.type("4Gxxx");
  await choose(screen, "Comment on lines 4-6");
  await write(screen, "Use reduce");
  await screen.shows("you: Use reduce");
  expect(await agent.request("thread/list", {})).toMatchObject([
    { line: 3, endLine: 5, body: "Use reduce", stale: false },
    { line: 6 },
  ]);

  screen.type(":reload\r");
  await screen.hides("[+]");
  const { plan } = await agent.request("plan/submit", { markdown: PLAN, session: { agent: "robot" } });
  await screen.shows("waits for your decision");
  await choose(screen, "Approve the plan");
  await screen.shows("This plan was approved");
  expect(await agent.request("plan/get", { id: plan.id })).toMatchObject({ state: "approved", edited: false });
  screen.type(":qa!\r");
  expect(await screen.process.exited).toBe(0);
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("in Helix neither auto-save nor :w posts a draft or rejects a plan, and :wq does", async () => {
  const repo = repoWith("LOOKOVER_HELIX");
  await setUp(repo, "helix");
  const autoSave = "[editor.auto-save.after-delay]\nenable = true\ntimeout = 20\n";
  writeFileSync(join(repo.home, ".config", "helix", "config.toml"), autoSave);
  const user = repo.client();
  await user.request("thread/add", { place: { path: "cart.js", line: 1 }, body: "Ready" });
  const screen = startEditor(repo, ["hx", "cart.js"]);
  await screen.shows("you: Ready");
  const saved = async () => {
    await screen.until(() => screen.has("written") && !screen.has("[+]"), "the draft is saved");
    screen.type(":echo seen\r");
    await screen.hides("written");
  };
  const writeInSteps = async (isUntouched: () => Promise<boolean>) => {
    await screen.shows("Save and close to");
    await insert(screen, "iFirst words");
    await saved();
    screen.type(":w\r");
    await saved();
    await insert(screen, "ggA, and the rest");
    await saved();
    expect(await isUntouched()).toBe(true);
    screen.type(":wq\r");
  };

  await choose(screen, "Comment on line 1");
  await writeInSteps(async () => (await user.request("thread/list", {})).length === 1);
  await screen.shows("you: First words, and the rest");
  expect((await user.request("thread/list", {}))[1]?.editedAt).toBeUndefined();

  const { plan } = await repo.agent("robot").request("plan/submit", { markdown: PLAN, session: { agent: "robot" } });
  const current = () => user.request("plan/get", { id: plan.id });
  await screen.shows("waits for your decision");
  await choose(screen, "Reject the plan");
  await writeInSteps(async () => (await current()).state === "pending");
  await screen.shows("This plan was rejected");
  expect((await current()).reason).toBe("First words, and the rest");
});

test("in Helix a file is marked viewed from its diff, where a removed line takes a comment", async () => {
  const repo = repoWith("LOOKOVER_HELIX");
  await setUp(repo, "helix");
  repo.write({ "cart.js": readFileSync(join(repo.root, "cart.js"), "utf8").replace("  let sum = 0;\n", "") });
  const user = repo.client();
  await user.request("thread/add", { place: { path: "cart.js", line: 1 }, body: "Ready" });
  const screen = startEditor(repo, ["hx", "cart.js"]);
  await screen.shows("you: Ready");
  await choose(screen, "Show this file's diff");
  await screen.shows("-  let sum = 0;");
  screen.type("5G");
  await choose(screen, "Comment on old line 2", "Comment on old line 2");
  await screen.shows("Save and close to");
  await insert(screen, "iStill needed");
  screen.type(":wq\r");
  await screen.shows("you: Still needed");
  expect((await user.request("thread/list", {})).find(({ side }) => side === "old")?.quote).toEqual(["  let sum = 0;"]);
  await choose(screen, "Mark this file viewed", "Comment on old line 2");
  await screen.until(async () => (await user.request("review/snapshot", {})).files[0]?.viewed);
});

test("setup keeps Helix's default servers and the person's own, and removal gives their file back", async () => {
  const repo = repoWith("LOOKOVER_HELIX");
  const file = join(repo.home, ".config", "helix", "languages.toml");
  const own = '[language-server.mine]\ncommand = "mine"\n\n[[language]]\nname = "go"\nlanguage-servers = ["mine"]\n';
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, own);
  const defaults = serversOf(repo, "python");
  expect(defaults.length).toBeGreaterThan(1);
  expect(await setUp(repo, "helix", "--dry-run")).toContain("[language-server.lookover]");
  expect(readFileSync(file, "utf8")).toBe(own);
  for (const where of [[], ["--project"]]) {
    await setUp(repo, "helix", ...where);
    expect(serversOf(repo, "python")).toEqual([...defaults, "lookover"]);
    expect(serversOf(repo, "go")).toEqual(["mine", "lookover"]);
    expect(await setUp(repo, "helix", ...where)).toContain("Already set up");
    await setUp(repo, "helix", "--remove", ...where);
    expect(readFileSync(file, "utf8")).toBe(own);
    expect(existsSync(join(repo.root, ".helix"))).toBe(false);
  }
});
