import { type CommentReply, type CommentThread, commands, env, window } from "vscode";
import { Failure, messageOf } from "../../shared/errors.ts";
import type { PlaceInput, Thread } from "../../shared/protocol/index.ts";
import { plural } from "../../shared/text/lines.ts";
import { reviewAsMarkdown } from "../../shared/threads/markdown.ts";
import { activeSide, scopeOfText, sideAt } from "../documents/sides.ts";
import { versionOfText } from "../documents/versions.ts";
import { type Commands, KeepText, mention, report, tell } from "../messages.ts";
import type { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";
import type { FileRow } from "../views/changes.ts";
import type { CommentBoxes } from "./boxes.ts";
import type { Gutter } from "./gutter.ts";
import type { MessageComment } from "./widget.ts";

/** What a thread's commands are given: its widget from an editor, or its row from the Threads view. */
type ThreadSource = CommentThread | { review: Review; thread: Thread };

async function keepingText(post: () => Promise<unknown>): Promise<void> {
  try {
    await post();
  } catch (error) {
    if (!(error instanceof KeepText)) report(error);
    throw new KeepText(messageOf(error));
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

/** Text that the server refuses comes back in the box. */
async function askForComment(review: Review, place: PlaceInput, value?: string): Promise<void> {
  const body = await window.showInputBox({ title: `Comment on ${place.path}`, value, ignoreFocusOut: true });
  if (!body?.trim()) return;
  await review.request("thread/add", { place, body }).catch((error: unknown) => {
    report(error);
    return askForComment(review, place, body);
  });
}

export function commentCommands(reviews: Reviews, gutter: Gutter, boxes: CommentBoxes): Commands {
  function threadOf(source: ThreadSource): { review: Review; thread: Thread } {
    const found = "review" in source ? source : gutter.widgetOf(source);
    if (!found) throw new Failure("not-found", "that thread is gone");
    return found;
  }

  async function add(reply: CommentReply): Promise<void> {
    const at = sideAt(reviews, reply.thread.uri);
    if (!at) throw new Failure("not-found", "this file is in no open review");
    const { review, ...where } = at;
    const subject = await boxes.subjectOf(reply);
    if (!subject) throw new KeepText("no line was picked");
    const version = await versionOfText(review, subject.text);
    const scope = await scopeOfText(reply.thread.uri, at, version);
    await review.request("thread/add", { place: { ...where, ...subject.lines, scope, version }, body: reply.text });
    reply.thread.dispose();
  }

  async function addReply({ thread: native, text }: CommentReply): Promise<void> {
    const { review, thread } = threadOf(native);
    await review.request("thread/reply", { id: thread.id, body: text });
  }

  async function saveEdit(comment: MessageComment): Promise<void> {
    const body = typeof comment.body === "string" ? comment.body : comment.body.value;
    await comment.widget.review.request("thread/edit", { id: comment.message.id, body });
    comment.setEditing(false);
  }

  async function setResolved(source: ThreadSource, resolved: boolean): Promise<void> {
    const { review, thread } = threadOf(source);
    await review.request("thread/resolve", { id: thread.id, resolved });
  }

  async function commentOnFile(row?: FileRow): Promise<void> {
    const at = row?.file ? { review: row.review, scope: row.review.scope, path: row.file.path } : activeSide(reviews);
    if (!at) throw new Failure("not-found", "open a file of the review first");
    await askForComment(at.review, { scope: at.scope, path: at.path });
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
    addComment: (reply: CommentReply) => keepingText(() => add(reply)),
    cancelComment: ({ thread }: CommentReply) => thread.dispose(),
    reply: (reply: CommentReply) => keepingText(() => addReply(reply)),
    editComment: (comment: MessageComment) => comment.setEditing(true),
    cancelEdit: (comment: MessageComment) => comment.setEditing(false),
    saveEdit: (comment: MessageComment) => keepingText(() => saveEdit(comment)),
    deleteComment: ({ widget, message }: MessageComment) => remove(widget.review, message.id),
    deleteThread: (source: ThreadSource) => remove(threadOf(source).review, threadOf(source).thread.id),
    resolve: (source: ThreadSource) => setResolved(source, true),
    reopen: (source: ThreadSource) => setResolved(source, false),
    clearStale: async () => clear(await reviews.choose(), true),
    clearAll: async () => clear(await reviews.choose(), false),
    undoDelete: async () => undo(await reviews.choose()),
    copyReview,
  };
}
