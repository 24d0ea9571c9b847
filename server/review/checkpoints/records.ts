import { LruCache } from "../../../shared/lru-cache.ts";
import { storedOrAbsent } from "../../files/content.ts";
import type { CheckpointContent, CheckpointState } from "../../sources/common/source.ts";
import type { Store } from "../../store/store.ts";

/** What a review uses a checkpoint for: the start of "since my last look", of "since the plan", or of the round. */
export type CheckpointLabel = "look" | "plan" | "round";

const MOST_CACHED_FILES = 100_000;

/** Checkpoints in the database. A checkpoint never changes; a label is moved from one to another. */
export class CheckpointRecords {
  private readonly cache = new LruCache<CheckpointState>(MOST_CACHED_FILES);

  constructor(private readonly store: Store) {}

  read(id: number): CheckpointState | undefined {
    const { db } = this.store;
    const cached = this.cache.get(String(id));
    if (cached) return cached;
    const found = db.query<{ base: string | null }, [number]>("SELECT base FROM checkpoints WHERE id = ?").get(id);
    if (!found) return undefined;
    const rows = db
      .query<{ path: string; mode?: string; oid?: string }, [number]>(
        "SELECT * FROM checkpoint_files WHERE checkpoint = ?",
      )
      .all(id);
    const files = new Map(rows.map(({ path, mode, oid }) => [path, storedOrAbsent(mode, oid)]));
    return this.cache.set(
      String(id),
      { kind: "checkpoint", id, base: found.base ?? undefined, files },
      files.size + 100,
    );
  }

  labelled(review: string, label: CheckpointLabel): CheckpointState | undefined {
    const query = "SELECT checkpoint FROM checkpoint_labels WHERE review = ? AND label = ?";
    const found = this.store.db.query<{ checkpoint: number }, [string, string]>(query).get(review, label);
    return found ? this.read(found.checkpoint) : undefined;
  }

  add({ base, files }: CheckpointContent): number {
    const { db } = this.store;
    return this.store.transaction(() => {
      const id = Number(
        db.run("INSERT INTO checkpoints (base, at) VALUES (?, ?)", [base ?? null, Date.now()]).lastInsertRowid,
      );
      const insert = db.query("INSERT INTO checkpoint_files VALUES (?, ?, ?, ?)");
      for (const [path, file] of files) insert.run(id, path, file?.mode ?? null, file?.oid ?? null);
      return id;
    });
  }

  /** The checkpoint's 30 days start again. */
  setLabel(review: string, label: CheckpointLabel, id: number): void {
    this.store.db.run("INSERT OR REPLACE INTO checkpoint_labels VALUES (?, ?, ?)", [review, label, id]);
    this.store.db.run("UPDATE checkpoints SET at = ? WHERE id = ?", [Date.now(), id]);
  }

  /** Moves a label to a new checkpoint, and deletes the one that it leaves unless another label is on that. */
  replace(review: string, label: CheckpointLabel, content: CheckpointContent): void {
    this.store.transaction(() => {
      const left = this.labelled(review, label);
      this.setLabel(review, label, this.add(content));
      if (!left) return;
      const unlabelled = "NOT EXISTS (SELECT 1 FROM checkpoint_labels WHERE checkpoint = ?1)";
      this.store.db.run(`DELETE FROM checkpoints WHERE id = ?1 AND ${unlabelled}`, [left.id]);
      this.cache.delete(String(left.id));
    });
  }

  /** Returns whether there was any. */
  forgetOlderThan(time: number): boolean {
    const forgot = this.store.db.run("DELETE FROM checkpoints WHERE at < ?", [time]).changes > 0;
    if (forgot) this.cache.clear();
    return forgot;
  }

  labelledBases(): Set<string> {
    const query = "SELECT base FROM checkpoint_labels JOIN checkpoints ON id = checkpoint WHERE base IS NOT NULL";
    return new Set(
      this.store.db
        .query<{ base: string }, []>(query)
        .all()
        .map(({ base }) => base),
    );
  }

  copiesInUse(): Set<string> {
    const query = "SELECT DISTINCT oid FROM checkpoint_files WHERE oid IS NOT NULL";
    return new Set(
      this.store.db
        .query<{ oid: string }, []>(query)
        .all()
        .map(({ oid }) => oid),
    );
  }
}
