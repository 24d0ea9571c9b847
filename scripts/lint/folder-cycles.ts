import { posix } from "node:path";

/** One file's import of another. Both paths are relative to the project. */
export interface Import {
  from: string;
  to: string;
}

/** The relative paths in `import`, `import type`, `export … from` and `import()`. Bun's own scanner leaves types out. */
const RELATIVE_IMPORT = /\b(?:from|import)\s*\(?\s*"(\.\.?\/[^"]+)"/g;

export function importsOf(file: string, source: string): Import[] {
  const paths = source.matchAll(RELATIVE_IMPORT).map(([, path = ""]) => posix.join(posix.dirname(file), path));
  return [...paths].map((to) => ({ from: file, to }));
}

/**
 * The two entries of one folder that an import goes between: for `a/b/x.ts` and `a/c.ts` they are `a/b/` and `a/c.ts`.
 * A folder's name ends in a slash.
 */
function siblingsOf({ from, to }: Import): Import {
  let parted = 0;
  while (parted < from.length && from[parted] === to[parted]) parted++;
  const entry = (path: string): string => path.slice(0, path.indexOf("/", parted) + 1 || undefined);
  return { from: entry(from), to: entry(to) };
}

/**
 * For each folder that leads back to itself, through other folders or the files beside it, the imports of the shortest
 * way round. Files of one folder may import each other.
 */
export function folderCycles(imports: readonly Import[]): Import[][] {
  const edges = new Map<string, Map<string, Import>>();
  for (const each of imports) {
    const { from, to } = siblingsOf(each);
    edges.set(from, (edges.get(from) ?? new Map<string, Import>()).set(to, each));
  }
  const cycles = new Map<string, Import[]>();
  for (const folder of [...edges.keys()].filter((entry) => entry.endsWith("/"))) {
    // A breadth-first search: a Map's iterator also visits what is added on the way.
    const routes = new Map<string, Import[]>(
      edges
        .get(folder)
        ?.entries()
        .map(([to, via]) => [to, [via]]),
    );
    for (const [entry, route] of routes) {
      for (const [to, via] of edges.get(entry) ?? []) if (!routes.has(to)) routes.set(to, [...route, via]);
    }
    const cycle = routes.get(folder);
    if (cycle) cycles.set(String(cycle.map(({ from }) => from).sort()), cycle);
  }
  return [...cycles.values()];
}
