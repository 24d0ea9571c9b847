// What happened while no review was open is told in the next one that opens.
import { describe, expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { databaseFile } from "../../server/store/database.ts";
import { LspEditor } from "../lsp/editor.ts";
import { Repo } from "../support/repo.ts";
import { Screen } from "../support/screen.ts";

async function commented() {
  const repo = new Repo({ "a.txt": "one\n" }).write({ "a.txt": "two\n" });
  await repo.json(["comment", "add", "a.txt:1", "mine"]);
  return repo;
}

async function clearedByAnAgent() {
  const repo = await commented();
  const asAgent = { env: { OPENCODE: "1" } };
  await repo.run(["context"], asAgent);
  expect(await repo.json(["comment", "clear"], asAgent)).toMatchObject({ count: 1 });
  return repo;
}

async function damaged() {
  const repo = await commented();
  await repo.stopServer();
  writeFileSync(databaseFile(repo.places.stateDir), "junk".repeat(1000));
  return repo;
}

async function damageMetByAnAgent() {
  const repo = await damaged();
  await repo.agent().request("thread/list", {});
  await repo.stopServer();
  return repo;
}

describe.each([
  ["an agent's clearing", clearedByAnAgent, "cleared 1 of your comments"],
  ["a damaged database", damageMetByAnAgent, "database was damaged"],
])("%s", (_, prepare, words) => {
  test("is told in the terminal", async () => {
    await new Screen(await prepare()).shows(words);
  });

  test("is told in the first editor, and not in the second", async () => {
    const repo = await prepare();
    await (await LspEditor.start(repo)).told(words);
    const second = await LspEditor.start(repo);
    await second.open("a.txt").hover(1);
    expect(second.messages).toEqual([]);
  });
});

test("the command line says that a database was set aside, and keeps its output clean", async () => {
  const { code, stdout, stderr } = await (await damaged()).run(["comment", "list", "--json"]);
  expect({ code, stdout }).toEqual({ code: 0, stdout: "[]\n" });
  expect(stderr).toMatch(/^lookover: .*database was damaged.*review\.db\.damaged-\d+\n$/);
});

test("a save between a surface's first answer and its listening is not missed", async () => {
  const repo = new Repo({ "a.txt": "one\n" });
  const surface = repo.client({ role: "user", surface: "terminal" });
  await surface.request("view/open", { scope: { kind: "worktree" } });
  repo.write({ "a.txt": "two\n" });
  await surface.request("review/snapshot", {});
  const heard = [];
  surface.on("review/changed", (event) => heard.push(event));
  expect(heard).toHaveLength(1);
});
