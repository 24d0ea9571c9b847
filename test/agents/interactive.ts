import { OPEN_DESCRIPTION } from "../../bridge/hooks/open-command.ts";
import { afterTest } from "../support/cleanup.ts";
import type { Repo } from "../support/repo.ts";
import { KEYS, Screen } from "../support/screen.ts";
import { until } from "../support/wait.ts";
import { agentEnvironment, killGroup, type ModelRun, PATIENCE_MS } from "./model.ts";

const END = "\x1b[F";
const ATTEMPT_MS = 5000;
const ESCAPE_MS = 1000;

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

  /** Sends a prompt to the model. While suggestions are up, Enter may only take one, so it is pressed until that happens. */
  async enters(line: string): Promise<void> {
    this.type(line);
    await this.shows(line);
    await this.until(() => {
      if (!this.run.isAsked) this.submit();
      return until(() => this.run.isAsked, undefined, ATTEMPT_MS);
    }, "the prompt is sent");
  }

  /** Breaks off the open request. OpenCode wants Esc twice. */
  async interrupts(): Promise<void> {
    await this.until(() => {
      if (this.run.isAsked) this.type(KEYS.escape);
      return until(() => !this.run.isAsked, undefined, ESCAPE_MS);
    }, "the request is given up");
  }

  /** Types one of our commands, and presses Enter once the agent offers it. */
  async picks(command: string): Promise<void> {
    const offer = new RegExp(`[^-]${command.slice(1)} .*${OPEN_DESCRIPTION}`);
    this.type(command);
    await this.shows(new RegExp(`${RegExp.escape(command)} *$`, "m"));
    await this.shows(offer);
    this.submit();
    await this.hides(offer);
  }

  /** Straight after a letter, Enter would be taken for a line break in pasted text. */
  submit(): void {
    this.type(END + KEYS.enter);
  }
}
