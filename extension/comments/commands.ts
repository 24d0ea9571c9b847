import { type CommentReply, type CommentThread, commands, env, window } from "vscode";
import { Failure } from "../../shared/errors.ts";
import type { FileEntry, Thread, Timing } from "../../shared/protocol/index.ts";
import { reviewAsMarkdown } from "../../shared/review-markdown.ts";
import { plural } from "../../shared/text/lines.ts";
import { activeSide } from "../documents/sides.ts";
import { type Commands, KeepText, mention, report, tell } from "../messages.ts";
import type { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";
import type { CommentBoxes } from "./boxes.ts";
import type { Gutter } from "./gutter.ts";
import { askForComment } from "./input.ts";
import { isBeside, pickRemovedLines, removalsOf } from "./removed.ts";
import type { MessageComment } from "./widget.ts";
import type { Writing } from "./writing.ts";

/** What a thread's commands are given: its widget from an editor, or its row from the Threads view. */
type ThreadSource = CommentThread | { review: Review; thread: Thread };

async function keepingText(post: () => Promise<unknown>): Promise<void> {
  try {
    await post();
  } catch (error) {
    if (!(error instanceof KeepText)) report(error);
    throw new KeepText();
  }
}

async function undo(review: Review | undefined): Promise<void> {
  const restored = await review?.request("thread/undo", {});
  if (restored) mention(restored.count > 0 ? `restored ${plural(restored.count, "comment")}` : "nothing to restore");
}

async function remove(review: Review, id: string): Promise<void> {
  await review.request("thread/delete", { id });
  tell("comment deleted.", { Undo: () => undo(review) });
}

async function clear(review: Review | undefined, staleOnly: boolean): Promise<void> {
  if (!review) return;
  const { count, spared } = await review.request("thread/clear", { staleOnly });
  const kept = spared > 0 ? `, and kept ${spared} that no agent has had yet` : "";
  tell(`cleared ${plural(count, "comment")}${kept}.`, count > 0 ? { Undo: () => undo(review) } : {});
}

export function commentCommands(reviews: Reviews, gutter: Gutter, writing: Writing, boxes: CommentBoxes): Commands {
  function threadOf(source: ThreadSource): { review: Review; thread: Thread } {
    const found = "review" in source ? source : gutter.widgetOf(source);
    if (!found) throw new Failure("not-found", "that thread is gone");
    boxes.release();
    return found;
  }

  async function setResolved(source: ThreadSource, resolved: boolean): Promise<void> {
    const { review, thread } = threadOf(source);
    await review.request("thread/resolve", { id: thread.id, resolved });
  }

  async function deliver(source: ThreadSource, when: Timing): Promise<void> {
    const { review, thread } = threadOf(source);
    await review.request("thread/deliver", { id: thread.id, when });
  }

  async function commentOnFile(row?: { review: Review; file?: FileEntry }): Promise<void> {
    const at = row?.file ? { review: row.review, scope: row.review.scope, path: row.file.path } : activeSide(reviews);
    if (!at) throw new Failure("not-found", "open a file of the review first");
    await askForComment(at.review, { scope: at.scope, path: at.path });
  }

  async function commentOnRemoved(): Promise<void> {
    const at = activeSide(reviews);
    if (!at) throw new Failure("not-found", "open a file of the review first");
    const { review, scope, path } = at;
    const all = removalsOf(scope, await review.request("review/file", { scope, path, live: true }));
    if (all.length === 0) throw new Failure("not-found", `no lines were removed from ${path}`);
    const line = (window.activeTextEditor?.selection.active.line ?? 0) + 1;
    const near = all.filter((removal) => at.side === "new" && isBeside(removal, line));
    const place = await pickRemovedLines(near.length > 0 ? near : all);
    if (place) await askForComment(review, place);
  }

  async function copyReview(): Promise<void> {
    const threads = await (await reviews.choose())?.request("thread/list", {});
    if (!threads) return;
    await env.clipboard.writeText(reviewAsMarkdown(threads));
    mention(`copied ${plural(threads.length, "comment")}`);
  }

  return {
    comment: () => commands.executeCommand("workbench.action.addComment"),
    commentOnFile,
    commentOnRemoved,
    addComment: (reply: CommentReply) => keepingText(() => writing.post(reply)),
    addOnRemoved: (reply: CommentReply) => keepingText(() => writing.post(reply, { onRemovedLines: true })),
    postNow: (reply: CommentReply) => keepingText(() => writing.post(reply, { when: "now" })),
    postHeld: (reply: CommentReply) => keepingText(() => writing.post(reply, { when: "on-send" })),
    sendThread: (source: ThreadSource) => deliver(source, "now"),
    holdThread: (source: ThreadSource) => deliver(source, "on-send"),
    stopHolding: (source: ThreadSource) => deliver(source, "next-step"),
    reply: (reply: CommentReply) => keepingText(() => writing.post(reply)),
    cancelComment: ({ thread }: CommentReply) => writing.discard(thread),
    discardDraft: (thread: CommentThread) => writing.discard(thread),
    editComment: (comment: MessageComment) => writing.startRewording(comment),
    cancelEdit: (comment: MessageComment) => writing.endRewording(comment, false),
    saveEdit: (comment: MessageComment) => writing.endRewording(comment, true),
    deleteComment: ({ widget, message }: MessageComment) => remove(threadOf(widget).review, message.id),
    deleteThread: (source: ThreadSource) => remove(threadOf(source).review, threadOf(source).thread.id),
    resolve: (source: ThreadSource) => setResolved(source, true),
    reopen: (source: ThreadSource) => setResolved(source, false),
    clearStale: async () => clear(await reviews.choose(), true),
    clearAll: async () => clear(await reviews.choose(), false),
    undoDelete: async () => undo(await reviews.choose()),
    copyReview,
  };
}
