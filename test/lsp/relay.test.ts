import { expect, test } from "bun:test";
import { once } from "node:events";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterTest } from "../support/cleanup.ts";
import { numbered, Repo } from "../support/repo.ts";
import { until } from "../support/wait.ts";
import { LspEditor } from "./editor.ts";

const FILES = { "a.txt": numbered(8) };

test("after kill -9 of the server, unsaved edits and a half-typed comment carry on", async () => {
  const repo = new Repo(FILES);
  const editor = await LspEditor.start(repo);
  const file = editor.open("a.txt").splice(1, 0, "unsaved\n");
  const draft = (await file.draft("Comment on line 4", 4)).write("half");
  await repo.killServer();
  file.splice(1, 0, "more\n");
  draft.write("half, and the rest\n").saveAndClose();
  await file.shows(/^5-5 you: half, and the rest/);
  expect(await repo.client().request("thread/list", {})).toMatchObject([{ line: 3, quote: ["line 3"] }]);
  await repo.killServer();
  await file.splice(1, 0, "yet more\n").shows(/^6-6 you: half, and the rest/);
  expect(await repo.client().request("thread/list", {})).toHaveLength(1);
});

test("a draft that was saved as the editor crashed is kept, not posted, and the server goes on", async () => {
  const repo = new Repo(FILES);
  const editor = await LspEditor.start(repo);
  const user = repo.client();
  const { pid } = await user.request("server/status", {});
  const draft = await editor.open("a.txt").draft("Comment on line 2", 2);
  await draft.hover(1);
  writeFileSync(draft.file, "last words\n");
  editor.process.kill("SIGKILL");
  await until(async () => (await user.request("draft/list", {}))[0]?.text === "last words");
  expect(await user.request("thread/list", {})).toEqual([]);
  expect(await user.request("view/surfaces", {})).toEqual([]);
  expect((await user.request("server/status", {})).pid).toBe(pid);
});

test("quitting the editor posts its saved draft, also just after the server was killed", async () => {
  const repo = new Repo(FILES);
  const editor = await LspEditor.start(repo);
  const draft = await editor.open("a.txt").draft("Comment on line 2", 2);
  await repo.killServer();
  draft.write("last words\n").save();
  editor.rpc.sendRequest("shutdown").catch(() => {});
  await editor.rpc.sendNotification("exit");
  await once(editor.process, "exit");
  const user = repo.client();
  await until(async () => (await user.request("thread/list", {}))[0]?.body === "last words");
});

test("the relay ends with its editor, and leaves the server to the others", async () => {
  const repo = new Repo(FILES);
  const [polite, abrupt] = [await LspEditor.start(repo), await LspEditor.start(repo)];
  const { pid } = await repo.json(["server", "status"]);
  const exits = Promise.all([polite, abrupt].map(({ process }) => once(process, "exit")));
  await polite.rpc.sendRequest("shutdown");
  await polite.rpc.sendNotification("exit");
  abrupt.process.stdin.end();
  expect((await exits).map(([code]) => code)).toEqual([0, 0]);
  expect(await repo.json(["server", "status"])).toMatchObject({ running: true, pid });
});

test("an editor started outside any repository reviews each file in its own, also through a symlink", async () => {
  const repo = new Repo(FILES);
  const linked = join(repo.dir, "linked");
  repo.git("worktree", "add", "-q", linked);
  afterTest(() => repo.run(["server", "stop"], { cwd: linked }));
  symlinkSync(repo.root, join(repo.dir, "link"));
  const editor = await LspEditor.start(repo, repo.home);
  expect(await editor.open(join(repo.home, ".gitconfig")).actions()).toBeNull();
  for (const folder of ["link", "linked"]) {
    const file = editor.open(join(repo.dir, folder, "a.txt"));
    (await file.draft("Comment on line 1")).write(`in ${folder}`).saveAndClose();
    await file.shows(/^1-1 you: in /);
  }
  expect(await repo.json(["comment", "list"])).toMatchObject([{ path: "a.txt", body: "in link" }]);
  expect(await repo.json(["comment", "list"], { cwd: linked })).toMatchObject([{ body: "in linked" }]);
  editor.process.kill("SIGKILL");
  await once(editor.process, "exit");
});

test("a malformed command and an oversized file get a message, and the editor goes on", async () => {
  const repo = new Repo(FILES).write({ "big.log": "x".repeat(6 * 1024 * 1024) });
  const editor = await LspEditor.start(repo);
  const file = editor.open("a.txt");
  await editor.rpc.sendRequest("workspace/executeCommand", { command: "lookover.act", arguments: [file.uri, {}] });
  await editor.told("must be one of");
  await editor.open("big.log").actions();
  await editor.told("over 5 MiB");
  expect((await file.actions())[0]?.title).toBe("Comment on line 1");
});
