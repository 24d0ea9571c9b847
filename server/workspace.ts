import type { Places } from "../shared/places.ts";
import type { bufferRequests } from "../shared/protocol/buffer.ts";
import type { Method } from "../shared/protocol/index.ts";
import type { serverRequests } from "../shared/protocol/server.ts";
import { Agents } from "./agent/agents.ts";
import { agentHandlers } from "./agent/handlers.ts";
import type { Core } from "./core.ts";
import { announceDamage } from "./damage-notice.ts";
import { Summaries } from "./inbox/summaries.ts";
import { attachEditor } from "./lsp/attach.ts";
import { Gatekeeper } from "./plan/gatekeeper.ts";
import { planHandlers } from "./plan/handlers.ts";
import { Plans } from "./plan/plans.ts";
import { queueOf } from "./plan/rules.ts";
import { Pulls } from "./pulls/pulls.ts";
import { Reading } from "./reading/reading.ts";
import { Changes } from "./review/changes.ts";
import { reviewHandlers } from "./review/diff/handlers.ts";
import { LeftBehindNotice } from "./review/identity/left-behind-notice.ts";
import { Reviews } from "./review/identity/reviews.ts";
import { threadHandlers } from "./review/threads/handlers.ts";
import { Threads } from "./review/threads/threads.ts";
import type { Attached, Attachment } from "./rpc/attachment.ts";
import type { Handlers } from "./rpc/handlers.ts";
import { Peers } from "./rpc/peers.ts";
import { Sessions } from "./session/sessions.ts";
import { openSources } from "./sources/sources.ts";
import { type StartedSources, startSources } from "./sources/start.ts";
import { closeDatabase, openDatabase } from "./store/database.ts";
import { labelStateDir } from "./store/prune.ts";
import { Store } from "./store/store.ts";
import { viewHandlers } from "./view/handlers.ts";
import { Views } from "./view/views.ts";
import { Worktree } from "./worktree/worktree.ts";

/** One worktree's review: its parts, wired together. */
export class Workspace {
  readonly changes: Changes;
  readonly threads: Threads;
  readonly reviews: Reviews;
  readonly views: Views;
  readonly sessions: Sessions;
  readonly pulls: Pulls;
  readonly reading: Reading;
  readonly plans: Plans;
  readonly agents: Agents;
  private readonly summaries: Summaries;
  readonly handlers: Handlers<Exclude<Method, keyof typeof serverRequests | keyof typeof bufferRequests>>;

  static async open(places: Places, started?: StartedSources): Promise<Workspace> {
    const { db, setAside } = openDatabase(places.stateDir);
    const store = new Store(db);
    try {
      const worktree = new Worktree(await openSources(started ?? (await startSources(places)), store), store);
      const core: Core = { places, store, peers: new Peers(), worktree };
      const workspace = new Workspace(core);
      labelStateDir(places);
      announceDamage(store, core.peers, setAside);
      return workspace;
    } catch (error) {
      db.close();
      throw error;
    }
  }

  private constructor(readonly core: Core) {
    this.changes = new Changes(core);
    const { diffs, checkpoints, viewed, viewing } = this.changes;
    this.threads = new Threads(core, diffs, viewed);
    new LeftBehindNotice(core);
    this.views = new Views(core, diffs);
    this.sessions = new Sessions(core);
    this.pulls = new Pulls(core, this.changes, this.threads);
    this.reading = new Reading(core, this.changes, this.threads, this.sessions, this.pulls);
    const { rounds } = this.reading;
    this.plans = new Plans(core, diffs, checkpoints, this.sessions);
    const { threads, views, sessions, plans } = this;
    const gatekeeper = new Gatekeeper(core, sessions, plans);
    const isGateShut = async (): Promise<boolean> =>
      queueOf(await plans.list({ live: false })).length > 0 || (await gatekeeper.held()).some(({ planId }) => planId);
    this.reviews = new Reviews(core, isGateShut);
    this.agents = new Agents(core, { diffs, viewing, threads, views, sessions, plans, gatekeeper, rounds });
    sessions.check();
    void gatekeeper.publishAll();
    this.summaries = new Summaries(core, { diffs, threads, plans, sessions, turns: this.reading.turns });
    const handlers: Workspace["handlers"] = {
      ...reviewHandlers(core.worktree, diffs, viewing),
      "review/list": () => this.reviews.list(),
      "review/restore": ({ id }, call) => this.reviews.restore(id, call),
      ...this.reading.handlers,
      ...this.pulls.handlers,
      ...threadHandlers(this.threads),
      ...viewHandlers(this.views, diffs, this.threads),
      ...planHandlers(plans, gatekeeper, core.store),
      ...agentHandlers(this.agents, sessions, plans),
    };
    const summed = async <T>(answer: T): Promise<Awaited<T>> => {
      const result = await answer;
      await this.summaries.count();
      return result;
    };
    this.handlers = {
      ...handlers,
      "review/markViewed": (...request) => summed(handlers["review/markViewed"](...request)),
      "verdict/send": (...request) => summed(handlers["verdict/send"](...request)),
    };
  }

  async attach(attachment: Attachment): Promise<Attached> {
    const { peer, listening, gone } = attachment;
    this.core.peers.add(peer);
    gone.addEventListener("abort", () => this.core.peers.remove(peer));
    const editor = await attachEditor(attachment, {
      places: this.core.places,
      handlers: this.handlers,
      versionOf: (text) => this.changes.diffs.texts.put(text).version,
      hasOpenThreads: () => this.threads.anyOpen(),
    });
    void listening.then(() => this.core.peers.markListening(peer));
    return { capabilities: editor.capabilities, handlers: { ...this.handlers, ...editor.handlers } };
  }

  close(): void {
    this.core.worktree.close();
    this.summaries.close();
    this.changes.close();
    this.views.save();
    this.sessions.close();
    this.agents.close();
    closeDatabase(this.core.store.db);
  }
}
