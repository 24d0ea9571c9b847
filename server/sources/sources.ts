import type { Store } from "../store/store.ts";
import type { Source, WorktreeSource } from "./common/source.ts";
import { GitSource } from "./git/git-source.ts";
import { PatchSource } from "./patch/patch-source.ts";
import type { StartedSources } from "./start.ts";

/** The sources of one server. */
export interface Sources {
  worktree: WorktreeSource;
  patches: PatchSource;
  /** A scope goes to the one that offers its kind. */
  all: Source[];
}

export async function openSources({ git, backend, initialStatus }: StartedSources, store: Store): Promise<Sources> {
  const worktree = await GitSource.open(git, backend, initialStatus);
  const patches = new PatchSource(store);
  return { worktree, patches, all: [worktree, patches] };
}
