import type { Database } from "bun:sqlite";
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../shared/errors.ts";
import { KEPT_MS } from "../../shared/limits.ts";
import { fetchedObjectsDir } from "../../shared/places.ts";
import type { PullRequest } from "../../shared/protocol/index.ts";

export interface StoredPull {
  pull: PullRequest;
  mergeBase: string;
}

export interface PullLook {
  path: string;
  head: string;
  mergeBase: string;
}

/** The loaded pull requests, and what the person has seen of them. */
export class PullRecords {
  constructor(private readonly db: Database) {}

  /** The latest first. */
  all(): StoredPull[] {
    const query = "SELECT details, merge_base AS mergeBase FROM pulls ORDER BY used_at DESC";
    const rows = this.db.query<{ details: string; mergeBase: string }, []>(query).all();
    return rows.map(({ details, mergeBase }) => ({ pull: JSON.parse(details), mergeBase }));
  }

  find(url: string): StoredPull | undefined {
    return this.all().find(({ pull }) => pull.url === url);
  }

  require(url: string): StoredPull {
    const stored = this.find(url);
    if (stored) return stored;
    throw new Failure("not-found", "that pull request is not loaded here; open it with `lookover pr`");
  }

  save({ pull, mergeBase }: StoredPull): void {
    this.db.run("INSERT OR REPLACE INTO pulls VALUES (?, ?, ?, ?)", [
      pull.url,
      JSON.stringify(pull),
      mergeBase,
      Date.now(),
    ]);
  }

  looks(url: string): PullLook[] {
    return this.db
      .query<PullLook, [string]>(
        "SELECT path, head, merge_base AS mergeBase FROM pull_looks WHERE pull = ? ORDER BY path",
      )
      .all(url);
  }

  setSeen({ pull, mergeBase }: StoredPull, path: string, isSeen: boolean): void {
    if (isSeen)
      this.db.run("INSERT OR REPLACE INTO pull_looks VALUES (?, ?, ?, ?)", [pull.url, path, pull.head, mergeBase]);
    else this.db.run("DELETE FROM pull_looks WHERE pull = ? AND path = ?", [pull.url, path]);
  }
}

/** Fetched commits can be fetched again. Threads stay. */
export function pruneFetchedCommits(db: Database, stateDir: string, now: number): void {
  const packs = join(fetchedObjectsDir(stateDir), "pack");
  const isOld = (statSync(packs, { throwIfNoEntry: false })?.mtimeMs ?? now) < now - KEPT_MS;
  if (isOld && !db.query("SELECT 1 FROM pulls WHERE used_at >= ?").get(now - KEPT_MS))
    rmSync(packs, { recursive: true });
}
