import { expect, test } from "bun:test";
import { McpAgent } from "../support/mcp.ts";
import { numbered, Repo } from "../support/repo.ts";
import { Screen } from "../support/screen.ts";
import { Workbench } from "./vscode/workbench.ts";

const BEFORE = numbered(12);
const AFTER = BEFORE.replace("line 3\n", "fresh 3\n").replace("line 6\n", "");

/** Its client does not stay, since it would start a killed server again in the editor's place. */
const listed = (repo: Repo) => async (body: string) => {
  const person = repo.client();
  const threads = await person.request("thread/list", {}).finally(() => person.close());
  return threads.find((thread) => thread.body === body);
};

test("gutter comments on both sides reach a terminal and the agent, and a thread lives its whole life here", async () => {
  const repo = new Repo({ "a.txt": BEFORE, "b.txt": numbered(40, "row") });
  repo.write({
    "a.txt": AFTER,
    "b.txt": numbered(40, "row").replace("row 2\n", "two\n").replace("row 30\n", "thirty\n"),
    "blob.bin": new Uint8Array([0, 1]),
  });
  const threadSaying = listed(repo);
  const [code, agent] = await Promise.all([Workbench.open(repo), McpAgent.start(repo)]);
  const { keyboard } = code.page;
  const terminal = new Screen(repo);

  await code.command("Lookover: Open the Review");
  await code.makeRoom();
  await code.row("Changes", /a\.txt.*\+1 -2/).waitFor();
  await code.row("Changes", "Skipped").click();
  await code.row("Changes", /blob\.bin.*binary/).waitFor();
  await code.editor().locator(".line-insert").first().waitFor();
  await code.comment("line 6", "keep this line", code.editor("old"));
  await code.thread(/Old line 6.*keep this line/s, code.editor()).waitFor();
  await code.closePanel();
  await code.comment("fresh 3", "why fresh?");
  await code.thread(/not delivered yet.*why fresh\?/).waitFor();
  expect(await threadSaying("keep this line")).toMatchObject({ side: "old", line: 6, quote: ["line 6"] });
  const { id, ...asked } = await threadSaying("why fresh?");
  expect(asked).toMatchObject({ side: "new", line: 3, quote: ["fresh 3"], author: { kind: "user" } });
  await terminal.shows("why fresh?");
  await terminal.shows("keep this line");
  await code.status("2 comments, 2 not delivered").waitFor();
  await code.row("Changes", /a\.txt.*2 threads/).waitFor();

  const context = await agent.review("current");
  expect(context).toContain("why fresh?");
  expect(context).toContain("keep this line");
  const thread = code.thread("why fresh?");
  await thread.getByText("delivered to test-agent").waitFor();
  await agent.review("comment_reply", { id, body: "Or:\n```suggestion\nnewer 3\n```" });
  await thread
    .getByText(/-fresh\s3\s*\+newer\s3/)
    .first()
    .waitFor();
  await code.screenshot("threads");

  const person = repo.client();
  await code.startReply(thread);
  // VS Code cancels a paste if the box changes under it, as an empty one does while its thread is found out.
  await keyboard.type("see ");
  await code.until(async () => (await person.request("draft/list", {})).some(({ text }) => text === "see "));
  await code.paste(`${"x".repeat(49)}\n`.repeat(1400));
  await code.focusedBox.getByText("xxxxx").first().waitFor();
  await keyboard.press("Control+Enter");
  await code.toast("64 KiB").waitFor();
  await code.focusedBox.getByText("xxxxx").first().waitFor();
  await keyboard.press("Control+a");
  await keyboard.insertText("take it");
  await keyboard.press("Control+Enter");
  await code.until(async () => (await threadSaying("why fresh?")).replies[1].body === "take it");

  const kept = code.thread(/this line/);
  await code.scrollTo(code.line("line 8"));
  await code.pressOnComment(kept, "Edit");
  await kept.locator(".edit-textarea .monaco-editor").click();
  await keyboard.press("Control+a");
  await keyboard.insertText("restore this line");
  await code.press(kept, "Save");
  await code.until(() => threadSaying("restore this line"));
  await code.press(kept, "Resolve");
  await kept.waitFor({ state: "hidden" });
  await code.row("Threads", "Resolved").click();
  await code.row("Threads", "restore this line").click();
  await code.press(kept, "Reopen");
  await code.status("2 comments").waitFor();
  await code.pressOnComment(kept, "Delete");
  await code.status("1 comment").waitFor();
  await code.press(code.toast("comment deleted"), "Undo");
  await kept.waitFor();

  const cursorIsAt = (path: string, line: number) =>
    code.until(async () => {
      const selection = await person.request("view/selection", {});
      const shown = await code.page.locator("[id='status.editor.selection']").innerText();
      return selection.path === path && selection.line === line && shown.includes(`Ln ${line},`);
    });
  await code.clickLine("line 1");
  await cursorIsAt("a.txt", 1);
  await code.command("Lookover: Next File");
  await cursorIsAt("b.txt", 2);
  await code.command("Lookover: Next Diff Block");
  await cursorIsAt("b.txt", 30);
  await code.command("Lookover: Previous Diff Block");
  await cursorIsAt("b.txt", 2);
  await code.command("Lookover: Next Open Thread");
  await cursorIsAt("a.txt", 3);
  await agent.review("navigate", { path: "b.txt", line: 20 });
  await cursorIsAt("b.txt", 20);

  await code.clickLine("row 20");
  await keyboard.press("Home");
  await keyboard.press("Shift+ArrowDown");
  await keyboard.press("Shift+End");
  await code.startComment("row 21");
  await keyboard.insertText("both rows");
  const navigator = repo.agent();
  await code.until(async () => !(await navigator.request("view/navigate", { path: "b.txt", line: 21 })).moved);
  await agent.review("navigate", { path: "a.txt", line: 1 });
  await keyboard.press("Control+Enter");
  expect(await code.until(() => threadSaying("both rows"))).toMatchObject({ path: "b.txt", line: 20, endLine: 21 });
});

