import { expect, test } from "bun:test";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Scope } from "../../shared/protocol/index.ts";
import { Repo } from "../support/repo.ts";

const SCOPES: Scope[] = [{ kind: "worktree" }, { kind: "staged" }, { kind: "commit", revision: "HEAD" }];

test("no path in a request reads outside the worktree, or shows whether a file is there", async () => {
  const repo = new Repo({ a: "a\n" });
  const outside = join(repo.dir, "outside");
  mkdirSync(outside);
  writeFileSync(join(outside, "there"), "password\n");
  writeFileSync(join(repo.root, ".git/there"), "password\n");
  symlinkSync(outside, join(repo.root, "folder"));
  symlinkSync(".git", join(repo.root, "git"));
  const client = repo.client();
  const answersTo = async (path: string, scope: Scope): Promise<string[]> => {
    const requests = [
      () => client.request("review/file", { scope, path, includePatch: true }),
      () => client.request("review/markViewed", { scope, path, viewed: true }),
      () => client.request("view/navigate", { scope, path, line: 1 }),
      () => client.request("draft/open", { place: { scope, path, line: 1 } }),
      () => client.request("thread/add", { place: { scope, path }, body: "on the file" }),
      () => client.request("thread/add", { place: { scope, path, side: "old", line: 1 }, body: "on a line" }),
      () => client.request("thread/import", { comments: [{ scope, path, line: 1, body: "imported" }] }),
    ];
    const answers: string[] = [];
    for (const request of requests) answers.push(await request().then(JSON.stringify, (error) => `refused: ${error}`));
    return answers.map((answer) => answer.replaceAll(path, "PATH"));
  };
  for (const scope of SCOPES) {
    for (const folder of ["folder", "git", ".git", "../outside", "a/../../outside", outside]) {
      const answers = await answersTo(`${folder}/there`, scope);
      expect(answers).toEqual(await answersTo(`${folder}/missing`, scope));
      expect(answers.filter((answer) => !answer.startsWith("refused"))).toEqual([]);
    }
  }
  const exported = { path: "folder/there", line: 1, quote: ["password"], body: "a guess" };
  await client.request("thread/import", { comments: [exported] });
  expect(await client.request("thread/list", {})).toMatchObject([{ stale: true }]);
});

test("a comment on a symlink quotes nothing of the file that it points to", async () => {
  const repo = new Repo({ a: "a\n" });
  writeFileSync(join(repo.dir, "secret"), "password\n");
  symlinkSync(join(repo.dir, "secret"), join(repo.root, "link"));
  const client = repo.client();
  const thread = await client.request("thread/add", { place: { path: "link", block: 1 }, body: "where to?" });
  expect(thread).toMatchObject({ quote: [join(repo.dir, "secret")], stale: false });
});
