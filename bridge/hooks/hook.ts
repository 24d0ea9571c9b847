import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Client } from "../../shared/client/client.ts";
import { Failure, messageOf } from "../../shared/errors.ts";
import { placesFor, rootAround } from "../../shared/places.ts";
import type { Method, Params, Result, SessionRef } from "../../shared/protocol/index.ts";
import { marksOf, stateLeftBehind } from "../../shared/repository-marks.ts";
import type { SessionName } from "../../shared/sessions/files.ts";
import { planRootOf, readHeld } from "../../shared/sessions/gate-files.ts";
import { endRecord, type Report, readRecord, report, type SessionRecord } from "../../shared/sessions/records.ts";
import { visibleLine } from "../../shared/text/visible.ts";
import { within } from "../../shared/within.ts";
import { ANSWER_PATIENCE_SECONDS, NEWS_PATIENCE_SECONDS, TURN_PATIENCE_SECONDS } from "./timing.ts";
import { beginsOrEndsTurn, recordsTurns, storedPrompt } from "./turns.ts";

export interface News extends Omit<Result<"session/event">, "receipt"> {
  /** For the person: why the server could not be asked. */
  fault?: string;
}

type SessionEvent = Params<"session/event">["event"];

export interface Entry extends Pick<Report, "mode" | "wakes"> {
  /**
   * Its id, or true. A subagent is held by its session's gate, but it does not move the session, and what it is told
   * does not reach the main thread, so that counts as no delivery.
   */
  subagent?: string | boolean;
}

export const causeOf = (error: unknown): string => visibleLine(messageOf(error));

/** A server runs, or one left something behind, perhaps at the folder's old path. One that ends with nothing for an agent leaves `quiet`. */
export function mayBeReviewed(root: string): boolean {
  const { socket, stateDir } = placesFor(root);
  if (existsSync(socket)) return true;
  const state = existsSync(stateDir) ? stateDir : stateLeftBehind(marksOf(root));
  return state !== undefined && existsSync(join(state, "review.db")) && !existsSync(join(state, "quiet"));
}

/** One run of a hook: it keeps the session's record, and asks the review what every agent's adapter needs. */
export class Hook {
  session: SessionRef;
  /** Settles once a turn that began or ended is recorded, or cannot be. The agent must not go on before that. */
  turnRecorded: Promise<void> = Promise.resolve();
  /** The receipts for what this run gives the model. */
  readonly handed: { receipt: string; root: string }[] = [];
  private worktree: string | undefined;
  private entry: Entry = {};
  private readonly connections = new Map<string, Client>();
  private readonly parent = process.ppid;
  private readonly receipts: (() => Promise<unknown>)[] = [];

  constructor(
    agent: string,
    readonly agentPid: number,
  ) {
    this.session = { agent, pid: agentPid > 1 ? agentPid : undefined };
  }

  /** Names the session and finds its worktree. False outside a repository, unless the session is held. */
  enter(folder: string, id: string | undefined, entry: Entry = {}): boolean {
    this.session = { ...this.session, id };
    this.entry = entry;
    this.worktree = (entry.subagent && this.record()?.root) || rootAround(folder) || this.heldIn(folder);
    return this.worktree !== undefined;
  }

  get root(): string {
    if (this.worktree === undefined) throw new Failure("not-found", "this is not a git repository");
    return this.worktree;
  }

  /** Where the session's plan is: another worktree, if the session moved while that was under review. */
  get planRoot(): string {
    return this.name ? planRootOf(this.name, this.root) : this.root;
  }

  get name(): SessionName | undefined {
    const { agent, id } = this.session;
    return id === undefined ? undefined : { agent, id };
  }

  record(): SessionRecord | undefined {
    return this.name && readRecord(this.name);
  }

  /** Notes a step in the session's record. `edited` are paths as the agent gives them. */
  note(
    step: Report["step"],
    { prompt, edited = [] }: Pick<Report, "prompt" | "edited"> = {},
  ): SessionRecord | undefined {
    const { name, root } = this;
    const { subagent, mode, wakes } = this.entry;
    const paths = edited.map((path) => relative(root, resolve(root, path))).filter((path) => !path.startsWith("../"));
    const ofEvent = subagent ? { subagent: subagent === true ? undefined : subagent } : { step, prompt, mode, wakes };
    try {
      if (!name) return undefined;
      const before = readRecord(name);
      const record = report({ ...name, root, pid: this.session.pid, edited: paths, ...ofEvent }, before);
      if (beginsOrEndsTurn(before, record))
        this.turnRecorded = this.turnRecorded.then(() => this.recordTurn(prompt)).catch(() => {});
      return record;
    } catch {
      // On a full disk the session is known only to a running server, which must not stop the agent.
      return undefined;
    }
  }

