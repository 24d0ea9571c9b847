// Each thing that can grow, at its usual size and at ten times that.
import { cleanUp } from "../support/cleanup.ts";
import type { Files, Repo } from "../support/repo.ts";
import { type Figures, median, medians, msFor, printTable, repeated, shown } from "./figures.ts";
import { endOffspring, memoryMiB } from "./processes.ts";
import type { TimedScreen } from "./timed-screen.ts";
import { OURS } from "./viewers.ts";
import { coolDown, open, saveToScreen, settle } from "./visit.ts";
import { changedRepo, probe } from "./workloads.ts";

interface Growth {
  title: string;
  size: number;
  repo(size: number): Promise<Repo>;
  /** Stored before the review is opened. */
  seed?(repo: Repo, size: number): Promise<unknown>;
  /** Left out: the first frame, a save, and keys in the first file. */
  measure?(screen: TimedScreen, repo: Repo, size: number): Promise<Figures>;
}

const KEY_PRESSES = 20;
const BETWEEN_KEYS_MS = 40;

/** Code in which every tenth line differs between two editions. */
function code(name: string, lines: number, edition: number): string {
  const line = (_: unknown, index: number): string =>
    `export const ${name}_${index} = compute(${index % 10 === 0 ? edition : 0}, "value ${index}");\n`;
  return Array.from({ length: lines }, line).join("");
}

const modulePath = (index: number): string => `src/part${Math.floor(index / 30)}/module${index}.js`;

export function modules(count: number, lines: number, edition: number): Files {
  return Object.fromEntries(Array.from({ length: count }, (_, n) => [modulePath(n), code(`m${n}`, lines, edition)]));
}

const between = (before: Files, after: Files): Promise<Repo> =>
  changedRepo(
    (repo) => repo.write(before),
    (repo) => repo.write(after),
  );

export const changedModules = (count: number): Promise<Repo> => between(modules(count, 60, 1), modules(count, 60, 2));

/** Presses two keys in turn, each of which brings its own text into view. */
export async function keyTimes(screen: TimedScreen, ...turns: [key: string, shows: string][]): Promise<number[]> {
  return repeated(KEY_PRESSES, async (index) => {
    const [key, shows] = turns[index % turns.length];
    await Bun.sleep(BETWEEN_KEYS_MS);
    return screen.msUntil(shows, () => screen.type(key));
  });
}

async function inFirstFile(screen: TimedScreen, repo: Repo): Promise<Figures> {
  const save = await saveToScreen(screen, repo);
  return { save, key: median(await keyTimes(screen, ["G", "a120 = "], ["g", "PROBE_a_new"])) };
}

// It sorts between the first two probes.
const LONG_FILE = ".0/a_long.js";

async function inLongFile(screen: TimedScreen, repo: Repo, lines: number): Promise<Figures> {
  const opening = await screen.msUntil("long_0 = compute(2", () => screen.type("n"));
  const save = await screen.msUntil("long_0 = compute(3", () => repo.write({ [LONG_FILE]: code("long", lines, 3) }));
  await settle();
  const keys = await keyTimes(screen, ["G", `long_${lines - 10} = `], ["g", "long_0 = "]);
  return { opening, save, key: median(keys) };
}

async function inPlan(screen: TimedScreen, repo: Repo, kilobytes: number): Promise<Figures> {
  let markdown = "PLAN_START\n";
  for (let step = 1; markdown.length < kilobytes * 1000; step++) {
    markdown += `\n## Step ${step}\n\n- [ ] Change \`${modulePath(step)}\`, and **test** it\n\n\`\`\`js\n${code("step", 3, step)}\`\`\`\n`;
  }
  const client = repo.agent();
  await client.connect();
  const plan = { title: "A long plan", markdown: `${markdown}\nPLAN_END\n` };
  const opening = await screen.msUntil("PLAN_START", () => client.request("plan/submit", plan));
  client.close();
  // The modal takes no keys just after it opens.
  await Bun.sleep(1500);
  return { opening, key: median(await keyTimes(screen, ["G", "PLAN_END"], ["g", "PLAN_START"])) };
}

async function importComments(repo: Repo, count: number): Promise<void> {
  const comment = (_: unknown, n: number) => ({
    path: modulePath(n % 200),
    line: 1 + 6 * Math.floor(n / 200),
    body: `Note ${n}`,
  });
  await repo.json(["comment", "import", "-"], { input: JSON.stringify(Array.from({ length: count }, comment)) });
}

const GROWTHS: Growth[] = [
  { title: "Changed files", size: 900, repo: changedModules },
  {
    title: "Lines in one changed file",
    size: 5000,
    repo: (lines) => between({ [LONG_FILE]: code("long", lines, 1) }, { [LONG_FILE]: code("long", lines, 2) }),
    measure: inLongFile,
  },
  { title: "Comments", size: 200, repo: () => changedModules(200), seed: importComments },
  { title: "Tracked, unchanged files", size: 10_000, repo: (count) => between(modules(count, 1, 1), {}) },
  { title: "KB of plan", size: 50, repo: () => changedModules(10), measure: inPlan },
];

const MEASURES = {
  firstFrame: "First frame, ms",
  opening: "Opening it, ms",
  save: "Save to screen, ms",
  key: "A key, ms",
  context: "`lookover context`, ms",
  memory: "Memory, MiB",
};

async function measure(growth: Growth, size: number, runs: number): Promise<Figures> {
  const repo = await growth.repo(size);
  const original = (await Bun.file(`${repo.root}/${LONG_FILE}`).exists()) ? { [LONG_FILE]: repo.read(LONG_FILE) } : {};
  const all = await repeated(runs, async () => {
    await growth.seed?.(repo, size);
    await endOffspring();
    const { screen, firstFrame } = await open(OURS, repo);
    await settle();
    const figures = await (growth.measure ?? inFirstFile)(screen, repo, size);
    const context = await msFor(() => repo.run(["context"]));
    await settle();
    const memory = memoryMiB();
    await screen.close();
    await coolDown(repo);
    repo.write({ ...original, ...probe("a", "new") });
    return { firstFrame, ...figures, context, memory };
  });
  await cleanUp();
  return medians(all);
}

export async function measureGrowth(runs: number): Promise<void> {
  const rows = await repeated(GROWTHS.length, async (index) => {
    const growth = GROWTHS[index];
    const usual = await measure(growth, growth.size, runs);
    const tenfold = await measure(growth, 10 * growth.size, runs);
    const cells = Object.keys(MEASURES).map((name) =>
      name in usual ? `${shown(usual[name])} → ${shown(tenfold[name])}` : "",
    );
    return [`${growth.title}, ${shown(growth.size)} → ${shown(10 * growth.size)}`, ...cells];
  });
  printTable(`Growth (medians of ${runs})`, ["", ...Object.values(MEASURES)], rows);
}
