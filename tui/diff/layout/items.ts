// Lays a file out as a list of items: rows of code, folds and comment cards.
// It is pure, and knows nothing of widths or colours.

import type { Block, DiffLine, Draft, Message, Side } from "../../../shared/protocol/index.ts";
import type { MovedLines } from "../../../shared/reading/aids.ts";
import { movedAt } from "../../../shared/reading/aids.ts";
import type { LoadedFile, PlacedThread } from "../../model/file-loader.ts";
import { pairLines } from "./pairs.ts";

export const CONTEXT_LINES = 3;

/** A range of lines on one side, both ends included. */
export interface SideRange {
  side: Side;
  from: number;
  to: number;
}

/** A row of code. An unchanged line is both its `old` and its `new`. */
export interface CodeItem {
  kind: "code";
  old?: DiffLine;
  new?: DiffLine;
  /** In a unified diff: the line that this one replaced, or that replaced it. */
  partner?: DiffLine;
  block?: number;
}

/** Unchanged lines that are left out, the start of a diff block, or both. Or else lines that only moved. */
export interface FoldItem {
  kind: "fold";
  hidden?: SideRange;
  block?: Block;
  moved?: MovedLines & { block: number };
}

/** One message's part of its thread's card. A resolved thread is `collapsed` into one. */
export interface MessageItem extends PlacedThread {
  kind: "message";
  message: Message;
  collapsed: boolean;
}

export interface DraftItem {
  kind: "draft";
  draft: Draft;
  side: Side;
  line?: number;
}

/** Every file has each of these once. Only where the stream starts do `list` and `intro` take any rows. */
type FrameItem = { kind: "list" | "intro" | "title" | "notes" | "end" };

export type Item = CodeItem | FoldItem | MessageItem | DraftItem | FrameItem;

export interface Arrangement {
  sideBySide: boolean;
  wholeFile: boolean;
  /** Unchanged lines to show. */
  revealed: readonly SideRange[];
  /** Resolved threads to show in full. */
  opened: ReadonlySet<string>;
  drafts: readonly Draft[];
  /** Moved lines to leave out, unless some of them are revealed or commented. */
  foldedMoves: readonly MovedLines[];
}

export const numberOn = (side: Side, line: DiffLine | undefined): number | undefined =>
  side === "old" ? line?.oldLine : line?.newLine;

/** git names an empty side by the line before it. */
export function firstLine(block: Block, side: Side): number {
  const [start, count] = side === "old" ? [block.oldStart, block.oldCount] : [block.newStart, block.newCount];
  return count ? start : start + 1;
}

export function around(side: Side, line: number, endLine = line): SideRange {
  return { side, from: line - CONTEXT_LINES, to: endLine + CONTEXT_LINES };
}

export function layOut(file: LoadedFile, arrangement: Arrangement): Item[] {
  const cards = cardsOf(file, arrangement);
  const commented = [
    ...file.threads.flatMap(({ placement: { side, line, endLine } }) => (line ? around(side, line, endLine) : [])),
    ...cards.flatMap((card) => (card.kind === "draft" && card.line ? around(card.side, card.line) : [])),
  ];
  const code = codeOf(file, { ...arrangement, revealed: [...arrangement.revealed, ...commented] });
  const waiting = {
    old: new Map<number | undefined, Item[]>(),
    new: new Map<number | undefined, Item[]>(),
  };
  for (const card of cards) {
    const { side, line, endLine = line } = card.kind === "draft" ? { ...card, endLine: undefined } : card.placement;
    if (endLine) waiting[side].set(endLine, [...(waiting[side].get(endLine) ?? []), card]);
  }
  const body: Item[] = [];
  const shown = new Set<Item>();
  for (const item of code) {
    body.push(item);
    if (item.kind !== "code" || !cards.length) continue;
    for (const card of [waiting.old.get(item.old?.oldLine), waiting.new.get(item.new?.newLine)].flat()) {
      if (!card) continue;
      body.push(card);
      shown.add(card);
    }
  }
  const top: Item[] = [{ kind: "list" }, { kind: "intro" }, { kind: "title" }, { kind: "notes" }];
  return top.concat(
    cards.filter((card) => !shown.has(card)),
    body,
    { kind: "end" },
  );
}

