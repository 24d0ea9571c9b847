import type { Client } from "../../shared/client/client.ts";
import type { Message } from "../../shared/protocol/index.ts";
/** Tells the server which of the agents' messages have been on screen. Their marks stay until the person's next key. */
export class UnreadMarks {
  private readonly justRead = new Set<string>();
  private readonly unsent: string[] = [];

  constructor(private readonly client: Client) {}

  isNew({ id, unread }: Message): boolean {
    return unread === true || this.justRead.has(id);
  }

  noteShown({ id, unread }: Message): void {
    if (!unread || this.justRead.has(id)) return;
    this.justRead.add(id);
    if (this.unsent.push(id) === 1) queueMicrotask(() => this.send());
  }

  dismiss(): void {
    this.justRead.clear();
  }

  /** After a failure they are simply still unread. */
  private send(): void {
    this.client.request("thread/markRead", { ids: this.unsent.splice(0) }).catch(() => {});
  }
}
