// Reads a workspace's `.jj` folder, which is much quicker than asking jj.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { Failure, messageOf } from "../../../shared/errors.ts";
import { readStart } from "../../files/disk.ts";

export interface Layout {
  root: string;
  /** The git directory that holds the commits: `.git` if colocated, and else one inside the main workspace's `.jj`. */
  store: string;
  /** Holds one file for each latest operation, named by its id. */
  operationHeads: string;
  workingCopy: string;
  /** Whether git commands work here too. */
  colocated: boolean;
}

/** In a workspace that was added, `.jj/repo` is a file with the path of the main one's. */
export function readLayout(root: string): Layout {
  const own = join(root, ".jj");
  try {
    const link = join(own, "repo");
    const repo = statSync(link).isFile() ? resolve(own, readFileSync(link, "utf8")) : link;
    return {
      root,
      store: resolve(repo, "store", readFileSync(join(repo, "store/git_target"), "utf8")),
      operationHeads: join(repo, "op_heads/heads"),
      workingCopy: join(own, "working_copy"),
      colocated: existsSync(join(root, ".git")),
    };
  } catch (error) {
    const cause = `cannot find the git store of the Jujutsu workspace ${root} (${messageOf(error)})`;
    throw new Failure("not-found", `${cause}; check that \`jj git root\` works there`);
  }
}

/** The newest operation. There are several after concurrent commands, until the next jj command merges them. */
export function latestOperation({ operationHeads }: Layout): string {
  const age = (id: string): number => statSync(join(operationHeads, id), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const ids = readdirSync(operationHeads).filter((name) => /^[0-9a-f]{64,}$/.test(name));
  return ids.sort((a, b) => age(b) - age(a))[0] ?? "@";
}

/** The start of the `checkout` file, a protocol buffer: field 2, of 64 bytes. */
const OPERATION_FIELD = Buffer.from([0x12, 64]);

/** The operation that last updated the files on disk. In a stale workspace, a later one has moved `@` away from them. */
export function checkedOutOperation({ workingCopy }: Layout): string | undefined {
  const bytes = readStart(workingCopy, "checkout", OPERATION_FIELD.length + 64);
  return bytes?.subarray(0, 2).equals(OPERATION_FIELD) ? bytes.subarray(2).toString("hex") : undefined;
}
