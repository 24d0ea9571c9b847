import type { Database } from "bun:sqlite";
import type * as z from "zod";

const WRITE_MEMORY_MS = 24 * 60 * 60 * 1000;

/** What a write returns. It is kept as JSON, to answer a retry with. */
type Kept = string | number | boolean | null | object;

/** The review's database. A transaction is on disk when it returns, so answer the client only after it. */
export class Store {
  constructor(readonly db: Database) {}

  transaction<T>(work: () => T): T {
    return this.db.transaction(work)();
  }

  /** Commits a write, unless this write id was committed before: then it returns what that returned. */
  writeOnce<T extends Kept>(writeId: string | undefined, commit: () => T): T {
    return this.transaction(() => {
      const earlier = this.earlierWrite<T>(writeId);
      if (earlier) return earlier.result;
      const result = commit();
      if (writeId)
        this.db.run("INSERT INTO writes VALUES (?, ?, ?)", [writeId, JSON.stringify({ result }), Date.now()]);
      return result;
    });
  }

  /** The same for a write that must read git first. A retry skips that too, as what it read may be gone. */
  async prepareAndWriteOnce<P, T extends Kept>(
    writeId: string | undefined,
    prepare: () => Promise<P>,
    commit: (prepared: P) => T,
  ): Promise<T> {
    const earlier = this.earlierWrite<T>(writeId);
    if (earlier) return earlier.result;
    const prepared = await prepare();
    return this.writeOnce(writeId, () => commit(prepared));
  }

  /** A single stored value, such as the selection. */
  fact<T>(key: string, schema: z.ZodType<T>): T | undefined {
    const row = this.db.query<{ value: string }, [string]>("SELECT value FROM facts WHERE key = ?").get(key);
    return row ? schema.safeParse(JSON.parse(row.value)).data : undefined;
  }

  setFact(key: string, value: Kept): void {
    this.db.run("INSERT OR REPLACE INTO facts VALUES (?, ?)", [key, JSON.stringify(value)]);
  }

  forgetOldWrites(now: number): void {
    this.db.run("DELETE FROM writes WHERE at < ?", [now - WRITE_MEMORY_MS]);
  }

  private earlierWrite<T>(writeId: string | undefined): { result: T } | undefined {
    if (!writeId) return undefined;
    const row = this.db.query<{ result: string }, [string]>("SELECT result FROM writes WHERE id = ?").get(writeId);
    return row ? JSON.parse(row.result) : undefined;
  }
}