  /** Its first request starts the server. */
  async client(root = this.root): Promise<Client> {
    const { Client } = await import("../../shared/client/client.ts");
    const hello = { role: "agent", name: this.session.agent } as const;
    return this.connections.getOrInsertComputed(root, () => new Client({ root, hello }));
  }

  async request<M extends Method>(method: M, params: Params<M>, root = this.root): Promise<Result<M>> {
    return within(ANSWER_PATIENCE_SECONDS, (await this.client(root)).request(method, params));
  }

  /**
   * Notes the step, and returns what the model should be told at it. That counts as delivered once the output is
   * written, unless `peek`. At `stop` the session goes idle, unless there is something to tell it.
   */
  async news(event: SessionEvent, { peek = false, prompt }: { peek?: boolean; prompt?: string } = {}): Promise<News> {
    if (this.entry.subagent) return {};
    if (event === "end") return this.end();
    this.note(event === "stop" ? undefined : event, { prompt });
    const news = event === "start" ? {} : await this.ask(event, peek);
    if (event === "stop" && news.text === undefined) this.note("stop");
    return news;
  }

  /** What an agent that is about to stop must hear first. One that a hook already kept going may stop. */
  async newsAtStop(keptGoing: boolean | undefined): Promise<News> {
    if (!keptGoing) return this.news("stop");
    await this.ask("stop", true);
    this.note("stop");
    return {};
  }

  /** The same as `news`, without a step. A decision that is left in another worktree comes first, by itself. */
  async ask(event: SessionEvent, peek = false): Promise<News> {
    let fault: string | undefined;
    for (const root of [...new Set([this.planRoot, this.root])].filter(mayBeReviewed)) {
      try {
        const asked = this.request("session/event", { session: this.session, event }, root);
        const { receipt, ...news } = await within(NEWS_PATIENCE_SECONDS, asked);
        if (!peek) this.keepReceipt(receipt, root);
        if (news.text !== undefined) return news;
      } catch (error) {
        fault = `Lookover could not pass the review on: ${causeOf(error)}`;
      }
    }
    return { fault };
  }

  /** The person approved in the agent's own prompt. If that cannot be recorded, the plan stays as it was. */
  async approvedInAgent(how: Omit<Params<"session/approvedInAgent">, "session"> = {}): Promise<void> {
    const { planRoot, session } = this;
    if (this.entry.subagent || !mayBeReviewed(planRoot)) return;
    await this.request("session/approvedInAgent", { session, ...how }, planRoot).catch(() => {});
  }

  keepReceipt(receipt: string | undefined, root: string): void {
    if (receipt === undefined) return;
    this.handed.push({ receipt, root });
    this.afterOutput(() => this.request("context/delivered", { receipt }, root));
  }

  afterOutput(receipt: () => Promise<unknown>): void {
    if (!this.entry.subagent) this.receipts.push(receipt);
  }

  /** A receipt that cannot be sent only means that the text comes again. */
  async acknowledge(): Promise<void> {
    for (const send of this.receipts) await send().catch(() => {});
  }

  /** An agent that gives up on a hook may kill only the shell around it. Nobody reads the output then. */
  exitIfAbandoned(): void {
    if (process.ppid !== this.parent) process.exit(1);
  }

  /** A held session takes its gate out of the repository, and keeps it when its folder is renamed under it. */
  private heldIn(folder: string): string | undefined {
    const root = this.name && readHeld(this.name)?.root;
    return root && (existsSync(root) || !existsSync(folder)) ? root : undefined;
  }

  private async recordTurn(prompt: string | undefined): Promise<void> {
    if (!(await recordsTurns(this.root))) return;
    const asked = this.request("turn/record", { session: this.session, prompt: storedPrompt(prompt) });
    await within(TURN_PATIENCE_SECONDS, asked);
  }

  /** Servers notice that the record is gone. One of an earlier release's sessions has none, and is told of instead. */
  private async end(): Promise<News> {
    if (this.name && this.record()) endRecord(this.name);
    else await this.ask("end");
    return {};
  }
}
