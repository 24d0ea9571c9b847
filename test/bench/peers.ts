// Lookover beside the other viewers. Their runs take turns, so that a slow minute slows them all.
import { cleanUp } from "../support/cleanup.ts";
import type { Repo } from "../support/repo.ts";
import { type Figures, median, medians, msFor, printTable, repeated, shown } from "./figures.ts";
import { installedViewers, OURS, type Viewer, versionOf } from "./viewers.ts";
import { coolDown, open, settle, visit } from "./visit.ts";
import { workloadRepo } from "./workloads.ts";

type ByViewer = Record<string, Figures>;

const NODE = "node -e 0";
const HOOK_CALLS = 21;

const MEASURES = {
  firstFrame: "First frame, ms",
  warmFrame: "With its server running",
  save: "Save to screen, ms",
  nextFile: "Next file, ms",
  memory: "Memory, MiB",
  idleCpu: "Idle CPU, %",
};

const TARGETS: [title: string, ours: string, peer: string, theirs: string, atMost: number][] = [
  ["First frame", "firstFrame", "hunk", "firstFrame", 0.2],
  ["First frame", "firstFrame", "revdiff", "firstFrame", 1.5],
  ["First frame, server running", "warmFrame", "revdiff", "firstFrame", 1],
  ["Save to screen", "save", "hunk", "save", 0.2],
  ["Next file", "nextFile", "revdiff", "nextFile", 0.5],
  ["Memory", "memory", "hunk", "memory", 0.5],
  ["Idle CPU", "idleCpu", "hunk", "idleCpu", 1],
  ["Hook call", "hook", NODE, "hook", 0.75],
];

export async function warmFrame(viewer: Viewer, repo: Repo): Promise<number> {
  await (await open(viewer, repo)).screen.close();
  await settle();
  const { screen, firstFrame } = await open(viewer, repo);
  await screen.close();
  return firstFrame;
}

/** A hook after a tool call, in a review that is open and has a comment which the agent has been given. */
export async function hookCalls(viewer: Viewer, repo: Repo): Promise<{ ours: number; node: number }> {
  const { screen } = await open(viewer, repo);
  const payload = { hook_event_name: "PostToolUse", session_id: "bench", cwd: repo.root, tool_name: "Bash" };
  const call = (...command: string[]): string =>
    Bun.spawnSync(command, {
      cwd: repo.root,
      env: repo.env,
      stdin: Buffer.from(JSON.stringify(payload)),
    }).stdout.toString();
  call(...viewer.command, "comment", "add", ".0/a.js:1", "Delivered by the first call");
  const hook = (): string => call(...viewer.command, "hook", "codex");
  if (!hook().includes("Delivered by the first call")) throw new Error("the hook did not deliver the comment");
  await settle();
  const pairs = await repeated(HOOK_CALLS, async () => [await msFor(hook), await msFor(() => call("node", "-e", "0"))]);
  await screen.close();
  return { ours: median(pairs.map(([ours]) => ours)), node: median(pairs.map(([, node]) => node)) };
}

async function measure(workload: string, runs: number): Promise<ByViewer> {
  const repo = await workloadRepo(workload);
  const viewers = installedViewers();
  const visits = new Map(viewers.map((viewer) => [viewer, [] as Figures[]]));
  for (let run = 0; run < runs; run++) {
    for (const viewer of viewers) {
      const figures = await visit(viewer, repo);
      await coolDown(repo);
      if (viewer === OURS) figures.warmFrame = await warmFrame(viewer, repo);
      await coolDown(repo);
      visits.get(viewer)?.push(figures);
    }
  }
  const byViewer = Object.fromEntries([...visits].map(([viewer, figures]) => [viewer.name, medians(figures)]));
  const hook = await hookCalls(OURS, repo);
  await coolDown(repo);
  await cleanUp();
  return { ...byViewer, [OURS.name]: { ...byViewer[OURS.name], hook: hook.ours }, [NODE]: { hook: hook.node } };
}

function ratioRow(title: string, atMost: number, ratios: number[]): string[] {
  const verdict = ratios.every((ratio) => ratio <= atMost) ? "holds" : "**missed**";
  return [title, String(atMost), ratios.map((ratio) => ratio.toFixed(2)).join(" / "), verdict];
}

export async function comparePeers(workloads: string[], runs: number): Promise<void> {
  for (const viewer of installedViewers()) console.log(`- ${viewer.name}: ${versionOf(viewer)}`);
  const results = await repeated(workloads.length, (index) => measure(workloads[index], runs));
  const across = (viewer: string, name: string): string =>
    name in results[0][viewer] ? results.map((result) => shown(result[viewer][name])).join(" / ") : "";
  const order = workloads.join(" / ");
  printTable(
    `Beside the peers (medians of ${runs})`,
    [order, ...Object.values(MEASURES)],
    installedViewers().map(({ name }) => [name, ...Object.keys(MEASURES).map((measure) => across(name, measure))]),
  );
  console.log(`\nA hook call: ${across(OURS.name, "hook")} ms. \`${NODE}\`: ${across(NODE, "hook")} ms.`);

  const rows = TARGETS.filter(([, , peer]) => peer in results[0]).map(([title, ours, peer, theirs, atMost]) =>
    ratioRow(
      `${title}, over ${peer}`,
      atMost,
      results.map((result) => result[OURS.name][ours] && result[OURS.name][ours] / result[peer][theirs]),
    ),
  );
  const [small, large] = ["small", "large"].map((name) => results[workloads.indexOf(name)]?.[OURS.name].save);
  if (small && large) rows.push(ratioRow("Save to screen on large, over small", 1.5, [large / small]));
  printTable("Targets", ["Ratio", "At most", order, ""], rows);
}
