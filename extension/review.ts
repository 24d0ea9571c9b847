import { basename, join } from "node:path";
import { type EventEmitter, type Memento, Uri } from "vscode";
import { Client } from "../shared/client/client.ts";
import type { Launch } from "../shared/client/socket.ts";
import { messageOf } from "../shared/errors.ts";
import type {
  AgentSession,
  Delivery,
  Draft,
  FileEntry,
  HeldSession,
  PlanCoverage,
  PlanSummary,
  Result,
  Scope,
  Snapshot,
  Thread,
} from "../shared/protocol/index.ts";
import { ReadingAids } from "../shared/reading/aids.ts";
import { LateChanges } from "../shared/reading/late-changes.ts";
import { Narrowing } from "../shared/reading/narrowing.ts";
import { ShownFiles } from "../shared/reading/shown-files.ts";
import { isDetour, isOneCommit } from "../shared/sides.ts";
import { LanguageChannel } from "./connection/language-channel.ts";
import { log, report, tell } from "./messages.ts";
import { paced } from "./pace.ts";

const DELIVERED_SHOWN_MS = 10_000;
/** Flags and moves wait for a pause in the saves. */
const AIDS_PAUSE_MS = 250;

export interface Worktree {
  /** Its real path, which names its server. */
  root: string;
  /** The same folder as the editor spells it, which differs where it was opened through a symlink. */
  folder: string;
}

export interface ReviewChange {
  review: Review;
  what: "files" | "threads" | "drafts" | "plans" | "coverage" | "sessions" | "connection" | "aids" | "list";
}

/** One worktree's review as this window shows it: a copy of the server's state, kept current, and this view's scope. */
export class Review {
  readonly name: string;
  readonly client: Client;
  readonly request: Client["request"];
  scope: Scope;
  /** The last scope that was more than one commit or one turn: the work whose commits are stepped through. */
  wholeScope: Scope = { kind: "worktree" };
  snapshot: Snapshot | undefined;
  readonly aids: ReadingAids;
  /** Where the walk through the round is. */
  roundStop: string | undefined;
  readonly shown = new ShownFiles();
  readonly lateChanges = new LateChanges();
  readonly narrowing = new Narrowing();
  /** The archive included. */
  threads: Thread[] = [];
  drafts: Draft[] = [];
  plans: PlanSummary[] = [];
  /** Those that somebody waits for, in the order in which they come up. */
  planQueue: PlanSummary[] = [];
  coverage: PlanCoverage | null = null;
  held: HeldSession[] = [];
  sessions: AgentSession[] = [];
  /** How far what the person sent has got. A finished delivery is here only for a moment. */
  delivery: Delivery | undefined;
  /** The server goes on repeating its last finished delivery. It is news only if this window saw it on its way. */
  private expectsDelivery = false;
  private deliveredTimer: NodeJS.Timeout | undefined;
  /** Why the server cannot be reached. */
  offline: string | undefined;
  /** Why the scope cannot be shown. */
  scopeProblem: string | undefined;

  readonly refreshThreads = this.refresher("threads", async () => {
    this.threads = await this.request("thread/list", { scope: this.scope, includeArchived: true, live: true });
  });
  readonly refreshDrafts = this.refresher("drafts", async () => {
    this.drafts = await this.request("draft/list", {});
  });
  readonly refreshFiles = this.refresher("files", () => this.loadSnapshot());
  readonly refreshAids = this.refresher("aids", async () => {
    if (await this.aids.loadIntro(this.scope, this.wholeScope)) this.roundStop = undefined;
    if (this.snapshot?.files.length === 0 && this.scope.kind === "worktree") await this.aids.loadBranchCommits();
    await this.aids.loadMarks(this.scope, undefined);
  });
  private readonly refreshAidsSoon = paced(this.refreshAids, AIDS_PAUSE_MS);
  readonly refreshSessions = paced(async () => this.setSessions(await this.request("session/list", {})));
  private readonly refreshPlans = this.refresher("plans", async () => {
    [this.plans, this.planQueue, this.held] = await Promise.all([
      this.request("plan/list", {}),
      this.request("plan/queue", {}),
      this.request("gate/list", {}),
    ]);
  });
  private readonly refreshCoverage = this.refresher("coverage", async () => {
    this.coverage = await this.request("plan/coverage", { live: true });
  });

  constructor(
    readonly worktree: Worktree,
    launch: Launch,
    private readonly memory: Memento,
    private readonly changes: EventEmitter<ReviewChange>,
  ) {
    this.name = basename(worktree.folder);
    this.scope = memory.get(this.scopeKey, { kind: "worktree" });
    this.client = new Client({
      ...launch,
      root: worktree.root,
      hello: { role: "user", surface: "vscode", colleagues: true },
      channel: (socket, onEvent) => new LanguageChannel(socket, onEvent, worktree.folder, log),
    });
    this.request = this.client.request.bind(this.client);
    this.aids = new ReadingAids(this.client);
    this.enter(this.scope);
    this.client.on("thread/changed", () => this.aids.round && this.refreshAidsSoon());
    this.client.on("review/changed", () =>
      Promise.all([this.refreshFiles(), this.refreshDrafts(), this.refreshCoverage()]),
    );
    this.client.on("thread/changed", () => Promise.all([this.refreshThreads(), this.refreshDrafts()]));
    this.client.on("plan/changed", () => Promise.all([this.refreshPlans(), this.refreshCoverage()]));
    this.client.on("gate/changed", () => this.refreshPlans());
    this.client.on("session/changed", (list) => this.setSessions(list));
    this.client.on("notice/show", ({ text }) => tell(text));
    this.client.onConnection((state) => {
      this.setOffline(state.connected ? undefined : (state.error?.message ?? "reconnecting…"));
      if (state.connected) void this.refreshAll();
    });
  }

