// macOS's way of watching, played on whatever system runs this.
import { expect, test } from "bun:test";
import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { numbered, Repo } from "../support/repo.ts";
import { until } from "../support/wait.ts";
import { surface } from "./support.ts";

function onMac(repo: Repo): Repo {
  repo.env.LOOKOVER_SYSTEM = "darwin";
  return repo;
}

test("one recursive watch follows saves, new, renamed and remade folders, commits and branches", async () => {
  const repo = onMac(new Repo({ "src/a": numbered(9), ".gitignore": "out/\n" })).write({ "out/o": "o\n" });
  const { shows, snapshot } = await surface(repo.client());
  for (const lines of [1, 2]) {
    repo.write({ "x/y/new": numbered(lines), "out/o": numbered(lines) });
    await shows([`untracked x/y/new +${lines} -0`]);
  }
  rmSync(join(repo.root, "x"), { recursive: true });
  await shows([]);
  renameSync(join(repo.root, "src"), join(repo.root, "lib"));
  await shows(["renamed src/a → lib/a +0 -0"]);
  repo.commit();
  await shows([]);
  repo.git("checkout", "-qb", "topic/one");
  await until(() => snapshot().branch === "topic/one");
  repo.write({ "x/y/new": numbered(3) });
  await shows(["untracked x/y/new +3 -0"]);
});

test("a linked worktree's git folder, which lies outside it, is watched too", async () => {
  const main = onMac(new Repo({ a: "a\n" }));
  main.git("worktree", "add", "-q", "-b", "side", "../side");
  const repo = main.at("../side").write({ a: "b\n" });
  const { shows } = await surface(repo.client());
  await shows(["modified a +1 -1"]);
  repo.write({ a: "b\nc\n" });
  await shows(["modified a +2 -1"]);
  repo.commit();
  await shows([]);
  main.git("update-ref", "refs/heads/side", "main");
  await shows(["modified a +2 -1"]);
});

test("folders whose names differ from others' only in case or Unicode form are read", async () => {
  const paths = ["Cafe\u0301/a.txt", "UPPER/b.txt"];
  const repo = onMac(new Repo(Object.fromEntries(paths.map((path) => [path, "one\n"]))));
  const { snapshot } = await surface(repo.client());
  repo.write(Object.fromEntries(paths.map((path) => [path, "two\n"])));
  await until(() => snapshot().files.length === 2);
  for (const { path } of snapshot().files) expect((await repo.run(["file", path])).stdout).toContain("two");
});
