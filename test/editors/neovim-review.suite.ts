import { expect, test } from "bun:test";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Hooks } from "../hooks/support.ts";
import { numbered } from "../support/repo.ts";
import { screenshot } from "../support/screenshot.ts";
import { choose, NORMAL, pick, write } from "./neovim.ts";
import { repoWith, setUp, startEditor } from "./terminal-editors.ts";

async function reviewing(background: "dark" | "light" = "dark") {
  const repo = repoWith("LOOKOVER_NEOVIM");
  repo.write({ "legacy.js": "export const rate = 0.2;\n", "src/tax.txt": numbered(40, "tax") });
  repo.git("add", "-A");
  repo.git("commit", "-qm", "Add the tax");
  const cart = readFileSync(join(repo.root, "cart.js"), "utf8");
  repo.write({
    "cart.js": cart.replace(/ {2}let sum.*return sum;/s, "  return items.reduce(add, 0);"),
    "src/tax.txt": numbered(40, "tax").replace("tax 30\n", "tax thirty\n"),
  });
  rmSync(join(repo.root, "legacy.js"));
  await setUp(repo, "neovim");
  const screen = startEditor(repo, ["nvim", "-c", "set number"], background);
  screen.type(":Lookover\r");
  await screen.shows("0 of 3 viewed");
  const user = repo.client();
  const viewed = async () => (await user.request("review/snapshot", {})).files.filter((file) => file.viewed).length;
  return { repo, screen, user, viewed };
}

test.each(["dark", "light"] as const)("a whole review in Neovim, in a %s terminal", async (background) => {
  const { repo, screen, user, viewed } = await reviewing(background);
  const status = repo.git("status", "--porcelain");
  const agent = repo.agent("robot");
  await screen.shows(/M cart.js +\+1 -5.*\n.*D legacy.js +\+0 -1.*\n.*M src\/tax.txt +\+1 -1/);
  await screen.shows(/let sum = 0;/);
  await screen.shows("items.reduce(add, 0)");

  screen.type("\x17h4G");
  await choose(screen, "Comment on old line 4");
  await write(screen, "This skipped items without a price");
  await screen.shows(/sum \+= item.price;.*\n.*you: This skipped items/);
  screen.type(":Lookover viewed\r");
  await screen.shows("export const rate = 0.2;");
  screen.type(":Lookover comment\r");
  await write(screen, "Who used this?");
  await screen.shows("you: Who used this?");
  screen.type(":Lookover viewed\r");
  await screen.shows(/tax 30 .*tax thirty/);
  screen.type(":Lookover comment\r");
  await write(screen, "Digits, please");
  await screen.shows("you: Digits, please");
  await screen.shows(/tax 31 .*tax 31/);
  screen.type(":Lookover viewed\r");
  await screen.shows("3 of 3 viewed");
  expect(await viewed()).toBe(3);
  const threads = await user.request("thread/list", {});
  expect(threads).toMatchObject([
    { path: "cart.js", side: "old", line: 4, quote: ["    sum += item.price;"], stale: false },
    { path: "legacy.js", side: "old", line: 1, stale: false },
    { path: "src/tax.txt", side: "new", line: 30, stale: false },
  ]);

  const waiting = agent.request("verdict/wait", { session: { agent: "robot", id: "one" }, timeoutMs: 60_000 });
  await pick(screen, ":Lookover send\r", "[Rr]equest.changes");
  const sent = await waiting;
  expect(sent.text).toContain("This skipped items without a price");
  await agent.request("context/delivered", { receipt: sent.receipt });
  await agent.request("thread/reply", { id: threads[0].id, body: "True. `add` now counts a missing price as zero." });
  screen.type(":Lookover next-thread\r");
  await screen.shows(/4 +sum \+= item.price;.*\n.*you: This skipped.*\n.*robot \(agent\): True./);
  await screen.hides("not delivered yet");
  const folder = process.env.LOOKOVER_SCREENSHOTS;
  if (folder) await screenshot(screen, join(folder, `neovim-${background}.png`));

  screen.type(":echo 'diagnostics:' len(v:lua.vim.diagnostic.get())\r");
  await screen.shows("diagnostics: 0");
  screen.type(":qa\r");
  expect(await screen.process.exited).toBe(0);
  expect(repo.git("status", "--porcelain")).toBe(status);
});

test("commits, turns, flags and the round are lists to choose from", async () => {
  const { repo, screen, user } = await reviewing();
  const agent = new Hooks(repo, "claude");
  await user.request("verdict/send", { verdict: "request-changes" });
  await agent.prompt("Quieten the checker");
  repo.write({ "quiet.js": "// @ts-ignore\nrun();\n" });
  await agent.stop();
  await pick(screen, ":Lookover flags\r", ".*quiet.js:1");
  await screen.shows("run();");
  await pick(screen, ":Lookover turns\r", ".*Quieten the checker");
  await screen.shows(/Turn 1: Quieten[\s\S]*0 of 1 viewed/);
  await pick(screen, ":Lookover round\r", ".*Nobody asked for this");
  await screen.shows("Since the review was sent");
  screen.type(":Lookover scope commit HEAD~..HEAD\r");
  await pick(screen, ":Lookover commits\r", ".*Add the tax");
  await screen.shows("legacy.js · did not exist");
});

