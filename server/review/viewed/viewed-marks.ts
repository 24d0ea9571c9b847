import { Failure } from "../../../shared/errors.ts";
import type { ValidParams } from "../../../shared/protocol/index.ts";
import type { Core } from "../../core.ts";
import type { Content, StoredFile } from "../../files/content.ts";
import { isOnDisk } from "../../files/content.ts";
import { contentId, statFile } from "../../files/disk.ts";
import { isRegular } from "../../files/modes.ts";
import type { Row } from "../../sources/common/rows.ts";
import { rowOf } from "../../sources/common/rows.ts";
import type { FileCopies, ReviewChange } from "../../sources/common/source.ts";
import type { Store } from "../../store/store.ts";
import type { Worktree } from "../../worktree/worktree.ts";
import type { Checkpoints } from "../checkpoints/checkpoints.ts";
import type { Scopes } from "../scopes/scopes.ts";

type Files = Map<string, StoredFile | undefined>;

const changedMeanwhile = (path: string): Failure =>
  new Failure("conflict", `${path} has changed since it was shown; look at it again`);

/** What the person has seen: the files marked viewed, and the checkpoint that "since my last look" starts from. */
export class ViewedMarks {
  /** Grows when a mark changes. */
  revision = 0;
  private loaded: { review: string; contents: Map<string, Set<string>> } | undefined;
  private readonly store: Store;
  private readonly worktree: Worktree;

  constructor(
    { store, worktree }: Pick<Core, "store" | "worktree">,
    private readonly scopes: Scopes,
    private readonly checkpoints: Checkpoints,
  ) {
    this.store = store;
    this.worktree = worktree;
    worktree.reviewChanged.listen((change) => this.carry(change));
  }

  isViewed(row: Row): boolean {
    return this.marks().get(row.path)?.has(this.contentOf(row)) ?? false;
  }

  /** Whether the person has marked this file viewed, or sent the review, since the given time. */
  seenSince(path: string, time: number): boolean {
    const sql = `SELECT 1 FROM viewed_files WHERE review = ?1 AND path = ?2 AND at >= ?3
      UNION ALL SELECT 1 FROM sent_looks WHERE review = ?1 AND at >= ?3`;
    return this.store.db.query(sql).get(this.worktree.review, path, time) !== null;
  }

  approvedSince(time: number): boolean {
    return this.seenSince("", time);
  }

  async set({ scope, path, viewed, stamp }: ValidParams<"review/markViewed">): Promise<void> {
    await this.worktree.refresh();
    const { listing, to } = await this.scopes.open(scope);
    await listing.findRenames();
    // A file leaves "since my last look" when it is marked, and can still be unmarked from there.
    const row = listing.rows.get(path) ?? (viewed ? undefined : rowOf({ path, new: await listing.unchanged(path) }));
    if (viewed && stamp !== undefined && stamp !== row?.stamp) throw changedMeanwhile(path);
    if (!row) throw new Failure("not-found", `${path} has no changes in this scope, so it cannot be marked viewed`);
    // Viewing history or a patch says nothing of the work in progress.
    const movesLastLook = to.kind === "working-tree" || to.kind === "index";
    if (viewed) await this.mark(row, movesLastLook);
    else this.unmark(row, movesLastLook);
    this.marksChanged();
    this.worktree.changed.emit({ paths: row.oldPath ? [path, row.oldPath] : [path] });
  }

  /** Counts the whole working tree as seen, for "since my last look". */
  async recordLook(approves = true): Promise<void> {
    await this.checkpoints.copyAll((content, review) => {
      this.checkpoints.records.replace(review, "look", content);
      if (approves) this.store.db.run("INSERT OR REPLACE INTO sent_looks VALUES (?, ?)", [review, Date.now()]);
    });
    this.worktree.changed.emit({});
  }

  forgetOlderThan(time: number): void {
    for (const table of ["viewed_files", "sent_looks"]) this.store.db.run(`DELETE FROM ${table} WHERE at < ?`, [time]);
    this.marksChanged();
  }

