import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { type Action, type Agent, replaceIn, runSetup } from "../agents/agent.ts";
import { ModelRun } from "../agents/model.ts";
import type { Repo } from "../support/repo.ts";

export const EXIT_PLAN_MODE: Action = { native: "ExitPlanMode", args: {} };

export const writePlan = (repo: Repo, content: string): Action => ({
  write: join(repo.home, ".claude", "plans", "plan.md"),
  content,
});

export const playedClaude = {
  name: "claude",
  async setUp(repo, flags?) {
    mkdirSync(join(repo.home, ".claude", "plans"), { recursive: true });
    await runSetup(repo, "claude", flags);
  },
  limitTools: (repo, seconds) => replaceIn(join(repo.home, ".claude.json"), /(?<="timeout": )\d+/, `${seconds * 1000}`),
  start(repo, { prompt = "go", planMode = false } = {}) {
    const run = new ModelRun({ isAgentTurn: () => true, events: (action) => [action] });
    const player = join(import.meta.dir, "claude-player.ts");
    run.spawn(repo, [process.execPath, player, run.url, prompt, planMode ? "plan" : "default"], {});
    return run;
  },
} satisfies Agent;
