import type { Database } from "bun:sqlite";

/** A file's change from one content to another. */
export interface FileChange {
  path: string;
  before: string;
  content: string;
}

/** `approved`: it was shown when the review was sent as an approval. */
export type Sighting = "marked" | "approved" | "shown";

/** In a mark of format 1, for any content. */
const ANYTHING = "*";
/** Bounds the search of one file's history. */
const MOST_STEPS = 200;

/** What the person has been shown in one review, and what they have marked. */
export class ViewedRecords {
  constructor(
    private readonly db: Database,
    readonly review: string,
  ) {}

  isEmpty(): boolean {
    return this.db.query("SELECT 1 FROM viewed_files WHERE review = ? AND marked").get(this.review) === null;
  }

  has(path: string, as: "marked" | "shown"): boolean {
    const query = "SELECT 1 FROM viewed_files WHERE review = ? AND path = ? AND marked >= ?";
    return this.db.query(query).get(this.review, path, +(as === "marked")) !== null;
  }

  /** Whether changes that were shown lead from one content to the other, as a file's commits do when each was viewed. */
  leadsTo({ path, before, content }: FileChange, lastStep: "marked" | "shown"): boolean {
    const steps = this.db.query<{ before: string }, [string, string, string, number]>(
      "SELECT before FROM viewed_files WHERE review = ? AND path = ? AND content = ? AND marked >= ?",
    );
    // A set visits what is added to it on the way.
    const reached = new Set([content]);
    for (const later of reached) {
      for (const step of steps.all(this.review, path, later, +(lastStep === "marked" && later === content))) {
        if (step.before === before || (step.before === ANYTHING && later === content)) return true;
        if (reached.size < MOST_STEPS) reached.add(step.before);
      }
    }
    return false;
  }

  latestMark(path: string): { before: string; content: string; changedLines: number | null } | null {
    const query = `SELECT before, content, changed_lines AS changedLines FROM viewed_files
      WHERE review = ? AND path = ? AND marked ORDER BY accepted_at DESC LIMIT 1`;
    return this.db
      .query<{ before: string; content: string; changedLines: number | null }, [string, string]>(query)
      .get(this.review, path);
  }

  add({ path, before, content }: FileChange, sighting: Sighting, changedLines?: number): void {
    const upsert = `INSERT INTO viewed_files VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT DO UPDATE SET
      marked = max(marked, ?5), changed_lines = coalesce(?6, changed_lines), at = ?7, accepted_at = coalesce(?8, accepted_at)`;
    const [now, marked] = [Date.now(), +(sighting === "marked")];
    const acceptedAt = sighting === "shown" ? null : now;
    this.db.query(upsert).run(this.review, path, content, before, marked, changedLines ?? null, now, acceptedAt);
  }

  /** Forgets every change that ends in this content. */
  remove({ path, content }: FileChange): void {
    this.db.run("DELETE FROM viewed_files WHERE review = ? AND path = ? AND content = ?", [this.review, path, content]);
  }

  hasBlock(path: string, key: string): boolean {
    const query = "SELECT 1 FROM viewed_blocks WHERE review = ? AND path = ? AND key = ?";
    return this.db.query(query).get(this.review, path, key) !== null;
  }

  hasBlocks(path: string): boolean {
    return this.db.query("SELECT 1 FROM viewed_blocks WHERE review = ? AND path = ?").get(this.review, path) !== null;
  }

  setBlock(path: string, key: string, viewed: boolean): void {
    if (viewed) this.db.query("REPLACE INTO viewed_blocks VALUES (?, ?, ?, ?)").run(this.review, path, key, Date.now());
    else
      this.db.query("DELETE FROM viewed_blocks WHERE review = ? AND path = ? AND key = ?").run(this.review, path, key);
  }

  removeBlocks(path: string): void {
    this.db.run("DELETE FROM viewed_blocks WHERE review = ? AND path = ?", [this.review, path]);
  }

  addApproval(ofEveryFile: boolean): void {
    this.db.run("REPLACE INTO sent_looks VALUES (?, ?, ?)", [this.review, Date.now(), +ofEveryFile]);
  }

  approvedSince(time: number): boolean {
    return this.db.query("SELECT 1 FROM sent_looks WHERE review = ? AND at >= ?").get(this.review, time) !== null;
  }

  acceptedSince(path: string, time: number): boolean {
    const query = `SELECT 1 FROM viewed_files WHERE review = ?1 AND path = ?2 AND accepted_at >= ?3
      UNION ALL SELECT 1 FROM sent_looks WHERE review = ?1 AND at >= ?3 AND of_every_file`;
    return this.db.query(query).get(this.review, path, time) !== null;
  }

  /** Copies another review's marks on some files, or on all. */
  copyFrom(review: string, paths?: string[]): void {
    const tables = {
      viewed_files: "content, before, marked, changed_lines, at, accepted_at",
      viewed_blocks: "key, at",
    };
    for (const [table, columns] of Object.entries(tables))
      this.db.run(
        `INSERT OR IGNORE INTO ${table} SELECT ?1, path, ${columns} FROM ${table}
         WHERE review = ?2 AND (?3 IS NULL OR path IN (SELECT value FROM json_each(?3)))`,
        [this.review, review, paths ? JSON.stringify(paths) : null],
      );
  }
}

export function forgetViewedBefore(db: Database, time: number): void {
  for (const table of ["viewed_files", "viewed_blocks", "sent_looks"])
    db.run(`DELETE FROM ${table} WHERE at < ?`, [time]);
}
