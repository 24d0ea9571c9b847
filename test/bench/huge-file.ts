// What comments add to the cost of saving a huge file, and what the gate notices of it.
import { cleanUp } from "../support/cleanup.ts";
import { Repo } from "../support/repo.ts";
import { type Figures, medians, msFor, printTable, repeated, shown } from "./figures.ts";

const LINES = 100_000;
const SAVES = 10;
const PATH = "huge.js";

/** Functions of five lines, three of which have a twin in every other. */
function functionAt(index: number): string[] {
  return [
    `function step${index}(input) {`,
    "  if (!input) return null;",
    `  return compute(input, ${index});`,
    "}",
    "",
  ];
}

/** The comments are written over the first saves, so that they are on that many versions of the file. */
async function measure(comments: number, versions: number): Promise<Figures> {
  const lines = Array.from({ length: LINES / 5 }, (_, index) => functionAt(index)).flat();
  const repo = new Repo({ [PATH]: lines.join("\n") });
  const [person, agent] = [repo.client(), repo.agent()];
  const session = { agent: "agent", id: "one" };
  let saves = 0;
  const save = (): void => {
    saves++;
    lines.splice((saves * 37_005) % LINES, 0, ...functionAt(LINES + saves));
    repo.write({ [PATH]: lines.join("\n") });
  };
  const show = async (): Promise<void> => {
    const { oldVersion, newVersion } = await person.request("review/file", { path: PATH });
    const placed = await person.request("thread/placements", { path: PATH, oldVersion, newVersion });
    if (placed.some(({ thread }) => thread.stale)) throw new Error("a comment on the huge file went stale");
  };
  for (let written = 0; saves < SAVES; await show()) {
    save();
    for (; written < comments * Math.min(1, saves / versions); written++) {
      await person.request("thread/add", { place: { path: PATH, line: 2 + written * 1995 }, body: "Why?" });
    }
  }
  const runs = await repeated(SAVES, async () => {
    save();
    let [gate, isShown] = [0, false];
    const showing = msFor(show).finally(() => {
      isShown = true;
    });
    while (!isShown) {
      gate = Math.max(gate, await msFor(() => agent.request("gate/check", { session, tool: "edit" })));
      await Bun.sleep(20);
    }
    return { save: await showing, gate };
  });
  await cleanUp();
  return medians(runs);
}

export async function measureHugeFile(runs: number): Promise<void> {
  const cases = [
    ["None", 0, 1],
    ["50", 50, 1],
    [`50, written on ${SAVES} versions of the file`, 50, SAVES],
  ];
  const figures = await repeated(cases.length, async (index) =>
    medians(await repeated(runs, () => measure(cases[index][1], cases[index][2]))),
  );
  printTable(
    `A save of a file of ${shown(LINES)} lines (medians of ${runs} runs of ${SAVES})`,
    [
      "Comments",
      "Save to diff and placed comments, ms",
      "Times that with none",
      "The gate's slowest answer meanwhile, ms",
    ],
    figures.map(({ save, gate }, index) => [cases[index][0], ...[save, save / figures[0].save, gate].map(shown)]),
  );
}
