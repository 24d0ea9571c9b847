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
  /** What the last `copyAll` copied. A file that has not been saved since is not read again. */
  let copied = new Map<DiskFile, StoredFile>();
  return {
    copyAll: () =>
      retryingTornReads(async () => {
        await status.refresh();
        const base = status.position.head;
        const files = new Map<string, StoredFile | undefined>();
        const onDisk: DiskFile[] = [];
        const kept: typeof copied = new Map();
        for (const [path, { work, skipped }] of status.dirty.all) {
          if (skipped) continue;
          const earlier = isOnDisk(work) && copied.get(work);
          if (!isOnDisk(work)) files.set(path, work);
          else if (earlier) kept.set(work, earlier);
          else if (!isRegular(work.mode) || readStart(git.root, path, 0)) onDisk.push(work);
        }
        const fresh = await storePrivately(git, onDisk);
        for (const file of onDisk) {
          const stored = fresh.get(file.path);
          if (stored) kept.set(file, stored);
        }
        for (const [{ path }, stored] of kept) files.set(path, stored);
        copied = kept;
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
      copied = new Map([...copied].filter(([, { oid }]) => wanted.has(oid)));
      const merged = bases.contentsInUse();
      if (merged) prunePrivateObjects(git, wanted.union(merged));
    },
  };
}
