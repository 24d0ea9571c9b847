import type { Result, Scope } from "../../shared/protocol/index.ts";
import { pullOf, sidesOf } from "../../shared/sides.ts";
import type { Scopes } from "../review/scopes/scopes.ts";
import type { WorktreeSource } from "../sources/common/source.ts";

const MOST_COMMITS = 500;

export async function listCommits(
  scopes: Scopes,
  source: WorktreeSource,
  given: Scope,
): Promise<Result<"commit/list">> {
  const scope: Scope = sidesOf(given).old === "commit" ? given : { kind: "branch" };
  const { from, to, label } = await scopes.resolve(scope);
  const last = to.kind === "commit" ? to.id : source.position.head;
  if (from.kind !== "commit" || !last) return { label, commits: [], earlier: 0 };
  const { commits, earlier } = await source.lookups.commitsBetween(from.id, last, MOST_COMMITS);
  return {
    label,
    earlier,
    commits: commits.map((commit) => ({
      ...commit,
      scope: { kind: "commit", revision: commit.id, pull: pullOf(scope) },
    })),
  };
}
