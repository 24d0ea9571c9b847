import { LruCache } from "../../../shared/lru-cache.ts";
import type { Pathspec } from "../../../shared/protocol/index.ts";
import type { Lookups } from "../../sources/common/source.ts";

const MOST_PATHSPECS = 8;

/** Narrows lists of files as git would. It asks about each path once, so a save costs nothing. */
export class PathspecFilter {
  private readonly known = new LruCache<Map<string, boolean>>(MOST_PATHSPECS);

  constructor(private readonly lookups: Lookups) {}

  /** A renamed file is kept if either of its names matches. */
  async matching<T extends { path: string; oldPath?: string }>(
    files: T[],
    pathspec: Pathspec | undefined,
  ): Promise<T[]> {
    if (!pathspec) return files;
    const key = JSON.stringify(pathspec);
    const known = this.known.get(key) ?? this.known.set(key, new Map());
    const names = new Set(files.flatMap(({ path, oldPath }) => [path, oldPath ?? path]));
    const unknown = [...names].filter((path) => !known.has(path));
    // With nothing to match, git is still asked at first, so that it can refuse a malformed pattern.
    if (unknown.length > 0 || known.size === 0) {
      const matches = new Set(await this.lookups.pathsMatching(unknown, pathspec));
      for (const path of unknown) known.set(path, matches.has(path));
    }
    return files.filter(({ path, oldPath = path }) => known.get(path) || known.get(oldPath));
  }
}
