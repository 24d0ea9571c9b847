import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { KEPT_MS } from "../../shared/limits.ts";
import { type Places, rootFile } from "../../shared/places.ts";
import { isInUse } from "../../shared/repository-marks.ts";

const missingSinceFile = (stateDir: string): string => join(stateDir, "missing-since");

export function labelStateDir({ stateDir, root }: Places): void {
  if (!existsSync(rootFile(stateDir))) writeFileSync(rootFile(stateDir), root);
  rmSync(missingSinceFile(stateDir), { force: true });
}

/** The 30 days count from when a worktree was first found missing: it may only be on a disk that is unplugged. */
export function pruneDeletedWorktrees(worktreesDir: string, now: number): void {
  for (const name of readdirSync(worktreesDir)) {
    const stateDir = join(worktreesDir, name);
    const root = existsSync(rootFile(stateDir)) && readFileSync(rootFile(stateDir), "utf8");
    if (!root) continue;
    const mark = missingSinceFile(stateDir);
    const missingSince = existsSync(mark) && Number(readFileSync(mark, "utf8"));
    if (isInUse(stateDir)) rmSync(mark, { force: true });
    else if (!missingSince) writeFileSync(mark, String(now));
    else if (now - missingSince > KEPT_MS) rmSync(stateDir, { recursive: true, force: true });
  }
  const marksDir = join(dirname(worktreesDir), "marks");
  for (const mark of existsSync(marksDir) ? readdirSync(marksDir) : [])
    if (!existsSync(join(worktreesDir, readFileSync(join(marksDir, mark), "utf8")))) rmSync(join(marksDir, mark));
}
