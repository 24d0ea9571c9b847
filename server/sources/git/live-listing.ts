import { coalesced } from "../../../shared/serial-queue.ts";
import type { Content, Counts, StoredFile } from "../../files/content.ts";
import { isOnDisk } from "../../files/content.ts";
import { contentId, isReachable, readStart, statFile, statOf } from "../../files/disk.ts";
import { isRegular, MODES } from "../../files/modes.ts";
import { sortByPath } from "../../files/names.ts";
import { countAgainstDisk, renamesOnDisk } from "../../git/changes.ts";
import { type Git, GitFailure } from "../../git/git.ts";
import type { Listing, Row } from "../common/rows.ts";
import { isSubmodule, NO_LINES, rowOf } from "../common/rows.ts";
import type { DirtyFiles } from "./dirty-files.ts";

const TRIES = 4;

/**
 * What the working tree is compared with: the index, or a state given as its difference from HEAD. The map has each
 * file that is not the same in that state (`old`) and in HEAD (`head`).
 */
export type Baseline = "index" | ReadonlyMap<string, { old?: StoredFile; head?: StoredFile }>;

/** The search for renames: `due` when a candidate came or went, `doubtful` when one was only edited. */
type Pairing = "done" | "doubtful" | "due";

export interface ListingHost {
  git: Git;
  dirty: DirtyFiles;
  isIgnored(path: string): boolean;
  /** Counts a row that git cannot count from the disk. */
  countAlone(row: Row): Promise<Counts>;
  /** Rows came or went, though no file changed. */
  rowsChanged(): void;
}

/** Tries again when git fails, as it does if a save truncates or removes a file that it is reading. */
export async function retryingTornReads<T>(read: () => Promise<T>): Promise<T> {
  for (let tried = 1; ; tried++) {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof GitFailure) || tried === TRIES) throw error;
    }
  }
}

function renameRole(change: Row | undefined): "source" | "target" | undefined {
  if (!change || change.conflicted || isSubmodule(change)) return undefined;
  return !change.new ? "source" : change.old ? undefined : "target";
}

/** The files that differ between a baseline and the working tree. Work is done on request, for the paths that changed. */
export class LiveListing implements Listing {
  revision = 0;
  private baseline: Baseline | undefined;
  private stale: Set<string> | "all" = "all";
  /** Path by path, before renames are paired. */
  private readonly changes = new Map<string, Row>();
  private readonly candidates = { source: new Set<string>(), target: new Set<string>() };
  private sourceOf = new Map<string, string>();
  private targetOf = new Map<string, string>();
  private pairing: Pairing = "done";
  /** What `pairing` was when the running search began. `done` if none is running. */
  private searching: Pairing = "done";
  private shown = new Map<string, Row>();
  private inOrder = true;
  private readonly uncounted = new Set<string>();
  private readonly pairSoon = coalesced(() => this.pair());
  private readonly countSoon = coalesced(() => retryingTornReads(() => this.countRows()));

  /** `fromCheckpoint`: the baseline holds untracked files, and one that is ignored since has not been deleted. */
  constructor(
    private readonly host: ListingHost,
    private readonly fromCheckpoint: boolean,
  ) {}

  get rows(): ReadonlyMap<string, Row> {
    if (!this.inOrder) this.shown = new Map(sortByPath([...this.shown.values()]).map((row) => [row.path, row]));
    this.inOrder = true;
    return this.shown;
  }

  get counted(): boolean {
    return this.paired && this.uncounted.size === 0;
  }

  get skipped(): ReadonlyMap<string, string> {
    return this.host.dirty.skipped;
  }

  get unlisted(): number {
    return this.host.dirty.unlisted;
  }

  get renamesInDoubt(): boolean {
    return this.pairing === "doubtful";
  }

  private get paired(): boolean {
    return this.pairing !== "due" && this.searching !== "due";
  }

  invalidate(paths: string[]): void {
    if (this.stale === "all") return;
    for (const path of paths) this.stale.add(path);
    if (this.stale.size > this.changes.size + 1000) this.stale = "all";
  }

  /** Brings the rows up to the last check of git. */
  update(baseline: Baseline): void {
    const everything = this.stale === "all" || baseline !== this.baseline;
    const paths = everything
      ? new Set([
          ...this.changes.keys(),
          ...this.host.dirty.all.keys(),
          ...(baseline === "index" ? [] : baseline.keys()),
        ])
      : this.stale;
    this.baseline = baseline;
    this.stale = new Set();
    for (const path of paths) this.setChange(path, this.compare(path, baseline));
    if (this.candidates.source.size === 0 || this.candidates.target.size === 0) this.pairing = "done";
  }

  async findRenames(): Promise<void> {
    if (!this.paired) await this.pairSoon();
  }

  async confirmRenames(): Promise<void> {
    if (this.pairing !== "done" || this.searching !== "done") await this.pairSoon();
  }

  async count(): Promise<void> {
    await this.findRenames();
    if (this.uncounted.size > 0) await this.countSoon();
  }

  async unchanged(path: string): Promise<Content | undefined> {
    const { git } = this.host;
    return isReachable(git.root, path) ? statFile(git, path) : undefined;
  }

