import type { Database } from "bun:sqlite";
import { Failure } from "../../../shared/errors.ts";
import type { Summary } from "../../../shared/inbox/summary.ts";
import type { Author, Message } from "../../../shared/protocol/index.ts";
import type { Anchor } from "./anchor.ts";

export interface ThreadRecord {
  number: number;
  resolved: number;
  resolvedByAgent: number;
  archived: number;
  /** When somebody last wrote in it or reopened it. */
  touchedAt: number;
  /** When its code was first seen to be committed. */
  committedAt: number | null;
  /** The address of its pull request. */
  pull: string | null;
  /** It is a pull request's thread, and still open there. */
  openOnForge: number;
  undelivered: number;
}

export interface MessageRecord {
  thread: number;
  /** 0 for the comment that starts the thread. */
  ordinal: number;
  kind: Author["kind"];
  name: string;
  undelivered: number;
}

export interface NewMessage {
  body: string;
  author: Author;
  createdAt?: string;
}

interface MessageRow {
  id: string;
  thread: number;
  body: string;
  kind: Author["kind"];
  name: string;
  createdAt: string;
  editedAt: string | null;
  deliveredTo: string;
  timing: string;
  unread: number;
  forge: Message["forge"] | null;
}

/** SQL, of a row of `messages`: the deliveries of its present wording. */
export const ITS_DELIVERIES = "deliveries WHERE message = messages.id AND deliveries.revision = messages.revision";
/** SQL, of a row of `messages`: words of the person, or that they handed over, which no agent has had. */
export const UNDELIVERED = `(author_kind != 'agent' AND timing != 'never' AND messages.removal IS NULL AND NOT EXISTS (SELECT 1 FROM ${ITS_DELIVERIES}))`;
const AMONG = "IN (SELECT value FROM json_each(?))";

export const threadId = (number: number): string => `c${number}`;
/** The thread of a comment's or a reply's id. */
export const threadNumber = (id: string): number => Number.parseInt(id.slice(1), 10);

/** The stored threads and their messages. */
export class Records {
  constructor(private readonly db: Database) {}

  /** A review's threads, without the archive. */
  numbersOn(review: string): number[] {
    return this.numbers("review = ? AND archived = 0", review);
  }

  archivedIn(review: string): number[] {
    return this.numbers("review = ? AND archived = 1", review);
  }

  /** Each line that is quoted by an archived thread of this file. */
  archivedLines(review: string, path: string): { number: number; line: string }[] {
    const query = `SELECT number, value AS line FROM threads, json_each(anchor, '$.quote')
      WHERE review = ? AND archived = 1 AND archived_path = ?`;
    return this.db.query<{ number: number; line: string }, [string, string]>(query).all(review, path);
  }

  /** Those of these threads that are in the review's archive. */
  archivedAmong(review: string, numbers: number[]): number[] {
    return this.numbers(`+review = ? AND archived = 1 AND number ${AMONG}`, review, JSON.stringify(numbers));
  }

  anchor(number: number): Anchor {
    const row = this.db.query<{ anchor: string }, [number]>("SELECT anchor FROM threads WHERE number = ?").get(number);
    if (!row) throw unknownComment(threadId(number));
    return JSON.parse(row.anchor);
  }

  threads(numbers: number[]): ThreadRecord[] {
    const query = `
      SELECT number, resolved, resolved_by_agent AS resolvedByAgent, archived,
        touched_at AS touchedAt, committed_at AS committedAt, pull, forge_id IS NOT NULL AND NOT forge_resolved AS openOnForge,
        EXISTS (SELECT 1 FROM messages WHERE thread = number AND ${UNDELIVERED}) AS undelivered
      FROM threads WHERE number ${AMONG}`;
    return this.db.query<ThreadRecord, [string]>(query).all(JSON.stringify(numbers));
  }

  /** Each thread's messages, in order. */
  messages(numbers: number[]): Map<number, Message[]> {
    const query = `
      SELECT id, thread, body, author_kind AS kind, author_name AS name, created_at AS createdAt, edited_at AS editedAt,
        timing, unread, CASE WHEN forge_id IS NOT NULL THEN 'posted' WHEN for_forge THEN 'unposted' END AS forge,
        (SELECT json_group_array(DISTINCT agent) FROM ${ITS_DELIVERIES}) AS deliveredTo
      FROM messages WHERE thread ${AMONG} AND removal IS NULL ORDER BY thread, ordinal`;
    const byThread = new Map<number, Message[]>(numbers.map((number) => [number, []]));
    for (const row of this.db.query<MessageRow, [string]>(query).all(JSON.stringify(numbers))) {
      const { id, body, kind, name, createdAt } = row;
      const [editedAt, deliveredTo] = [row.editedAt ?? undefined, JSON.parse(row.deliveredTo)];
      const held = row.timing === "on-send" || undefined;
      byThread.get(row.thread)?.push({
        id,
        body,
        author: { kind, name },
        createdAt,
        editedAt,
        deliveredTo,
        held,
        unread: row.unread === 1 || undefined,
        unshared: row.timing === "never" || undefined,
        forge: row.forge ?? undefined,
      });
    }
    return byThread;
  }

  message(id: string): MessageRecord {
    const query = `
      SELECT thread, ordinal, author_kind AS kind, author_name AS name, ${UNDELIVERED} AS undelivered
      FROM messages JOIN threads ON thread = number
      WHERE id = ? AND messages.removal IS NULL AND threads.removal IS NULL`;
    const found = this.db.query<MessageRecord, [string]>(query).get(id);
    if (!found) throw unknownComment(id);
    return found;
  }

