import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { numbered, Repo } from "../support/repo.ts";

/** A repository named `shop`, with a changed file. */
export const shop = (): Repo => new Repo({ "a.txt": numbered(20) }, "shop").write({ "a.txt": numbered(21) });

/** A linked worktree on a branch of that name, with a changed file. */
export function worktreeOf(repo: Repo, name: string): Repo {
  repo.git("worktree", "add", "-q", "-b", name, join(repo.dir, name));
  return repo.at(join(repo.dir, name)).write({ "a.txt": `${numbered(20)}only in ${name}\n` });
}

/** Another repository of the same person. */
export function repositoryBeside(repo: Repo, name: string): Repo {
  mkdirSync(join(repo.dir, name));
  const other = repo.at(join(repo.dir, name));
  other.git("init", "-q", "-b", "main");
  return other
    .write({ "a.txt": numbered(20) })
    .commit()
    .write({ "a.txt": `${numbered(20)}only in ${name}\n` });
}

export const submitPlan = (repo: Repo, title: string) =>
  repo.client().request("plan/submit", { markdown: `# ${title}\n` });

export async function agentReplies(repo: Repo, body: string): Promise<void> {
  const { id } = await repo.client().request("thread/add", { place: { path: "a.txt", line: 3 }, body: "Why?" });
  await repo.agent("codex").request("thread/reply", { id, body });
}
