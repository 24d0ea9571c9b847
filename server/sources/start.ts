// Loaded before the rest of the server, so that git works while the rest loads. Keep its imports few.

import type { Places } from "../../shared/places.ts";
import { Git } from "../git/git.ts";
import type { Status } from "../git/status.ts";
import type { Backend } from "./git/backend.ts";
import { gitBackend } from "./git/git-backend.ts";

export interface StartedSources {
  git: Git;
  backend: Backend;
  initialStatus: Promise<Status>;
}

/** Starts reading the worktree's status, and does not wait for it. */
export function startSources({ root, stateDir }: Places): StartedSources {
  const git = new Git(root, stateDir);
  const backend = gitBackend(git);
  const initialStatus = Promise.all([backend.status(), git.locate()]).then(([status]) => status);
  // A failure belongs to whoever awaits it, which may be later.
  initialStatus.catch(() => {});
  return { git, backend, initialStatus };
}
