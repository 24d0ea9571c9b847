import type { Placement, Side, Thread } from "../../../shared/protocol/index.ts";
import { otherSide } from "../../../shared/sides.ts";
import type { Location } from "../anchor/locate.ts";
import { shownRange } from "./anchor.ts";

/** A thread's lines in each of the texts that a surface shows. */
export type Locations = Partial<Record<Side, Location>>;

/** Where a thread is drawn. Nothing for an archived one whose code is no part of this diff. */
export function placementOf(thread: Thread, locations: Locations): Placement | undefined {
  const { id, side } = thread;
  const opposite = otherSide(side);
  const [own, other] = [locations[side], locations[opposite]];
  const at = (where: Side, fit: Placement["fit"]): Placement => ({
    id,
    side: where,
    fit,
    ...shownRange(locations[where]),
  });
  if (thread.archived && (own?.state !== "live" || other?.state === "live")) return undefined;
  if (own?.state === "live") return at(side, "on");
  // A diff may show a text older than the thread's code, so only a stale thread is drawn as replaced there.
  // An editor's buffer (one text alone) is always newer.
  if (own?.state === "edited" && (thread.now || (!other && !thread.pinned))) return at(side, "replacement");
  if (other?.state === "live") return at(opposite, "on");
  const nearSide = own ? side : opposite;
  const near = locations[nearSide];
  return near ? { id, side: nearSide, fit: "near", line: near.line } : { id, side, fit: "file" };
}
