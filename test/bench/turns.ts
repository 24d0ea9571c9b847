// What recording turns adds to a prompt on the large workload, and what a thousand of them cost afterwards.
import { Hooks } from "../hooks/support.ts";
import { cleanUp } from "../support/cleanup.ts";
import { type Figures, medians, msFor, printTable, repeated, shown } from "./figures.ts";
import { OURS } from "./viewers.ts";
import { open, saveToScreen, settle } from "./visit.ts";
import { workloadRepo } from "./workloads.ts";

const FEW_TURNS = 20;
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

/** A worktree of its own with a review open, in which an agent has had this many turns. */
async function played(turns: number, config = "") {
  const repo = (await workloadRepo("large")).configure(config);
  const hooks = new Hooks(repo, "claude");
  const { screen } = await open(OURS, repo);
  await repeated(turns, (number) => turn(hooks, number));
  await settle();
  return { repo, hooks, screen };
}

async function measure({ repo, hooks, screen }: Awaited<ReturnType<typeof played>>, number: number): Promise<Figures> {
  const prompt = await turn(hooks, number);
  await Bun.sleep(BETWEEN_TURNS_MS);
  const save = await saveToScreen(screen, repo);
  const second = await open(OURS, repo);
  await settle();
  await second.screen.close();
  return { prompt, firstFrame: second.firstFrame, save };
}

/** The three worktrees take turns, so that a slow minute slows them all. */
export async function measureTurns(runs: number): Promise<void> {
  const cases = [await played(FEW_TURNS, "recordTurns = false"), await played(FEW_TURNS), await played(MANY_TURNS)];
  const rounds = await repeated(3 * runs, (round) =>
    repeated(cases.length, (at) => measure(cases[at], MANY_TURNS + round)),
  );
  for (const { screen } of cases) await screen.close();
  await cleanUp();
  const figures = cases.map((_, at) => medians(rounds.map((round) => round[at])));
  const names = { prompt: "A prompt's hook", firstFrame: "First frame, server running", save: "Save to screen" };
  const rows = Object.entries(names).map(([key, name]) => [`${name}, ms`, ...figures.map((each) => shown(each[key]))]);
  printTable(
    `Turns (medians of ${3 * runs})`,
    ["Measure", "Not recorded", `${FEW_TURNS} turns`, `${shown(MANY_TURNS)} turns`],
    rows,
  );
}