test("the diff follows the agent's saves, a restart and a change of scope, and only what it shows is marked viewed", async () => {
  const { repo, screen, user, viewed } = await reviewing();
  screen.type(`Ounsaved${NORMAL}:Lookover viewed\r`);
  await screen.shows("the diff shows unsaved edits");
  screen.type("u:tabprevious\r:edit src/tax.txt\r:Lookover viewed\r");
  await screen.shows("no diff is on screen");
  expect(await viewed()).toBe(0);

  await choose(screen, "Show this file's diff");
  await screen.shows(/tax 30 .*tax thirty/);
  repo.write({ "src/tax.txt": numbered(40, "tax").replace("tax 30\n", "tax XXX\n"), "new.bin": "x\n" });
  await screen.shows(/tax 30 .*tax XXX/);
  await screen.shows("0 of 4 viewed");
  await repo.killServer();
  await repo.client().request("thread/add", { place: { path: "src/tax.txt", line: 3 }, body: "Inside a fold" });
  await screen.shows("you: Inside a fold");

  screen.type(":Lookover scope commit HEAD\r");
  await screen.shows("0 of 2 viewed");
  await screen.shows("legacy.js · did not exist");
  screen.type(":Lookover comment\r");
  await write(screen, "In that commit");
  await screen.shows("you: In that commit");
  expect(await user.request("thread/list", { path: "legacy.js" })).toMatchObject([
    { side: "new", quote: ["export const rate = 0.2;"], scope: { kind: "commit" } },
  ]);
  screen.type(":Lookover scope commit nowhere\r");
  await screen.shows(/Lookover: .*nowhere/);
  screen.type("\r:Lookover close\r");
  await screen.hides("viewed");
  screen.type(":echo 'diff mode:' &diff\r");
  await screen.shows("diff mode: 0");
});

test("an agent's reply, resolving, save and navigation leave a reply that is being typed alone", async () => {
  const { repo, screen, user } = await reviewing();
  const agent = repo.agent("robot");
  const { id } = await agent.request("thread/add", { place: { path: "cart.js", line: 2 }, body: "Is this clear?" });
  await screen.shows("Is this clear?");
  await choose(screen, "Reply to", "iYes, ");
  await screen.shows("Yes,");
  const saved = `// Totals\n${readFileSync(join(repo.root, "cart.js"), "utf8")}`;
  repo.write({ "cart.js": saved });
  await screen.shows("// Totals");
  screen.type("clear ");
  await agent.request("thread/resolve", { id, resolved: true });
  expect((await agent.request("view/navigate", { path: "legacy.js" })).moved).toBe(false);
  await screen.hides("robot (agent): Is this clear?");
  screen.type(`enough${NORMAL}:wq\r`);
  await screen.shows("Reply posted");
  expect(await user.request("thread/list", {})).toMatchObject([{ line: 3, replies: [{ body: "Yes, clear enough" }] }]);
  await screen.until(async () => (await agent.request("view/navigate", { path: "legacy.js" })).moved);
  await screen.shows("export const rate = 0.2;");
  screen.type(":qa\r");
  expect(await screen.process.exited).toBe(0);
  expect(readFileSync(join(repo.root, "cart.js"), "utf8")).toBe(saved);
});

test("the review goes to the session that is chosen, with its held comment, and the list says whether it has had it", async () => {
  const { repo, screen, user } = await reviewing();
  await screen.shows("No agent is here");
  const agent = repo.agent();
  const step = (name: string, event: "prompt" | "stop" | "tool-done") =>
    agent.request("session/event", { session: { agent: name, id: name }, event });
  await step("ada", "prompt");
  await step("bob", "prompt");
  await step("ada", "stop");
  await screen.shows("bob (working)");
  await screen.shows("ada (idle, cannot be woken)");

  screen.type(`:Lookover comment\riWhere is add?${NORMAL}`);
  await screen.shows("Where is add?");
  await choose(screen, "Post it and hold it");
  await screen.shows("(held until you send)");
  screen.type(":q!\r:Lookover comment\riunfinished");
  await screen.until(async () => (await user.request("draft/list", {}))[0]?.text === "unfinished");
  screen.type(`${NORMAL}:q!\r:Lookover send request-changes See my comment\r`);
  await screen.shows("without these drafts: “unfinished” on cart.js:2");
  await pick(screen, "", "request changes, to ada");
  await screen.shows(/^ ada has not had the review/m);
  expect((await step("bob", "tool-done")).text ?? "").not.toMatch(/See my comment|Where is add/);
  const { text, receipt } = await step("ada", "prompt");
  expect(text).toContain("See my comment");
  expect(text).toContain("Where is add?");
  await agent.request("context/delivered", { receipt });
  await screen.shows(/^ ada has the review/m);
});
