// What finished rounds add to a start, a save and a hook.
import { cleanUp } from "../support/cleanup.ts";
import { Repo } from "../support/repo.ts";
import { finishRounds } from "../support/rounds.ts";
import { type Figures, median, medians, msFor, printTable, repeated, shown } from "./figures.ts";

const SAVES = 40;

async function withRounds(rounds: number): Promise<Repo> {
  const repo = new Repo({ "round.js": "first\n" });
  await finishRounds(repo, 0, rounds);
  repo.write({ "round.js": "export const open = compute();\n" });
  await repo.json(["comment", "add", "round.js:1", "Still open"]);
  await repo.stopServer();
  return repo;
}

/** A save lasts until a client has the file's diff, its threads and their places. The file is that of every round. */
async function measure(repo: Repo): Promise<Figures> {
  const person = repo.client();
  const start = await msFor(() => person.request("view/open", { scope: { kind: "worktree" } }));
  const saves = await repeated(SAVES, (save) =>
    msFor(async () => {
      repo.write({ "round.js": `// ${save}\nexport const open = compute();\n` });
      await person.request("review/snapshot", {});
      const { path, oldVersion, newVersion } = await person.request("review/file", { path: "round.js", live: true });
      await person.request("thread/list", { live: true });
      await person.request("thread/placements", { path, oldVersion, newVersion });
    }),
  );
  const input = JSON.stringify({
    hook_event_name: "UserPromptSubmit",
    session_id: "now",
    cwd: repo.root,
    prompt: "go",
  });
  const hooks = await repeated(SAVES / 4, () => msFor(() => repo.run(["hook", "claude"], { input })));
  person.close();
  await repo.stopServer();
  return { start, save: median(saves), hook: median(hooks) };
}

export async function measureHistory(runs: number, rounds: number): Promise<void> {
  const repos = [await withRounds(20), await withRounds(rounds)];
  // In turns, so that both meet the same load.
  const results = await repeated(runs, async () => [await measure(repos[0]), await measure(repos[1])]);
  const [few, many] = [0, 1].map((at) => medians(results.map((run) => run[at])));
  await cleanUp();
  const names = { start: "Start, to the first view", save: "A save", hook: "A prompt's hook" };
  const rows = Object.entries(names).map(([key, name]) => [
    `${name}, ms`,
    shown(few[key]),
    shown(many[key]),
    (many[key] / few[key]).toFixed(2),
  ]);
  printTable("History", ["Measure", "20 finished rounds", `${shown(rounds)} finished rounds`, "Ratio"], rows);
}
