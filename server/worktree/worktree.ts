import { logFault } from "../log.ts";
import { Signal } from "../signal.ts";
import type { BranchChange, Findings, Position, WorktreeSource } from "../sources/common/source.ts";
import type { Sources } from "../sources/sources.ts";

export interface WorktreeChange {
  /** Given when only these files changed, whether or not they are in a diff. */
  paths?: string[];
}

/** Where the work stands, and news of its changes. Apart from `refresh`, it answers from what the last check found. */
export class Worktree {
  readonly changed = new Signal<WorktreeChange>();
  /** Also fires, on the first check, for a switch made while the server was down. Listen from a constructor. */
  readonly branchChanged = new Signal<BranchChange>();
  /** Whatever was learned from the sources must be asked again. */
  readonly cachesCleared = new Signal();
  readonly source: WorktreeSource;
  /** Settles once the listeners know which branch the last check found. */
  private branchKnown: Promise<void> | undefined;

  constructor(readonly sources: Sources) {
    this.source = sources.worktree;
    for (const source of sources.all)
      source.watch?.({ found: (findings) => this.found(findings), rowsChanged: () => this.changed.emit({}) });
  }

  /** Checks the sources now. Whatever was saved before the call is known when it returns, and the signals have fired. */
  async refresh(): Promise<void> {
    await this.position();
    await Promise.all(this.sources.all.map((source) => source.refresh?.()));
  }

  async reload(): Promise<void> {
    for (const source of this.sources.all) source.clearCaches?.();
    this.cachesCleared.emit();
    await this.refresh();
    this.changed.emit({});
  }

  /** As the last check found it. Threads have moved with their work only once `position` has returned. */
  get branch(): string {
    return this.source.position.branch;
  }

  async position(): Promise<Position> {
    this.branchKnown ??= this.followBranch(true);
    await this.branchKnown;
    return this.source.position;
  }

  /** Names a file's content in HEAD. Nothing if HEAD has no such file. */
  async blobInHead(path: string): Promise<string | undefined> {
    await this.position();
    return (await this.source.inHead(path))?.oid;
  }

  /** Every file of the worktree that is not ignored. */
  allPaths(): Promise<string[]> {
    return this.source.allPaths();
  }

  close(): void {
    for (const source of this.sources.all) source.close?.();
  }

  private async found({ paths, moved, attributesChanged }: Findings): Promise<void> {
    if (attributesChanged) this.cachesCleared.emit();
    const earlier = this.branchKnown;
    this.branchKnown = (async () => {
      await earlier;
      await this.followBranch(moved);
    })();
    await this.branchKnown;
    this.changed.emit({ paths: moved ? undefined : paths });
  }

  /** A full disk must not take the diff away, so a failure is only logged. */
  private followBranch(moved: boolean): Promise<void> {
    return this.source.followBranch(moved, (change) => this.branchChanged.emit(change)).catch(logFault);
  }
}
