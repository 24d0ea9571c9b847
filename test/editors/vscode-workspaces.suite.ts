import { expect, test } from "bun:test";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Link, stopServer } from "../../shared/client/link.ts";
import { dial } from "../../shared/client/socket.ts";
import { placesFor } from "../../shared/places.ts";
import { afterTest } from "../support/cleanup.ts";
import { LOOKOVER, Repo } from "../support/repo.ts";
import { CodeServer } from "./vscode/code-server.ts";
import { Workbench } from "./vscode/workbench.ts";

test("each worktree of a multi-root workspace has its own review and notices, and the workspace cannot choose the program", async () => {
  const repo = new Repo({ "a.txt": "one\n", "sub/b.txt": "two\n" });
  const linked = join(repo.dir, "linked");
  repo.git("worktree", "add", "-b", "other", linked);
  afterTest(async () => {
    const places = placesFor(linked, repo.env);
    const socket = await dial(places);
    if (socket) await stopServer(new Link(socket), "asked");
    rmSync(places.lock, { force: true });
  });
  repo.write({ "sub/b.txt": "changed here\n" });
  writeFileSync(join(linked, "a.txt"), "changed there\n");
  const planted = join(repo.dir, "planted");
  writeFileSync(planted, '#!/bin/sh\ntouch "$0.ran"\n', { mode: 0o755 });
  const workspace = join(repo.dir, "both.code-workspace");
  const folders = [repo.root, join(repo.root, "sub"), linked].map((path) => ({ path }));
  writeFileSync(workspace, JSON.stringify({ folders, settings: { "lookover.path": planted } }));

  const asAgent = { env: { OPENCODE: "1" } };
  await repo.json(["comment", "add", "a.txt:1", "mine"]);
  await repo.run(["context"], asAgent);
  expect(await repo.json(["comment", "clear"], asAgent)).toMatchObject({ count: 1 });

  const code = await Workbench.start(repo);
  await code.visit({ workspace });
  await code.toast("cleared 1 of your comments").waitFor();
  await code.status("Review").click();
  await code.line("changed here").waitFor();
  await code.row("Changes", /^linked.*0\/1 viewed/).waitFor();
  expect(await code.row("Changes", "viewed").count()).toBe(2);
  await code.row("Changes", "a.txt").click();
  await code.comment("changed there", "in the linked one");
  expect(await repo.json(["comment", "list"], { cwd: linked })).toMatchObject([{ path: "a.txt", line: 1 }]);
  expect(await repo.json(["comment", "list"])).toEqual([]);
  expect(existsSync(`${planted}.ran`)).toBe(false);
  await code.screenshot("multi-root");
});

test("a huge open file, a view's buttons after a click on a row, and Source Control's own diff", async () => {
  const repo = new Repo({ "a.txt": "one\ncommitted\n", ".gitignore": "*.log\n" });
  repo.write({ "a.txt": "one\nstaged\n", "huge.log": `${"log ".repeat(250)}\n`.repeat(38_000) }).git("add", "a.txt");
  repo.write({ "a.txt": "one\nsaved\n" });
  const code = await Workbench.open(repo, { settings: { "workbench.editorLargeFileConfirmation": 100 } });
  await code.command("View: Show Explorer");
  await code.page.locator(".explorer-item", { hasText: "huge.log" }).dblclick();
  await code.editor("plain").locator(".view-line", { hasText: "log" }).first().waitFor();

  await code.command("Source Control: Focus on Changes View");
  await code.page.locator(".scm-view .monaco-list-row .resource", { hasText: "a.txt" }).last().click();
  await code.line("saved").waitFor();
  await code.makeRoom();
  await code.comment("staged", "why did this go?", code.editor("old"));
  expect(await repo.json(["comment", "list"])).toMatchObject([{ quote: ["staged"], side: "old", stale: false }]);

  await code.command("Lookover: Open the Review");
  await code.row("Threads", "why did this go?").waitFor();
  await code.row("Changes", "a.txt").click();
  await code.press(code.view("Changes"), "Show Changes Since My Last Look");
  await code.row("Changes", /since.*last look/i).waitFor();
});

test("no repository, an untrusted workspace and a missing program are each named, and nothing starts until they are mended", async () => {
  const repo = new Repo({ "a.txt": "one\n" }).write({ "a.txt": "two\n" });
  const code = await Workbench.start(repo, {
    askForTrust: true,
    settings: { "security.workspace.trust.startupPrompt": "never" },
  });
  const says = (text: string) => code.page.locator(".sidebar").getByText(text).first().waitFor();
  const showView = () => code.page.locator(".activitybar .action-label[aria-label^=Lookover]").click();
  const record = readFileSync(code.server.launchRecord);

  await code.visit({ folder: repo.root });
  await showView();
  await says("starts nothing in a workspace that you have not trusted");
  await code.command("Lookover: Reload");
  await code.toast("not trusted").waitFor();
  expect(existsSync(repo.places.stateDir)).toBe(false);

  writeFileSync(code.server.launchRecord, JSON.stringify({ program: join(repo.dir, "gone") }));
  await code.press(code.page.locator(".sidebar"), "Manage Workspace Trust");
  await code.page.locator(".workspace-trust-editor .monaco-button", { hasText: /^Trust(Ctrl|$)/ }).click();
  await code.toast(/program was not found.*lookover setup vscode/).waitFor();
  await says("The lookover program was not found");

  writeFileSync(code.server.launchRecord, record);
  await code.command("Lookover: Reload");
  await code.row("Changes", "a.txt").waitFor();

  rmSync(join(repo.root, ".git"), { recursive: true });
  await code.visit({ folder: repo.root });
  await code.command("Lookover: Open the Review");
  await code.toast(/no open folder is in a git repository.*git init/).waitFor();
  await says("No open folder is in a git repository");
});

test("setup installs the extension once, and takes it away again", async () => {
  const repo = new Repo({});
  const editor = new CodeServer();
  expect(await editor.setUp(repo, "--dry-run")).toContain("Would install");
  expect(existsSync(editor.launchRecord)).toBe(false);
  expect(await editor.setUp(repo)).toContain("Installed the extension");
  expect(JSON.parse(readFileSync(editor.launchRecord, "utf8"))).toEqual({
    program: LOOKOVER,
    home: repo.env.LOOKOVER_HOME,
  });
  expect(await editor.setUp(repo)).toContain("nothing to change");
  expect(await editor.setUp(repo, "--remove")).toContain("Uninstalled the extension");
  expect(existsSync(editor.launchRecord)).toBe(false);
  expect(await editor.setUp(repo, "--remove")).toContain("Nothing to remove");
});
