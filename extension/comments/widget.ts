import {
  type Comment,
  type CommentAuthorInformation,
  type CommentController,
  CommentMode,
  type CommentThread,
  CommentThreadCollapsibleState,
  CommentThreadState,
  MarkdownString,
  type Uri,
} from "vscode";
import { linesLabel, rangeLabel, threadNotes } from "../../shared/labels.ts";
import type { Message, Thread } from "../../shared/protocol/index.ts";
import { capitalized } from "../../shared/text/lines.ts";
import { visible, visibleLine } from "../../shared/text/visible.ts";
import { bodyWithDiffs, fenced, fencedDiff, wasNow } from "../../shared/threads/body.ts";
import { isOpen } from "../../shared/threads/open.ts";
import { type Lines, rangeOf } from "../documents/lines.ts";
import type { Review } from "../review.ts";

/** VS Code would fetch an image. An invisible joiner turns it into a link, in a text that can hold one at all. */
export function withoutImages(markdown: string): MarkdownString {
  return new MarkdownString(/\][(:]/.test(markdown) ? markdown.replaceAll("![", "!\u2060[") : markdown);
}

export function messageMarkdown(thread: Thread, message: Message): string {
  const parts = [bodyWithDiffs(message.body, thread.quote)];
  if (message.id === thread.id && thread.stale && thread.quote.length > 0) {
    parts.unshift(...(thread.now ? ["*Was and now:*", fencedDiff(wasNow(thread))] : ["*Was:*", fenced(thread.quote)]));
  }
  return visible(parts.join("\n\n"));
}

function headingOf(thread: Thread, lines: Partial<Lines>): string {
  const range = linesLabel({ line: lines.line, endLine: lines.endLine });
  let place = range === "" ? [] : [capitalized(range)];
  if (thread.line === undefined && thread.quote.length === 0) place = ["Whole file"];
  else if (range === "" && !thread.stale) place = [`On the ${thread.side} side's line ${rangeLabel(thread)}`];
  return [...place, ...threadNotes(thread)].join(" · ");
}

/** VS Code knows a comment by its object, so each is kept: a new one would end an edit in progress. */
export class MessageComment implements Comment {
  body: string | MarkdownString = "";
  mode = CommentMode.Preview;
  label: string | undefined;
  readonly author: CommentAuthorInformation;
  readonly contextValue: string;
  readonly timestamp: Date;

  constructor(
    readonly widget: ThreadWidget,
    public message: Message,
  ) {
    this.author = { name: visibleLine(message.author.name) };
    this.contextValue = message.author.kind;
    this.timestamp = new Date(message.createdAt);
  }

  setEditing(editing: boolean): void {
    this.mode = editing ? CommentMode.Editing : CommentMode.Preview;
    if (editing) this.body = this.message.body;
    this.widget.drawMessages();
  }
}

/** One thread on one document. */
export class ThreadWidget {
  readonly native: CommentThread;
  private comments: MessageComment[] = [];
  private drawn = "";

  constructor(
    controller: CommentController,
    uri: Uri,
    readonly review: Review,
    public thread: Thread,
    public lines: Partial<Lines>,
  ) {
    // VS Code takes a thread that begins empty for a new comment, and opens its text box.
    this.native = controller.createCommentThread(uri, rangeOf(lines), this.currentComments());
    this.setExpanded(isOpen(thread));
    this.update(thread, lines);
  }

  update(thread: Thread, lines: Partial<Lines>): void {
    if (isOpen(thread) !== isOpen(this.thread)) this.setExpanded(isOpen(thread));
    this.thread = thread;
    this.lines = lines;
    // Set even when the same: the editor moves the widget by itself on an edit, and not always with its code.
    this.native.range = rangeOf({ line: (lines.line ?? 1) + 1 });
    this.native.range = rangeOf(lines);
    this.native.label = headingOf(thread, lines);
    const content = JSON.stringify({ ...thread, line: 0, endLine: 0 });
    if (content === this.drawn) return;
    this.drawn = content;
    this.native.state = thread.resolved ? CommentThreadState.Resolved : CommentThreadState.Unresolved;
    this.native.contextValue = thread.resolved ? "resolved" : "open";
    this.drawMessages();
  }

  setExpanded(expanded: boolean): void {
    const { Expanded, Collapsed } = CommentThreadCollapsibleState;
    this.native.collapsibleState = expanded ? Expanded : Collapsed;
  }

  drawMessages(): void {
    this.native.comments = this.currentComments();
  }

  private currentComments(): MessageComment[] {
    this.comments = [this.thread, ...this.thread.replies].map((message) => {
      const comment = this.comments.find((old) => old.message.id === message.id) ?? new MessageComment(this, message);
      const notes = [message.author.kind === "agent" && "agent", message.editedAt && "edited"];
      comment.message = message;
      comment.label = notes.filter(Boolean).join(", ") || undefined;
      if (comment.mode === CommentMode.Preview) comment.body = withoutImages(messageMarkdown(this.thread, message));
      return comment;
    });
    return this.comments;
  }
}
