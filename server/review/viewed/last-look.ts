import { Failure } from "../../../shared/errors.ts";
import type { Block } from "../../../shared/protocol/index.ts";
import type { Content, StoredFile } from "../../files/content.ts";
import { isOnDisk } from "../../files/content.ts";
import { contentId, type Disk, statFile } from "../../files/disk.ts";
import { isRegular } from "../../files/modes.ts";
import { type Row, rowOf } from "../../sources/common/rows.ts";
import type { CheckpointContent, FileCopies, WorktreeSource } from "../../sources/common/source.ts";
import { withShownChanges } from "./blocks.ts";
import type { FileChange, ViewedRecords } from "./records.ts";

export const changedMeanwhile = (path: string): Failure =>
  new Failure("conflict", `${path} has changed since it was shown; look at it again`);

function nameOf(disk: Disk, content: Content | undefined): string {
  if (!content) return "deleted";
  return `${content.mode} ${isOnDisk(content) ? contentId(disk, content) : content.oid}`;
}

/** What a mark is stored under. */
export function changeOf(
  disk: Disk,
  { path, old, new: now, hunks }: Pick<Row, "path" | "new" | "hunks"> & { old?: Content },
): FileChange {
  const content = now || hunks === undefined ? nameOf(disk, now) : `deleted ${isOnDisk(old) ? "" : old?.oid}`;
  return { path, before: nameOf(disk, old), content };
}

/** A draft of the checkpoint that "since my last look" starts from: each file as the person has seen it. */
export class LastLook {
  /** Changes that the person has now been shown, to be stored with it. */
  readonly steps: FileChange[] = [];
  readonly files: Map<string, StoredFile | undefined>;
  readonly base: string | undefined;

  constructor(
    private readonly source: WorktreeSource,
    private readonly copies: FileCopies,
    private readonly records: ViewedRecords,
    start: CheckpointContent,
  ) {
    this.base = start.base;
    this.files = new Map(start.files);
  }

  /**
   * Takes in a row's changes, or only those of some blocks. What else has changed in the file since the last look, as
   * in a commit that the row's diff starts after, stays unseen. `sinceBranchPoint`: there can be nothing else.
   */
  async add(row: Row, blocks: readonly Block[], how: { whole: boolean; sinceBranchPoint: boolean }): Promise<void> {
    const { path, oldPath, old } = row;
    const seen = (await this.file(path)) ?? (oldPath ? await this.file(oldPath) : undefined);
    const now = row.new && (await this.copyAsShown(row.new));
    const nothingElse = how.sinceBranchPoint || this.leads(path, old, seen) || this.leads(path, seen, old);
    const next = how.whole && nothingElse ? now : await this.partly(path, seen, now, blocks);
    this.files.set(path, next);
    if (oldPath) this.files.set(oldPath, undefined);
    if (nothingElse && !how.whole) this.steps.push(changeOf(this.source.disk, { path, old, new: next }));
  }

  /** Makes a row's changes unseen again. Where the row is not in its diff, all since the checkpoint's commit. */
  async remove({ path, oldPath, old, new: now }: Row, isInDiff: boolean): Promise<void> {
    if (!isInDiff) return void this.files.delete(path);
    const seen = await this.file(path);
    // Otherwise the file has changes from before the row's that were not seen either.
    if (!this.leads(path, old, seen) && !this.leads(path, now, seen)) return;
    this.files.set(path, undefined);
    this.files.set(oldPath ?? path, old && (await this.copies.copy(old)));
  }

  private leads(path: string, from: Content | undefined, to: Content | undefined): boolean {
    const change = changeOf(this.source.disk, { path, old: from, new: to });
    return change.before === change.content || this.records.leadsTo(change, "shown");
  }

  private async file(path: string): Promise<StoredFile | undefined> {
    return this.files.has(path) ? this.files.get(path) : this.copies.inCommit(this.base, path);
  }

  private async partly(
    path: string,
    seen: StoredFile | undefined,
    now: StoredFile | undefined,
    shown: readonly Block[],
  ): Promise<StoredFile | undefined> {
    const mode = (seen ?? now)?.mode;
    const kept = (): Promise<StoredFile | undefined> | undefined => seen && this.copies.copy(seen);
    if (!mode || !isRegular(mode) || shown.length === 0) return kept();
    const { blocks } = await this.source.diff(rowOf({ path, old: seen, new: now }));
    if (blocks.length === 0) return kept();
    const [before = Buffer.alloc(0), after = Buffer.alloc(0)] = await Promise.all(
      [seen, now].map((file) => this.source.read(file)),
    );
    const bytes = withShownChanges(before, after, blocks, shown);
    return bytes.equals(after) ? now : { mode, oid: await this.copies.store(bytes) };
  }

  /** Fails if a working file is saved before the copy is complete. */
  private copyAsShown(content: Content): Promise<StoredFile | undefined> {
    const refuseIfSaved = (): void => {
      if (!isOnDisk(content) || !isRegular(content.mode)) return;
      if (statFile(this.source.disk, content.path, content.mode, content) !== content)
        throw changedMeanwhile(content.path);
    };
    return this.copies.copy(content).finally(refuseIfSaved);
  }
}