test("comments follow unsaved edits, a save and a rewrite", async () => {
  const repo = new Repo({ "a.txt": BEFORE }).write({ "a.txt": AFTER });
  const threadSaying = listed(repo);
  const code = await Workbench.open(repo, { settings: { "files.autoSave": "off" } });
  const { keyboard } = code.page;
  const plain = code.editor("plain");
  await code.page.locator(".explorer-item", { hasText: "a.txt" }).dblclick();
  await code.comment("line 4", "about four", plain);
  await code.closePanel();

  await code.clickLine("line 1", plain);
  await keyboard.press("Home");
  await keyboard.insertText("unsaved one\nunsaved two\n");
  await code.thread(/Line 6.*about four/).waitFor();
  await code.threadIsUnder("about four", "line 4", plain);
  await code.comment("line 8", "made while unsaved", plain);
  expect(await threadSaying("made while unsaved")).toMatchObject({ line: 7, quote: ["line 8"], stale: false });
  await code.command("File: Save All");
  await code.page.locator(".tab.dirty").waitFor({ state: "detached" });
  await code.until(async () => (await threadSaying("about four")).line === 6);

  const rewritten = `${AFTER.replace("line 1\n", "top\n").replace("line 8\n", "line 8, mended\n")}end\n`;
  repo.write({ "a.txt": rewritten });
  await code.threadIsUnder("about four", "line 4", plain);
  await code.thread(/stale: edited.*made while unsaved.*-line\s8\s*\+line\s8,\smended/s).waitFor();
  await code.threadIsUnder("made while unsaved", "line 8, mended", plain);
  repo.write({ "a.txt": rewritten.replace("line 4\n", "four\nand a half\n") });
  await code.thread(/stale: edited.*about four/s).waitFor();
  repo.write({ "a.txt": rewritten });
  await code.thread(/Line 4 · not delivered.*about four/s).waitFor();
  await code.line("line 4", plain).waitFor();
  await code.threadIsUnder("about four", "line 4", plain);
  await code.screenshot("stale");

  await code.command("Lookover: Clear All Comments");
  await code.status("Review").waitFor();
  await plain.locator(".review-widget").first().waitFor({ state: "detached" });
});
