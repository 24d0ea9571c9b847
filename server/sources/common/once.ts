import type { LruCache } from "../../../shared/lru-cache.ts";

/** Shares one result for a key. A failure is not kept. */
export function once<T>(cache: LruCache<Promise<unknown>>, key: string, make: () => Promise<T>): Promise<T> {
  const kept = cache.get(key);
  if (kept) return kept as Promise<T>;
  const made = make();
  cache.set(key, made);
  made.catch(() => cache.delete(key));
  return made;
}
