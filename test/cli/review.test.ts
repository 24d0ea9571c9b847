import { expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { LOOKOVER, numbered, Repo, tempDir } from "../support/repo.ts";

function changedRepo() {
  const repo = new Repo({ "src/a.txt": numbered(20), "b.txt": "b\n" });
  return repo.write({
    "src/a.txt": numbered(20).replace("line 10\n", "ten\n"),
    "new.txt": "x\ny\n",
    "blob.bin": "\0\0",
  });
}

test("status --json has the documented fields", async () => {
  const repo = changedRepo();
  expect(await repo.json(["status"])).toMatchObject({
    root: repo.root,
    scope: "worktree",
    stats: { files: 2, additions: 3, deletions: 1 },
    files: [
      { path: "new.txt", status: "untracked", additions: 2, deletions: 0, binary: false },
      { path: "src/a.txt", status: "modified", additions: 1, deletions: 1, binary: false },
    ],
    skipped: [{ path: "blob.bin", reason: expect.stringContaining("binary") }],
  });
});

test.each([[[]], [["changes"]], [["diff"]], [["review-changes"]]])(
  "lookover %j without a terminal prints the status",
  async (args) => {
    const { code, stdout } = await changedRepo().run(args);
    expect(code).toBe(0);
    expect(stdout).toContain("2 files, +3 -1");
    expect(stdout).toContain("M src/a.txt  +1 -1");
  },
);

test("file takes a path from the current folder, and answers with one from the root", async () => {
  const repo = changedRepo();
  const diff = await repo.json(["file", "a.txt"], { cwd: join(repo.root, "src") });
  expect(diff.path).toBe("src/a.txt");
  expect(diff.blocks[0].index).toBe(1);
  expect(diff.blocks[0].lines.slice(2, 5)).toEqual([
    { kind: "context", oldLine: 9, newLine: 9, text: "line 9" },
    { kind: "removed", oldLine: 10, text: "line 10" },
    { kind: "added", newLine: 10, text: "ten" },
  ]);
  expect((await repo.run(["file", "src/a.txt", "--patch"])).stdout).toContain("-line 10\n+ten\n");
});

test("-C works before or after the command, and through a symlink", async () => {
  const repo = changedRepo();
  const link = join(tempDir(), "link");
  symlinkSync(repo.root, link);
  expect((await repo.json(["-C", link, "status"], { cwd: "/" })).root).toBe(repo.root);
  expect((await repo.json(["file", join(link, "new.txt"), "-C", join(link, "src")], { cwd: "/" })).path).toBe(
    "new.txt",
  );
});

test("each scope flag names its scope", async () => {
  const repo = changedRepo();
  repo.git("add", "new.txt");
  const pathsOf = async (args, options?) =>
    (await repo.json(["status", ...args], options)).files.map((file) => file.path);
  expect(await pathsOf(["--staged"])).toEqual(["new.txt"]);
  expect(await pathsOf(["--unstaged"])).toEqual(["src/a.txt"]);
  expect(await pathsOf(["--commit", "HEAD"])).toEqual(["b.txt", "src/a.txt"]);
  expect(await pathsOf(["--branch", "main"])).toEqual(["new.txt", "src/a.txt"]);
  expect(await pathsOf(["--patch-file", "-"], { input: repo.git("diff") })).toEqual(["src/a.txt"]);
  await repo.run(["viewed", "new.txt"]);
  expect(await pathsOf(["--since-look"])).toEqual(["src/a.txt"]);
});

test.each([
  [["file", "missing.txt"], 1, "missing.txt"],
  [["file", "../outside.txt"], 1, "inside the repository"],
  [["file", ".git/config"], 1, "inside the worktree"],
  [["status", "--commit", "nonsense"], 1, "nonsense"],
  [["status", "-C", "/no/such/folder"], 1, "cannot enter"],
  [["status", "--staged", "--unstaged"], 2, "cannot be used with"],
  [["statsu"], 2, "did you mean 'status'"],
  [["status", "--jsno"], 2, "--json"],
  [["file"], 2, "missing required argument 'path'; see `lookover file --help`"],
  [["HEAD~99"], 1, "is not a commit"],
  [["b.txt"], 2, "`lookover file b.txt`"],
  [["comment", "add", "b.txt:1", "two", "words"], 2, "in quotes, or see `lookover comment add --help`"],
  [["comment", "add", "b.txt:1", "- a list"], 2, "put -- before"],
])("%j fails with one line, and leaves the server running", async (args, expectedCode, cause) => {
  const repo = changedRepo();
  await repo.json(["status"]);
  const { pid } = await repo.json(["server", "status"]);
  const { code, stdout, stderr } = await repo.run(args);
  expect({ code, stdout }).toEqual({ code: expectedCode, stdout: "" });
  expect(stderr).toMatch(/^lookover: [^\n]+\n$/);
  expect(stderr).toContain(cause);
  expect((await repo.json(["server", "status"])).pid).toBe(pid);
});

test("the first page of help lists the scopes, and `help` leads to every page", async () => {
  const repo = new Repo();
  expect(await repo.run(["help"])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/--commit <rev>[\s\S]*--since-plan/),
  });
  expect((await repo.run(["help", "comment", "add"])).stdout).toStartWith("Usage: lookover comment add");
});

