import type { Client } from "../../../shared/client/client.ts";
import type { FileDiff, Side } from "../../../shared/protocol/index.ts";
import { versionOf } from "../../../shared/sides.ts";
import type { Marks } from "./pane.ts";
import type { Spot } from "./spots.ts";

const MOST_FOLLOWED_LINES = 1000;

/** Marks, with the state of the file that their lines count in. */
export interface Place {
  diff: FileDiff;
  marks: Marks;
}

/**
 * The same marks on another state of their file. A line that the server cannot follow keeps its number.
 * `exact` says that the cursor is still on its own code.
 */
export async function followMarks(
  client: Client,
  { diff: was, marks }: Place,
  now: FileDiff,
): Promise<{ marks: Marks; exact: boolean }> {
  let exact = true;
  const follower = async (side: Side): Promise<(line: number) => number> => {
    const [from, to] = [versionOf(was, side), versionOf(now, side)];
    const lines = [
      ...[marks.cursor, marks.anchor].flatMap((spot) => (spot?.side === side && spot.line) || []),
      ...marks.revealed.flatMap((range) => (range.side === side ? [range.from, range.to] : [])),
    ]
      .filter((line) => line > 0)
      .slice(0, MOST_FOLLOWED_LINES);
    if (from === to || !lines.length) return (line) => line;
    const found = from && to ? await client.request("text/follow", { from, to, lines }).catch(() => []) : [];
    if (marks.cursor.side === side && marks.cursor.line && !found[0]?.same) exact = false;
    return (line) => found[lines.indexOf(line)]?.line ?? line;
  };
  const [old, added] = await Promise.all([follower("old"), follower("new")]);
  const follow = { old, new: added };
  const moved = (spot: Spot): Spot => ({ ...spot, line: spot.line && follow[spot.side](spot.line) });
  const followed = {
    ...marks,
    cursor: moved(marks.cursor),
    anchor: marks.anchor && moved(marks.anchor),
    revealed: marks.revealed.map(({ side, from, to }) => ({ side, from: follow[side](from), to: follow[side](to) })),
  };
  return { marks: followed, exact };
}
