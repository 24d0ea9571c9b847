import { expect, test } from "bun:test";
import { renameSync } from "node:fs";
import { join } from "node:path";
import type { Scope } from "../../shared/protocol/index.ts";
import { numbered, Repo } from "../support/repo.ts";
import { changedLines, expectAgreement, list, listed, remove, surface } from "./support.ts";

/** Edits, adds, removes and moves some of the files, differently in each round. */
function work(repo: Repo, round: number) {
  const name = (at: number) => `src/f${at}`;
  repo.write({
    [name(0)]: `${repo.read(name(0))}round ${round}\n`,
    [name(round)]: repo.read(name(round)).replace(" 7\n", " seven\n\n"),
    [`new/${round}`]: numbered(round, `new${round}`),
    image: `\0${round}`,
  });
  remove(repo, name(5 + round));
  renameSync(join(repo.root, name(10 + round)), join(repo.root, `moved ${round}`));
  repo.write({ [`moved ${round}`]: `top\n${repo.read(`moved ${round}`)}` });
}

function history() {
  const repo = new Repo(
    Object.fromEntries(Array.from({ length: 16 }, (_, at) => [`src/f${at}`, numbered(30, `f${at}`)])),
  );
  repo.git("checkout", "-qb", "work");
  for (const round of [1, 2]) {
    work(repo, round);
    repo.commit(`round ${round}`);
  }
  repo.git("checkout", "-q", "main");
  repo.write({ later: "on main\n" }).commit().git("checkout", "-q", "work");
  work(repo, 3);
  repo.git("add", "-A");
  work(repo, 4);
  return repo;
}

test("every git scope agrees with git on files and counts, and its blocks with its texts", async () => {
  const repo = history();
  const client = repo.client();
  const commit = (revision: string): Scope => ({ kind: "commit", revision });
  const cases: [Scope, string[]][] = [
    [{ kind: "worktree" }, ["diff", "HEAD"]],
    [{ kind: "staged" }, ["diff", "--cached"]],
    [{ kind: "unstaged" }, ["diff"]],
    [{ kind: "branch" }, ["diff", "--merge-base", "main"]],
    [{ kind: "branch", base: "HEAD^" }, ["diff", "HEAD^"]],
    [commit("HEAD"), ["diff", "HEAD^", "HEAD"]],
    [commit("HEAD~2"), ["show", "--format=", "HEAD~2"]],
    [commit("main..work"), ["diff", "main..work"]],
    [commit("main..."), ["diff", "main..."]],
    [
      await client.request("patch/load", { text: repo.git("diff", "main..."), name: "p" }).then((r) => r.scope),
      ["diff", "main..."],
    ],
  ];
  const review = async (scope: Scope) => {
    const { files } = await client.request("review/snapshot", { scope });
    for (const file of files) {
      const diff = await client.request("review/file", { scope, path: file.path, live: true });
      expect(diff).toMatchObject(file);
      if (!diff.partial) await expectAgreement(client, diff);
    }
    return files
      .map(
        (f) =>
          `${f.binary ? "-\t-" : `${f.additions}\t${f.deletions}`}\t${f.oldPath ? `\0${f.oldPath}\0` : ""}${f.path}\0`,
      )
      .join("");
  };
  const ours = [];
  for (const [scope] of cases) ours.push(await review(scope));
  // git shows untracked files only once it is told of them, and that must not change the review.
  repo.git("add", "-N", "new", "moved 4");
  expect(ours).toEqual(cases.map(([, args]) => repo.git(...args, "--numstat", "-z")));
  for (const [at, [scope]] of cases.slice(0, 3).entries()) expect(await review(scope)).toBe(ours[at]);
});

test("the base is the main branch's remote where the local copy is behind, and follows when that moves", async () => {
  const repo = new Repo({ a: "a\n" });
  repo.git("checkout", "-qb", "work");
  repo.write({ theirs: "t\n" }).commit().git("update-ref", "refs/remotes/origin/main", "HEAD");
  repo.write({ mine: "m\n" }).commit();
  const { shows, snapshot } = await surface(repo.client(), { kind: "branch" });
  await shows(["added mine +1 -0"]);
  expect(snapshot().scopeLabel).toBe("Branch against origin/main");
  repo.git("update-ref", "refs/remotes/origin/main", "HEAD");
  await shows([]);
});

test("a tag with the main branch's name is not taken for the base", async () => {
  const repo = new Repo({ a: "a\n" });
  repo.git("tag", "main");
  repo.write({ a: "on main\n" }).commit().git("checkout", "-qb", "work");
  const snapshot = await repo
    .write({ b: "b\n" })
    .client()
    .request("review/snapshot", { scope: { kind: "branch" } });
  expect([snapshot.scopeLabel, ...listed(snapshot)]).toEqual(["Branch against main", "untracked b +1 -0"]);
});

test("a bad revision or base is a clear error, and never an option", async () => {
  const repo = new Repo({ a: "a\n" });
  const client = repo.client();
  for (const revision of ["nope", "HEAD~9", "HEAD..nope", "--output=x", "HEAD:a", "a", "^HEAD", "HEAD@{9}", "x\0y"]) {
    await expect(list(client, { kind: "commit", revision })).rejects.toThrow("is not a commit in this repository");
  }
  await expect(list(client, { kind: "branch", base: "--all" })).rejects.toThrow('"--all" is not a commit');
  repo.git("branch", "-m", "first");
  await expect(list(client, { kind: "branch" })).rejects.toThrow("--branch BASE");
  repo.git("checkout", "-q", "--orphan", "second");
  repo.commit("unrelated");
  await expect(list(client, { kind: "branch", base: "first" })).rejects.toThrow("no commit in common");
  await expect(list(client, { kind: "since-plan" })).rejects.toThrow("no plan has been approved");
});

test("an unchanged file has the scope's own text", async () => {
  const repo = new Repo({ a: "committed\n" }).write({ b: "b\n" }).commit().write({ a: "edited\n" });
  const client = repo.client();
  for (const scope of [{ kind: "staged" }, { kind: "commit", revision: "HEAD" }] as const) {
    const { newVersion } = await client.request("review/file", { scope, path: "a" });
    expect(await client.request("text/get", { version: newVersion as string })).toEqual({ text: "committed\n" });
  }
});

test("a patch is kept across a restart, and its texts hold its lines at their numbers", async () => {
  const repo = new Repo({ a: numbered(20) }).write({ a: numbered(20).replace("line 10", "ten") });
  const client = repo.client();
  const { scope } = await client.request("patch/load", { text: repo.git("diff"), name: "fix.patch" });
  repo.git("checkout", "a");
  await repo.killServer();
  const diff = await client.request("review/file", { scope, path: "a" });
  expect([diff.partial, changedLines(diff)]).toEqual([true, ["-10 line 10", "+10 ten"]]);
  await expectAgreement(client, diff);
  await expect(client.request("patch/load", { text: "hello\n", name: "x" })).rejects.toThrow("not a patch");
  await expect(list(client, { kind: "patch", id: "gone", name: "x" })).rejects.toThrow("load it again");
});
