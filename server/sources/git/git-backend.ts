import { join } from "node:path";
import { Failure } from "../../../shared/errors.ts";
import { branchPoint } from "../../git/base-branch.ts";
import type { Git } from "../../git/git.ts";
import type { CommitRange } from "../../git/revisions.ts";
import { resolveRange } from "../../git/revisions.ts";
import { branchBehindDetachedHead, readStatus } from "../../git/status.ts";
import type { ResolvedScope, ScopeResolvers, State } from "../common/source.ts";
import { DETACHED, HEAD, WORKING_TREE } from "../common/source.ts";
import type { Backend, BackendHost } from "./backend.ts";
import { withShortIds } from "./backend.ts";
import { gitBase } from "./git-base.ts";

const INDEX: State = { kind: "index" };

export function commitScope(revision: string, { from, to, subject }: CommitRange): ResolvedScope {
  const single = subject !== undefined;
  return {
    from: { kind: "commit", id: from },
    to: { kind: "commit", id: to },
    label: single ? `Commit ${to.slice(0, 7)} ${subject}`.trimEnd() : `Commits ${withShortIds(revision)}`,
    pinned: { kind: "commit", revision: single ? to : `${from}..${to}` },
  };
}

function gitScopes(git: Git, host: BackendHost): ScopeResolvers {
  return {
    worktree: () => ({ from: HEAD, to: WORKING_TREE, label: "Working tree" }),
    staged: () => ({ from: HEAD, to: INDEX, label: "Staged changes" }),
    unstaged: () => ({ from: INDEX, to: WORKING_TREE, label: "Unstaged changes" }),
    branch: async ({ base: given }) => {
      const { head, branch } = host.position();
      if (!head)
        throw new Failure(
          "not-found",
          "this branch has no commits yet, so it has no base; review the working tree instead",
        );
      const { base, commit } = await host.named(`base ${given ?? ""}`, () => branchPoint(git, branch, given));
      return { from: { kind: "commit", id: commit }, to: WORKING_TREE, label: `Branch against ${base}` };
    },
    commit: async ({ revision }) =>
      commitScope(revision, await host.named(`range ${revision}`, () => resolveRange(git, revision))),
  };
}

export function gitBackend(git: Git): Backend {
  return {
    description: "a git repository",
    base: gitBase(git),
    scopes: (host) => gitScopes(git, host),
    status: (paths) => readStatus(git, paths),
    positionOf: ({ head, branch }) => {
      const rebased = branch ? undefined : branchBehindDetachedHead(git);
      return rebased ? { head, branch: rebased, isRebasing: true } : { head, branch: branch ?? DETACHED };
    },
    watch: async (watcher) => {
      const { gitDir, commonDir } = git;
      for (const dir of new Set([gitDir, commonDir])) {
        watcher.watchMetadata(dir, (name) => {
          if (name === "packed-refs") watcher.listener.refsMoved();
          else if (["HEAD", "index", "config"].includes(name)) watcher.listener.touched();
        });
        await watcher.watchRefs(join(dir, "reftable"));
      }
      watcher.watchMetadata(join(commonDir, "info"), () => watcher.listener.touched());
      await watcher.watchRefs(join(commonDir, "refs"));
    },
  };
}
