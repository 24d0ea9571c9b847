import type { Places } from "../../shared/places.ts";
import { Git } from "./git.ts";
import { readStatus, type Status } from "./status.ts";

export interface FirstLook {
  git: Git;
  status: Promise<Status>;
}

/** Sets git to finding the repository and its status, and does not wait for it. */
export function firstLook({ root, stateDir }: Places): FirstLook {
  const git = new Git(root, stateDir);
  const status = Promise.all([readStatus(git), git.locate()]).then(([found]) => found);
  // A failure belongs to whoever awaits it, which may be later.
  status.catch(() => {});
  return { git, status };
}
