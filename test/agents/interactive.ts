import { afterTest } from "../support/cleanup.ts";
import type { Repo } from "../support/repo.ts";
import { KEYS, Screen } from "../support/screen.ts";
import { until } from "../support/wait.ts";
import { agentEnvironment, killGroup, type ModelRun, PATIENCE_MS } from "./model.ts";

const END = "\x1b[F";

/** An agent's interactive screen, and the model behind it. */
export class AgentScreen extends Screen {
  constructor(
    repo: Repo,
    readonly run: ModelRun,
    command: string[],
    env: Record<string, string | undefined>,
  ) {
    super(repo, [], { command, env: { ...agentEnvironment(repo), ...env } });
    run.screen = this;
    afterTest(() => killGroup(this.process.pid));
  }

  override until<T>(check: () => T | Promise<T>, what = check.toString()) {
    return until(check, () => `${what}\n${this.text()}`, PATIENCE_MS);
  }

  /** Types a line, and presses Enter once the screen shows `sign` that it was taken in. */
  async enters(line: string, sign: string | RegExp = line): Promise<void> {
    this.type(line);
    await this.shows(sign);
    // Straight after a letter, Enter would be taken for a line break in pasted text.
    this.type(END + KEYS.enter);
  }
}