  private compare(path: string, baseline: Baseline): Row | undefined {
    const { git, dirty } = this.host;
    const file = dirty.all.get(path);
    if (file?.skipped) return undefined;
    const committed = baseline === "index" ? undefined : baseline.get(path);
    const old = baseline === "index" ? file?.index : committed ? committed.old : file?.head;
    let now = file ? file.work : committed?.head;
    if (!file?.conflicted && this.isSame(old, now, file?.differsFrom)) return undefined;
    if (!now && this.fromCheckpoint && this.host.isIgnored(path)) return undefined;
    if (!file && now && isRegular(now.mode) && isReachable(git.root, path)) {
      const earlier = this.changes.get(path)?.new;
      now = statFile(git, path, now.mode, isOnDisk(earlier) ? earlier : undefined) ?? now;
    }
    return rowOf({ path, old, new: now, untracked: file?.untracked, conflicted: file?.conflicted });
  }

  private isSame(old: StoredFile | undefined, now: Content | undefined, differsFrom?: string): boolean {
    if (!old || !now) return !old && !now;
    if (old.mode !== now.mode) return false;
    if (!isOnDisk(now)) return old.oid === now.oid;
    return old.oid !== differsFrom && old.oid === contentId(this.host.git, now);
  }

  private setChange(path: string, change: Row | undefined): void {
    const earlier = this.changes.get(path);
    const sameFlags = !earlier?.untracked === !change?.untracked && !earlier?.conflicted === !change?.conflicted;
    if (earlier?.stamp === change?.stamp && sameFlags) return;
    if (change) this.changes.set(path, change);
    else this.changes.delete(path);
    const [was, is] = [renameRole(earlier), renameRole(change)];
    const partner = this.sourceOf.get(path) ?? this.targetOf.get(path);
    if (was !== is) {
      if (was) this.candidates[was].delete(path);
      if (is) this.candidates[is].add(path);
      if (is || partner) this.pairing = "due";
      for (const end of partner ? [path, partner] : [])
        for (const ends of [this.sourceOf, this.targetOf]) ends.delete(end);
    } else if (is && this.pairing === "done") this.pairing = "doubtful";
    this.show(path);
    if (partner) this.show(partner);
  }

  private show(path: string): void {
    const change = this.targetOf.has(path) ? undefined : this.changes.get(path);
    const earlier = this.shown.get(path);
    this.revision++;
    if (!change) {
      this.shown.delete(path);
      this.uncounted.delete(path);
      return;
    }
    const oldPath = this.sourceOf.get(path);
    const row = oldPath ? rowOf({ ...change, oldPath, old: this.changes.get(oldPath)?.old }) : change;
    row.counts = earlier?.counts;
    this.shown.set(path, row);
    if (!earlier) this.inOrder = false;
    if (earlier?.stamp !== row.stamp) this.uncounted.add(path);
  }

  private async pair(): Promise<void> {
    if (this.pairing === "done") return;
    const { source, target } = this.candidates;
    this.searching = this.pairing;
    this.pairing = "done";
    try {
      const entries = [...source, ...target].flatMap((path) => this.changes.get(path) ?? []);
      const found = await retryingTornReads(() =>
        renamesOnDisk(
          this.host.git,
          entries.filter((row) => this.agreesWithDisk(row)),
        ),
      );
      this.setRenames(new Map([...found].filter(([to, from]) => target.has(to) && source.has(from))));
    } catch (error) {
      this.pairing = "due";
      throw error;
    } finally {
      this.searching = "done";
    }
  }

  private setRenames(sourceOf: Map<string, string>): void {
    const differing = [...this.sourceOf, ...sourceOf].filter(([to]) => this.sourceOf.get(to) !== sourceOf.get(to));
    this.sourceOf = sourceOf;
    this.targetOf = new Map([...sourceOf].map(([to, from]) => [from, to]));
    for (const path of new Set(differing.flat())) this.show(path);
    if (differing.length > 0) this.host.rowsChanged();
  }

  /** Whether git would find the row's new side on disk. Not so outside a sparse checkout, after `rm --cached`, or if unreadable. */
  private agreesWithDisk({ path, new: now }: Row): boolean {
    const { root } = this.host.git;
    if (!now) return statOf(root, path)?.isDirectory() ?? true;
    if (!isOnDisk(now)) return false;
    return now.mode === MODES.submodule || now.diskMode === MODES.symlink || readStart(root, path, 0) !== undefined;
  }

  private async countRows(): Promise<void> {
    const rows = [...this.uncounted].flatMap((path) => this.shown.get(path) ?? []);
    const together = new Set(rows.filter((row) => this.agreesWithDisk(row) && (row.old || row.new)));
    const counted = await countAgainstDisk(this.host.git, [...together]);
    let rowsChanged = false;
    for (const row of rows) {
      const counts = together.has(row) ? counted.get(row.path) : await this.host.countAlone(row);
      const current = this.shown.get(row.path);
      if (!current) continue;
      current.counts = counts ?? NO_LINES;
      this.revision++;
      if (current.stamp !== row.stamp) continue;
      this.uncounted.delete(row.path);
      // Only git knows when a filter, or the conversion of line endings, makes different bytes the same.
      const noLines = !counts || (!counts.binary && counts.additions + counts.deletions === 0);
      const onlyContent = row.old?.mode === row.new?.mode && !row.oldPath && !row.conflicted && !isSubmodule(row);
      if (noLines && onlyContent && together.has(row)) rowsChanged = this.shown.delete(row.path);
    }
    if (rowsChanged) this.host.rowsChanged();
  }
}
