import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";

/** The folder that all worktrees of one repository share. */
function commonGitDir(root: string): string {
  const dotGit = join(root, ".git");
  if (statSync(dotGit).isDirectory()) return realpathSync(dotGit);
  const own = resolve(root, readFileSync(dotGit, "utf8").replace("gitdir:", "").trim());
  const pointer = join(own, "commondir");
  return realpathSync(existsSync(pointer) ? resolve(own, readFileSync(pointer, "utf8").trim()) : own);
}

/** Whether two worktrees are of one git repository. It reads git's files, since a hook cannot afford to run git. */
export function sameRepository(root: string, other: string): boolean {
  try {
    return commonGitDir(root) === commonGitDir(other);
  } catch {
    return false;
  }
}
