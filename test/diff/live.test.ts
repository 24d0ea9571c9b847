import { expect, test } from "bun:test";
import { mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { afterTest } from "../support/cleanup.ts";
import { numbered, Repo } from "../support/repo.ts";
import { until } from "../support/wait.ts";
import { changes, expectAgreement, list, remove, surface } from "./support.ts";

function shell(repo: Repo, script: string) {
  const child = Bun.spawn(["sh", "-ec", script], { cwd: repo.root, env: repo.env, stdout: "ignore", stderr: "pipe" });
  afterTest(() => child.kill());
  return child;
}

test("a save, a stash, a commit and a checkout show up by themselves", async () => {
  const repo = new Repo({ a: "a\n", "src/b": "b\n" }).write({ a: "a\n2\n" });
  const { shows, events, snapshot } = await surface(repo.client());
  await shows(["modified a +1 -0"]);
  repo.write({ "src/b": "c\n" });
  await shows(["modified a +1 -0", "modified src/b +1 -1"]);
  events.length = 0;
  repo.write({ "src/b": "b\n" });
  await shows(["modified a +1 -0"]);
  expect(events.map((event) => event.paths)).toContainEqual(["src/b"]);
  repo.git("stash");
  await shows([]);
  repo.git("stash", "pop");
  await shows(["modified a +1 -0"]);
  repo.commit();
  await shows([]);
  repo.git("checkout", "-qb", "topic/one");
  await until(() => snapshot().branch === "topic/one");
  repo.git("reset", "--soft", "HEAD^");
  await shows(["modified a +1 -0"]);
});

test("new, replaced, renamed and no longer ignored folders are watched", async () => {
  const repo = new Repo({ "src/a": numbered(9), ".gitignore": "out/\n" }).write({ "out/deep/o": "o\n" });
  const { shows } = await surface(repo.client());
  for (const lines of [1, 2]) {
    repo.write({ "x/y/z/new": numbered(lines) });
    await shows([`untracked x/y/z/new +${lines} -0`]);
  }
  remove(repo, "x");
  for (const lines of [3, 4]) {
    repo.write({ "x/y/z/new": numbered(lines) });
    await shows([`untracked x/y/z/new +${lines} -0`]);
  }
  remove(repo, "x");
  renameSync(join(repo.root, "src"), join(repo.root, "lib"));
  await shows(["renamed src/a → lib/a +0 -0"]);
  repo.write({ "lib/a.tmp": numbered(10) });
  renameSync(join(repo.root, "lib/a.tmp"), join(repo.root, "lib/a"));
  await shows(["renamed src/a → lib/a +1 -0"]);
  repo.write({ "lib/a": "unlike it\n" });
  await shows(["untracked lib/a +1 -0", "deleted src/a +0 -9"]);
  mkdirSync(join(repo.root, "empty"));
  repo.commit().write({ ".gitignore": "" });
  for (const lines of [1, 2]) {
    repo.write({ "out/deep/o": numbered(lines), "empty/e": "e\n" });
    await shows(["modified .gitignore +0 -1", "untracked empty/e +1 -0", `untracked out/deep/o +${lines} -0`]);
  }
});

test("a burst of 1,000 saves ends in the last one, with far fewer notices", async () => {
  const repo = new Repo({ a: "" });
  const { shows, events } = await surface(repo.client());
  repo.write({ a: "first\nsave\n" });
  await shows(["modified a +2 -0"]);
  for (let save = 1; save <= 1000; save++) repo.write({ a: numbered(save) });
  await shows(["modified a +1000 -0"]);
  expect(events.length).toBeLessThan(500);
});

test("a read that is not live sees a save of the same size made just before it", async () => {
  const repo = new Repo({ a: "old\n" });
  const client = repo.client();
  for (let save = 10; save < 30; save++) {
    repo.write({ a: `${save}\n` });
    expect(await changes(client, "a")).toEqual(["-1 old", `+1 ${save}`]);
  }
});

test("blocks and texts agree while the file is saved without pause", async () => {
  const repo = new Repo({ a: numbered(300) });
  const client = repo.client();
  await client.connect();
  const writer = shell(
    repo,
    'i=0; while :; do i=$((i % 300 + 1)); seq -f "line %g" 300 | sed "$i s/line/edit/" >a; done',
  );
  const seen = new Set();
  await until(async () => {
    const diff = await client.request("review/file", { path: "a", live: seen.size % 2 === 0 });
    await expectAgreement(client, diff).catch((error) => seen.add(error));
    return seen.add(diff.newVersion).size > 15;
  });
  writer.kill();
  await writer.exited;
  expect([...seen].filter((value) => value instanceof Error)).toEqual([]);
});

test("an agent that commits, rebases and stashes in a loop never meets index.lock", async () => {
  const repo = new Repo({ a: "a\n", b: "b\n" });
  repo.git("checkout", "-qb", "work");
  const client = repo.client();
  const { shows } = await surface(client);
  const agent = shell(
    repo,
    `for i in $(seq 12); do
      echo $i >>a; echo $i >new$i; git add -A; git commit -qm $i
      echo $i >>b; touch a; git stash -q; git rebase -qf HEAD^; git stash pop -q; git commit -qam more
    done; echo last >>a`,
  );
  while (agent.exitCode === null) {
    await Promise.all([list(client), list(client, { kind: "staged" }), list(client, { kind: "branch" })]);
  }
  expect([agent.exitCode, await agent.stderr.text()]).toEqual([0, ""]);
  await shows(["modified a +1 -0"]);
});

test("an ignored folder is watched once a file in it is tracked", async () => {
  const repo = new Repo({ a: "a\n", ".gitignore": "gen/\n" }).write({ "gen/x": "x\n" });
  const { shows } = await surface(repo.client());
  for (const lines of [2, 3]) {
    repo.write({ a: numbered(lines) });
    await shows([`modified a +${lines} -1`]);
  }
  repo.git("add", "-f", "gen/x");
  await shows(["modified a +3 -1", "added gen/x +1 -0"]);
  repo.commit();
  await shows([]);
  for (const lines of [2, 3]) {
    repo.write({ "gen/x": numbered(lines) });
    await shows([`modified gen/x +${lines} -1`]);
  }
});
