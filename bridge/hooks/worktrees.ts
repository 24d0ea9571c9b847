import { realpathSync } from "node:fs";
import { gitDirsOf } from "../../shared/repository-marks.ts";

const commonGitDir = (root: string): string => realpathSync(gitDirsOf(root).common);

/** Whether two worktrees are of one git repository. It reads git's files, since a hook cannot afford to run git. */
export function sameRepository(root: string, other: string): boolean {
  try {
    return commonGitDir(root) === commonGitDir(other);
  } catch {
    return false;
  }
}