function cardsOf(file: LoadedFile, { opened, drafts }: Arrangement): (MessageItem | DraftItem)[] {
  const messages = file.threads.flatMap((placed): MessageItem[] => {
    const { thread } = placed;
    const collapsed = thread.resolved && !opened.has(thread.id);
    const shown = collapsed ? [thread] : [thread, ...thread.replies];
    return shown.map((message) => ({ kind: "message", ...placed, message, collapsed }));
  });
  const unsent = drafts.flatMap((draft): DraftItem | [] => {
    if (draft.place?.path !== file.diff.path) return [];
    const { side, line, endLine = line, quote } = draft.place;
    // Its lines are counted in the scope that it was begun in, which may not be this one.
    const fits = line !== undefined && file.texts[side]?.[line - 1]?.trim() === quote[0]?.trim();
    return { kind: "draft", draft, side, line: fits ? endLine : undefined };
  });
  return [...messages, ...unsent];
}

function codeOf({ diff, texts }: LoadedFile, arrangement: Arrangement): Item[] {
  const items: Item[] = [];
  const text = diff.partial ? undefined : texts.new;
  const whole = arrangement.wholeFile || diff.status === "unchanged";
  const isRevealed = (moved: MovedLines): boolean =>
    arrangement.revealed.some(({ side, from, to }) => side === moved.side && from <= moved.to && to >= moved.from);
  const folded = arrangement.foldedMoves.filter((moved) => !isRevealed(moved));
  let next = { old: 1, new: 1 };

  /** Adds the unchanged lines up to a block, or to the end of the file. */
  const addGap = (last: number, block?: Block): void => {
    const toOld = next.old - next.new;
    const wanted = (whole ? [{ side: "new", from: 1, to: last }] : arrangement.revealed)
      .map(({ side, from, to }) => (side === "old" ? { from: from - toOld, to: to - toOld } : { from, to }))
      .filter(({ from, to }) => text && to >= next.new && from <= last)
      .sort((one, other) => one.from - other.from);
    const start = items.length;
    let line = next.new;
    for (const { from, to } of [...wanted, { from: last + 1, to: last }]) {
      // A fold would take as much room as a single line.
      if (from - line > (text ? 1 : 0)) {
        items.push({ kind: "fold", hidden: { side: "new", from: line, to: from - 1 } });
        line = from;
      }
      for (; line <= Math.min(to, last); line++) {
        const same: DiffLine = { kind: "context", oldLine: line + toOld, newLine: line, text: text?.[line - 1] ?? "" };
        items.push({ kind: "code", old: same, new: same });
      }
    }
    if (!block) return;
    const fold = items.slice(start).findLast((item) => item.kind === "fold");
    if (fold) fold.block = block;
    else items.splice(start || whole ? items.length : 0, 0, { kind: "fold", block });
  };

  for (const block of diff.blocks) {
    addGap(firstLine(block, "new") - 1, block);
    addBlock(items, block, arrangement.sideBySide, folded);
    next = { old: firstLine(block, "old") + block.oldCount, new: firstLine(block, "new") + block.newCount };
  }
  if (text) addGap(text.length);
  return items;
}

function addBlock(items: Item[], { lines, index: block }: Block, sideBySide: boolean, folded: MovedLines[]): void {
  let changed: DiffLine[] = [];
  const endChange = (): void => {
    if (!changed.length) return;
    const pairs = pairLines(
      changed.filter((line) => line.kind === "removed"),
      changed.filter((line) => line.kind === "added"),
    );
    changed = [];
    if (sideBySide) {
      for (const [old, added] of pairs) items.push({ kind: "code", old, new: added, block });
      return;
    }
    for (const [old, partner] of pairs) if (old) items.push({ kind: "code", old, partner, block });
    for (const [partner, added] of pairs) if (added) items.push({ kind: "code", new: added, partner, block });
  };
  for (const line of lines) {
    const side = line.kind === "removed" ? "old" : "new";
    const moved = line.kind !== "context" && folded.length > 0 && movedAt(folded, side, numberOn(side, line));
    if (moved) {
      endChange();
      if (numberOn(side, line) === moved.from) items.push({ kind: "fold", moved: { ...moved, block } });
    } else if (line.kind !== "context") changed.push(line);
    else {
      endChange();
      items.push({ kind: "code", old: line, new: line, block });
    }
  }
  endChange();
}
