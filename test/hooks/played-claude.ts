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

/** The stand-in, with a person at its keyboard. */
export class ClaudeRun extends ModelRun {
  readonly process;

  constructor(repo: Repo, options: { prompt?: string; mode?: string; resume?: string } = {}) {
    super({ isAgentTurn: () => true, events: (action) => [action] });
    const player = join(import.meta.dir, "claude-player.ts");
    this.process = this.spawn(repo, [process.execPath, player, this.url, JSON.stringify(options)], {}, "pipe");
  }

  static async opened(repo: Repo, options = {}): Promise<ClaudeRun> {
    const run = new ClaudeRun(repo, options);
    await run.prints("idle");
    return run;
  }

  get session(): string {
    return this.output.match(/(?<=^idle ).*/gm).at(-1);
  }

  /** Types a prompt, and returns the model's request. */
  prompted(text = "go"): Promise<string> {
    this.send({ text });
    return this.request();
  }

  /** Types a command that asks no model. */
  command(text: string): Promise<void> {
    return this.goesIdle(() => this.send({ text }));
  }

  /** Answers the plan dialog (`yes`, `no`, `clear-context`), or cuts a wait short (`escape`, `outage`, `background`). */
  presses(key: string, plan?: string): void {
    this.send({ key, plan });
  }

  /** Ends the turn, and fails if the model is asked again. */
  rests(): Promise<void> {
    return this.goesIdle(() => this.answer({ say: "Done." }));
  }

  async goesIdle(action: () => unknown): Promise<void> {
    const from = this.output.length;
    await action();
    await this.until(() => /^idle /m.test(this.output.slice(from)), "it is idle");
  }

  prints(text: string) {
    return this.until(() => this.output.includes(text), `it prints ${text}`);
  }

  private send(input: object): void {
    this.process.stdin.write(`${JSON.stringify(input)}\n`);
  }
}

export const playedClaude = {
  name: "claude",
  async setUp(repo, flags?) {
    mkdirSync(join(repo.home, ".claude", "plans"), { recursive: true });
    await runSetup(repo, "claude", flags);
  },
  limitTools: (repo, seconds) => replaceIn(join(repo.home, ".claude.json"), /(?<="timeout": )\d+/, `${seconds * 1000}`),
  start: (repo, { prompt = "go", planMode = false } = {}) =>
    new ClaudeRun(repo, { prompt, mode: planMode ? "plan" : "default" }),
} satisfies Agent;
