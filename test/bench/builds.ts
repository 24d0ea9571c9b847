// This build beside another, such as the last release. Their runs take turns, so that a slow minute slows both.
import { cleanUp } from "../support/cleanup.ts";
import type { Repo } from "../support/repo.ts";
import { type Figures, median, medians, printTable, repeated, shown } from "./figures.ts";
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
  memory: "Memory, MiB",
  hook: "A hook call, ms",
};

async function keyTime(viewer: Viewer, repo: Repo): Promise<number> {
  const { screen } = await open(viewer, repo);
  await settle();
  const times = await keyTimes(screen, ["G", "a120 = "], ["g", "PROBE_a_new"]);
  await screen.close();
  return median(times);
}

async function measure(viewer: Viewer, repo: Repo): Promise<Figures> {
  const figures = await visit(viewer, repo);
  await coolDown(repo);
  figures.warmFrame = await warmFrame(viewer, repo);
  figures.key = await keyTime(viewer, repo);
  figures.hook = (await hookCalls(viewer, repo)).ours;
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
