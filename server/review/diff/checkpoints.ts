import { type Stored, storedOrAbsent } from "../../git/objects.ts";
import type { Store } from "../../store/store.ts";

export type CheckpointKind = "look" | "plan";

/** The working tree at some moment. */
export interface Checkpoint {
  /** Nothing before the first commit. */
  base?: string;
  /** What differed from that commit; nothing for a file that was absent. */
  files: Map<string, Stored | undefined>;
}

/** Each branch's checkpoints. Their blobs are in the private object directory. */
export class Checkpoints {
  /** Grows with every write. */
  revision = 0;

  constructor(private readonly store: Store) {}

  read(branch: string, kind: CheckpointKind): Checkpoint | undefined {
    const found = this.find(branch, kind);
    if (!found) return undefined;
    const files = this.store.db
      .query<{ path: string; mode?: string; oid?: string }, [number]>(
        "SELECT * FROM checkpoint_files WHERE checkpoint = ?",
      )
      .all(found.id);
    return {
      base: found.base ?? undefined,
      files: new Map(files.map(({ path, mode, oid }) => [path, storedOrAbsent(mode, oid)])),
    };
  }

  replace(branch: string, kind: CheckpointKind, checkpoint: Checkpoint): void {
    this.store.transaction(() => {
      this.store.db.run("DELETE FROM checkpoints WHERE branch = ? AND kind = ?", [branch, kind]);
      this.amend(branch, kind, checkpoint);
    });
  }

  /** Sets some files. The base counts only if the branch has no such checkpoint yet. */
  amend(branch: string, kind: CheckpointKind, { base, files }: Checkpoint): void {
    const { db } = this.store;
    this.store.transaction(() => {
      db.run(
        "INSERT INTO checkpoints (branch, kind, base, at) VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET at = excluded.at",
        [branch, kind, base ?? null, Date.now()],
      );
      const id = this.find(branch, kind)?.id ?? null;
      const insert = db.query("INSERT OR REPLACE INTO checkpoint_files VALUES (?, ?, ?, ?)");
      for (const [path, file] of files) insert.run(id, path, file?.mode ?? null, file?.oid ?? null);
    });
    this.revision++;
  }

  /** Takes files back to what the checkpoint's commit holds. */
  forgetFiles(branch: string, kind: CheckpointKind, paths: string[]): void {
    const id = this.find(branch, kind)?.id ?? null;
    for (const path of paths)
      this.store.db.run("DELETE FROM checkpoint_files WHERE checkpoint = ? AND path = ?", [id, path]);
    this.revision++;
  }

  forgetOlderThan(time: number): boolean {
    const forgot = this.store.db.run("DELETE FROM checkpoints WHERE at < ?", [time]).changes > 0;
    if (forgot) this.revision++;
    return forgot;
  }

  blobsInUse(): Set<string> {
    const rows = this.store.db
      .query<{ oid: string }, []>("SELECT oid FROM checkpoint_files WHERE oid IS NOT NULL")
      .all();
    return new Set(rows.map(({ oid }) => oid));
  }

  private find(branch: string, kind: CheckpointKind): { id: number; base: string | null } | null {
    return this.store.db
      .query<{ id: number; base: string | null }, [string, string]>(
        "SELECT id, base FROM checkpoints WHERE branch = ? AND kind = ?",
      )
      .get(branch, kind);
  }
}
