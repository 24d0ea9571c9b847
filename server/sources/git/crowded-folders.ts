/** A folder stands for the one above it if it holds this much of that one's files. */
const NEARLY_ALL = 0.9;

/** The folder that accounts for most of these files. Nothing if they lie at the top. */
function mostCrowded(paths: readonly string[]): { folder: string; paths: string[] } | undefined {
  let found: { folder: string; paths: string[] } | undefined;
  for (;;) {
    const start = found ? found.folder.length + 1 : 0;
    const inside = found?.paths ?? paths;
    const byChild = Map.groupBy(inside, (path) => path.slice(0, Math.max(path.indexOf("/", start), 0)));
    byChild.delete("");
    const [folder, held] = [...byChild].sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
    if (!folder || !held || (found && held.length < NEARLY_ALL * inside.length)) return found;
    found = { folder, paths: held };
  }
}

/**
 * Cuts untracked files down to a limit by leaving out the fullest folders, each with its count. Those are most likely
 * build output or dependencies, and the person's own new file is elsewhere.
 */
export function withoutCrowdedFolders(
  paths: string[],
  limit: number,
): { listed: string[]; folders: Map<string, number> } {
  const folders = new Map<string, number>();
  let listed = paths;
  while (listed.length > limit) {
    const crowded = mostCrowded(listed);
    // Leaving out many small folders would hide more than it explains.
    if (!crowded || crowded.paths.length * 100 < limit) break;
    folders.set(crowded.folder, crowded.paths.length);
    listed = listed.filter((path) => !path.startsWith(`${crowded.folder}/`));
  }
  return { listed: listed.slice(0, limit), folders };
}
