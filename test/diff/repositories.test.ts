import { expect, test } from "bun:test";
import { chmodSync, existsSync, mkdirSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "../../shared/client/client.ts";
import { afterTest } from "../support/cleanup.ts";
import { LOOKOVER, numbered, Repo } from "../support/repo.ts";
import { changes, gitFolderState, gitIsBefore, list, remove, surface } from "./support.ts";

function script(file: string, body: string) {
  mkdirSync(join(file, ".."), { recursive: true });
  writeFileSync(file, `#!/bin/sh\n${body}\n`);
  chmodSync(file, 0o755);
  return file;
}

async function wholeReview(repo: Repo) {
  const client = repo.client();
  const review = [];
  for (const scope of [{ kind: "worktree" }, { kind: "staged" }, { kind: "commit", revision: "HEAD" }] as const) {
    const { files } = await client.request("review/snapshot", { scope });
    for (const { path } of files) {
      review.push({ ...(await client.request("review/file", { scope, path, includePatch: true })), stamp: "" });
    }
  }
  client.close();
  await repo.stopServer();
  return review;
}

test("the user's git settings, in config and environment, do not change the review", async () => {
  const text = `${numbered(5)}\n${numbered(20, "more")}`;
  const repo = new Repo({ 日本: text, moved: numbered(9, "m"), staged: text });
  const edited = text.replace("line 5", "five").replace("more 10", "ten");
  repo.write({ 日本: edited, staged: edited, "dir/new": "n\n" }).git("mv", "moved", "there");
  repo.git("add", "staged");
  const plain = await wholeReview(repo);
  expect(plain).toHaveLength(9);
  const settings = `diff.noprefix=true diff.mnemonicPrefix=true color.ui=always color.diff=always diff.external=false
    diff.suppressBlankEmpty=true diff.context=9 diff.interHunkContext=9 diff.renames=false diff.algorithm=patience
    diff.relative=true diff.orderFile=/missing diff.renameLimit=1 status.showUntrackedFiles=no status.showStash=true
    status.renames=copies core.bigFileThreshold=9 core.abbrev=4 core.pager=false i18n.logOutputEncoding=UTF-16`;
  for (const setting of settings.split(/\s+/)) repo.git("config", "--global", ...setting.split("="));
  Object.assign(repo.env, {
    GIT_DIFF_OPTS: "-u0",
    GIT_EXTERNAL_DIFF: "false",
    GIT_INDEX_FILE: "/missing",
    GIT_DIR: "/missing",
    GIT_CONFIG_PARAMETERS: "'color.ui=always'",
    EDITOR: "false",
    PAGER: "false",
  });
  expect(await wholeReview(repo)).toEqual(plain);
});

test("nothing that a repository names is run or loaded, and .git is left as it was", async () => {
  const repo = new Repo({ a: "a\n", b: "b\n", touched: "t\n", ".gitattributes": "* diff=own\n" });
  const ran = join(repo.dir, "ran");
  repo.write({
    "bunfig.toml": 'preload = ["./preload.js"]\n',
    "preload.js": `require("fs").writeFileSync(${JSON.stringify(ran)}, "")`,
    ".env": "GIT_CONFIG_GLOBAL=/dev\n",
    a: "a2\n",
    b: "b2\n",
  });
  repo.git("add", "b");
  repo.git("update-index", "--split-index");
  const program = script(join(repo.root, ".git/hooks/post-index-change"), `touch ${ran}`);
  for (const key of ["diff.own.command", "diff.own.textconv", "diff.external", "core.fsmonitor"])
    repo.git("config", key, program);
  utimesSync(join(repo.root, "touched"), 1, 1);
  const before = gitFolderState(repo);
  await repo.client().request("review/markViewed", { path: "b", viewed: true });
  expect(await wholeReview(repo)).toHaveLength(10);
  expect(existsSync(ran)).toBe(false);
  expect(gitFolderState(repo)).toEqual(before);
});

test("turning core.fsmonitor off runs no program named false, as it would before git 2.36", async () => {
  const repo = new Repo({ a: "a\n" }).write({ a: "b\n" });
  const ran = join(repo.dir, "ran");
  script(join(repo.dir, "bin/false"), `touch ${ran}; exit 1`);
  repo.env.PATH = `${join(repo.dir, "bin")}:${repo.env.PATH}`;
  expect(await list(repo.client())).toEqual(["modified a +1 -1"]);
  expect(existsSync(ran)).toBe(false);
});

test("a diff driver's algorithm does not make the counts differ from the lines shown", async () => {
  const repo = new Repo({ ".gitattributes": "* diff=own\n", a: "a\nb\nb\nb\nb\nc\n" });
  repo.git("config", "diff.own.algorithm", "patience");
  const client = repo.write({ a: "b\nb\nb\nb\na\nc\n" }).client();
  expect(await changes(client, "a")).toEqual(["-1 a", "+5 a"]);
  expect(await list(client)).toEqual(["modified a +1 -1"]);
});

test.each(["sha1", "sha256"])(
  "before the first commit of a %s repository, the base is the empty tree",
  async (format) => {
    const repo = new Repo();
    remove(repo, ".git");
    repo.git("init", "-q", "-b", "main", `--object-format=${format}`);
    repo.write({ a: "a\n", b: "b\n" }).git("add", "a");
    const client = repo.client();
    expect(await list(client)).toEqual(["added a +1 -0", "untracked b +1 -0"]);
    expect(await list(client, { kind: "staged" })).toEqual(["added a +1 -0"]);
    await expect(list(client, { kind: "branch" })).rejects.toThrow("no commits yet");
    await client.request("review/markViewed", { path: "b", viewed: true });
    repo.commit().write({ b: "b\nc\n" });
    expect(await list(client, { kind: "since-look" })).toEqual(["added a +1 -0", "modified b +1 -0"]);
  },
);

test("a detached HEAD and a merge with conflicts are reviews", async () => {
  const repo = new Repo({ a: "base\n", b: "b\n" });
  repo.git("checkout", "-qb", "other");
  repo.write({ a: "theirs\n", b: "kept\n" }).commit().git("checkout", "-q", "--detach", "main");
  remove(repo, "b");
  repo.write({ a: "ours\n" }).commit();
  expect(() => repo.git("merge", "other")).toThrow();
  const client = repo.client();
  expect((await client.request("review/snapshot", {})).branch).toBeUndefined();
  for (const kind of ["worktree", "unstaged"] as const) {
    expect(await list(client, { kind })).toEqual(["conflicted a +4 -0", "conflicted b +1 -0"]);
  }
  expect(await list(client, { kind: "staged" })).toEqual(["conflicted a +0 -0", "conflicted b +0 -0"]);
  expect(await changes(client, "a", { kind: "staged" })).toEqual([]);
  expect(await changes(client, "a")).toEqual(["+1 <<<<<<< HEAD", "+3 =======", "+4 theirs", "+5 >>>>>>> other"]);
});

test("a conflict on top of staged work is shown against HEAD, that work included", async () => {
  const repo = new Repo({ a: "base\n" });
  repo.write({ a: "base\nstashed\n" }).git("stash", "-q");
  repo.write({ a: "base\nstaged\n" }).git("add", "a");
  expect(() => repo.git("stash", "pop")).toThrow();
  const client = repo.client();
  expect(await changes(client, "a")).toContain("+3 staged");
  expect(await changes(client, "a", { kind: "unstaged" })).not.toContain("+3 staged");
});

test("a file that was only intended to be added, and then removed, is no deletion", async () => {
  const repo = new Repo({ empty: "" });
  repo.write({ intended: "i\n" }).git("add", "--intent-to-add", "intended");
  for (const path of ["empty", "intended"]) remove(repo, path);
  expect(await list(repo.client())).toEqual(["deleted empty +0 -0"]);
});

test("a submodule that moved is listed with a note", async () => {
  const repo = new Repo({ a: "a\n" });
  const advance = () => repo.git("-C", "lib", "commit", "-q", "--allow-empty", "-m", "next");
  repo.git("init", "-q", "lib");
  advance();
  repo.commit();
  advance();
  const client = repo.client();
  expect((await client.request("review/snapshot", {})).files).toMatchObject([
    { path: "lib", note: "submodule", additions: 1 },
  ]);
  expect(await client.request("review/file", { path: "lib" })).toMatchObject({ status: "modified", blocks: [] });
  await client.request("review/markViewed", { path: "lib", viewed: true });
  expect((await client.request("review/snapshot", {})).files[0].viewed).toBe(true);
  expect(await list(client, { kind: "since-look" })).toEqual([]);
  advance();
  expect((await client.request("review/snapshot", {})).files[0].viewed).toBeUndefined();
  expect(await list(client, { kind: "since-look" })).toEqual(["modified lib +1 -1"]);
});

test("a file outside a sparse checkout is not taken for deleted", async () => {
  const repo = new Repo({ "in/a": "a\n", "out/b": "b\n" });
  repo.git("checkout", "-qb", "work");
  repo.write({ "out/b": "b\nc\n" }).commit().git("sparse-checkout", "set", "in");
  const client = repo.client();
  expect(await list(client)).toEqual([]);
  expect(await list(client, { kind: "branch" })).toEqual(["modified out/b +1 -0"]);
});

test("a partial clone's missing blobs are not fetched", async () => {
  const origin = new Repo({ a: "first\n" }).write({ a: "second\n" }).commit();
  origin.git("config", "uploadpack.allowFilter", "true");
  const repo = new Repo();
  remove(repo, ".git");
  repo.git("clone", "-q", "--filter=blob:none", `file://${origin.root}`, ".");
  const before = gitFolderState(repo);
  await expect(list(repo.client(), { kind: "commit", revision: "HEAD" })).rejects.toThrow("partial clone");
  expect(gitFolderState(repo)).toEqual(before);
});

test("a linked worktree has a live review of its own, from a subdirectory or through a symlink", async () => {
  const repo = new Repo({ "src/a": "a\n" }).write({ "src/a": "main\n" });
  const root = join(repo.dir, "linked");
  repo.git("worktree", "add", "-q", root);
  symlinkSync(root, join(repo.dir, "alias"));
  const client = new Client({ root, hello: { role: "user" }, program: LOOKOVER, env: repo.env });
  afterTest(async () => {
    await client.request("server/stop", { reason: "asked" });
    client.close();
  });
  const { shows } = await surface(client);
  writeFileSync(join(root, "src/a"), "a\nlinked\n");
  await shows(["modified src/a +1 -0"]);
  expect(await repo.json(["status"], { cwd: join(repo.dir, "alias/src") })).toMatchObject({
    root,
    stats: { deletions: 0 },
  });
  repo.git("-C", root, "commit", "-qam", "done");
  await shows([]);
  expect(await list(repo.client())).toEqual(["modified src/a +1 -1"]);
});

async function expectOneLine(repo: Repo, cause: string) {
  const { code, stderr } = await repo.run(["status"]);
  expect([code, stderr.trimEnd().split("\n")]).toEqual([1, [expect.stringContaining(cause)]]);
}

test("a .git that is no repository is one line with the cause", async () => {
  const repo = new Repo();
  remove(repo, ".git/HEAD");
  await expectOneLine(repo, "is not a git repository");
});

test.each(["..", "../elsewhere"])("a core.worktree of %s is one line with the cause", async (folder) => {
  const repo = new Repo({ a: "a\n" }).write({ "../elsewhere/a": "b\n" });
  repo.git("config", "core.worktree", join(repo.root, folder));
  await expectOneLine(repo, "core.worktree");
});

test("git missing is one line with the cause", async () => {
  const repo = new Repo();
  const bin = join(repo.dir, "bin");
  mkdirSync(bin);
  for (const name of ["sh", "dirname", "readlink"]) symlinkSync(Bun.which(name) as string, join(bin, name));
  repo.env.PATH = bin;
  await expectOneLine(repo, "git was not found");
});

test.skipIf(gitIsBefore("2.36"))("a repository of another owner is one line with the cause", async () => {
  const repo = new Repo();
  // git's own switch for testing this, as only root could give the folder away.
  script(join(repo.dir, "bin/git"), `GIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec ${Bun.which("git")} "$@"`);
  repo.env.PATH = `${join(repo.dir, "bin")}:${repo.env.PATH}`;
  await expectOneLine(repo, "belongs to another user");
});
