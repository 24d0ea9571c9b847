import type { StoredFile } from "../../files/content.ts";
import { isOnDisk } from "../../files/content.ts";
import type { DiskFile } from "../../files/disk.ts";
import { readStart } from "../../files/disk.ts";
import { isRegular } from "../../files/modes.ts";
import { keepPrivately, prunePrivateObjects, storeBytes, storePrivately } from "../../git/objects.ts";
import { filesInTree } from "../../git/revisions.ts";
import type { FileCopies } from "../common/source.ts";
import type { Backend } from "./backend.ts";
import { GitCheckpointBases } from "./checkpoint-bases.ts";
import { retryingTornReads } from "./live-listing.ts";
import type { LiveStatus } from "./live-status.ts";

/** Copies go to Lookover's own object directory, converted as `git add` would convert them. */
export function gitCopies(status: LiveStatus, backend: Backend): FileCopies {
  const { git } = status;
  const bases = new GitCheckpointBases(status, backend);
  return {
    copyAll: () =>
      retryingTornReads(async () => {
        await status.refresh();
        const base = status.position.head;
        const files = new Map<string, StoredFile | undefined>();
        const onDisk: DiskFile[] = [];
        for (const [path, { work, skipped }] of status.dirty.all) {
          if (skipped) continue;
          if (!isOnDisk(work)) files.set(path, work);
          else if (!isRegular(work.mode) || readStart(git.root, path, 0)) onDisk.push(work);
        }
        for (const [path, stored] of await storePrivately(git, onDisk)) files.set(path, stored);
        return { base, files };
      }),
    copy: async (content) => {
      if (isOnDisk(content)) return (await storePrivately(git, [content])).get(content.path);
      await keepPrivately(git, content);
      return content;
    },
    store: (bytes) => storeBytes(git, bytes),
    inCommit: async (commit, path) => (await filesInTree(git, commit, [path])).get(path),
    bases,
    hasCommit: (id) => bases.isReadable(id),
    prune: (wanted) => {
      const merged = bases.contentsInUse();
      if (merged) prunePrivateObjects(git, wanted.union(merged));
    },
  };
}
