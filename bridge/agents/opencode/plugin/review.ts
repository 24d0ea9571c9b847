import { ask, type PluginSettings, type ToolListing } from "./program.ts";

/** What OpenCode 1 and 2 each do in their own way. */
export interface Host {
  directory: string;
  parentOf(session: string): Promise<string | undefined>;
  switchAgent(session: string, agent: string): Promise<void>;
  /** Starts another turn in the session's present agent. */
  resume(session: string, text: string): Promise<void>;
}

const NEWS_AT_STOP = "There is something new in the user's Lookover review. Deal with it before you stop.";

/** The review as both OpenCode plugin interfaces use it. */
export class Review {
  private readonly mainSessions = new Map<string, string>();
  private readonly keptGoing = new Set<string>();

  private constructor(
    private readonly settings: PluginSettings,
    private readonly host: Host,
    readonly rules: string,
    readonly tools: ToolListing[],
    private readonly gated: string[],
  ) {}

  /** Nothing outside a repository. */
  static async open(settings: PluginSettings, host: Host): Promise<Review | undefined> {
    const { rules, tools = [], gated = [] } = await ask(settings, "hello", { cwd: host.directory });
    return rules === undefined ? undefined : new Review(settings, host, rules, tools, gated);
  }

  /** For one request. A failure here must not fail the request. */
  async context(session: string): Promise<string | undefined> {
    try {
      const { text, approvedExitAgent } = await ask(this.settings, "request", await this.about(session));
      if (approvedExitAgent) await this.host.switchAgent(session, approvedExitAgent).catch(() => {});
      return text;
    } catch {
      return undefined;
    }
  }

  /** Throws, which is how OpenCode is told to deny, also where the gate cannot be asked. */
  async guard(session: string, tool: string, args: unknown): Promise<void> {
    if (!this.gated.includes(tool)) return;
    const { denial } = await ask(this.settings, "gate", { ...(await this.about(session)), tool, args });
    if (denial !== undefined) throw new Error(denial);
  }

  async run(session: string, tool: string, args: unknown, signal: AbortSignal): Promise<string> {
    const call = { ...(await this.about(session)), tool, args, waitSeconds: this.settings.waitSeconds };
    const { text, error, approvedExitAgent } = await ask(this.settings, "tool", call, signal);
    if (text === undefined) throw new Error(error ?? "this is not a git repository");
    if (!approvedExitAgent) return text;
    return this.host.switchAgent(session, approvedExitAgent).then(
      () => text,
      () => `${text}\nOpenCode could not switch to the agent "${approvedExitAgent}". Ask the user to switch.`,
    );
  }

  /** Keeps a session that is about to stop going if it has something to hear, but never twice in a row. */
  async stopping(session: string): Promise<void> {
    try {
      const { text } = await ask(this.settings, "stop", await this.about(session));
      if (this.keptGoing.delete(session) || text === undefined) return;
      this.keptGoing.add(session);
      await this.host.resume(session, NEWS_AT_STOP);
    } catch {
      // Nothing was delivered, so it goes with the next prompt.
    }
  }

  async ended(session: string): Promise<void> {
    if (this.mainSessions.get(session) !== session) return;
    await ask(this.settings, "end", await this.about(session)).catch(() => {});
  }

  /** A subagent has a session of its own, which its main session's gate has to hold. */
  private async about(session: string): Promise<{ cwd: string; session: string; subagent: boolean }> {
    let main = this.mainSessions.get(session);
    if (main === undefined) {
      const parent = await this.host.parentOf(session);
      main = parent === undefined ? session : (await this.about(parent)).session;
      this.mainSessions.set(session, main);
    }
    return { cwd: this.host.directory, session: main, subagent: main !== session };
  }
}
