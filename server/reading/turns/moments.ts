import type { Database } from "bun:sqlite";
import { type StoredFile, stampOf, storedOrAbsent } from "../../files/content.ts";
import type { CheckpointContent, CheckpointState } from "../../sources/common/source.ts";

type Files = Map<string, StoredFile | undefined>;

/**
 * The working tree at each start and stop of a turn. Unlike a checkpoint, a moment stores only how it differs from the
 * one before, so its cost follows the turn and not the whole uncommitted change.
 */
export class Moments {
  constructor(private readonly db: Database) {}

  /** Returns the latest moment again if nothing has changed. Call it in a transaction. */
  add({ base, files }: CheckpointContent): number {
    const latest = this.db
      .query<{ id: number; base: string | null }, []>("SELECT * FROM moments ORDER BY id DESC LIMIT 1")
      .get();
    const before = this.filesWhere("until IS NULL");
    const differs = (path: string): boolean =>
      before.has(path) !== files.has(path) || stampOf(before.get(path)) !== stampOf(files.get(path));
    const changed = [...new Set([...before.keys(), ...files.keys()])].filter(differs);
    if (latest && latest.base === (base ?? null) && changed.length === 0) return latest.id;
    const id = Number(this.db.run("INSERT INTO moments (base) VALUES (?)", [base ?? null]).lastInsertRowid);
    const close = this.db.query("UPDATE moment_files SET until = ? WHERE path = ? AND until IS NULL");
    const open = this.db.query("INSERT INTO moment_files VALUES (?, ?, ?, ?, NULL)");
    for (const path of changed) {
      close.run(id, path);
      if (files.has(path)) open.run(path, files.get(path)?.mode ?? null, files.get(path)?.oid ?? null, id);
    }
    return id;
  }

  state(id: number): CheckpointState<string> {
    const base = this.db
      .query<{ base: string | null }, [number]>("SELECT base FROM moments WHERE id = ?")
      .get(id)?.base;
    const files = this.filesWhere("since <= ?1 AND coalesce(until, ?1 + 1) > ?1", id);
    return { kind: "checkpoint", id: `moment ${id}`, base: base ?? undefined, files };
  }

  /** Nothing: all of them. */
  forgetBefore(id: number | undefined): void {
    this.db.run("DELETE FROM moments WHERE ?1 IS NULL OR id < ?1", [id ?? null]);
    this.db.run("DELETE FROM moment_files WHERE ?1 IS NULL OR until <= ?1", [id ?? null]);
  }

  copiesInUse(): string[] {
    const query = "SELECT DISTINCT oid FROM moment_files WHERE oid IS NOT NULL";
    return this.db
      .query<{ oid: string }, []>(query)
      .all()
      .map(({ oid }) => oid);
  }

  private filesWhere(condition: string, ...values: number[]): Files {
    const query = `SELECT path, mode, oid FROM moment_files WHERE ${condition}`;
    const rows = this.db.query<{ path: string; mode?: string; oid?: string }, number[]>(query).all(...values);
    return new Map(rows.map(({ path, mode, oid }) => [path, storedOrAbsent(mode, oid)]));
  }
}
