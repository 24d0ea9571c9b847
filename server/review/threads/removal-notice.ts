import * as z from "zod";
import type { Author, Message } from "../../../shared/protocol/index.ts";
import type { Core } from "../../core.ts";

const FACT = "threads.notice";
const Unannounced = z.object({ name: z.string(), count: z.int() });

/** Tells the person that an agent removed their comments. The news is kept until there is a screen to say it on. */
export class RemovalNotice {
  constructor(private readonly core: Core) {
    core.peers.beganListening.listen(({ surface }) => surface && this.announce());
  }

  /** Call it in the transaction that removes the messages. */
  note({ kind, name }: Author, removed: Message[]): void {
    const { store } = this.core;
    const count = removed.filter(({ author }) => author.kind === "user").length;
    if (kind !== "agent" || count === 0) return;
    store.setFact(FACT, { name, count: count + (store.fact(FACT, Unannounced)?.count ?? 0) });
  }

  announce(): void {
    const notice = this.core.store.fact(FACT, Unannounced);
    const text = notice && `${notice.name} cleared ${notice.count} of your comments; this can be undone`;
    if (text && this.core.peers.tellPerson(text)) this.forget();
  }

  forget(): void {
    this.core.store.setFact(FACT, null);
  }
}
