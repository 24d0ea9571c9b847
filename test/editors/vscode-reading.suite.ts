import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import manifest from "../../extension/manifest.json";
import { McpAgent } from "../support/mcp.ts";
import { numbered, Repo } from "../support/repo.ts";
import { Workbench } from "./vscode/workbench.ts";

const keyOf = (command: string): string =>
  manifest.contributes.keybindings
    .find((binding) => binding.command === `lookover.${command}`)
    .key.replace("ctrl+alt", "Control+Alt");

test("removed lines and a deleted file take comments in an inline diff, and each thread is drawn once", async () => {
  const repo = new Repo({ "a.txt": numbered(9), "gone.txt": "first\nsecond\n" });
  repo.write({ "a.txt": numbered(9).replace("line 3\nline 4\n", "fresh\n") });
  rmSync(join(repo.root, "gone.txt"));
  const [code, agent] = await Promise.all([Workbench.open(repo), McpAgent.start(repo)]);
  const { keyboard } = code.page;
  const listed = () => repo.json(["comment", "list"]);
  await code.status("Review").click();
  await code.page.locator(".monaco-diff-editor:not(.side-by-side) .line-delete").first().waitFor();

  const box = await code.startComment("fresh");
  await keyboard.type("keep this");
  await code.screenshot("beside-removed");
  await code.press(box, "Add on Removed Lines");
  await code.choice("- line 4").click();
  const kept = code.thread(/Old line 4.*keep this.*line.4/s, code.editor());
  await kept.waitFor();
  const [{ id, ...comment }] = await listed();
  expect(comment).toMatchObject({ side: "old", line: 4, quote: ["line 4"] });

  await agent.review("comment_list");
  await agent.review("comment_reply", { id, body: "It is back soon." });
  await kept.getByText("It is back soon.").waitFor();
  await code.screenshot("old-side");
  await kept.getByText("delivered to test-agent").waitFor();

  await code.row("Changes", "gone.txt").click();
  await code.comment("second", "why delete it?", code.editor("plain"));
  await code.threadIsUnder("why delete it?", "second", code.editor("plain"));
  expect((await listed())[1]).toMatchObject({ path: "gone.txt", side: "old", line: 2 });
  await code.screenshot("deleted");

  await code.row("Changes", "a.txt").click();
  await code.comment("line 1", "my own words");
  repo.write({ "a.txt": repo.read("a.txt").replace("line 1\n", "line 1, mended\n") });
  await code.thread(/stale: edited.*my own words/s).waitFor();
  const inPanel = (text: string) => code.page.locator(".comments-panel .comment-thread-container", { hasText: text });
  await inPanel("my own words")
    .locator(".text", { hasText: /^my own words/ })
    .first()
    .waitFor();

  const drawnOnce = (words: string) =>
    code.until(async () => (await code.thread(words).count()) === 1 && (await inPanel(words).count()) === 1);
  await code.reload();
  await code.line("line 1, mended").waitFor();
  await drawnOnce("my own words");
  repo.commit();
  await code.thread(/left the diff.*my own words/s).waitFor();
  await drawnOnce("my own words");
});

test("the keys step through images, binaries and 84 files, the list follows, and no key is VS Code's", async () => {
  const names = Array.from({ length: 81 }, (_, index) => `file${index + 10}.txt`);
  const texts = (word: string) => Object.fromEntries(["a.txt", ...names].map((name) => [name, `${word} ${name}\n`]));
  const repo = new Repo();
  const code = await Workbench.start(repo);
  const { keyboard } = code.page;
  const png = (width: number) => code.page.screenshot({ clip: { x: 0, y: 0, width, height: 20 } });
  repo.write({ ...texts("old"), "b.png": await png(30), "c.bin": new Uint8Array([0, 1]) }).commit();
  repo.write({ ...texts("new"), "b.png": await png(50), "c.bin": new Uint8Array([0, 2]) });
  await code.visit({ folder: repo.root });
  await code.status("Review").click();
  await code.line("new a.txt").waitFor();
  const isSelected = (name: string) => code.row("Changes", name).and(code.page.locator(".selected")).waitFor();

  await keyboard.press(keyOf("nextFile"));
  await code.until(async () => {
    const widths = code.page
      .frames()
      .map((frame) => frame.evaluate(() => document.querySelector<HTMLImageElement>("body.image img")?.naturalWidth));
    return Bun.deepEquals((await Promise.all(widths)).filter(Boolean).sort(), [30, 50]);
  });
  await isSelected("b.png");
  await code.screenshot("images");
  await code.press(code.page.locator(".editor-actions"), "Mark Viewed and Go to the Next File");
  await code.line("There is no text to compare.", code.editor("plain")).waitFor();
  const { files } = await repo.json(["status"]);
  expect(files.filter(({ viewed }) => viewed).map(({ path }) => path)).toEqual(["b.png"]);
  // The only view of the side bar has its buttons in the side bar's title.
  await code.press(code.page.locator(".sidebar > .title"), "Next File");
  await code.line("new file10.txt").waitFor();

  await repo.json(["comment", "add", "file89.txt:1", "far down"]);
  await code.status("1 comment").waitFor();
  await keyboard.press(keyOf("nextThread"));
  await isSelected("file89.txt");
  await code.line("new file89.txt").waitFor();
  await keyboard.press(keyOf("viewedAndNext"));
  await isSelected("file90.txt");
  await keyboard.press(keyOf("previousFile"));
  await isSelected("file89.txt");
  await code.screenshot("many-files");

  await code.command("Preferences: Open Default Keyboard Shortcuts (JSON)");
  await code.editor("plain").locator(".view-line", { hasText: "command" }).first().click();
  await code.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await keyboard.press("Control+a");
  await keyboard.press("Control+c");
  const defaults = parse(await code.page.evaluate(() => navigator.clipboard.readText()));
  for (const { key, command } of manifest.contributes.keybindings) {
    const bound = defaults.filter((binding) => binding.key.split(" ")[0] === key);
    expect(bound.map((binding) => binding.command)).toEqual([command]);
  }
});
