import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { choose, NORMAL, write } from "./neovim.ts";
import { PLAN, repoWith, setUp, startEditor } from "./terminal-editors.ts";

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

const AUTO_SAVE = ["-c", "autocmd TextChanged,TextChangedI *.md silent update"];

test("in Neovim auto-save and :q! post nothing, and :wq posts, also when it quits the editor", async () => {
  const repo = repoWith("LOOKOVER_NEOVIM");
  await setUp(repo, "neovim");
  const user = repo.client();
  const bodies = async () => (await user.request("thread/list", {})).map(({ body }) => body);
  const kept = async (text: string) => (await user.request("draft/list", {}))[0]?.text === text;
  const screen = startEditor(repo, ["nvim", "cart.js"]);
  await screen.shows("export function");
  screen.type(":Lookover comment\rinever saved");
  await screen.until(() => kept("never saved"));
  screen.type(`${NORMAL}:q!\r`);
  await screen.hides("Lookover draft");
  await choose(screen, "Finish your draft “never saved”");
  await screen.shows("Lookover draft");
  screen.type(":q!\r");
  await screen.hides("Lookover draft");

  screen.type(`:${AUTO_SAVE[1]}\r:2Lookover comment\riFirst words`);
  await screen.until(() => kept("First words"));
  screen.type(`${NORMAL}:w\rA, and the rest`);
  await screen.until(() => kept("First words, and the rest"));
  expect(await bodies()).toEqual([]);
  screen.type(`${NORMAL}:only\r:wq\r`);
  expect(await screen.process.exited).toBe(0);
  await screen.until(async () => (await bodies()).length > 0);
  expect(await bodies()).toEqual(["First words, and the rest"]);
});

test("in Neovim an auto-saved reason rejects no plan, not even when the terminal is closed", async () => {
  const repo = repoWith("LOOKOVER_NEOVIM");
  await setUp(repo, "neovim");
  const user = repo.client();
  const { plan } = await user.request("plan/submit", { markdown: PLAN });
  const current = () => user.request("plan/get", { id: plan.id });
  const startRejecting = async () => {
    const screen = startEditor(repo, ["nvim", ...AUTO_SAVE, "cart.js"]);
    await screen.shows("waits for your decision");
    screen.type("\x17l");
    await choose(screen, "Reject the plan");
    await screen.shows("Save and close to reject");
    return screen;
  };
  const first = await startRejecting();
  first.type("iUse a");
  await first.until(async () => (await user.request("draft/list", {}))[0]?.text === "Use a");
  first.process.kill("SIGHUP");
  await first.until(async () => (await user.request("view/surfaces", {})).length === 0);
  expect((await current()).state).toBe("pending");

  const second = await startRejecting();
  second.type(`A queue${NORMAL}`);
  await second.shows("Use a queue");
  await choose(second, "Reject the plan with this reason");
  await second.shows("The plan was rejected");
  expect(await current()).toMatchObject({ state: "rejected", reason: "Use a queue" });
});

test("setup adds its files to Neovim's configuration, once, and takes it away again", async () => {
  const repo = repoWith("LOOKOVER_NEOVIM");
  const config = join(repo.home, ".config");
  expect(await setUp(repo, "neovim", "--dry-run")).toContain("vim.lsp.start");
  expect(existsSync(config)).toBe(false);
  expect(await setUp(repo, "neovim")).toContain(join(config, "nvim", "plugin", "lookover.lua"));
  expect(await setUp(repo, "neovim")).toContain("Already set up");
  await setUp(repo, "neovim", "--remove");
  expect(existsSync(config)).toBe(false);
});
