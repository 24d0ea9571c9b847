import { join } from "node:path";
import { type Files, numbered, Repo } from "../support/repo.ts";
import { Screen } from "../support/screen.ts";
import { FakeGitHub, ME, PULL_URL } from "./github.ts";

export const SCOPE = { kind: "pull-request", url: PULL_URL } as const;
export const BEFORE = { "price.js": numbered(60, "price"), "tax.js": numbered(20, "tax") };
export const PRICE = BEFORE["price.js"].replace("price 10\n", "rounded 10\n").replace("price 40\n", "rounded 40\n");

/** Somebody else's pull request. Its commits are not in the person's repository. */
export function theirPull(files: Files = { "price.js": PRICE, "tax.js": numbered(21, "tax") }) {
  const repo = new Repo(BEFORE);
  const github = new FakeGitHub(repo);
  repo.git("clone", "-q", join(repo.dir, "remote.git"), join(repo.dir, "theirs"));
  const theirs = repo.at(join(repo.dir, "theirs"));
  theirs.git("checkout", "-qb", "topic");
  theirs.write(files).commit("Round the prices").git("push", "-q", "origin", "topic");
  return { repo, github, theirs, person: repo.client({ role: "user", colleagues: true }) };
}

/** The pull request of the branch that is checked out. */
export function ownPull() {
  const repo = new Repo(BEFORE);
  const github = Object.assign(new FakeGitHub(repo), { author: ME });
  repo.git("checkout", "-qb", "topic");
  repo.write({ "price.js": PRICE }).commit("Round the prices").git("push", "-qu", "origin", "topic");
  return { repo, github, person: repo.client({ role: "user", colleagues: true }) };
}

/** Runs `lookover` in a terminal, and returns what it printed. */
export async function inTerminal(repo: Repo, ...args: string[]) {
  const screen = new Screen(repo, args, { size: { cols: 250, rows: 60 } });
  const code = await screen.process.exited;
  await screen.until(() => screen.output.endsWith("\n"));
  return { code, text: screen.output };
}
