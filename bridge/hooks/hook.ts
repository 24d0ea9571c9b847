import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Client } from "../../shared/client/client.ts";
import { Failure, messageOf } from "../../shared/errors.ts";
import { type Places, placesFor, rootAround } from "../../shared/places.ts";
import type { Method, Params, Result, SessionRef } from "../../shared/protocol/index.ts";
import { visibleLine } from "../../shared/text/visible.ts";
import { ANSWER_PATIENCE_SECONDS } from "./timing.ts";

export interface News extends Omit<Result<"session/event">, "receipt"> {
  /** For the person: why the server could not be asked. */
  fault?: string;
}

/** Agents let an action through when its hook times out, so a hook gives up first. */
export function within<T>(seconds: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const late = (): void => reject(new Failure("unavailable", "the review server did not answer in time"));
    const timer = setTimeout(late, seconds * 1000);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export const causeOf = (error: unknown): string => visibleLine(messageOf(error));

/** One run of a hook: what every agent's adapter asks of the review. */
export class Hook {
  session: SessionRef;
  private places: Places | undefined;
  private isSubagent = false;
  private connection: Client | undefined;
  private readonly parent = process.ppid;
  private readonly receipts: (() => Promise<unknown>)[] = [];

  constructor(
    agent: string,
    readonly agentPid: number,
  ) {
    this.session = { agent, pid: agentPid > 1 ? agentPid : undefined };
  }

  /**
   * Names the session and finds its worktree. False outside a repository. A subagent is held by its session's gate,
   * but what it is told does not reach the main thread, so that counts as no delivery.
   */
  enter(folder: string, id: string | undefined, isSubagent = false): boolean {
    const root = rootAround(folder);
    this.places = root === undefined ? undefined : placesFor(root);
    this.session = { ...this.session, id };
    this.isSubagent = isSubagent;
    return root !== undefined;
  }

  get root(): string {
    if (!this.places) throw new Failure("not-found", "this is not a git repository");
    return this.places.root;
  }

  /** Its first request starts the server. */
  async client(): Promise<Client> {
    const { Client } = await import("../../shared/client/client.ts");
    this.connection ??= new Client({ root: this.root, hello: { role: "agent", name: this.session.agent } });
    return this.connection;
  }

  async request<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    return within(ANSWER_PATIENCE_SECONDS, (await this.client()).request(method, params));
  }

  /** What the model should be told at this step. It counts as delivered once the output is written, unless `peek`. */
  async news(event: Params<"session/event">["event"], { peek = false } = {}): Promise<News> {
    if (this.isSubagent || !this.mayBeReviewed()) return {};
    try {
      const { receipt, ...news } = await this.request("session/event", { session: this.session, event });
      if (!peek) this.keepReceipt(receipt);
      return news;
    } catch (error) {
      return { fault: `Lookover could not pass the review on: ${causeOf(error)}` };
    }
  }

  /** What an agent that is about to stop must hear first. One that a hook already kept going may stop. */
  async newsAtStop(keptGoing: boolean | undefined): Promise<News> {
    const news = await this.news("stop", { peek: keptGoing });
    return keptGoing ? {} : news;
  }

  /** Why the tool may not run, if it may not. A gate that cannot be asked stays shut. */
  async denial(tool: "edit" | "shell", command?: string): Promise<string | undefined> {
    if (!this.mayBeReviewed() && !(tool === "edit" && (await mayRequirePlan()))) return undefined;
    try {
      const { allowed, reason, receipt } = await this.request("gate/check", { session: this.session, tool, command });
      if (allowed) return undefined;
      this.keepReceipt(receipt);
      return reason ?? "Lookover denied this: the user has not approved a plan.";
    } catch (error) {
      return `Lookover denied this, as it cannot tell whether a plan is waiting for review: ${causeOf(error)}. The denial ends when the review server answers again. Tell the user to run \`lookover doctor\`.`;
    }
  }

  /** The person approved in the agent's own prompt. If that cannot be recorded, the plan stays withdrawn. */
  async approvedInAgent(): Promise<void> {
    if (this.isSubagent || !this.mayBeReviewed()) return;
    await this.request("session/approvedInAgent", { session: this.session }).catch(() => {});
  }

  afterOutput(receipt: () => Promise<unknown>): void {
    if (!this.isSubagent) this.receipts.push(receipt);
  }

  /** A receipt that cannot be sent only means that the text comes again. */
  async acknowledge(): Promise<void> {
    for (const send of this.receipts) await send().catch(() => {});
  }

  /** An agent that gives up on a hook may kill only the shell around it. Nobody reads the output then. */
  exitIfAbandoned(): void {
    if (process.ppid !== this.parent) process.exit(1);
  }

  private keepReceipt(receipt: string | undefined): void {
    if (receipt !== undefined) this.afterOutput(() => this.request("context/delivered", { receipt }));
  }

  /** A server runs, or one left something behind. One that ends with nothing for an agent leaves `quiet`. */
  private mayBeReviewed(): boolean {
    if (!this.places) return false;
    const { socket, stateDir } = this.places;
    return existsSync(socket) || (existsSync(join(stateDir, "review.db")) && !existsSync(join(stateDir, "quiet")));
  }
}

/** The server judges a configuration that cannot be read. */
async function mayRequirePlan(): Promise<boolean> {
  const { loadConfig } = await import("../../shared/config/load.ts");
  return loadConfig().then(
    ({ requirePlan }) => requirePlan,
    () => true,
  );
}
