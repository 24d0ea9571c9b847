import type { Store } from "../store/store.ts";
import type { Source, WorktreeSource } from "./common/source.ts";
import { FilesSource } from "./files/files-source.ts";
import { PlainFolder } from "./files/plain-folder.ts";
import { GitSource } from "./git/git-source.ts";
import { PatchSource } from "./patch/patch-source.ts";
import type { StartedSources } from "./start.ts";

/** The sources of one server. */
export interface Sources {
  worktree: WorktreeSource;
  patches: PatchSource;
  files: FilesSource;
  /** A scope goes to the one that offers its kind. */
  all: Source[];
}

export async function openSources({ git, repository, stateDir }: StartedSources, store: Store): Promise<Sources> {
  const worktree = repository
    ? await GitSource.open(git, repository.backend, repository.initialStatus)
    : new PlainFolder(git);
  const patches = new PatchSource(store);
  const files = new FilesSource(git, stateDir);
  return { worktree, patches, files, all: [worktree, patches, files] };
}
