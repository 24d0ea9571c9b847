import { expect, test } from "bun:test";
import { numbered, Repo } from "../support/repo.ts";

const changedRepo = () =>
  new Repo({ "a.txt": numbered(20) }).write({ "a.txt": numbered(20).replace("line 10\n", "ten\n") });

test("a comment goes on a line, a range, a block, the old side or the file", async () => {
  const repo = changedRepo();
  expect(await repo.json(["comment", "add", "a.txt:10", "why?"])).toMatchObject({
    ...{ id: expect.any(String), path: "a.txt", side: "new", line: 10, body: "why?" },
    ...{ author: { kind: "user", name: expect.any(String) }, stale: false, resolved: false, replies: [] },
  });
  expect(await repo.json(["comment", "add", "a.txt:2-4", "-"], { input: "two\nlines\n" })).toMatchObject({
    line: 2,
    endLine: 4,
    body: "two\nlines",
  });
  expect(await repo.json(["comment", "add", "a.txt", "b", "--block", "1"])).toMatchObject({ line: 10, block: 1 });
  expect(await repo.json(["comment", "add", "a.txt:10", "o", "--side", "old"])).toMatchObject({
    side: "old",
    quote: ["line 10"],
  });
  expect((await repo.json(["comment", "add", "a.txt", "f"])).line).toBeUndefined();
});

test("a file whose name ends like a line number is that file", async () => {
  const repo = new Repo({ "notes:12": "x\n" });
  expect(await repo.json(["comment", "add", "notes:12", "whole"])).toMatchObject({ path: "notes:12" });
  expect(await repo.json(["comment", "add", "notes:12:1", "line"])).toMatchObject({ path: "notes:12", line: 1 });
});

test("a place may have a column, as compilers print it", async () => {
  expect(await changedRepo().json(["comment", "add", "a.txt:10:3", "x"])).toMatchObject({ path: "a.txt", line: 10 });
});

test("the list is narrowed to a folder", async () => {
  const repo = new Repo({ "src/a.txt": "a\n", "src-b.txt": "b\n" });
  for (const path of ["src/a.txt", "src-b.txt"]) await repo.json(["comment", "add", path, "x"]);
  expect(await repo.json(["comment", "list", "src"])).toMatchObject([{ path: "src/a.txt" }]);
  expect(await repo.json(["comment", "list", "."])).toHaveLength(2);
});

test("an import may have a BOM, remarks, trailing commas, and paths as other tools print them", async () => {
  const repo = changedRepo();
  const entry = (path: string, line: number) => `{"path": "${path}", "line": ${line}, "body": "é"},\r\n`;
  const input = `\ufeff// from the linter\r\n[${entry("./a.txt", 2)}${entry(`${repo.root}/a.txt`, 3)}]`;
  await repo.json(["comment", "import", "-"], { input });
  expect(await repo.json(["comment", "list"])).toMatchObject([
    { path: "a.txt", line: 2, body: "é" },
    { path: "a.txt", line: 3, body: "é" },
  ]);
});

test("a thread is replied to, edited, resolved, reopened, deleted and brought back", async () => {
  const repo = changedRepo();
  const { id } = await repo.json(["comment", "add", "a.txt:10", "first"]);
  expect((await repo.json(["comment", "reply", id, "done", "--agent", "bot"])).replies).toMatchObject([
    { body: "done", author: { kind: "agent", name: "bot" } },
  ]);
  expect((await repo.json(["comment", "edit", id, "second"])).body).toBe("second");
  expect((await repo.json(["comment", "resolve", id])).resolved).toBe(true);
  expect((await repo.json(["comment", "reopen", id])).resolved).toBe(false);
  for (const removal of [["delete", id], ["clear"]]) {
    await repo.json(["comment", ...removal]);
    expect(await repo.json(["comment", "list"])).toEqual([]);
    await repo.json(["comment", "undo"]);
    expect(await repo.json(["comment", "list"])).toMatchObject([{ id, body: "second", replies: [{ body: "done" }] }]);
  }
});

