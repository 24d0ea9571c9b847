// How well comments follow formatters, moves and copies of real code.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { cleanUp } from "../support/cleanup.ts";
import { Repo } from "../support/repo.ts";
import { editsOf, type Line, sampleOf, Trial } from "./edits.ts";
import { printTable, repeated, shown } from "./figures.ts";
import { unpack } from "./workloads.ts";

function filesOf(name: string, version: string, pattern: RegExp): Record<string, Line[]> {
  const repo = new Repo();
  unpack(repo, name, version);
  return sampleOf(repo.root, pattern);
}

async function score(trial: Trial): Promise<string[]> {
  const repo = new Repo().write(trial.before);
  const comments = trial.comments.map(({ path, line }, index) => ({ path, line, body: String(index) }));
  await repo.json(["comment", "import", "-"], { input: JSON.stringify(comments) });
  repo.write(trial.after);
  for (const path in trial.before) if (!(path in trial.after)) rmSync(join(repo.root, path));
  const threads = await repo.json(["comment", "list"]);
  await cleanUp();
  const verdicts = threads.map((thread) => trial.verdict(Number(thread.body), thread.stale ? undefined : thread));
  const count = (verdict: string): number => verdicts.filter((one) => one === verdict).length;
  return [verdicts.length, count("wrong"), count("missed")].map(shown);
}

export async function scoreEdits(): Promise<void> {
  const source = filesOf("rxjs", "7.8.1", /(?<!\.d)\.ts$/);
  const edits = Object.entries(editsOf(source, filesOf("fastify", "4.28.1", /\.test\.js$/)));
  printTable(
    "Comments through formatters, moves and copies",
    ["Edit", "Comments", "On other code", "Stale, though it could follow"],
    await repeated(edits.length, async (index) => [edits[index][0], ...(await score(new Trial(...edits[index][1])))]),
  );
}