  async connect(): Promise<void> {
    try {
      await this.client.connect();
    } catch (error) {
      this.setOffline(messageOf(error));
      report(error, { "Try Again": () => this.connect() });
    }
  }

  /** A scope that cannot be shown is refused, and the current one stays. */
  async setScope(scope: Scope): Promise<void> {
    await this.request("review/snapshot", { scope, live: true });
    this.enter(scope);
    await Promise.all([this.memory.update(this.scopeKey, scope), this.refreshFiles(), this.refreshThreads()]);
  }

  /** The server sends no event for a draft, and placing them all again at each key would be a waste. */
  draftSaved(id: string, text: string): void {
    const known = this.drafts.find((draft) => draft.id === id);
    if (known && text !== "") {
      known.text = text;
      this.changes.fire({ review: this, what: "drafts" });
    } else if (known || text !== "") void this.refreshDrafts();
  }

  /** For the answer to sending, which may be "delivered" already. An event that came first is newer. */
  sent(delivery: Delivery | undefined): void {
    if (!this.delivery) this.showDelivery(delivery);
  }

  file(path: string): FileEntry | undefined {
    return this.snapshot?.files.find((file) => file.path === path);
  }

  /** The scope's files that pass the filters. */
  get shownFiles(): FileEntry[] {
    return this.narrowing.filter(
      this.snapshot?.files ?? [],
      new Set(this.threads.filter(({ archived }) => !archived).map(({ path }) => path)),
    );
  }

  isHidden(path: string): boolean {
    return this.file(path) !== undefined && !this.shownFiles.some((file) => file.path === path);
  }

  narrow(change: (narrowing: Narrowing) => void): void {
    change(this.narrowing);
    this.changes.fire({ review: this, what: "list" });
  }

  get showsTree(): boolean {
    return this.memory.get(`tree:${this.worktree.root}`, false);
  }

  async toggleTree(): Promise<void> {
    await this.memory.update(`tree:${this.worktree.root}`, !this.showsTree);
    this.changes.fire({ review: this, what: "list" });
  }

  showRoundStop(text: string): void {
    this.roundStop = text;
    this.changes.fire({ review: this, what: "list" });
  }

  uriOf(path: string): Uri {
    return Uri.file(join(this.worktree.folder, path));
  }

  dispose(): void {
    clearTimeout(this.deliveredTimer);
    this.client.close();
  }

  private enter(scope: Scope): void {
    this.scope = scope;
    if (!isDetour(scope) && !isOneCommit(scope)) this.wholeScope = scope;
    this.aids.clear();
    this.roundStop = undefined;
  }

  private get scopeKey(): string {
    return `scope:${this.worktree.root}`;
  }

  private refreshAll(): Promise<unknown> {
    const all = [this.refreshFiles, this.refreshThreads, this.refreshDrafts, this.refreshPlans, this.refreshCoverage];
    return Promise.all([...all, this.refreshSessions].map((refresh) => refresh()));
  }

  private setSessions({ sessions, delivery }: Result<"session/list">): void {
    this.sessions = sessions;
    if (delivery?.state !== "delivered" || this.expectsDelivery) this.showDelivery(delivery);
    else this.changes.fire({ review: this, what: "sessions" });
  }

  private showDelivery(delivery: Delivery | undefined): void {
    this.delivery = delivery;
    if (delivery) this.expectsDelivery = delivery.state !== "delivered";
    clearTimeout(this.deliveredTimer);
    if (delivery?.state === "delivered") {
      this.deliveredTimer = setTimeout(() => this.showDelivery(undefined), DELIVERED_SHOWN_MS);
    }
    this.changes.fire({ review: this, what: "sessions" });
  }

  private async loadSnapshot(): Promise<void> {
    try {
      this.snapshot = await this.request("review/snapshot", { scope: this.scope, live: true });
      this.scopeProblem = undefined;
      void this.refreshAidsSoon();
    } catch (error) {
      this.snapshot = undefined;
      this.scopeProblem = messageOf(error);
    }
  }

  private setOffline(why: string | undefined): void {
    this.offline = why;
    if (why) this.sessions = [];
    this.changes.fire({ review: this, what: "connection" });
  }

  private refresher(what: ReviewChange["what"], load: () => Promise<void>): () => Promise<void> {
    return paced(async () => {
      await load();
      this.changes.fire({ review: this, what });
    });
  }
}
