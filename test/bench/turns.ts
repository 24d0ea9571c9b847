// What recording turns adds to a prompt on the large workload, and what a thousand of them cost afterwards.
import { Hooks } from "../hooks/support.ts";
import { cleanUp } from "../support/cleanup.ts";
import type { Repo } from "../support/repo.ts";
import { type Figures, median, msFor, printTable, repeated, shown } from "./figures.ts";
import { OURS } from "./viewers.ts";
import { open, saveToScreen, settle } from "./visit.ts";
import { workloadRepo } from "./workloads.ts";

const PROMPTS = 21;
/** Long enough for the server to have taken in the edit of the turn before. */
const BETWEEN_TURNS_MS = 1000;
const MANY_TURNS = 1000;

/** Plays a turn that edits one file, and returns how long the prompt's hook took. */
async function turn(hooks: Hooks, number: number): Promise<number> {
  const ms = await msFor(() => hooks.prompt(`Step ${number}`));
  hooks.repo.write({ [`steps/${number % 20}.js`]: `export const step = ${number};\n` });
  await hooks.stop();
  return ms;
}

async function measure(repo: Repo, hooks: Hooks, runs: number): Promise<Figures> {
  const frames = await repeated(runs, async () => {
    const { screen, firstFrame } = await open(OURS, repo);
    await settle();
    await screen.close();
    return firstFrame;
  });
  const { screen } = await open(OURS, repo);
  await settle();
  const prompts = await repeated(PROMPTS, async (number) => {
    await Bun.sleep(BETWEEN_TURNS_MS);
    return turn(hooks, number);
  });
  await settle();
  const save = await saveToScreen(screen, repo);
  await screen.close();
  return { prompt: median(prompts), firstFrame: median(frames), save };
}

export async function measureTurns(runs: number): Promise<void> {
  const repo = await workloadRepo("large");
  const hooks = new Hooks(repo, "claude");
  const off = await measure(repo.configure("recordTurns = false"), hooks, runs);
  const few = await measure(repo.configure(""), hooks, runs);
  await repeated(MANY_TURNS, (number) => turn(hooks, number));
  const many = await measure(repo, hooks, runs);
  const [{ number }] = await repo.json(["turns", "--last", "1"]);
  await cleanUp();
  const names = { prompt: "A prompt's hook", firstFrame: "First frame, server running", save: "Save to screen" };
  const rows = Object.entries(names).map(([key, name]) => [
    `${name}, ms`,
    ...[off, few, many].map((each) => shown(each[key])),
  ]);
  printTable("Turns", ["Measure", "Not recorded", `${PROMPTS} turns`, `${shown(number)} turns`], rows);
}
