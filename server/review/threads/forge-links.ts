import type { Database } from "bun:sqlite";
import type { Author } from "../../../shared/protocol/index.ts";
import type { Anchor } from "./anchor.ts";

/** A pull request's threads are in a review of their own, which no agent reads, until they are brought to the working tree. */
export const reviewOfPull = (url: string): string => `pull ${url}`;

export interface LinkedThread {
  number: number;
  review: string;
  pull: string | null;
  forgeId: string | null;
  forgeResolved: number;
  resolved: number;
  resolvedByAgent: number;
}

export interface LinkedMessage {
  id: string;
  thread: number;
  createdAt: string;
  forgeId: string | null;
  kind: Author["kind"];
}

const THREADS = `
  SELECT number, review, pull, forge_id AS forgeId, forge_resolved AS forgeResolved, resolved, resolved_by_agent AS resolvedByAgent
  FROM threads WHERE removal IS NULL`;

/** What ties the stored threads and messages to a pull request's. */
export class ForgeLinks {
  constructor(private readonly db: Database) {}

  thread(number: number): LinkedThread | undefined {
    return this.db.query<LinkedThread, [number]>(`${THREADS} AND number = ?`).get(number) ?? undefined;
  }

  threadsOf(url: string): LinkedThread[] {
    return this.db.query<LinkedThread, [string]>(`${THREADS} AND pull = ?`).all(url);
  }

  /** All that could have been posted to this pull request from here, also if it was deleted since. */
  messagesFor(url: string, review: string): LinkedMessage[] {
    const query = `
      SELECT id, thread, created_at AS createdAt, messages.forge_id AS forgeId, author_kind AS kind
      FROM messages JOIN threads ON thread = number WHERE pull = ? OR (pull IS NULL AND review = ?)`;
    return this.db.query<LinkedMessage, [string, string]>(query).all(url, review);
  }

  isPosted(id: string): boolean {
    return this.db.query("SELECT 1 FROM messages WHERE id = ? AND forge_id IS NOT NULL").get(id) !== null;
  }

  isUnshared(id: string): boolean {
    return this.db.query("SELECT 1 FROM messages WHERE id = ? AND timing = 'never'").get(id) !== null;
  }

  linkThread(number: number, url: string, forgeId: string | null): void {
    this.db.run("UPDATE threads SET pull = ?, forge_id = ? WHERE number = ?", [url, forgeId, number]);
  }

  /** It is on the forge, so it is here too, even if it was deleted while its posting was in doubt. */
  linkMessage({ id, thread }: Pick<LinkedMessage, "id" | "thread">, forgeId: string): void {
    this.db.run("UPDATE messages SET forge_id = ?, removal = NULL WHERE id = ?", [forgeId, id]);
    this.db.run("UPDATE threads SET removal = NULL WHERE number = ?", [thread]);
  }

  /** Takes the forge's state if that has changed there. Otherwise a change made here stands, to be posted. */
  noteResolved(number: number, resolved: boolean): void {
    const update = `
      UPDATE threads SET resolved = ?1, resolved_by_agent = 0, forge_resolved = ?1, archived = archived AND ?1
      WHERE number = ?2 AND forge_resolved != ?1`;
    this.db.run(update, [+resolved, number]);
  }

  keepFromAgents(id: string, { forForge }: { forForge: boolean }): void {
    this.db.run("UPDATE messages SET timing = 'never', for_forge = ? WHERE id = ?", [+forForge, id]);
  }

  /** Lets agents have all that the thread holds so far. Returns how many messages that adds. */
  share(number: number): number {
    return this.db.run("UPDATE messages SET timing = 'next-step' WHERE thread = ? AND timing = 'never'", [number])
      .changes;
  }

  reanchor(number: number, review: string, anchor: Anchor): void {
    this.db.run("UPDATE threads SET review = ?, anchor = ?, archived = 0 WHERE number = ?", [
      review,
      JSON.stringify(anchor),
      number,
    ]);
  }
}