test("outside a repository the error says so", async () => {
  const { code, stderr } = await new Repo().run(["status"], { cwd: tempDir() });
  expect(code).toBe(1);
  expect(stderr).toMatch(/^lookover: .* is not in a git repository; [^\n]+\n$/);
});

test("escape sequences and bidi controls are shown as marks, and stay exact in JSON", async () => {
  const hostile = "\x1b]0;title\x07\u202e\x9b";
  const repo = new Repo({}).write({ [`a${hostile}\n.txt`]: `${hostile}\n` });
  const path = `a${hostile}\n.txt`;
  await repo.json(["comment", "add", `${path}:1`, hostile]);
  for (const args of [["status"], ["file", path], ["comment", "list"], ["context"], ["export"], ["file", `${path}x`]]) {
    const { stdout, stderr } = await repo.run(args);
    expect(stdout + stderr).toMatch(/␛|\\(x1b|u001b|033)/);
    expect((stdout + stderr).replace(/[\n\t]/g, "")).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
  }
  const { stdout } = await repo.run(["comment", "list", "--json"]);
  expect(stdout.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
  expect(JSON.parse(stdout)[0]).toMatchObject({ path, body: hostile });
});

test("several MB of JSON reach a slow pipe whole, and a closed pipe ends quietly", () => {
  const repo = new Repo({ "big.txt": "" }).write({ "big.txt": numbered(60_000) });
  const piped = (reader: string) =>
    spawnSync("bash", ["-o", "pipefail", "-c", `"$0" file big.txt --json | ${reader}`, LOOKOVER], {
      cwd: repo.root,
      env: repo.env,
      encoding: "utf8",
      maxBuffer: 2 ** 30,
    });
  const slow = piped("dd bs=64 2>/dev/null");
  expect(slow.stdout.length).toBeGreaterThan(4_000_000);
  expect(JSON.parse(slow.stdout).blocks[0].lines).toHaveLength(60_000);
  expect(piped("head -c 1")).toMatchObject({ status: 0, stdout: "{", stderr: "" });
});

test("a repository's bunfig.toml and .env are neither run nor loaded", async () => {
  const repo = new Repo({ "a.txt": "a\n" });
  const marker = join(repo.dir, "ran");
  repo.write({
    "bunfig.toml": 'preload = ["./preload.ts"]\n',
    "preload.ts": `require("fs").writeFileSync(${JSON.stringify(marker)}, "")`,
    ".env": "CLAUDECODE=1\n",
  });
  expect((await repo.json(["comment", "add", "a.txt:1", "hello"])).author.kind).toBe("user");
  expect(await Bun.file(marker).exists()).toBe(false);
});
