import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Screen } from "../support/screen.ts";
import { PLAN, repoWith, setUp, startEditor } from "./terminal-editors.ts";

/** Ctrl-\ Ctrl-N leaves insert mode, and unlike Escape cannot merge with the next key. */
const NORMAL = "\x1c\x0e";

async function choose(screen: Screen, title: string, keysAfter = ""): Promise<void> {
  screen.type("gra");
  const [, number] = await screen.until(() => new RegExp(`^(\\d+): ${title}`, "m").exec(screen.text()), title);
  await screen.shows("Type number and <Enter>");
  screen.type(`${number}\r${keysAfter}`);
}

async function write(screen: Screen, text: string): Promise<void> {
  await screen.shows("leave it empty to cancel");
  screen.type(`i${text}${NORMAL}:wq\r`);
}

test("in Neovim a comment is read, one is written on a range of unsaved text, and a thread is answered", async () => {
  const repo = repoWith("LOOKOVER_NEOVIM");
  await setUp(repo, "neovim");
  const agent = repo.agent("robot");
  await agent.request("thread/add", { place: { path: "cart.js", line: 6 }, body: "Should this round?" });
  const screen = startEditor(repo, ["nvim", "cart.js"]);
  await screen.shows(/return sum;\n.*robot \(agent\): Should this round\?/);

  screen.type(`O// unsaved${NORMAL}4GVjj`);
  // Keys typed before the draft is on screen must reach it, and not the code.
  await choose(screen, "Comment on lines 4-6", `iUse reduce\rIt is shorter${NORMAL}:wq\r`);
  await screen.shows("you: Use reduce");
  expect(await agent.request("thread/list", {})).toMatchObject([
    { line: 3, endLine: 5, body: "Use reduce\nIt is shorter", stale: false },
    { line: 6 },
  ]);

  screen.type("7G");
  await choose(screen, "Reply to “Should this round");
  await write(screen, "Yes, to cents");
  await screen.shows("you: Yes, to cents");
  await choose(screen, "Resolve “Should this round");
  await screen.hides("robot (agent)");
  screen.type(":qa!\r");
  expect(await screen.process.exited).toBe(0);
  expect((await agent.request("thread/list", {}))[1]).toMatchObject({
    resolved: true,
    replies: [{ body: "Yes, to cents" }],
  });
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("in Neovim a plan opens beside the code without taking the cursor, and is approved with an edit", async () => {
  const repo = repoWith("LOOKOVER_NEOVIM");
  await setUp(repo, "neovim");
  const screen = startEditor(repo, ["nvim", "cart.js"]);
  const agent = repo.agent("robot");
  await screen.until(async () => (await agent.request("view/surfaces", {})).length === 1);
  await agent.request("plan/submit", { markdown: `${PLAN}3. A first try\n`, session: { agent: "robot" } });
  await screen.shows("A first try");
  const { plan } = await agent.request("plan/submit", { markdown: PLAN, session: { agent: "robot" } });
  await screen.shows("Revision 2 waits for your decision");
  await screen.hides("A first try");
  screen.type(`\x17lGo3. Test it${NORMAL}:w\r`);
  await screen.until(() => screen.has("written") || screen.has("[w]"));
  await choose(screen, "Approve the plan with your edits");
  await screen.shows("This plan was approved");
  expect(await agent.request("plan/get", { id: plan.id })).toMatchObject({
    state: "approved",
    markdown: `${PLAN}3. Test it\n`,
  });
});

test("setup adds one file to Neovim's configuration, once, and takes it away again", async () => {
  const repo = repoWith("LOOKOVER_NEOVIM");
  const config = join(repo.home, ".config");
  expect(await setUp(repo, "neovim", "--dry-run")).toContain("vim.lsp.start");
  expect(existsSync(config)).toBe(false);
  expect(await setUp(repo, "neovim")).toContain(join(config, "nvim", "plugin", "lookover.lua"));
  expect(await setUp(repo, "neovim")).toContain("Already set up");
  await setUp(repo, "neovim", "--remove");
  expect(existsSync(config)).toBe(false);
});
