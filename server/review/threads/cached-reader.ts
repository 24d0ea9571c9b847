import type { Stats } from "node:fs";
import { nothingIfGone } from "../../../shared/errors.ts";
import type { FileEntry, Scope, Side } from "../../../shared/protocol/index.ts";
import { splitLines } from "../../../shared/text/lines.ts";
import { statWithin } from "../../files/disk.ts";
import type { VersionedText } from "../../files/texts.ts";
import type { ReviewedPosition, Worktree } from "../../worktree/worktree.ts";
import type { Diffs } from "../diff/diffs.ts";

export const WORKTREE: Scope = { kind: "worktree" };

export type Files = ReadonlyMap<string, FileEntry>;

/** Reads the worktree for one piece of work, each thing once however many threads need it. */
export class CachedReader {
  private readonly known = new Map<unknown, unknown>();

  static async begin(worktree: Worktree, diffs: Diffs): Promise<CachedReader> {
    return new CachedReader(worktree, diffs, await worktree.position());
  }

  private constructor(
    readonly worktree: Worktree,
    readonly diffs: Diffs,
    readonly position: ReviewedPosition,
  ) {}

  once<T>(key: unknown, read: () => T): T {
    if (!this.known.has(key)) this.known.set(key, read());
    return this.known.get(key) as T;
  }

  stat(path: string): Stats | undefined {
    return this.once(`stat ${path}`, () => statWithin(this.worktree.source.disk.root, path));
  }

  files(scope: Scope): Promise<Files> {
    return this.once(`files ${JSON.stringify(scope)}`, () => this.diffs.files(scope));
  }

  working(path: string): Promise<VersionedText | undefined> {
    return this.once(`working ${path}`, () => this.diffs.workingText(path));
  }

  side(scope: Scope, path: string, side: Side): Promise<VersionedText | undefined> {
    return this.once(`side ${JSON.stringify(scope)} ${side} ${path}`, () => this.diffs.sideText(scope, path, side));
  }

  lines({ version, text }: VersionedText): string[] {
    return this.once(`lines ${version}`, () => splitLines(text));
  }

  /** The files that commits have changed since HEAD was `head`. Nothing if git cannot say. */
  async committedSince(head: string | undefined): Promise<Files | undefined> {
    if (head === this.position.head) return new Map();
    if (!head || !this.position.head) return undefined;
    const between = (): Promise<Files> =>
      this.diffs.filesBetween({ kind: "commit", id: head }, { kind: "commit", id: this.position.head });
    return this.once(`since ${head}`, between).catch(nothingIfGone);
  }
}

/** Changes whenever the file does. Empty if there is no file. */
export function stampOf(stat: Stats | undefined): string {
  return stat ? `${stat.ino} ${stat.size} ${stat.ctimeMs}` : "";
}
