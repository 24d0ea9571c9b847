// The two sides of a diff.
import type { FileDiff, Scope, Side } from "./protocol/index.ts";

export const otherSide = (side: Side): Side => (side === "old" ? "new" : "old");

export const versionOf = (diff: FileDiff, side: Side | undefined): string | undefined =>
  side === "old" ? diff.oldVersion : diff.newVersion;

/** Whether the scope's new side is the files on disk. */
export const endsInWorkingTree = ({ kind }: Scope): boolean =>
  kind !== "staged" && kind !== "commit" && kind !== "patch";
