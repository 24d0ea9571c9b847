import type { Database } from "bun:sqlite";
import type { Thread, Timing } from "../../../shared/protocol/index.ts";
import { ITS_DELIVERIES, UNDELIVERED } from "./records.ts";

/** Who a comment is delivered to: one agent session. */
export interface Recipient {
  key: string;
  agent: string;
}

/** One wording of a comment or a reply. An edit makes a new one, to be delivered again. */
export interface Wording {
  messageId: string;
  revision: number;
}

/** A wording of the person's that one recipient has not had. */
export interface Unheard extends Wording {
  thread: number;
  timing: Timing;
  /** No other recipient has had it either. */
  undelivered: 0 | 1;
}

/** The messages of open threads, and of the others what nobody has had. */
const CURRENT = `
  threads CROSS JOIN messages ON thread = number
  WHERE review = ? AND archived = 0 AND threads.removal IS NULL AND messages.removal IS NULL
    AND timing != 'never'
    AND (NOT resolved OR ${UNDELIVERED})`;

/** Stands for any session of an agent that showed, by answering, that it had read a wording. */
const answerer = (agent: string): Recipient => ({ key: `answered by ${agent}`, agent });

/** When the person's words go to an agent, and which agent session has had which wording. */
export class Deliveries {
  /** By agent: the wordings in the last list of threads that it was given. */
  private readonly listed = new Map<string, Wording[]>();

  constructor(private readonly db: Database) {}

  /** The threads that are open, or hold words that nobody has had. */
  currentThreads(review: string): number[] {
    const rows = this.db.query<{ thread: number }, [string]>(`SELECT DISTINCT thread FROM ${CURRENT}`).all(review);
    return rows.map(({ thread }) => thread);
  }

  /** Whether an agent could be told of any thread. */
  anyOpen(review: string): boolean {
    return this.db.query(`SELECT 1 FROM ${CURRENT} LIMIT 1`).get(review) !== null;
  }

  /** With no recipient, what nobody has had. Held words are left out. */
  unheardBy(review: string, recipient?: Recipient): Unheard[] {
    const query = `
      SELECT id AS messageId, revision, thread, timing, ${UNDELIVERED} AS undelivered FROM ${CURRENT}
        AND author_kind != 'agent' AND timing != 'on-send'
        AND NOT EXISTS (SELECT 1 FROM ${ITS_DELIVERIES} AND (?2 IS NULL OR recipient IN (?2, ?3)))`;
    const keys = recipient ? [recipient.key, answerer(recipient.agent).key] : [null, null];
    return this.db.query<Unheard, (string | null)[]>(query).all(review, ...keys);
  }

  /** False if it was known already. */
  record({ key, agent }: Recipient, { messageId, revision }: Wording): boolean {
    const insert = "INSERT OR IGNORE INTO deliveries SELECT id, ?, ?, ? FROM messages WHERE id = ?";
    return this.db.query(insert).run(revision, key, agent, messageId).changes > 0;
  }

  forget({ key }: Recipient, { messageId, revision }: Wording): void {
    this.db.run("DELETE FROM deliveries WHERE message = ? AND revision = ? AND recipient = ?", [
      messageId,
      revision,
      key,
    ]);
  }

  /** A list alone is no delivery, since a script may only have counted it. */
  noteListed(review: string, agent: string, threads: readonly Thread[]): void {
    const ids = new Set(threads.flatMap((thread) => [thread, ...thread.replies]).map(({ id }) => id));
    const shown = this.unheardBy(review).filter(({ messageId }) => ids.has(messageId));
    this.listed.set(agent, shown);
  }

  /** An agent that answers a thread has read its opening and what was listed to it, but perhaps no later reply. */
  recordAnswer(review: string, agent: string, thread: number): void {
    const wasListed = (one: Wording): boolean =>
      this.listed.get(agent)?.some((each) => each.messageId === one.messageId && each.revision === one.revision) ??
      false;
    for (const one of this.unheardBy(review).filter((each) => each.thread === thread)) {
      const isOpening = !one.messageId.includes(".") && one.revision === 1;
      if (isOpening || wasListed(one)) this.record(answerer(agent), one);
    }
  }

  isHeld(thread: number): boolean {
    const query = "SELECT 1 FROM messages WHERE thread = ? AND timing = 'on-send' AND removal IS NULL";
    return this.db.query(query).get(thread) !== null;
  }

  /** Applies to all of the person's words in the thread that nobody has had. Returns how many messages those are. */
  setTiming(thread: number, timing: Timing): number {
    return this.db.run(`UPDATE messages SET timing = ? WHERE thread = ? AND ${UNDELIVERED}`, [timing, thread]).changes;
  }

  releaseHeld(thread: number): void {
    this.db.run("UPDATE messages SET timing = 'next-step' WHERE thread = ? AND timing = 'on-send'", [thread]);
  }
}
