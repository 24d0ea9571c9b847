// Turns in the database.
import type { Database } from "bun:sqlite";
import type { Stats } from "../../../shared/protocol/index.ts";
import { isOnDisk, type StoredFile, storedOrAbsent } from "../../files/content.ts";
import type { Row } from "../../sources/common/rows.ts";

/** Why a turn's changes may not be exactly its own. */
export type Doubt = "shared" | "late-start" | "unseen-stop";

export interface TurnRow {
  number: number;
  session: number;
  sessionId: string;
  agent: string;
  /** Which of its session's turns it is, by the session's record. */
  mark: string;
  prompt: string;
  startedAt: number;
  startMoment: number;
  endedAt: number | null;
  endMoment: number | null;
  doubt: Doubt | null;
  /** JSON. Missing until its files are counted, just after it ends. */
  stats: string | null;
}

/** What one finished turn did to one file. */
export interface TurnFile {
  turn: number;
  path: string;
  oldPath?: string;
  old?: StoredFile;
  new?: StoredFile;
}

const TURNS = `
  SELECT number, session, coalesce(s.id, '') AS sessionId, agent, mark, prompt, t.started_at AS startedAt,
    start_moment AS startMoment, t.ended_at AS endedAt, end_moment AS endMoment, doubt, stats
  FROM turns t JOIN sessions s ON s.key = session`;

export class TurnRows {
  constructor(private readonly db: Database) {}

  /** Oldest first. */
  latest(count = -1): TurnRow[] {
    return this.where("1 ORDER BY number DESC LIMIT ?", count).reverse();
  }

  between(first: number, last: number): TurnRow[] {
    return this.where("number BETWEEN ? AND ? ORDER BY number", first, last);
  }

  running(): TurnRow[] {
    return this.where("t.ended_at IS NULL");
  }

  uncounted(): TurnRow[] {
    return this.where("stats IS NULL AND t.ended_at IS NOT NULL");
  }

  anyOf(session: number): boolean {
    return this.db.query("SELECT 1 FROM turns WHERE session = ? LIMIT 1").get(session) !== null;
  }

  start(session: number, mark: string, prompt: string, moment: number): number {
    const insert = "INSERT INTO turns (session, mark, prompt, started_at, start_moment) VALUES (?, ?, ?, ?, ?)";
    return Number(this.db.run(insert, [session, mark, prompt, Date.now(), moment]).lastInsertRowid);
  }

  rename({ number }: TurnRow, mark: string, prompt: string): void {
    this.db.run("UPDATE turns SET mark = ?, prompt = ? WHERE number = ?", [mark, prompt, number]);
  }

  end({ number }: TurnRow, moment: number): void {
    this.db.run("UPDATE turns SET ended_at = ?, end_moment = ? WHERE number = ?", [Date.now(), moment, number]);
  }

  /** The first reason stands. */
  doubt(number: number, doubt: Doubt): void {
    this.db.run("UPDATE turns SET doubt = coalesce(doubt, ?) WHERE number = ?", [doubt, number]);
  }

  setFiles({ number }: TurnRow, rows: Iterable<Row>, stats: Stats): void {
    if (this.db.run("UPDATE turns SET stats = ? WHERE number = ?", [JSON.stringify(stats), number]).changes === 0)
      return;
    const insert = this.db.query("INSERT OR REPLACE INTO turn_files VALUES (?, ?, ?, ?, ?, ?, ?)");
    for (const { path, oldPath, old, new: now } of rows) {
      const sides = [old, isOnDisk(now) ? undefined : now].flatMap((side) => [side?.mode ?? null, side?.oid ?? null]);
      insert.run(number, path, oldPath ?? null, ...sides);
    }
  }

  /** Oldest first. */
  filesBetween(first: number, last: number): TurnFile[] {
    return this.filesWhere("turn BETWEEN ? AND ? ORDER BY turn", first, last);
  }

  /** The latest first. */
  filesNamed(paths: string[], most: number): TurnFile[] {
    const named = "path IN (SELECT value FROM json_each(?)) ORDER BY turn DESC LIMIT ?";
    return this.filesWhere(named, JSON.stringify(paths), most);
  }

  /** Returns the first moment that is still needed. */
  forgetOlderThan(time: number): number | undefined {
    this.db.run("DELETE FROM turns WHERE coalesce(ended_at, started_at) < ?", [time]);
    const query = "SELECT min(start_moment) AS first FROM turns";
    return this.db.query<{ first: number | null }, []>(query).get()?.first ?? undefined;
  }

  private where(condition: string, ...values: number[]): TurnRow[] {
    return this.db.query<TurnRow, number[]>(`${TURNS} WHERE ${condition}`).all(...values);
  }

  private filesWhere(condition: string, ...values: (string | number)[]): TurnFile[] {
    type Stored = { turn: number; path: string } & Partial<
      Record<`${"old" | "new"}_${"path" | "mode" | "oid"}`, string>
    >;
    const rows = this.db.query<Stored, typeof values>(`SELECT * FROM turn_files WHERE ${condition}`).all(...values);
    return rows.map((row) => ({
      turn: row.turn,
      path: row.path,
      oldPath: row.old_path ?? undefined,
      old: storedOrAbsent(row.old_mode, row.old_oid),
      new: storedOrAbsent(row.new_mode, row.new_oid),
    }));
  }
}