  private mark(row: Row, movesLastLook: boolean): Promise<void> {
    const { review } = this.worktree;
    const { head } = this.worktree.source.position;
    return this.checkpoints.withCopies(async (copies) => {
      const mark = [review, row.path, this.contentOf(row), Date.now()];
      const files: Files = new Map(row.oldPath ? [[row.oldPath, undefined]] : []);
      if (movesLastLook) files.set(row.path, row.new && (await this.copyAsShown(copies, row.new)));
      this.store.transaction(() => {
        this.store.db.run("INSERT OR REPLACE INTO viewed_files VALUES (?, ?, ?, ?)", mark);
        if (movesLastLook) this.addToLastLook(review, head, files);
      });
    });
  }

  /** Fails if a working file is saved before the copy is complete. */
  private async copyAsShown(copies: FileCopies, content: Content): Promise<StoredFile | undefined> {
    const refuseIfSaved = (): void => {
      if (!isOnDisk(content) || !isRegular(content.mode)) return;
      if (statFile(this.worktree.source.disk, content.path, content.mode, content) !== content)
        throw changedMeanwhile(content.path);
    };
    return copies.copy(content).finally(refuseIfSaved);
  }

  private unmark(row: Row, movesLastLook: boolean): void {
    const { review } = this.worktree;
    const { records } = this.checkpoints;
    this.store.transaction(() => {
      const mark = [review, row.path, this.contentOf(row)];
      this.store.db.run("DELETE FROM viewed_files WHERE review = ? AND path = ? AND content = ?", mark);
      const look = movesLastLook ? records.labelled(review, "look") : undefined;
      if (!look) return;
      const files = new Map([...look.files].filter(([path]) => path !== row.path && path !== row.oldPath));
      records.replace(review, "look", { base: look.base, files });
    });
  }

  /** `head` becomes the base only if the review has had no look yet. */
  private addToLastLook(review: string, head: string | undefined, files: Files): void {
    const { records } = this.checkpoints;
    const look = records.labelled(review, "look") ?? { base: head, files: [] };
    records.replace(review, "look", { base: look.base, files: new Map([...look.files, ...files]) });
  }

  /** A new review starts with all that its parent had. Another takes only what was seen of the work that came along. */
  private carry({ from, to, carriedPaths, created }: ReviewChange): void {
    const { records } = this.checkpoints;
    const carried = new Set(carriedPaths);
    this.store.transaction(() => {
      const look = records.labelled(from, "look");
      if (look && created && !records.labelled(to, "look")) records.setLabel(to, "look", look.id);
      else if (look) {
        const files = new Map([...look.files].filter(([path]) => carried.has(path)));
        if (files.size > 0) this.addToLastLook(to, this.worktree.source.position.head, files);
      }
      this.store.db.run(
        `INSERT OR IGNORE INTO viewed_files SELECT ?, path, content, at FROM viewed_files
         WHERE review = ? AND (? OR path IN (SELECT value FROM json_each(?)))`,
        [to, from, created, JSON.stringify(carriedPaths)],
      );
    });
    this.marksChanged();
  }

  private marksChanged(): void {
    this.loaded = undefined;
    this.revision++;
  }

  /** What a mark is stored under, so that it lasts until the content changes. */
  private contentOf({ new: now, old, hunks }: Row): string {
    if (!now) return hunks === undefined ? "deleted" : `deleted ${old?.oid}`;
    return `${now.mode} ${isOnDisk(now) ? contentId(this.worktree.source.disk, now) : now.oid}`;
  }

  private marks(): Map<string, Set<string>> {
    const { review } = this.worktree;
    if (this.loaded?.review !== review) {
      const contents = new Map<string, Set<string>>();
      const query = this.store.db.query<{ path: string; content: string }, [string]>(
        "SELECT path, content FROM viewed_files WHERE review = ?",
      );
      for (const { path, content } of query.all(review))
        contents.set(path, (contents.get(path) ?? new Set<string>()).add(content));
      this.loaded = { review, contents };
    }
    return this.loaded.contents;
  }
}
