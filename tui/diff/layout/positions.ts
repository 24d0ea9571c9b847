// A file's items are rebuilt whenever it changes, so their indexes do not last. A position names an item by its line
// or its id instead.

import type { Side } from "../../../shared/protocol/index.ts";
import { movedAt } from "../../../shared/reading/aids.ts";
import { otherSide } from "../../../shared/sides.ts";
import { type CodeItem, firstLine, type Item, numberOn } from "./items.ts";

export interface Position {
  kind: Item["kind"];
  side: Side;
  line?: number;
  /** Of a message or a draft. */
  id?: string;
}

export const TITLE_INDEX = 2;

/** The side of a row that the cursor is on: the preferred one, if the row has it. */
export const sideOf = (item: CodeItem, preferred: Side): Side => (item[preferred] ? preferred : otherSide(preferred));

/** Whether the cursor can be on this item. */
export const takesCursor = ({ kind }: Item): boolean =>
  kind === "code" || kind === "fold" || kind === "message" || kind === "draft";

const isChange = (item: Item): boolean => item.kind === "code" && item.old !== item.new;

export function positionOf(item: Item, preferred: Side): Position {
  const { kind } = item;
  switch (kind) {
    case "code": {
      const side = sideOf(item, preferred);
      return { kind, side, line: numberOn(side, item[side]) };
    }
    case "fold":
      if (item.moved) return { kind, side: item.moved.side, line: item.moved.from };
      return { kind, side: "new", line: item.block ? firstLine(item.block, "new") : item.hidden?.from };
    case "message":
      return { kind, side: item.placement.side, line: item.placement.line, id: item.message.id };
    case "draft":
      return { kind, side: item.side, line: item.line, id: item.draft.id };
    default:
      return { kind, side: "new" };
  }
}

/** The first change, or else the first item that takes the cursor, or else the file's title. */
export function startOf(items: readonly Item[]): number {
  return [items.findIndex(isChange), items.findIndex(takesCursor)].find((index) => index >= 0) ?? TITLE_INDEX;
}

/** The item at a position, or the nearest one. */
export function indexOfPosition(items: readonly Item[], { kind, side, line, id }: Position): number {
  if (id !== undefined) {
    const card = items.findIndex(
      (item) =>
        (item.kind === "draft" && item.draft.id === id) ||
        (item.kind === "message" &&
          (item.message.id === id || (item.collapsed && item.thread.replies.some((reply) => reply.id === id)))),
    );
    if (card >= 0) return card;
  }
  if (line === undefined) return startOf(items);
  let nearest = { index: -1, distance: Number.POSITIVE_INFINITY };
  for (const [index, item] of items.entries()) {
    if (item.kind === "fold" && item.moved && movedAt([item.moved], side, line)) return index;
    const isFold = item.kind === "fold" && kind === "fold" && !item.moved;
    const at = isFold ? positionOf(item, side).line : item.kind === "code" ? numberOn(side, item[side]) : undefined;
    if (at === undefined || Math.abs(at - line) >= nearest.distance) continue;
    nearest = { index, distance: Math.abs(at - line) };
    if (at === line) break;
  }
  return nearest.index < 0 ? startOf(items) : nearest.index;
}
