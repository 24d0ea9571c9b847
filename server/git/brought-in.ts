// Which commits of the base a rebase, a merge or a pull has brought into the work.
import type { Git } from "./git.ts";
import type { ReflogEntry } from "./reflog.ts";

/** A stretch of the base's history. */
export interface Stretch {
  from: string;
  to: string;
}

/** The commits in a stretch, newest first, each with its parents. */
export type Commits = ReadonlyMap<string, string[]>;

function firstParents(commits: Commits, tip: string, until?: string): string[] {
  const line: string[] = [];
  for (let at: string | undefined = tip; at && at !== until && commits.has(at); at = commits.get(at)?.[0])
    line.push(at);
  return line;
}

/** Those of the commits that a branch's reflog shows to have been made on it, or to have been there when it was made. */
export function madeOnBranch(log: ReflogEntry[], commits: Commits): string[] {
  return log.flatMap(({ commit, message }) => {
    const onto = /finish(?:ed|\)): .* onto ([0-9a-f]+)$/.exec(message)?.[1];
    if (onto || message === "branch: Created from HEAD") return firstParents(commits, commit, onto);
    return commits.has(commit) && /^(commit|cherry-pick|revert|am)\b/.test(message) ? commit : [];
  });
}

/**
 * What `heads` have of the base that `start` did not, oldest first. The work's own commits get into the base too, by
 * a push or a merge, and are left out. If they cannot be told apart, nothing counts as the base's.
 */
export async function broughtIn(
  git: Git,
  { base, start, heads }: { base: string; start: string; heads: string[] },
  ownAmong: (commits: Commits) => Promise<string[]>,
): Promise<Stretch[]> {
  const forkOf = (...commits: string[]): Promise<string> =>
    git.line(["merge-base", base, ...commits], { accept: [1, 128] });
  const [from, to] = await Promise.all([forkOf(start), forkOf(...heads)]);
  if (!from || !to || from === to) return [];
  const lines = (await git.line(["rev-list", "--parents", to, `^${from}`, "--"])).split("\n").filter(Boolean);
  const commits = new Map(lines.map((line) => line.split(" ")).map(([id = "", ...parents]) => [id, parents]));
  // The work went back to an older base. What it lost on the way may have been its own.
  if (commits.size === 0) return [];
  const own = new Set(await ownAmong(commits));
  const line = firstParents(commits, to).reverse();
  if (!own.isSubsetOf(new Set(line))) return [];
  const stretches: Stretch[] = [];
  for (const [at, commit] of line.entries()) {
    if (own.has(commit)) continue;
    const [before = from, last] = [line[at - 1], stretches.at(-1)];
    if (last?.to === before) last.to = commit;
    else stretches.push({ from: before, to: commit });
  }
  return stretches;
}