  start(review: string, anchor: Anchor, messages: NewMessage[], resolved = false): number {
    const insert = this.db.query("INSERT INTO threads (review, anchor, resolved, touched_at) VALUES (?, ?, ?, ?)");
    const number = Number(insert.run(review, JSON.stringify(anchor), +resolved, Date.now()).lastInsertRowid);
    for (const [ordinal, message] of messages.entries()) this.insertMessage(number, ordinal, message);
    return number;
  }

  /** Returns the new message's id. */
  reply(number: number, message: NewMessage): string {
    const query = "SELECT max(ordinal) AS last FROM messages WHERE thread = ?";
    const last = this.db.query<{ last: number }, [number]>(query).get(number)?.last ?? -1;
    this.touch(number);
    return this.insertMessage(number, last + 1, message);
  }

  /** Returns whether any of them was unread. */
  markRead(ids: string[]): boolean {
    return (
      this.db.run(`UPDATE messages SET unread = 0 WHERE unread AND id ${AMONG}`, [JSON.stringify(ids)]).changes > 0
    );
  }

  /** Oldest first. */
  unreadOn(review: string): Summary["unread"] {
    const query = `
      SELECT id, author_name AS agent, created_at AS at FROM messages CROSS JOIN threads ON thread = number
      WHERE unread AND review = ? AND archived = 0 AND messages.removal IS NULL AND threads.removal IS NULL
      ORDER BY created_at`;
    const rows = this.db.query<{ id: string; agent: string; at: string }, [string]>(query).all(review);
    return rows.map(({ id, agent, at }) => ({ id, agent, writtenAt: Date.parse(at) }));
  }

  /** Returns whether the wording is new. */
  reword(id: string, body: string): boolean {
    const update =
      "UPDATE messages SET body = ?1, revision = revision + 1, edited_at = ?2 WHERE id = ?3 AND body != ?1";
    const isNew = this.db.run(update, [body, new Date().toISOString(), id]).changes > 0;
    if (isNew) this.touch(this.message(id).thread);
    return isNew;
  }

  resolve(number: number, resolved: boolean, by: Author): void {
    const update = "UPDATE threads SET resolved = ?, resolved_by_agent = ? WHERE number = ?";
    this.db.run(update, [+resolved, +(resolved && by.kind === "agent"), number]);
    this.touch(number);
  }

  file({ number, archived, committedAt }: ThreadRecord, path: string): void {
    const update = "UPDATE threads SET archived = ?, committed_at = ?, archived_path = ? WHERE number = ?";
    this.db.run(update, [archived, committedAt, archived ? path : null, number]);
  }

  move(numbers: number[], review: string): void {
    this.db.run(`UPDATE threads SET review = ? WHERE number ${AMONG}`, [review, JSON.stringify(numbers)]);
  }

  moveAll(from: string, to: string): void {
    this.db.run("UPDATE threads SET review = ? WHERE review = ?", [to, from]);
  }

  removeThreads(numbers: number[], by: Author): void {
    this.db.run(`UPDATE threads SET removal = ? WHERE number ${AMONG}`, [this.newRemoval(by), JSON.stringify(numbers)]);
  }

  removeReply(id: string, by: Author): void {
    this.db.run("UPDATE messages SET removal = ? WHERE id = ?", [this.newRemoval(by), id]);
  }

  /** Undoes the review's latest removal, and counts what came back. An agent cannot undo the person's. */
  restore(review: string, by: Author): number {
    const query = `
      SELECT max(id) AS id FROM removals WHERE author_kind IN (?2, 'agent') AND id IN (
        SELECT removal FROM threads WHERE review = ?1
        UNION SELECT messages.removal FROM messages JOIN threads ON thread = number WHERE review = ?1)`;
    const id = this.db.query<{ id: number | null }, [string, string]>(query).get(review, by.kind)?.id ?? null;
    this.db.run("UPDATE threads SET archived = 0 WHERE number IN (SELECT thread FROM messages WHERE removal = ?)", [
      id,
    ]);
    const restored = ["threads", "messages"].map(
      (table) => this.db.run(`UPDATE ${table} SET removal = NULL WHERE removal = ?`, [id]).changes,
    );
    return Math.max(...restored);
  }

  private newRemoval(by: Author): number {
    const insert = "INSERT INTO removals (author_kind, at) VALUES (?, ?)";
    return Number(this.db.run(insert, [by.kind, Date.now()]).lastInsertRowid);
  }

  private numbers(condition: string, ...values: string[]): number[] {
    const query = `SELECT number FROM threads WHERE ${condition} AND removal IS NULL`;
    return this.db
      .query<{ number: number }, string[]>(query)
      .all(...values)
      .map((row) => row.number);
  }

  /** A thread that somebody has touched leaves the archive, and goes back only if it is finished again. */
  private touch(number: number): void {
    this.db.run("UPDATE threads SET touched_at = ?, archived = 0 WHERE number = ?", [Date.now(), number]);
  }

  private insertMessage(number: number, ordinal: number, { body, author, createdAt }: NewMessage): string {
    const id = ordinal === 0 ? threadId(number) : `${threadId(number)}.${ordinal}`;
    this.db
      .query(
        "INSERT INTO messages (id, thread, ordinal, body, author_kind, author_name, created_at, unread) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
      )
      .run(
        id,
        number,
        ordinal,
        body,
        author.kind,
        author.name,
        createdAt ?? new Date().toISOString(),
        +(author.kind === "agent" && !createdAt),
      );
    return id;
  }
}

export function unknownComment(id: string): Failure {
  return new Failure("not-found", `there is no comment ${id}; list the comments to see their ids`);
}
