import { Failure } from "../../../shared/errors.ts";
import { KEPT_MS } from "../../../shared/limits.ts";
import { SerialQueue } from "../../../shared/serial-queue.ts";
import { contentId, lookAt, type OnDisk, readStart } from "../../git/disk.ts";
import { isRegular } from "../../git/modes.ts";
import { keepPrivately, prunePrivateObjects, type Stored, storePrivately } from "../../git/objects.ts";
import type { Store } from "../../store/store.ts";
import type { BranchChange } from "./branches.ts";
import type { CheckpointKind, Checkpoints } from "./checkpoints.ts";
import { isOnDisk } from "./dirty-files.ts";
import { despiteSaves } from "./live-listing.ts";
import type { Row } from "./rows.ts";
import type { WorkingTree } from "./working-tree.ts";

export const changedMeanwhile = (path: string): Failure =>
  new Failure("conflict", `${path} has changed since it was shown; look at it again`);

/** What the person has seen: viewed marks, and the making of checkpoints. */
export class Looks {
  /** Grows when a mark changes. */
  revision = 0;
  private loaded: { branch: string; contents: Map<string, Set<string>> } | undefined;
  /** Keeps pruning from removing a blob whose checkpoint is not yet written. */
  private readonly writes = new SerialQueue();

  constructor(
    private readonly store: Store,
    private readonly tree: WorkingTree,
    private readonly checkpoints: Checkpoints,
  ) {}

  isViewed(row: Row): boolean {
    return this.marks().get(row.path)?.has(this.contentOf(row)) ?? false;
  }

  lookedAtSince(path: string, time: number): boolean {
    const sql = `SELECT 1 FROM viewed_files WHERE branch = ?1 AND path = ?2 AND at >= ?3
      UNION ALL SELECT 1 FROM sent_looks WHERE branch = ?1 AND at >= ?3`;
    return this.store.db.query(sql).get(this.tree.position.branch, path, time) !== null;
  }

  /** `current`: the row shows work in progress, not history, so "since my last look" starts from it. */
  mark(row: Row, current: boolean): Promise<void> {
    const { git, position } = this.tree;
    return this.writes.run(async () => {
      const { path, oldPath, new: now } = row;
      const content = this.contentOf(row);
      const files = new Map<string, Stored | undefined>(oldPath ? [[oldPath, undefined]] : []);
      if (isOnDisk(now)) {
        const hasChanged = (): boolean => isRegular(now.mode) && lookAt(git, path, now.mode, now) !== now;
        const stored = await storePrivately(git, [now]).catch((error) => {
          throw hasChanged() ? changedMeanwhile(path) : error;
        });
        if (hasChanged()) throw changedMeanwhile(path);
        files.set(path, stored.get(path));
      } else {
        if (now && current) await keepPrivately(git, now);
        files.set(path, now);
      }
      this.store.transaction(() => {
        this.store.db.run("INSERT OR REPLACE INTO viewed_files VALUES (?, ?, ?, ?)", [
          position.branch,
          path,
          content,
          Date.now(),
        ]);
        if (current) this.checkpoints.amend(position.branch, "look", { base: position.head, files });
      });
      this.marksChanged();
    });
  }

  unmark(row: Row, current: boolean): void {
    const { branch } = this.tree.position;
    this.store.transaction(() => {
      this.store.db.run("DELETE FROM viewed_files WHERE branch = ? AND path = ? AND content = ?", [
        branch,
        row.path,
        this.contentOf(row),
      ]);
      if (current) this.checkpoints.forgetFiles(branch, "look", row.oldPath ? [row.path, row.oldPath] : [row.path]);
    });
    this.marksChanged();
  }

  /** Records the whole working tree. */
  record(kind: CheckpointKind): Promise<void> {
    const { tree } = this;
    return this.writes.run(() =>
      despiteSaves(async () => {
        await tree.refresh();
        const { head, branch } = tree.position;
        const files = new Map<string, Stored | undefined>();
        const onDisk: OnDisk[] = [];
        for (const [path, { work, skipped }] of tree.dirty.all) {
          if (skipped) continue;
          if (!isOnDisk(work)) files.set(path, work);
          else if (!isRegular(work.mode) || readStart(tree.git.root, path, 0)) onDisk.push(work);
        }
        for (const [path, stored] of await storePrivately(tree.git, onDisk)) files.set(path, stored);
        this.store.transaction(() => {
          this.checkpoints.replace(branch, kind, { base: head, files });
          if (kind === "look")
            this.store.db.run("INSERT OR REPLACE INTO sent_looks VALUES (?, ?)", [branch, Date.now()]);
        });
      }),
    );
  }

  /** A new branch starts with all that its parent had. Another takes only what was seen of the work that came along. */
  carry({ from, to, carriedPaths, created }: BranchChange): void {
    const { checkpoints, store } = this;
    const carried = new Set(carriedPaths);
    store.transaction(() => {
      const plan = checkpoints.read(from, "plan");
      if (plan && (created || carried.size > 0) && !checkpoints.read(to, "plan")) checkpoints.replace(to, "plan", plan);
      const look = checkpoints.read(from, "look");
      if (look && created && !checkpoints.read(to, "look")) checkpoints.replace(to, "look", look);
      else if (look) {
        const files = new Map([...look.files].filter(([path]) => carried.has(path)));
        if (files.size > 0) checkpoints.amend(to, "look", { base: this.tree.position.head, files });
      }
      store.db.run(
        `INSERT OR IGNORE INTO viewed_files SELECT ?, path, content, at FROM viewed_files
         WHERE branch = ? AND (? OR path IN (SELECT value FROM json_each(?)))`,
        [to, from, created, JSON.stringify(carriedPaths)],
      );
    });
    this.marksChanged();
  }

  /** Forgets what is 30 days old. Returns whether a checkpoint was among it. */
  forgetOld(): boolean {
    const time = Date.now() - KEPT_MS;
    return this.store.transaction(() => {
      for (const table of ["viewed_files", "sent_looks", "patches"])
        this.store.db.run(`DELETE FROM ${table} WHERE at < ?`, [time]);
      this.marksChanged();
      return this.checkpoints.forgetOlderThan(time);
    });
  }

  pruneBlobs(): Promise<void> {
    return this.writes.run(async () => prunePrivateObjects(this.tree.git, this.checkpoints.blobsInUse()));
  }

  private marksChanged(): void {
    this.loaded = undefined;
    this.revision++;
  }

  private contentOf({ new: now, old, hunks }: Row): string {
    if (!now) return hunks === undefined ? "deleted" : `deleted ${old?.oid}`;
    return `${now.mode} ${isOnDisk(now) ? contentId(this.tree.git, now) : now.oid}`;
  }

  private marks(): Map<string, Set<string>> {
    const { branch } = this.tree.position;
    if (this.loaded?.branch !== branch) {
      const contents = new Map<string, Set<string>>();
      const query = this.store.db.query<{ path: string; content: string }, [string]>(
        "SELECT path, content FROM viewed_files WHERE branch = ?",
      );
      for (const { path, content } of query.all(branch))
        contents.set(path, (contents.get(path) ?? new Set<string>()).add(content));
      this.loaded = { branch, contents };
    }
    return this.loaded.contents;
  }
}
