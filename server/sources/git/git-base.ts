import { readStart } from "../../files/disk.ts";
import { detectBase } from "../../git/base-branch.ts";
import { madeOnBranch } from "../../git/brought-in.ts";
import type { Git } from "../../git/git.ts";
import { readReflog } from "../../git/reflog.ts";
import { isAncestor } from "../../git/revisions.ts";
import { DETACHED } from "../common/source.ts";
import type { BaseOfWork } from "./backend.ts";

const MOST_MERGE_HEAD_BYTES = 4096;

export function gitBase(git: Git): BaseOfWork {
  return {
    commit: async ({ branch }) => (await detectBase(git, branch))?.commit,
    beingMerged: () => readStart(git.gitDir, "MERGE_HEAD", MOST_MERGE_HEAD_BYTES)?.toString().match(/\w+/g) ?? [],
    ownAmong: async (commits, { branch, head = "" }, start) => {
      const log = await readReflog(git, branch === DETACHED ? "HEAD" : `refs/heads/${branch}`);
      // With no reflog, commits that were pushed look just like commits that were pulled.
      if (log.length === 0 && commits.has(head) && (await isAncestor(git, start, head))) return [...commits.keys()];
      return madeOnBranch(log, commits);
    },
  };
}
