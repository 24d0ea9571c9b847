import { LruCache } from "../../../shared/lru-cache.ts";
import { isOnDisk } from "../../files/content.ts";
import type { LoadedDiff, LoadOptions } from "./file-diff.ts";
import { estimatedBytes } from "./file-diff.ts";
import type { Row } from "./rows.ts";

const MOST_BYTES = 16 * 1024 * 1024;
const ENTRY_BYTES = 512;

/** Keeps the latest diffs, and lets callers share one that is being made. */
export class DiffCache {
  private readonly diffs = new LruCache<{ stamp: string; diff: LoadedDiff }>(MOST_BYTES);
  private readonly loading = new Map<string, Promise<LoadedDiff>>();

  constructor(private readonly compare: (row: Row, options: LoadOptions) => Promise<LoadedDiff>) {}

  clear(): void {
    this.diffs.clear();
  }

  /** Keeps one diff for a file and its old side, so that saves do not pile up. */
  load(row: Row, options: LoadOptions = {}): Promise<LoadedDiff> {
    const key = [row.path, row.old?.oid, isOnDisk(row.new), !options.force, !options.ignoreWhitespace].join("\0");
    const kept = this.diffs.get(key);
    if (kept?.stamp === row.stamp) return Promise.resolve(kept.diff);
    const loading =
      this.loading.get(key + row.stamp) ??
      this.compare(row, options)
        .then((diff) => {
          const bytes =
            estimatedBytes(diff) + (diff.old?.text.length ?? 0) + (diff.new?.text.length ?? 0) + ENTRY_BYTES;
          return this.diffs.set(key, { stamp: row.stamp, diff }, bytes).diff;
        })
        .finally(() => this.loading.delete(key + row.stamp));
    this.loading.set(key + row.stamp, loading);
    return loading;
  }
}