test("the list shows a rewritten line as was and now", async () => {
  const repo = changedRepo();
  await repo.json(["comment", "add", "a.txt:10", "spell it out"]);
  repo.write({ "a.txt": repo.read("a.txt").replace("ten\n", "line ten\n") });
  const { stdout } = await repo.run(["comment", "list"]);
  expect(stdout).toContain("a.txt:10  [stale: edited, not delivered yet]\n  was │ ten\n  now │ line ten\n");
});

test("in an agent's shell the command line writes as that agent, and reading the context delivers", async () => {
  const repo = changedRepo();
  const env = { GEMINI_CLI: "1" };
  const { id } = await repo.json(["comment", "add", "a.txt:10", "mine"]);
  expect((await repo.json(["comment", "add", "a.txt:1", "its"], { env })).author).toEqual({
    kind: "agent",
    name: "gemini",
  });
  expect((await repo.run(["comment", "edit", id, "forged"], { env })).code).toBe(1);
  const delivered = async () => (await repo.json(["comment", "list"])).find((thread) => thread.id === id).delivered;
  expect((await repo.run(["context"])).stdout).toMatch(/^<lookover_review_context>[\s\S]*mine/);
  expect(await delivered()).toBe(false);
  await repo.run(["context"], { env });
  expect(await delivered()).toBe(true);
});

test("the JSON export is imported again, and the Markdown one quotes the code", async () => {
  const [repo, copy] = [changedRepo(), changedRepo()];
  const { id } = await repo.json(["comment", "add", "a.txt:9-10", "range"]);
  await repo.json(["comment", "reply", id, "reply", "--agent", "bot"]);
  await repo.json(["comment", "add", "a.txt:10", "old", "--side", "old"]);
  await repo.json(["comment", "add", "a.txt", "block", "--block", "1"]);
  await repo.json(["comment", "resolve", id]);
  await copy.json(["comment", "import", "-"], { input: (await repo.run(["export", "--format", "json"])).stdout });
  const essence = async (of: Repo) =>
    (await of.json(["comment", "list"])).map(({ path, side, line, endLine, body, author, resolved, replies }) => ({
      ...{ path, side, line, endLine, body, author, resolved },
      replies: replies.map((reply) => [reply.body, reply.author]),
    }));
  expect(await essence(copy)).toEqual(await essence(repo));
  expect((await repo.run(["export"])).stdout).toMatch(/a\.txt[\s\S]*line 9\nten[\s\S]*range[\s\S]*reply/);
});

test.each([
  ["a line past the end", ["add", "a.txt:21", "x"], "", "past the end"],
  ["line 0", ["add", "a.txt:0", "x"], "", "line"],
  ["an unknown path", ["add", "nope.txt:1", "x"], "", "nope.txt"],
  ["an empty body", ["add", "a.txt:1", " "], "", "empty"],
  ["a body over the limit", ["add", "a.txt:1", "-"], "x".repeat(65_537), "64 KiB"],
  ["an unknown id", ["reply", "c99", "x"], "", "c99"],
  ["a folder to clear", ["clear", "."], "", "is a folder"],
  [
    "an import that is not JSON",
    ["import", "-"],
    '[\n{"path": "a.txt"\n"body": "x"}]',
    "line 3 is not JSON (comma expected)",
  ],
  ["an import that misnames its line", ["import", "-"], '[{"path":"a.txt","line_number":2,"body":"x"}]', "line_number"],
  ["an import that is not an array", ["import", "-"], "{}", "array"],
  [
    "an import with one bad entry",
    ["import", "-"],
    '[{"path":"a.txt","body":"ok"},{"path":"a.txt","line":99,"body":"x"}]',
    "99",
  ],
  ["an import in UTF-16", ["import", "-"], Buffer.from("\ufeff[]", "utf16le"), "UTF-8"],
])("%s gets one line and changes nothing", async (_, args, input, cause) => {
  const repo = changedRepo();
  const { code, stderr } = await repo.run(["comment", ...args], { input });
  expect(code).toBe(1);
  expect(stderr).toMatch(/^lookover: [^\n]+\n$/);
  expect(stderr).toContain(cause);
  expect(await repo.json(["comment", "list"])).toEqual([]);
});
