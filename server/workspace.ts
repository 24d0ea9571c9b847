import type { Places } from "../shared/places.ts";
import type { bufferRequests } from "../shared/protocol/buffer.ts";
import type { Method } from "../shared/protocol/index.ts";
import type { serverRequests } from "../shared/protocol/server.ts";
import { Agents } from "./agent/agents.ts";
import { agentHandlers } from "./agent/handlers.ts";
import type { Core } from "./core.ts";
import type { FirstLook } from "./git/first-look.ts";
import { attachEditor } from "./lsp/attach.ts";
import { planHandlers } from "./plan/handlers.ts";
import { Plans } from "./plan/plans.ts";
import { Diffs } from "./review/diff/diffs.ts";
import { reviewHandlers } from "./review/diff/handlers.ts";
import { threadHandlers } from "./review/threads/handlers.ts";
import { Threads } from "./review/threads/threads.ts";
import type { Attached, Attachment } from "./rpc/attachment.ts";
import type { Handlers } from "./rpc/handlers.ts";
import { Peers } from "./rpc/peers.ts";
import { announceDamage } from "./store/damage-notice.ts";
import { openDatabase } from "./store/database.ts";
import { labelStateDir } from "./store/prune.ts";
import { Store } from "./store/store.ts";
import { viewHandlers } from "./view/handlers.ts";
import { Views } from "./view/views.ts";

/** One worktree's review: its parts, wired together. */
export class Workspace {
  readonly threads: Threads;
  readonly views: Views;
  readonly plans: Plans;
  readonly agents: Agents;
  readonly handlers: Handlers<Exclude<Method, keyof typeof serverRequests | keyof typeof bufferRequests>>;

  static async open(places: Places, look?: FirstLook): Promise<Workspace> {
    const { db, setAside } = openDatabase(places.stateDir);
    const core: Core = { places, store: new Store(db), peers: new Peers() };
    try {
      const workspace = new Workspace(core, await Diffs.open(core, look));
      labelStateDir(places);
      announceDamage(core, setAside);
      return workspace;
    } catch (error) {
      db.close();
      throw error;
    }
  }

  private constructor(
    readonly core: Core,
    readonly diffs: Diffs,
  ) {
    this.threads = new Threads(core, diffs);
    this.views = new Views(core, diffs);
    this.plans = new Plans(core, diffs);
    this.agents = new Agents(core, diffs, this.threads, this.views, this.plans);
    this.handlers = {
      ...reviewHandlers(diffs),
      ...threadHandlers(this.threads),
      ...viewHandlers(this.views, diffs, this.threads),
      ...planHandlers(this.plans, core.store),
      ...agentHandlers(this.agents),
    };
  }

  async attach(attachment: Attachment): Promise<Attached> {
    const { peer, listening, gone } = attachment;
    this.core.peers.add(peer);
    gone.addEventListener("abort", () => this.core.peers.remove(peer));
    const editor = await attachEditor(attachment, {
      places: this.core.places,
      handlers: this.handlers,
      versionOf: (text) => this.diffs.texts.put(text).version,
      hasOpenThreads: () => this.threads.anyOpen(),
    });
    void listening.then(() => this.core.peers.markListening(peer));
    return { capabilities: editor.capabilities, handlers: { ...this.handlers, ...editor.handlers } };
  }

  close(): void {
    this.diffs.close();
    this.views.save();
    this.agents.close();
    this.core.store.db.close();
  }
}
