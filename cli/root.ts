// Which folder's review a command is about.

import { existsSync } from "node:fs";
import { requireRepository, rootAround } from "../shared/places.ts";
import { realPath } from "../shared/system/system.ts";
import { tell } from "./output.ts";

/** For the worktree's own changes. */
export function repositoryRoot(): string {
  const root = requireRepository(".");
  const named = process.env.GIT_WORK_TREE;
  if (named && existsSync(named) && realPath(named) !== root)
    tell(`GIT_DIR and GIT_WORK_TREE are not followed; this is the review of ${root}`);
  return root;
}

/** For a patch or a comparison, which need no repository. Without one, the review belongs to the current folder. */
export const rootOrFolder = (): string => rootAround(".") ?? realPath(".");
