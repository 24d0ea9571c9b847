import type { FileEntry, Scope, ShownFile } from "../protocol/index.ts";

type Stamped = Pick<FileEntry, "path" | "stamp">;

const keyOf = (scope: Scope, path: string): string => JSON.stringify([scope, path]);

/** The diffs that have been on the screen since the review was last sent. Only these may be called seen. */
export class ShownFiles {
  private readonly latest = new Map<string, ShownFile>();

  get all(): ShownFile[] {
    return [...this.latest.values()];
  }

  add(scope: Scope, { path, stamp }: Stamped): void {
    this.latest.set(keyOf(scope, path), { scope, path, stamp });
  }

  clear(): void {
    this.latest.clear();
  }

  has(scope: Scope, { path, stamp }: Stamped): boolean {
    return this.latest.get(keyOf(scope, path))?.stamp === stamp;
  }
}
