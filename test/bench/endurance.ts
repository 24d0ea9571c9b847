// A review under an agent that never stops writing.
import { cleanUp } from "../support/cleanup.ts";
import type { Repo } from "../support/repo.ts";
import { median, msFor, printTable, shown } from "./figures.ts";
import { changedModules, keyTimes, modules } from "./growth.ts";
import { memoryMiB } from "./processes.ts";
import type { TimedScreen } from "./timed-screen.ts";
import { OURS } from "./viewers.ts";
import { coolDown, open, settle } from "./visit.ts";
import { probe } from "./workloads.ts";

const FILES = 900;
const BURST = 1000;
const ROUNDS = 10_000;
const MEMORY_EVERY = 2000;

const spread = (times: number[]): string => `${shown(median(times))} (worst ${shown(Math.max(...times))})`;

/** Saves every millisecond or so, all over the change, while keys are pressed and the agent asks for its context. */
async function burst(screen: TimedScreen, repo: Repo): Promise<string[][]> {
  const agent = repo.agent();
  await agent.connect();
  const files = Object.entries(modules(FILES, 60, 3));
  const [keys, contexts]: number[][] = [[], []];
  let saving = true;
  const pressing = (async () => {
    while (saving) {
      keys.push(...(await keyTimes(screen, ["G", "a120 = "], ["g", "PROBE_a_new"])));
    }
  })();
  const asking = (async () => {
    while (saving) contexts.push(await msFor(() => agent.request("context/get", {})));
  })();
  for (let save = 0; save < BURST; save++) {
    repo.write(Object.fromEntries([files[save % FILES]]));
    await Bun.sleep(1);
  }
  saving = false;
  await pressing;
  const settled = await screen.msUntil("PROBE_a_last", () => repo.write(probe("a", "last")));
  await asking;
  agent.close();
  return [
    [`A key during a burst of ${shown(BURST)} saves, ms`, spread(keys)],
    ["The agent's context during it, ms", spread(contexts)],
    ["Its last save to the screen, ms", shown(settled)],
  ];
}

async function longRun(screen: TimedScreen, repo: Repo): Promise<string[][]> {
  const memory: number[] = [];
  for (let round = 1; round <= ROUNDS; round++) {
    await screen.msUntil(`PROBE_a_${round}'`, () => {
      repo.write(probe("a", String(round)));
      screen.type(round % 2 ? "j" : "k");
    });
    if (round % MEMORY_EVERY === 0) {
      await settle();
      memory.push(memoryMiB());
    }
  }
  const title = `Memory over ${shown(ROUNDS)} saves and keys, after each ${shown(MEMORY_EVERY)}, MiB`;
  return [[title, memory.map(shown).join(", ")]];
}

export async function measureEndurance(): Promise<void> {
  const repo = await changedModules(FILES);
  const { screen } = await open(OURS, repo);
  await settle();
  const rows = [...(await burst(screen, repo)), ...(await longRun(screen, repo))];
  await screen.close();
  await coolDown(repo);
  await cleanUp();
  printTable(`Endurance (${FILES} changed files)`, ["Measure", "Result"], rows);
}
