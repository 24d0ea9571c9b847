import type { Database } from "bun:sqlite";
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

/** The messages of open threads, and of the others what nobody has had. */
const CURRENT = `
  messages JOIN threads ON thread = number
  WHERE branch = ? AND threads.removal IS NULL AND messages.removal IS NULL
    AND (NOT (resolved OR archived) OR ${UNDELIVERED})`;

/** Which agent session has had which wording. */
export class Deliveries {
  constructor(private readonly db: Database) {}

  anyOpen(branch: string): boolean {
    return this.db.query(`SELECT 1 FROM ${CURRENT} LIMIT 1`).get(branch) !== null;
  }

  owedTo(branch: string, recipient: Recipient): Wording[] {
    const query = `
      SELECT id AS messageId, revision FROM ${CURRENT}
        AND author_kind = 'user' AND NOT EXISTS (SELECT 1 FROM ${ITS_DELIVERIES} AND recipient = ?)`;
    return this.db.query<Wording, [string, string]>(query).all(branch, recipient.key);
  }

  /** False if it was known already. */
  record({ key, agent }: Recipient, { messageId, revision }: Wording): boolean {
    const insert = "INSERT OR IGNORE INTO deliveries SELECT id, ?, ?, ? FROM messages WHERE id = ?";
    return this.db.query(insert).run(revision, key, agent, messageId).changes > 0;
  }
}
