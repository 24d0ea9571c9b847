import type { Client } from "../../shared/client/client.ts";
import type { AgentSession, Delivery, Result } from "../../shared/protocol/index.ts";

/** The agent sessions of this worktree, and how far what the person sent them has got. */
export class Agents {
  sessions: AgentSession[] = [];
  /** What to tell the person. A finished delivery is only here until their next key. */
  delivery: Delivery | undefined;
  /** The server goes on repeating its last finished delivery. It is news only if this view saw it on its way. */
  private sawItOnItsWay = false;

  constructor(private readonly client: Client) {}

  async load(): Promise<void> {
    this.update(await this.client.request("session/list", {}));
  }

  update({ sessions, delivery }: Result<"session/list">): void {
    this.sessions = sessions;
    if (delivery && delivery.state !== "delivered") this.sawItOnItsWay = true;
    if (this.sawItOnItsWay) this.delivery = delivery;
  }

  dismissDelivered(): void {
    if (this.delivery?.state !== "delivered") return;
    this.delivery = undefined;
    this.sawItOnItsWay = false;
  }
}
