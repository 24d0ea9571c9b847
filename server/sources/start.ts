// Loaded before the rest of the server, so that git works while the rest loads. Keep its imports few.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../shared/errors.ts";
import type { Places } from "../../shared/places.ts";
import { isJujutsuWorkspace, isRepositoryRoot } from "../../shared/places.ts";
import { Git } from "../git/git.ts";
import type { Status } from "../git/status.ts";
import type { Backend } from "./git/backend.ts";
import { gitBackend } from "./git/git-backend.ts";

export interface StartedSources {
  git: Git;
  stateDir: string;
  /** Nothing in a folder that is in no repository. */
  repository?: { backend: Backend; initialStatus: Promise<Status> };
}

/** `.jj` comes before `.git`. Without jj itself, a colocated repository is read as the git repository that it also is. */
async function chooseBackend({ root, stateDir }: Places): Promise<{ git: Git; backend: Backend }> {
  if (isJujutsuWorkspace(root)) {
    const program = (await import("./jujutsu/jj.ts")).findJj();
    if (program) {
      const backend = new (await import("./jujutsu/jujutsu-backend.ts")).JujutsuBackend(program, root, stateDir);
      return { git: backend.git, backend };
    }
    if (!existsSync(join(root, ".git")))
      throw new Failure(
        "unavailable",
        `${root} is a Jujutsu workspace, and jj was not found on PATH; install jj and try again`,
      );
  }
  const git = new Git(root, stateDir);
  return { git, backend: gitBackend(git) };
}

/** Starts reading the worktree's status, and does not wait for it. */
export async function startSources(places: Places): Promise<StartedSources> {
  const { root, stateDir } = places;
  if (!isRepositoryRoot(root)) return { git: new Git(root, stateDir), stateDir };
  const { git, backend } = await chooseBackend(places);
  const initialStatus = Promise.all([backend.status(), git.locate()]).then(([status]) => status);
  // A failure belongs to whoever awaits it, which may be later.
  initialStatus.catch(() => {});
  return { git, stateDir, repository: { backend, initialStatus } };
}
