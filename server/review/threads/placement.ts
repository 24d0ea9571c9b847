import type { Placement, Side, Thread } from "../../../shared/protocol/index.ts";
import { otherSide } from "../../../shared/sides.ts";
import type { Location } from "../anchor/locate.ts";
import { shownRange } from "./anchor.ts";

/** Finds a thread's lines in one of the texts that a surface shows. In a large file that takes time. */
export type Locator = (side: Side) => Location | undefined;

/** Where a thread is drawn. Nothing for an archived one whose code is no part of this diff. */
export function placementOf(thread: Thread, locate: Locator): Placement | undefined {
  const { id, side } = thread;
  const opposite = otherSide(side);
  const own = locate(side);
  const at = (where: Side, fit: Placement["fit"]): Placement => ({
    id,
    side: where,
    fit,
    ...shownRange(locate(where)),
  });
  if (thread.archived && (own?.state !== "live" || locate(opposite)?.state === "live")) return undefined;
  if (own?.state === "live") return at(side, "on");
  const other = locate(opposite);
  // A diff may show a text older than the thread's code, so only a stale thread is drawn as replaced there.
  // An editor's buffer (one text alone) is always newer.
  if (own?.state === "edited" && ((thread.stale && thread.now) || (!other && !thread.pinned)))
    return at(side, "replacement");
  if (other?.state === "live") return at(opposite, "on");
  const nearSide = own ? side : opposite;
  const near = own ?? other;
  return near ? { id, side: nearSide, fit: "near", line: near.line } : { id, side, fit: "file" };
}
