import { commands, window } from "vscode";
import type { Params, Thread } from "../../shared/protocol/index.ts";
import { endsInWorkingTree, pullOf } from "../../shared/sides.ts";
import { isOpen } from "../../shared/thread-state.ts";
import type { Gutter } from "../comments/gutter.ts";
import { scopeOf } from "../comments/placing.ts";
import type { Unposted } from "../comments/unposted.ts";
import { moveCursor, show } from "../documents/open.ts";
import { activeSide } from "../documents/sides.ts";
import { type Commands, mention } from "../messages.ts";
import type { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";
import type { Cursor } from "./cursor.ts";

const FIRST_BLOCK = 1;

export async function openFile(review: Review, path: string): Promise<void> {
  await show(review, { scope: review.scope, path, block: FIRST_BLOCK }, "take");
}

export async function currentReview(reviews: Reviews): Promise<Review | undefined> {
  return activeSide(reviews)?.review ?? reviews.choose();
}

/** A command for the review of the row that it was run on, or else the one on screen. */
export const inChosenReview =
  (reviews: Reviews, run: (review: Review) => Promise<void>) => async (row?: { review?: Review }) => {
    const review = row?.review ?? (await currentReview(reviews));
    if (review) await run(review);
  };

/** The commands that move through the review. */
export function stepCommands(reviews: Reviews, cursor: Cursor, gutter: Gutter): Commands {
  let lastThread: Thread | undefined;

  async function openFirstFile(review: Review): Promise<void> {
    await review.refreshFiles();
    const files = review.shownFiles;
    const first = files.find((file) => !file.viewed) ?? files[0];
    if (first) await openFile(review, first.path);
  }

  async function open(): Promise<void> {
    await commands.executeCommand("lookover.changes.focus");
    const review =
      activeSide(reviews)?.review ?? reviews.require().find(({ snapshot }) => snapshot?.files.length !== 0);
    if (review) await openFirstFile(review);
  }

  async function openShownBeyond(review: Review, hidden: string, forward: boolean): Promise<void> {
    const all = (review.snapshot?.files ?? []).map(({ path }) => path);
    const beyond = forward ? all.slice(all.indexOf(hidden)) : all.slice(0, all.indexOf(hidden)).reverse();
    const next = beyond.find((path) => !review.isHidden(path));
    if (next) await openFile(review, next);
    else mention("the other files are hidden");
  }

  async function step(direction: NonNullable<Params<"view/navigate">["direction"]>): Promise<void> {
    const from = activeSide(reviews);
    const review = from?.review ?? (await reviews.choose());
    if (!review) return;
    if (!from) return openFirstFile(review);
    const { scope, path, block } = await cursor.step(review, direction);
    if (path !== from.path && review.isHidden(path)) return openShownBeyond(review, path, direction.startsWith("next"));
    if (block !== undefined || path !== from.path) await show(review, { scope, path, block }, "take");
  }

  async function openThread(review: Review, thread: Thread): Promise<void> {
    lastThread = thread;
    const inView = !thread.pinned && !thread.archived && thread.side === "new" && review.file(thread.path);
    const scope = pullOf(review.scope) || (inView && endsInWorkingTree(review.scope)) ? review.scope : scopeOf(thread);
    const editor = await show(review, { scope, path: thread.path }, "take");
    await gutter.redraw();
    const widget = editor && gutter.on(editor.document.uri).find((one) => one.thread.id === thread.id);
    if (!widget) return;
    widget.expand();
    moveCursor(editor, widget.spot.lines);
  }

  async function openDraft(review: Review, { draft: { place }, thread }: Unposted): Promise<void> {
    if (thread) await openThread(review, thread);
    else if (place) await show(review, { ...place, scope: review.scope }, "take");
  }

  /** From the thread visited last while the cursor is still on it, and otherwise from the cursor. */
  function neighbour(review: Review, threads: Thread[], forward: boolean): Thread | undefined {
    const path = activeSide(reviews)?.path ?? "";
    const line = (window.activeTextEditor?.selection.active.line ?? 0) + 1;
    const lineOf = (thread: Thread): number =>
      (gutter.all().find((one) => one.review === review && one.thread.id === thread.id)?.spot.lines ?? thread).line ??
      1;
    const order = (thread: Thread): number =>
      thread.path === path ? lineOf(thread) - line : thread.path < path ? -1 : 1;
    const inOrder = forward ? threads : [...threads].reverse();
    const visited = inOrder.findIndex((thread) => thread.id === lastThread?.id && order(thread) === 0);
    const next = visited >= 0 ? inOrder[visited + 1] : inOrder.find((thread) => order(thread) * (forward ? 1 : -1) > 0);
    return next ?? inOrder[0];
  }

  async function stepThread(forward: boolean): Promise<void> {
    const review = await currentReview(reviews);
    if (!review) return;
    const thread = neighbour(review, review.threads.filter(isOpen), forward);
    if (thread) await openThread(review, thread);
    else mention("no open threads");
  }

  return {
    open,
    openFile,
    openThread,
    openDraft,
    nextFile: () => step("next-file"),
    previousFile: () => step("previous-file"),
    nextBlock: () => step("next-block"),
    previousBlock: () => step("previous-block"),
    nextThread: () => stepThread(true),
    previousThread: () => stepThread(false),
  };
}
