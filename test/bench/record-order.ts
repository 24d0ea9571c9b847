// `npm run order` records which functions an ordinary review runs, for the build to lay their bytecode out together.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BYTECODE_ORDER } from "../../scripts/build-program.ts";
import { cleanUp } from "../support/cleanup.ts";
import { tempDir } from "../support/repo.ts";
import { OURS } from "./viewers.ts";
import { coolDown, open, saveToScreen, settle } from "./visit.ts";
import { workloadRepo } from "./workloads.ts";

/** Bun also lists every string and every function that was not run: ten times as much, for no gain that shows. */
const NOT_KEPT = /^[SK] /;

const folder = tempDir();
const repo = await workloadRepo("large");
const env = { BUN_BYTECODE_ORDER_OUT: join(folder, "%p") };
try {
  const { screen } = await open({ ...OURS, env }, repo);
  await settle();
  await saveToScreen(screen, repo);
  for (const hook_event_name of ["UserPromptSubmit", "PostToolUse", "Stop"]) {
    const input = JSON.stringify({ hook_event_name, session_id: "order", cwd: repo.root, tool_name: "Bash" });
    await repo.run(["hook", "codex"], { input, env });
  }
  await screen.msUntil("PROBE_b_new", () => screen.type("jjn"));
  await settle();
  await screen.close();
  await repo.run(["server", "stop"]);
  await settle();
  const lines = readdirSync(folder)
    .sort((a, b) => Number(a) - Number(b))
    .flatMap((file) => readFileSync(join(folder, file), "utf8").trimEnd().split("\n"));
  writeFileSync(BYTECODE_ORDER, `${[...new Set(lines)].filter((line) => !NOT_KEPT.test(line)).join("\n")}\n`);
} finally {
  await coolDown(repo);
  await cleanUp();
}
process.exit(0);
