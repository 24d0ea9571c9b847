// How well comments follow real edits. Only lines whose fate is beyond doubt are scored.
import { splitLines } from "../../shared/text/lines.ts";
import { cleanUp } from "../support/cleanup.ts";
import { Repo } from "../support/repo.ts";
import { printTable, repeated, shown } from "./figures.ts";
import { workloadRepo } from "./workloads.ts";

const LARGEST_FILE = 200_000;
const OF_EACH_KIND = 6;

/** `expected` is missing for a line that is gone, whose comment must be stale. */
type Case = { path: string; line: number; expected?: number };

const threeAround = (lines: string[], index: number): string => lines.slice(index - 1, index + 2).join("\n");

/** Each line's index by its three-line neighbourhood, or -1 where that occurs twice. */
function neighbourhoods(lines: string[]): Map<string, number> {
  const found = new Map<string, number>();
  for (let index = 1; index < lines.length - 1; index++) {
    const key = threeAround(lines, index);
    found.set(key, found.has(key) ? -1 : index);
  }
  return found;
}

const evenly = (cases: Case[]): Case[] =>
  cases.filter((_, index) => index % Math.ceil(cases.length / OF_EACH_KIND) === 0);

function casesIn(path: string, before: string, after: string): Case[] {
  const [old, now] = [before, after].map((text) => splitLines(text).map((line) => line.trim()));
  const squeezed = (line: string): string => line.replace(/\s/g, "");
  const [inNew, survivors] = [neighbourhoods(now), new Set(now.map(squeezed))];
  const [kept, gone]: Case[][] = [[], []];
  for (const [key, index] of neighbourhoods(old)) {
    if (index < 0 || old[index].replace(/\W/g, "").length < 6) continue;
    const target = inNew.get(key) ?? -1;
    if (target >= 0) kept.push({ path, line: index + 1, expected: target + 1 });
    else if (!survivors.has(squeezed(old[index]))) gone.push({ path, line: index + 1 });
  }
  return [...evenly(kept), ...evenly(gone)];
}

async function score(workload: string): Promise<string[]> {
  const source = await workloadRepo(workload);
  const files = source
    .git("diff", "--name-only", "--diff-filter=M", "-z", "HEAD")
    .split("\0")
    .filter((path) => /^[^.].*\.([cm]?[jt]sx?|md|css)$/.test(path))
    .map((path) => ({ path, before: source.git("show", `HEAD:${path}`), after: source.read(path) }))
    .filter(({ before, after }) => Math.max(before.length, after.length) < LARGEST_FILE);
  const cases = files.flatMap(({ path, before, after }) => casesIn(path, before, after));

  const repo = new Repo({}).write(Object.fromEntries(files.map(({ path, before }) => [path, before])));
  const comments = cases.map(({ path, line }, index) => ({ path, line, body: String(index) }));
  await repo.json(["comment", "import", "-"], { input: JSON.stringify(comments) });
  await repo.stopServer();
  repo.write(Object.fromEntries(files.map(({ path, after }) => [path, after])));
  const threads = await repo.json(["comment", "list"]);
  await cleanUp();

  const expected = (thread) => cases[Number(thread.body)].expected;
  const wrong = threads.filter((thread) => !thread.stale && thread.line !== expected(thread));
  const missed = threads.filter((thread) => thread.stale && expected(thread));
  const kept = cases.filter((one) => one.expected).length;
  return [workload, ...[kept, cases.length - kept, wrong.length, missed.length].map(shown)];
}

export async function scoreAnchors(workloads: string[]): Promise<void> {
  printTable(
    "Comments through a release's edits",
    ["Workload", "Must follow", "Must go stale", "On other code", "Stale, though it could follow"],
    await repeated(workloads.length, (index) => score(workloads[index])),
  );
}
