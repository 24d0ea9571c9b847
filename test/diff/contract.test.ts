import { join } from "node:path";
import { type Files, Repo } from "../support/repo.ts";
import { change, keepsTheContract } from "./contract.ts";
import { plainFolder, under, WORKTREE } from "./support.ts";

function staged(before: Files, after: Files): Repo {
  const repo = change(new Repo(before), before, after);
  repo.git("add", "-A");
  return repo;
}

keepsTheContract("git", async (before, after) => {
  const repo = staged(before, after);
  return { repo, scope: WORKTREE, save: (files) => repo.write(files) };
});

keepsTheContract("a patch", async (before, after) => {
  const [text, repo] = [staged(before, after).git("diff", "--cached"), plainFolder()];
  return { repo, ...(await repo.client().request("patch/load", { text, name: "x.patch" })) };
});

keepsTheContract("plain files", async (before, after) => {
  const repo = plainFolder({ ...under("old", before), ...under("new", after) });
  const sides = { old: join(repo.root, "old"), new: join(repo.root, "new"), name: "x" };
  return {
    repo,
    ...(await repo.client().request("compare/load", sides)),
    save: (files) => repo.write(under("new", files)),
  };
});
