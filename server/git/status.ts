import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { StoredFile } from "../files/content.ts";
import { storedOrAbsent } from "../files/content.ts";
import { MODES } from "../files/modes.ts";
import { literalPathspec } from "../files/names.ts";
import type { Git } from "./git.ts";
import { filesInTree } from "./revisions.ts";

/** A tracked file that is not the same in HEAD, the index and the working tree. */
export interface TrackedStatus {
  path: string;
  head?: StoredFile;
  index?: StoredFile;
  /** Nothing if git sees no working file. */
  workMode?: string;
  /** Whether git found the working file different from the index. */
  edited: boolean;
  conflicted: boolean;
  /** The commit that an edited submodule is at, with `-dirty` if it has uncommitted work. */
  submodule?: string;
}

export interface Status {
  head?: string;
  /** Nothing if HEAD is detached. */
  branch?: string;
  tracked: TrackedStatus[];
  /** A nested repository ends in a slash. */
  untracked: string[];
  /** Files and whole folders. */
  ignored: string[];
}

/** In both algorithms, since the first status may come before git has said which is in use. */
const EMPTY_BLOBS = (["sha1", "sha256"] as const).map((name) => Bun.CryptoHasher.hash(name, "blob 0\0", "hex"));

function trackedStatus(record: string): TrackedStatus {
  const conflicted = record.startsWith("u");
  const parts = record.split(" ");
  const path = parts.slice(conflicted ? 10 : 8).join(" ");
  // In a conflict, stage 2 is our side.
  const head = conflicted ? storedOrAbsent(parts[4], parts[8]) : storedOrAbsent(parts[3], parts[6]);
  const workMode = parts[conflicted ? 6 : 5];
  return {
    path,
    head,
    index: conflicted ? head : storedOrAbsent(parts[4], parts[7]),
    workMode: workMode === MODES.absent ? undefined : workMode,
    edited: record[3] !== ".",
    conflicted,
    submodule: record[7] === "M" ? "-dirty" : "",
  };
}

/**
 * `git status` does not always name HEAD's file. Our side of a conflict may hold staged work, and a removed file that
 * was only intended to be added is given as an empty one in HEAD.
 */
async function correctHeads(git: Git, { head, tracked }: Status): Promise<void> {
  const doubtful = tracked.filter(
    (entry) => entry.conflicted || (!entry.workMode && EMPTY_BLOBS.includes(entry.head?.oid ?? "")),
  );
  const inHead = await filesInTree(
    git,
    head,
    doubtful.map(({ path }) => path),
  );
  // Where they renamed a file that we edited, our side is HEAD's file under its old name.
  for (const entry of doubtful) entry.head = inHead.get(entry.path) ?? (entry.conflicted ? entry.head : undefined);
}

/** The whole worktree's status, or that of some files and folders. */
export async function readStatus(git: Git, paths: string[] = []): Promise<Status> {
  const output = await git.text([
    ...["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"],
    ...["--untracked-files=all", "--ignored=matching", "--ignore-submodules=untracked"],
    ...["--", ...paths.map(literalPathspec)],
  ]);
  const status: Status = { tracked: [], untracked: [], ignored: [] };
  for (const record of output.split("\0")) {
    if (record[0] === "1" || record[0] === "u") status.tracked.push(trackedStatus(record));
    else if (record[0] === "?") status.untracked.push(record.slice(2));
    else if (record[0] === "!") status.ignored.push(record.slice(2).replace(/\/$/, ""));
    else if (record.startsWith("# branch.head ") && !record.endsWith(" (detached)"))
      status.branch = record.slice("# branch.head ".length);
    else if (record.startsWith("# branch.oid ")) status.head = /[0-9a-f]{40,}/.exec(record)?.[0];
  }
  await correctHeads(git, status);
  for (const entry of status.tracked) {
    if (entry.workMode !== MODES.submodule || !entry.edited) continue;
    const commit = await git.line(["rev-parse", "--verify", "--quiet", "HEAD"], {
      cwd: join(git.root, entry.path),
      accept: [1, 128],
    });
    entry.submodule = commit + entry.submodule;
  }
  return status;
}

/** The branch that a detached HEAD is rebasing. HEAD is read last, as the rebase may have just ended. */
export function branchBehindDetachedHead(git: Git): string | undefined {
  for (const file of ["rebase-merge/head-name", "rebase-apply/head-name", "HEAD"]) {
    try {
      const name = /refs\/heads\/([^.].*)/.exec(readFileSync(join(git.gitDir, file), "utf8"))?.[1];
      if (name) return name;
    } catch {
      // No rebase of this kind is under way.
    }
  }
  return undefined;
}
