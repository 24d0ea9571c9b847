import { existsSync } from "node:fs";
import { HELD_DENIAL } from "./held-denial.ts";
import { type Ask, askerFor, type PluginSettings, type ToolListing } from "./program.ts";
import { WAKE_PROMPT } from "./wake-prompt.ts";

/** What each agent's plugin interface does in its own way. */
export interface Host {
  agent: string;
  directory: string;
  parentOf(session: string): Promise<string | undefined>;
  /** Left out: the agent has no plan mode to leave. */
  switchAgent?(session: string, agent: string): Promise<void>;
  /** Starts another turn, in the session's present agent and model. */
  resume(session: string, text: string): Promise<void>;
}

/** Each idle session has a waiting process, and an agent's server may gather sessions for weeks. */
const MOST_WAITERS = 8;

/** The review as a plugin inside an agent uses it. */
export class Review {
  private readonly mainSessions = new Map<string, string>();
  private readonly keptGoing = new Set<string>();
  /** What the person typed, until the next request reports it. */
  private readonly prompts = new Map<string, string>();
  private readonly heldFiles = new Map<string, string>();
  /** The receipts of the requests that the model has not answered yet. */
  private readonly unanswered = new Map<string, object[]>();
  /** The longest idle first. */
  private readonly waiters = new Map<string, AbortController>();

  private constructor(
    private readonly ask: Ask,
    private readonly waitSeconds: number,
    private readonly host: Host,
    readonly rules: string,
    readonly tools: ToolListing[],
    private readonly gated: string[],
  ) {}

  /** Nothing outside a repository. */
  static async open(settings: PluginSettings, host: Host): Promise<Review | undefined> {
    const ask = askerFor(host.agent, settings);
    const { rules, tools = [], gated = [] } = await ask("hello", { cwd: host.directory });
    return rules === undefined ? undefined : new Review(ask, settings.waitSeconds, host, rules, tools, gated);
  }

  prompted(session: string, prompt: string): void {
    this.prompts.set(session, prompt);
  }

  /** For one request. A failure here must not fail the request. */
  async context(session: string): Promise<string | undefined> {
    this.stopWaiting(session);
    const prompt = this.prompts.get(session);
    this.prompts.delete(session);
    try {
      const about = await this.about(session);
      const { text, approvedExitAgent, heldFile, receipts = [] } = await this.ask("request", { ...about, prompt });
      this.unanswered.set(session, [...(this.unanswered.get(session) ?? []), ...receipts]);
      if (heldFile) this.heldFiles.set(about.session, heldFile);
      if (approvedExitAgent) await this.host.switchAgent?.(session, approvedExitAgent).catch(() => {});
      return text;
    } catch {
      return undefined;
    }
  }

  /** The turn ended in an error. The agent stores no context, so what the last request held has reached no model. */
  async failed(session: string): Promise<void> {
    const receipts = this.unanswered.get(session) ?? [];
    this.unanswered.delete(session);
    if (receipts.length > 0) await this.ask("failed", { ...(await this.about(session)), receipts }).catch(() => {});
  }

  /** Why the tool may not run, if it may not. Where the program fails, only a session that is held is denied. */
  async denial(session: string, tool: string, args: unknown): Promise<string | undefined> {
    this.unanswered.delete(session);
    if (!this.gated.includes(tool)) return undefined;
    const about = await this.about(session);
    try {
      return (await this.ask("gate", { ...about, tool, args })).denial;
    } catch {
      const heldFile = this.heldFiles.get(about.session);
      return heldFile !== undefined && existsSync(heldFile) ? `${HELD_DENIAL} ${heldFile}` : undefined;
    }
  }

  async run(session: string, tool: string, args: unknown, signal: AbortSignal | undefined): Promise<string> {
    const call = { ...(await this.about(session)), tool, args, waitSeconds: this.waitSeconds };
    const { text, error, approvedExitAgent } = await this.ask("tool", call, signal);
    if (text === undefined) throw new Error(error ?? "this is not a git repository");
    if (!approvedExitAgent || !this.host.switchAgent) return text;
    return this.host.switchAgent(session, approvedExitAgent).then(
      () => text,
      () => `${text}\nThe switch to the agent "${approvedExitAgent}" failed. Ask the user to switch.`,
    );
  }

  /** Whether a session that is about to stop has something to hear first, which is never so twice in a row. */
  async hasNewsAtStop(session: string): Promise<boolean> {
    this.unanswered.delete(session);
    try {
      const { text } = await this.ask("stop", await this.about(session));
      if (this.keptGoing.delete(session) || text === undefined) return false;
      this.keptGoing.add(session);
      return true;
    } catch {
      // Nothing was delivered, so it goes with the next prompt.
      return false;
    }
  }

  /** Starts a turn when the person sends something. The session's next request ends the wait. */
  idle(session: string): void {
    this.unanswered.delete(session);
    if (this.mainSessions.has(session) && this.mainSessions.get(session) !== session) return;
    this.stopWaiting(session);
    const waiter = new AbortController();
    this.waiters.set(session, waiter);
    for (const oldest of [...this.waiters.keys()].slice(0, -MOST_WAITERS)) void this.ended(oldest);
    this.wait(session, waiter.signal).catch(() => {});
  }

  /** The agent asks the person something in its own screen. */
  async waiting(session: string): Promise<void> {
    await this.ask("waiting", await this.about(session)).catch(() => {});
  }

  async ended(session: string): Promise<void> {
    this.stopWaiting(session);
    if (this.mainSessions.get(session) !== session) return;
    await this.ask("end", await this.about(session)).catch(() => {});
  }

  /** Ends the waiting processes, when the agent unloads the plugin. */
  close(): void {
    for (const session of this.waiters.keys()) this.stopWaiting(session);
  }

  /** What `lookover open` printed. */
  async reveal(): Promise<string> {
    return (await this.ask("open", { cwd: this.host.directory })).text ?? "";
  }

  /** A subagent has a session of its own, which its main session's gate has to hold. */
  async mainSession(session: string): Promise<string> {
    let main = this.mainSessions.get(session);
    if (main === undefined) {
      const parent = await this.host.parentOf(session);
      main = parent === undefined ? session : await this.mainSession(parent);
      this.mainSessions.set(session, main);
    }
    return main;
  }

  private async wait(session: string, signal: AbortSignal): Promise<void> {
    const { wake } = await this.ask("idle", await this.about(session), signal);
    if (wake && !signal.aborted) await this.host.resume(session, WAKE_PROMPT);
  }

  private stopWaiting(session: string): void {
    this.waiters.get(session)?.abort();
    this.waiters.delete(session);
  }

  private async about(session: string): Promise<{ cwd: string; session: string; subagent: boolean }> {
    const main = await this.mainSession(session);
    return { cwd: this.host.directory, session: main, subagent: main !== session };
  }
}
