import { sidesOf } from "../../../shared/sides.ts";
import type { ReviewChange } from "../../sources/common/source.ts";
import type { Anchor } from "./anchor.ts";
import type { ThreadRecord } from "./records.ts";

export interface LeftThread extends ThreadRecord {
  anchor: Anchor;
  /** The names that its file has had. */
  paths: string[];
}

/** Which threads go along when the work moves on to another review, where HEAD is `head`. */
export function goingAlong(threads: LeftThread[], change: ReviewChange, head: string | undefined): LeftThread[] {
  const { created } = change;
  const [carried, stashed] = [new Set(change.carriedPaths), new Set(change.stashedPaths)];
  return threads.filter(({ anchor, paths, resolved, undelivered, committedAt }) => {
    const isOnHistory = sidesOf(anchor.scope).new === "commit" || committedAt !== null;
    if (!isOnHistory && paths.some((path) => carried.has(path))) return true;
    if (resolved && !undelivered) return false;
    // It has no changed file to go with, but is about the work in hand.
    if (anchor.outside) return carried.size > 0 || (created && undelivered === 1);
    const wasCommitted =
      isOnHistory || anchor.clean || (anchor.head !== head && !paths.some((path) => stashed.has(path)));
    return created && wasCommitted;
  });
}
