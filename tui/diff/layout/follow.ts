import type { Client } from "../../../shared/client/client.ts";
import type { FileDiff, Side } from "../../../shared/protocol/index.ts";
import { versionOf } from "../../../shared/sides.ts";
import type { ViewState } from "./file-view.ts";
import type { Position } from "./positions.ts";

const MOST_FOLLOWED_LINES = 1000;

/** A view state, with the diff that its line numbers refer to. */
export interface SavedView {
  diff: FileDiff;
  viewState: ViewState;
}

/**
 * Maps a view state's line numbers to a newer diff of its file. A line that the server cannot find keeps its number.
 * `exact` says that the cursor is still on its own code.
 */
export async function followViewState(
  client: Client,
  { diff: was, viewState }: SavedView,
  now: FileDiff,
): Promise<{ viewState: ViewState; exact: boolean }> {
  let exact = true;
  const follower = async (side: Side): Promise<(line: number) => number> => {
    const [from, to] = [versionOf(was, side), versionOf(now, side)];
    const lines = [
      ...[viewState.cursor, viewState.selectionStart].flatMap(
        (position) => (position?.side === side && position.line) || [],
      ),
      ...viewState.revealed.flatMap((range) => (range.side === side ? [range.from, range.to] : [])),
    ]
      .filter((line) => line > 0)
      .slice(0, MOST_FOLLOWED_LINES);
    if (from === to || !lines.length) return (line) => line;
    const found = from && to ? await client.request("text/follow", { from, to, lines }).catch(() => []) : [];
    if (viewState.cursor.side === side && viewState.cursor.line && !found[0]?.same) exact = false;
    return (line) => found[lines.indexOf(line)]?.line ?? line;
  };
  const [old, added] = await Promise.all([follower("old"), follower("new")]);
  const follow = { old, new: added };
  const moved = (position: Position): Position => ({
    ...position,
    line: position.line && follow[position.side](position.line),
  });
  const followed = {
    ...viewState,
    cursor: moved(viewState.cursor),
    selectionStart: viewState.selectionStart && moved(viewState.selectionStart),
    revealed: viewState.revealed.map(({ side, from, to }) => ({
      side,
      from: follow[side](from),
      to: follow[side](to),
    })),
  };
  return { viewState: followed, exact };
}
