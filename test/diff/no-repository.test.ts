import { expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { LOOKOVER, numbered, Repo } from "../support/repo.ts";
import { KEYS, Screen } from "../support/screen.ts";
import { listed, plainFolder } from "./support.ts";

const shell = (repo: Repo, line: string) =>
  execFileSync("bash", ["-c", line, LOOKOVER], { cwd: repo.root, env: repo.env, encoding: "utf8" });

test("outside a repository, files, folders, pipes and patches are reviewed, commented and exported", async () => {
  const repo = plainFolder({ "old/a": "one\n", "new/a": "two\n", "new/.git/x": "x\n" });
  const status = async (...args: string[]) => listed(await repo.json(["status", ...args]));
  expect(await status("--compare", "old", "new")).toEqual(["modified a +1 -1"]);
  expect(await status("--compare", "old/a", "new/a")).toEqual(["modified new/a +1 -1"]);
  expect(await status("--compare", "/dev/null", "new/a")).toEqual(["added new/a +1 -0"]);
  expect(shell(repo, '"$0" --compare <(echo x) <(echo y)')).toContain("M input  +1 -1");
  expect(shell(repo, 'diff -u old/a new/a | "$0" --patch-file -')).toContain("M a  +1 -1");
  await repo.json(["comment", "add", "--compare", "old", "new", "new/a:1", "why two?"]);
  expect((await repo.run(["export"])).stdout).toMatch(/a:1[\s\S]*two[\s\S]*why two\?/);
  for (const [args, cause] of [
    [["--compare", "old", "new/a"], "is a folder and"],
    [["--compare", "old", "lost"], "lost does not exist"],
    [["--compare", "old"], "takes two files or two folders"],
    [[], "is not in a git repository"],
  ] as const)
    expect((await repo.run(["status", ...args])).stderr).toContain(cause);

  repo.git("init", "-q");
  expect(await status()).toContain("untracked old/a +1 -0");
});

test.each([[[]], [["-d"]]])("git difftool %p opens the review, and its comments outlast git's files", async (flags) => {
  const repo = new Repo({ "src/a": "one\n" }).write({ "src/a": "two\n" }).commit().write({ "src/a": "three\n" });
  repo.git("config", "difftool.lookover.cmd", `BASE="$MERGED" '${LOOKOVER}' --compare "$LOCAL" "$REMOTE"`);
  const screen = new Screen(repo, [], { command: ["git", "difftool", ...flags, "-yt", "lookover", "HEAD~", "HEAD"] });
  await screen.shows(/from git difftool[\s\S]*two/);
  screen.type("C");
  screen.type(`why two?${KEYS.enter}`);
  await screen.shows("not delivered yet");
  screen.type("q");
  expect(await screen.process.exited).toBe(0);
  const [thread] = await repo.json(["export"]);
  expect(thread).toMatchObject({ path: "src/a", body: "why two?", stale: false });
  const { blocks } = await repo.client().request("review/file", { scope: thread.scope, path: "src/a" });
  expect(blocks[0].lines.map(({ text }) => text)).toEqual(["one", "two"]);
});

test("as git's pager, a diff opens in the review and a log passes through", async () => {
  const repo = new Repo({ a: "one\n" }).write({ a: "two\n" }).commit("second");
  repo.git("config", "core.pager", `'${LOOKOVER}' pager`);
  const review = new Screen(repo, [], { command: ["git", "show"] });
  await review.shows(/Patch from the pager[\s\S]*two/);
  review.type("q");
  expect(await review.process.exited).toBe(0);
  const log = new Screen(repo, [], { command: ["git", "log", "-p"], env: { PAGER: "sed s/second/paged/" } });
  await log.shows(/paged[\s\S]*\+one/);
  expect((await repo.run(["pager"], { input: repo.git("show") })).stdout).toBe(repo.git("show"));
});

test("a piped patch has git's bytes, so git applies it", () => {
  const texts = (word: string) => ({
    crlf: `${numbered(3).replaceAll("\n", "\r\n")}${word}\r\n`,
    controls: `\ufeff\x1b[1m\u202e\f${word}`,
    latin: Buffer.from(`caf\xe9\r\n${word}\xff\n`, "latin1"),
  });
  const repo = new Repo(texts("old")).write(texts("new"));
  shell(repo, 'for f in crlf controls latin; do "$0" file $f --patch | git apply -R || exit; done');
  expect([repo.git("status", "--short"), readFileSync(join(repo.root, "latin"))]).toEqual(["", texts("old").latin]);
});

test("GIT_DIR and GIT_WORK_TREE are named, and so are an import's `start` and `end`", async () => {
  const [repo, folder] = [new Repo({ a: "a\n" }), plainFolder()];
  const env = { GIT_DIR: join(repo.root, ".git"), GIT_WORK_TREE: folder.root };
  for (const place of [folder, repo])
    expect((await place.run(["status"], { env })).stderr).toContain("GIT_DIR and GIT_WORK_TREE are not followed");
  const input = JSON.stringify([{ path: "a", start: 1, end: 1, body: "x" }]);
  expect((await repo.run(["comment", "import", "-"], { input })).stderr).toMatch(/\.start and .*\.end are not fields/);
});
