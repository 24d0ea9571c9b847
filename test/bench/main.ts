// `npm run bench [-- PART...] [OPTION...]` prints the tables of docs/performance.md.
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { cleanUp } from "../support/cleanup.ts";
import { scoreAnchors } from "./anchors.ts";
import { compareBuilds } from "./builds.ts";
import { scoreEdits } from "./edit-score.ts";
import { measureEndurance } from "./endurance.ts";
import { scoreFlags } from "./flags.ts";
import { measureGrowth } from "./growth.ts";
import { measureHistory } from "./history.ts";
import { measureHugeFile } from "./huge-file.ts";
import { measureInbox } from "./inbox.ts";
import { comparePeers } from "./peers.ts";
import { endOffspring } from "./processes.ts";
import { measureTurns } from "./turns.ts";
import { WORKLOADS } from "./workloads.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    against: { type: "string", multiple: true, default: [] },
    runs: { type: "string", default: "5" },
    rounds: { type: "string", default: "2000" },
    repository: { type: "string", multiple: true, default: [] },
    skip: { type: "string", default: "0" },
    workload: { type: "string", multiple: true, default: Object.keys(WORKLOADS) },
  },
});
const runs = Number(values.runs);

const PARTS: Record<string, () => Promise<void>> = {
  peers: () => comparePeers(values.workload, runs),
  builds: () => compareBuilds(values.against, values.workload, runs),
  growth: () => measureGrowth(Math.min(runs, 3)),
  history: () => measureHistory(runs, Number(values.rounds)),
  turns: () => measureTurns(runs),
  flags: () => scoreFlags(values.repository, Number(values.skip)),
  inbox: () => measureInbox(runs),
  endurance: measureEndurance,
  edits: scoreEdits,
  huge: () => measureHugeFile(runs),
  anchors: () => scoreAnchors(values.workload),
};

if (!(runs >= 1) || positionals.some((part) => !Object.hasOwn(PARTS, part))) {
  console.error(
    `usage: npm run bench -- [${Object.keys(PARTS).join("|")}]... [--against PROGRAM]... [--runs N] [--rounds N] [--workload NAME]... [--repository DIR]... [--skip N]`,
  );
  process.exit(2);
}

console.log(`- ${cpus().length} cores of ${cpus()[0]?.model}`);
try {
  for (const part of positionals.length > 0 ? positionals : Object.keys(PARTS)) await PARTS[part]();
} finally {
  await endOffspring();
  await cleanUp();
}
process.exit(0);
