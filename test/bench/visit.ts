import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Repo } from "../support/repo.ts";
import { type Figures, median, repeated } from "./figures.ts";
import { cpuMs, endOffspring, memoryMiB } from "./processes.ts";
import { TimedScreen } from "./timed-screen.ts";
import type { Viewer } from "./viewers.ts";
import { probe } from "./workloads.ts";

const IDLE_MS = 1500;
const BETWEEN_SAVES_MS = 400;
const QUIET_FOR_MS = 500;
const MOST_QUIET_ROUNDS = 40;

export async function open(viewer: Viewer, repo: Repo): Promise<{ screen: TimedScreen; firstFrame: number }> {
  for (const [path, text] of Object.entries(viewer.settings ?? {})) await Bun.write(join(repo.home, path), text);
  const screen = new TimedScreen();
  const start = (): void => screen.start(viewer.command, repo.root, { ...repo.env, ...viewer.env });
  return { screen, firstFrame: await screen.msUntil("PROBE_a_new", start) };
}

/** Waits until what a start set off in the background is done. */
export async function settle(): Promise<void> {
  for (let round = 0; round < MOST_QUIET_ROUNDS; round++) {
    const before = cpuMs();
    await Bun.sleep(QUIET_FOR_MS);
    if (cpuMs() - before <= QUIET_FOR_MS / 10) return;
  }
}

export async function saveToScreen(screen: TimedScreen, repo: Repo): Promise<number> {
  const times = await repeated(3, async (index) => {
    const state = ["one", "two", "new"][index];
    const ms = await screen.msUntil(`PROBE_a_${state}`, () => repo.write(probe("a", state)));
    await Bun.sleep(BETWEEN_SAVES_MS);
    return ms;
  });
  return median(times);
}

/** Ends every process and forgets the review, so that the next start is cold. */
export async function coolDown(repo: Repo): Promise<void> {
  await endOffspring();
  rmSync(repo.env.LOOKOVER_HOME, { recursive: true, force: true });
}

/** One visit to a viewer: open it, leave it idle, save a file, go to the next one. */
export async function visit(viewer: Viewer, repo: Repo): Promise<Figures> {
  const { screen, firstFrame } = await open(viewer, repo);
  await Bun.sleep(IDLE_MS);
  await settle();
  const cpuBefore = cpuMs();
  await Bun.sleep(IDLE_MS);
  const figures: Figures = { firstFrame, idleCpu: (100 * (cpuMs() - cpuBefore)) / IDLE_MS, memory: memoryMiB() };
  if (viewer.watches) figures.save = await saveToScreen(screen, repo);
  const key = viewer.nextFileKey;
  if (key) figures.nextFile = await screen.msUntil("PROBE_b_new", () => screen.type(key));
  await screen.close();
  return figures;
}
