import { expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, renameSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { numbered, Repo } from "../support/repo.ts";
import { changedLines, changes, expectAgreement, list, listed, remove } from "./support.ts";

test("staged, unstaged and untracked changes are one review, and a touched or restored file is not in it", async () => {
  const repo = new Repo({ a: numbered(20), gone: "x\n", touched: "t\n", restored: "r\n", ".gitignore": "*.log\n" });
  repo.write({ a: numbered(21), restored: "other\n" }).git("add", "a", "restored");
  repo.write({ a: numbered(21).replace("line 2\n", "two\n"), restored: "r\n", "new/b": "b\n", "x.log": "x\n" });
  remove(repo, "gone");
  utimesSync(join(repo.root, "touched"), 1, 1);
  const client = repo.client();
  const snapshot = await client.request("review/snapshot", {});
  expect(listed(snapshot)).toEqual(["modified a +2 -1", "deleted gone +0 -1", "untracked new/b +1 -0"]);
  expect(snapshot).toMatchObject({ branch: "main", counted: true, stats: { files: 3, additions: 3, deletions: 2 } });
  const diff = await client.request("review/file", { path: "a" });
  expect(diff.blocks.map((block) => block.index)).toEqual([1, 2]);
  expect(changedLines(diff)).toEqual(["-2 line 2", "+2 two", "+21 line 21"]);
  await expectAgreement(client, diff);
  const unchanged = await client.request("review/file", { path: "touched" });
  expect(unchanged).toMatchObject({ status: "unchanged", blocks: [], oldVersion: unchanged.newVersion });
  expect(await client.request("text/put", { text: "t\n" })).toEqual({ version: unchanged.newVersion });
});

test("an odd name is given exactly, in git's order, with that file's diff alone and a patch that applies", async () => {
  const names = ["日本.md", "a b.txt", "-x", "--output", "*.txt", ":(top)y", "x b/y ", 'q"\\', "t\tn\nl", "😀", "ｚ"];
  const repo = new Repo(Object.fromEntries(names.map((name) => [name, "old\n"])));
  repo.write(Object.fromEntries(names.map((name, at) => [name, `new ${at}\n`])));
  const client = repo.client();
  const { files } = await client.request("review/snapshot", {});
  expect(files.map((file) => file.path)).toEqual(repo.git("ls-files", "-z").split("\0").slice(0, -1));
  for (const [at, path] of names.entries()) {
    const diff = await client.request("review/file", { path, includePatch: true });
    expect(changedLines(diff)).toEqual(["-1 old", `+1 new ${at}`]);
    execFileSync("git", ["apply", "--cached", "--check"], { cwd: repo.root, env: repo.env, input: diff.patch });
    await client.request("review/markViewed", { path, viewed: true });
  }
  expect(await list(client, { kind: "since-look" })).toEqual([]);
});

test("lines that look like a patch's headers are ordinary lines", async () => {
  const patch = "diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n\\ No newline at end of file\n";
  const repo = new Repo({ sql: "one\n-- note\nthree\n", "p.diff": "first\n" });
  repo.write({ sql: "one\n++ x\nthree\n", "p.diff": `first\n${patch}`, "q.diff": patch });
  const client = repo.client();
  expect(await changes(client, "sql")).toEqual(["-2 -- note", "+2 ++ x"]);
  const lines = patch.trimEnd().split("\n");
  expect(await changes(client, "p.diff")).toEqual(lines.map((line, at) => `+${at + 2} ${line}`));
  expect(await changes(client, "q.diff")).toEqual(lines.map((line, at) => `+${at + 1} ${line}`));
});

test("a change that is not in lines is listed with a note", async () => {
  const repo = new Repo({ run: "x\n", end: "a\n", image: "\0a", typed: "t\n" });
  symlinkSync("run", join(repo.root, "link"));
  repo.commit().write({ empty: "", end: "a", image: "\0b" });
  chmodSync(join(repo.root, "run"), 0o755);
  for (const path of ["typed", "link"]) {
    remove(repo, path);
    symlinkSync("end", join(repo.root, path));
  }
  const client = repo.client();
  const { files } = await client.request("review/snapshot", {});
  expect(files.map(({ path, status, note, binary }) => [path, status, note, binary])).toEqual([
    ["empty", "untracked", "empty file", false],
    ["end", "modified", undefined, false],
    ["image", "modified", undefined, true],
    ["link", "modified", "symlink", false],
    ["run", "modified", "mode 100644 → 100755", false],
    ["typed", "type-changed", "file became a symlink", false],
  ]);
  const end = await client.request("review/file", { path: "end" });
  expect(end.blocks[0].lines.map((line) => line.noNewline)).toEqual([undefined, true]);
  expect(await changes(client, "typed")).toEqual(["-1 t", "+1 end"]);
  expect(await client.request("review/file", { path: "image" })).toMatchObject({ binary: true, blocks: [] });
  expect(await client.request("review/file", { path: "run" })).toMatchObject({ binary: false, blocks: [] });
});

test("git mv and a plain mv are each one renamed file, also when it is then edited", async () => {
  const repo = new Repo({ a: numbered(20, "a"), b: numbered(20, "b") });
  repo.git("mv", "a", "a2");
  renameSync(join(repo.root, "b"), join(repo.root, "b2"));
  const client = repo.client();
  expect(await list(client)).toEqual(["renamed a → a2 +0 -0", "renamed b → b2 +0 -0"]);
  repo.write({ b2: numbered(21, "b"), a2: "all new\n" });
  expect(await changes(client, "b2")).toEqual(["+21 b 21"]);
  expect(await list(client)).toEqual(["deleted a +0 -20", "added a2 +1 -0", "renamed b → b2 +1 -0"]);
  await expect(client.request("review/file", { path: "b" })).rejects.toThrow("renamed to b2");
});

test("a file that became a folder, and one that git let go but is still there, are listed rightly", async () => {
  const repo = new Repo({ a: "one\n", "d/e": "two\n", kept: "k\n", secret: "s\ns\n" });
  for (const path of ["a", "d"]) remove(repo, path);
  repo
    .write({ "a/b": "three\n", d: "four\n", ".git/info/exclude": "secret\n" })
    .git("rm", "--cached", "kept", "secret");
  expect(await list(repo.client())).toEqual([
    "deleted a +0 -1",
    "untracked a/b +1 -0",
    "untracked d +1 -0",
    "deleted d/e +0 -1",
    "deleted secret +0 -2",
  ]);
});

test("symlinks, FIFOs, nested repositories and .git are never followed or opened", async () => {
  const repo = new Repo({ a: "a\n", "was/secret": "tracked\n" });
  const outside = join(repo.dir, "outside");
  mkdirSync(outside);
  writeFileSync(join(outside, "secret"), "password\n");
  remove(repo, "was");
  remove(repo, "a");
  for (const name of ["folder", "was"]) symlinkSync(outside, join(repo.root, name));
  symlinkSync(join(outside, "secret"), join(repo.root, "link"));
  symlinkSync(".git", join(repo.root, "git"));
  execFileSync("mkfifo", ["fifo", "a"], { cwd: repo.root });
  repo.git("init", "-q", "nested");
  repo.write({ "nested/inner": "i\n" });
  const client = repo.client();
  const snapshot = await client.request("review/snapshot", {});
  expect(snapshot.files.map((file) => file.path)).toEqual(["a", "folder", "git", "link", "was", "was/secret"]);
  expect(snapshot.skipped).toEqual([{ path: "nested", reason: "a nested repository" }]);
  expect(await changes(client, "link")).toEqual([`+1 ${outside}/secret`]);
  expect(await changes(client, "was/secret")).toEqual(["-1 tracked"]);
  for (const path of ["folder/secret", "git/config", "fifo", "../outside/secret", `${outside}/secret`, ".git/config"]) {
    await expect(client.request("review/file", { path })).rejects.toThrow(
      /not a file in this scope|inside the worktree/,
    );
  }
});

test("CRLF, a byte order mark and Latin-1 give the right lines", async () => {
  const latin1 = (text: string) => Buffer.from(text, "latin1");
  const repo = new Repo({ crlf: "a\r\nb\r\n", bom: "\ufeffa\nb\n", latin: latin1("caf\xe9\nb\n"), cr: "a\rb\nc\n" });
  repo.write({
    crlf: "a\r\nc\r\n",
    bom: "\ufeffz\nb\n",
    latin: latin1("caf\xe9\nc\n"),
    cr: "a\rb\nd\n",
    fresh: "\ufeffa\r\n",
  });
  const client = repo.client();
  const expected = {
    crlf: ["-2 b", "+2 c"],
    bom: ["-1 a", "+1 z"],
    latin: ["-2 b", "+2 c"],
    cr: ["-2 c", "+2 d"],
    fresh: ["+1 a"],
  };
  for (const [path, lines] of Object.entries(expected)) {
    const diff = await client.request("review/file", { path });
    expect(changedLines(diff)).toEqual(lines);
    await expectAgreement(client, diff);
  }
});

test("line endings that git converts are no change, as in git diff", async () => {
  const repo = new Repo({ lf: "a\nb\n", same: "s\n", crlf: "a\r\nb\r\n" });
  repo.git("config", "core.autocrlf", "true");
  repo.write({ lf: "a\r\nc\r\n", same: "s\r\n", crlf: "a\r\nc\r\n" });
  const client = repo.client();
  expect(await list(client)).toEqual(["modified crlf +1 -1", "modified lf +1 -1"]);
  for (const path of ["lf", "crlf"]) {
    expect(await changes(client, path)).toEqual(["-2 b", "+2 c"]);
    await client.request("review/markViewed", { path, viewed: true });
  }
  expect(await list(client, { kind: "since-look" })).toEqual([]);
});

test("hiding whitespace leaves only the other changes, on the same texts", async () => {
  const repo = new Repo({ a: "one\ntwo\nthree\n" }).write({ a: "  one\ntwo\n3\n" });
  const client = repo.client();
  const whole = await client.request("review/file", { path: "a" });
  const hidden = await client.request("review/file", { path: "a", ignoreWhitespace: true });
  expect(changedLines(hidden)).toEqual(["-3 three", "+3 3"]);
  expect(hidden).toMatchObject({ oldVersion: whole.oldVersion, newVersion: whole.newVersion, stamp: whole.stamp });
});

test("lock files are generated, unless an attribute says otherwise, and an attribute can make text binary", async () => {
  const attributes = "api.ts linguist-generated\nown.lock -linguist-generated\n*.snap -diff\n";
  const repo = new Repo({ ".gitattributes": attributes, "a.snap": "a\n" });
  repo.write({ "api.ts": "a\n", "own.lock": "b\n", "web/yarn.lock": "c\n", "lock.ts": "d\n", "a.snap": "b\n" });
  const client = repo.client();
  const { files } = await client.request("review/snapshot", {});
  expect(files.filter((file) => file.generated).map((file) => file.path)).toEqual(["api.ts", "web/yarn.lock"]);
  expect(await client.request("review/file", { path: "a.snap" })).toMatchObject({ binary: true, blocks: [] });
});

test("large and binary untracked files are skipped with the reason, and the limit can be raised", async () => {
  const repo = new Repo({ a: "a\n" });
  repo.write({
    "big.log": "log line\n".repeat(1_200_000),
    "min.js": "x".repeat(2 ** 21),
    image: "a\0",
    late: `${"x".repeat(8000)}\0`,
  });
  const client = repo.client();
  const snapshot = await client.request("review/snapshot", {});
  expect(snapshot.files.map((file) => file.path)).toEqual(["late"]);
  expect(snapshot.skipped).toEqual([
    { path: "big.log", reason: "too large: 10.3 MiB, over the limit of 1 MiB" },
    { path: "image", reason: "binary" },
    { path: "min.js", reason: "too large: 2 MiB, over the limit of 1 MiB" },
  ]);
  await expect(client.request("review/file", { path: "big.log" })).rejects.toThrow("over the limit of 1 MiB");
  repo.configure("maxUntrackedFileBytes = 3000000");
  expect((await client.request("review/file", { path: "min.js" })).blocks[0].lines[0].text).toHaveLength(2 ** 21);
});

test("untracked files past 20,000 are counted", async () => {
  const repo = new Repo({ a: "a\n" });
  for (let at = 0; at < 20_003; at++) writeFileSync(join(repo.root, `f${at}`), "");
  const { files, unlisted } = await repo.client().request("review/snapshot", { live: true });
  expect([files.length, unlisted]).toEqual([20_000, 3]);
});

test("a folder that takes the untracked files past the limit is summed up, and the files beside it are shown", async () => {
  const repo = new Repo({ a: "a\n" }).write({
    "src/mine.js": "mine\n",
    "src/generated/a/0": "",
    "src/generated/b/0": "",
  });
  for (let at = 1; at < 10_001; at++)
    for (const part of "ab") writeFileSync(join(repo.root, `src/generated/${part}/${at}`), "");
  expect(await repo.client().request("review/snapshot", {})).toMatchObject({
    files: [{ path: "src/mine.js" }],
    skipped: [{ path: "src/generated/", reason: expect.stringContaining("20,002 untracked files") }],
  });
});

test("a patch over 5 MiB is listed and loaded on request, and one that cannot be sent says so", async () => {
  const line = `${"x".repeat(1023)}\n`;
  const repo = new Repo({ big: "a\n", huge: "a\n" }).write({ big: line.repeat(6000), huge: line.repeat(33_000) });
  const client = repo.client();
  expect(await list(client)).toEqual(["modified big +6000 -1", "modified huge +33000 -1"]);
  for (const path of ["big", "huge"]) {
    expect(await client.request("review/file", { path })).toMatchObject({ tooLarge: true, blocks: [], deletions: 1 });
  }
  expect((await client.request("review/file", { path: "big", force: true })).blocks[0].lines).toHaveLength(6001);
  await expect(client.request("review/file", { path: "huge", force: true })).rejects.toThrow("32 MiB");
});

test("a name that is not UTF-8 is skipped with the reason", async () => {
  const repo = new Repo({ a: "a\n" });
  writeFileSync(Buffer.from(`${repo.root}/caf\xe9`, "latin1"), "x\n");
  const { skipped } = await repo.client().request("review/snapshot", {});
  expect(skipped).toEqual([{ path: "caf\ufffd", reason: "its name is not valid UTF-8" }]);
});
