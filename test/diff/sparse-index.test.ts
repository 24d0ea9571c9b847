// git makes tree objects whenever it expands or collapses a sparse index, even in a command that only reads.
import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Git } from "../../server/git/git.ts";
import { Repo } from "../support/repo.ts";
import { changes, gitFolderState, gitIsBefore, list } from "./support.ts";

const sparseTest = test.skipIf(gitIsBefore("2.34"));

function sparseRepo(): Repo {
  const repo = new Repo({ "in/a": "a\n", "out/b": "b\n" });
  repo.git("sparse-checkout", "init", "--cone", "--sparse-index");
  repo.git("sparse-checkout", "set", "in");
  return repo;
}

const objectsOf = (repo: Repo) => readdirSync(join(repo.root, ".git/objects"), { recursive: true }).sort();

sparseTest("reviewing a save under a sparse index leaves .git as it was", async () => {
  const repo = sparseRepo().write({ "in/a": "a\nb\n" });
  // Before 2.43, `check-attr` expands the index, which renews the times of the trees.
  const state = () => (gitIsBefore("2.43") ? objectsOf(repo) : gitFolderState(repo));
  const before = state();
  const client = repo.client();
  expect(await list(client)).toEqual(["modified in/a +1 -0"]);
  expect(await changes(client, "in/a")).toEqual(["+2 b"]);
  expect(state()).toEqual(before);
});

sparseTest("listing every file of a sparse index with staged work adds no object", async () => {
  const repo = sparseRepo().write({ "in/a": "staged\n" });
  repo.git("add", "in/a");
  const before = objectsOf(repo);
  const git = new Git(repo.root, repo.places.stateDir);
  await git.locate();
  expect(await git.text(["ls-files"])).toBe("in/a\nout/b\n");
  expect(objectsOf(repo)).toEqual(before);
});

sparseTest("a clean filter that writes a ref, as git-annex's does, writes its object to the repository", async () => {
  const repo = sparseRepo().write({ ".git/info/attributes": "a filter=own\n", "in/a": "b\n" });
  repo.git("config", "filter.own.clean", "git update-ref refs/own/$$ $(echo $$ | git hash-object -w --stdin); cat");
  expect(await list(repo.client())).toEqual(["modified in/a +1 -1"]);
  await repo.stopServer();
  // It fails on a ref whose object is missing.
  expect(repo.git("for-each-ref", "refs/own")).toContain("blob");
});
