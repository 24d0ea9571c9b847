// This build beside another, such as the last release. Their runs take turns, so that a slow minute slows both.
import { cleanUp } from "../support/cleanup.ts";
import type { Repo } from "../support/repo.ts";
import { KEYS } from "../support/screen.ts";
import { type Figures, median, medians, printTable, quantile, repeated, shown } from "./figures.ts";
import { keyTimes } from "./growth.ts";
import { hookCalls, warmFrame } from "./peers.ts";
import { OURS, type Viewer } from "./viewers.ts";
import { coolDown, open, settle, visit } from "./visit.ts";
import { workloadRepo } from "./workloads.ts";

const MEASURES = {
  firstFrame: "First frame, ms",
  warmFrame: "With its server running",
  save: "Save to screen, ms",
  nextFile: "Next file, ms",
  key: "A key, ms",
  page: "A page down, ms",
  slowPage: "Its 90th percentile",
  memory: "Memory, MiB",
  hook: "A hook call, ms",
};

const PAGES = 100;
const MOST_PAGES_IN_A_ROW = 5;
const BETWEEN_PAGES_MS = 100;

async function keyTime(viewer: Viewer, repo: Repo): Promise<number> {
  const { screen } = await open(viewer, repo);
  await settle();
  const times = await keyTimes(screen, ["G", "a120 = "], ["g", "PROBE_a_new"]);
  await screen.close();
  return median(times);
}

/** Pages through the files. `n`, untimed, leaves a long one, and moves on a build that stops at a file's end. */
async function pageTimes(viewer: Viewer, repo: Repo): Promise<Figures> {
  const { screen } = await open(viewer, repo);
  await settle();
  const times: number[] = [];
  for (let page = 1; page <= PAGES; page++) {
    const ms = await screen.msToChange(KEYS.ctrl("d"), BETWEEN_PAGES_MS);
    if (ms !== undefined) times.push(ms);
    if (ms === undefined || page % MOST_PAGES_IN_A_ROW === 0) await screen.msToChange("n", BETWEEN_PAGES_MS);
  }
  await screen.close();
  return { page: median(times), slowPage: quantile(times, 0.9) };
}

async function measure(viewer: Viewer, repo: Repo): Promise<Figures> {
  const figures = await visit(viewer, repo);
  await coolDown(repo);
  figures.warmFrame = await warmFrame(viewer, repo);
  figures.key = await keyTime(viewer, repo);
  figures.hook = (await hookCalls(viewer, repo)).ours;
  Object.assign(figures, await pageTimes(viewer, repo));
  await coolDown(repo);
  return figures;
}

/** `others` are the paths of other builds' `bin/lookover`. */
export async function compareBuilds(others: string[], workloads: string[], runs: number): Promise<void> {
  if (others.length === 0) return;
  const builds = [OURS, ...others.map((program) => ({ ...OURS, name: program, command: [program] }))];
  for (const workload of workloads) {
    const repo = await workloadRepo(workload);
    const rounds = await repeated(runs, () => repeated(builds.length, (at) => measure(builds[at], repo)));
    await cleanUp();
    const rows = builds.map(({ name }, at) => {
      const figures = medians(rounds.map((round) => round[at]));
      return [name, ...Object.keys(MEASURES).map((measure) => shown(figures[measure]))];
    });
    printTable(`Beside other builds (medians of ${runs})`, [workload, ...Object.values(MEASURES)], rows);
  }
}
