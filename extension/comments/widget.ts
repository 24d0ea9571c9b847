import {
  type Comment,
  type CommentAuthorInformation,
  type CommentController,
  CommentMode,
  type CommentThread,
  CommentThreadCollapsibleState,
  CommentThreadState,
  MarkdownString,
  type TextDocumentContentChangeEvent,
  type Uri,
} from "vscode";
import { linesLabel, rangeLabel, threadNotes } from "../../shared/labels.ts";
import type { Message, Thread } from "../../shared/protocol/index.ts";
import { capitalized } from "../../shared/text/lines.ts";
import { visible, visibleLine } from "../../shared/text/visible.ts";
import { hasUnsent, isHeld, isOpen } from "../../shared/thread-state.ts";
import { bodyWithDiffs, fenced, fencedDiff, wasNow } from "../../shared/threads/body.ts";
import { type Lines, rangeOf } from "../documents/lines.ts";
import type { Review } from "../review.ts";

const CODE_OR_TAG = /(?<!`)(`+)(?!`)[\s\S]*?(?<!`)\1(?!`)|<(?!https?:)(?=[a-z/!?])/gi;

/**
 * VS Code would fetch an image, and drop whatever reads like a tag, as in List<String>. An invisible joiner makes a link
 * of the one, in a text that can hold one at all, and plain words of the other.
 */
export function inertMarkdown(markdown: string): MarkdownString {
  const text = markdown.replace(CODE_OR_TAG, (found) => (found === "<" ? "<\u2060" : found));
  return new MarkdownString(/\][(:]/.test(text) ? text.replaceAll("![", "!\u2060[") : text);
}

/** Where a thread is drawn on a document. */
export interface Spot {
  lines: Partial<Lines>;
  /** Given when its code is on a diff's old side, and `lines` is only where that code was. */
  oldLines?: Partial<Lines>;
}

/** The words come first, since the Comments panel shows only the start. */
export function messageMarkdown(thread: Thread, message: Message, isAwayFromCode = false): string {
  const parts = [bodyWithDiffs(message.body, thread.quote)];
  if (message.id === thread.id && thread.quote.length > 0) {
    if (thread.now) parts.push("*Was and now:*", fencedDiff(wasNow(thread)));
    else if (thread.stale) parts.push("*Written about:*", fenced(thread.quote));
    else if (isAwayFromCode) parts.push(fenced(thread.quote));
  }
  return visible(parts.join("\n\n"));
}

/** The words by which the manifest chooses a thread's buttons. */
export function menuContextOf(thread: Thread): string {
  const state = thread.resolved ? "resolved" : "open";
  if (isHeld(thread)) return `${state} held`;
  return hasUnsent(thread) ? `${state} unsent` : state;
}

/** Shows half-typed text that no box holds. */
export function draftNote(text: string): Comment {
  return {
    body: inertMarkdown(visible(text)),
    mode: CommentMode.Preview,
    author: { name: "Draft" },
    label: "not posted: click below to go on",
    contextValue: "draft",
  };
}

function headingOf(thread: Thread, { lines, oldLines }: Spot): string {
  const range = linesLabel(oldLines ? { ...oldLines, side: "old" } : lines);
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

  startEditing(text: string): void {
    this.mode = CommentMode.Editing;
    this.body = text;
    this.widget.drawMessages();
  }

  stopEditing(): void {
    this.mode = CommentMode.Preview;
    this.widget.drawMessages();
  }
}

/** One thread on one document. */
export class ThreadWidget {
  readonly native: CommentThread;
  private readonly wasOpen: boolean;
  private comments: MessageComment[] = [];
  private draft: string | undefined;
  private drawn = "";
  private wasEdited = false;
  private hasStrayed = false;

  constructor(
    controller: CommentController,
    uri: Uri,
    readonly review: Review,
    public thread: Thread,
    public spot: Spot,
    replaces?: ThreadWidget,
  ) {
    const { Expanded, Collapsed } = CommentThreadCollapsibleState;
    this.wasOpen = isOpen(thread);
    // VS Code takes a thread that begins empty for a new comment, and opens its text box.
    this.native = controller.createCommentThread(uri, rangeOf(spot.lines), this.currentComments());
    this.native.state = thread.resolved ? CommentThreadState.Resolved : CommentThreadState.Unresolved;
    if (replaces?.wasOpen === this.wasOpen) this.native.collapsibleState = replaces.native.collapsibleState;
    else this.native.collapsibleState = this.wasOpen ? Expanded : Collapsed;
    this.updateWords(thread, spot);
  }

  get isBeingEdited(): boolean {
    return this.comments.some(({ mode }) => mode === CommentMode.Editing);
  }

  /** When an edit replaces a widget's line along with others, VS Code moves it, and a new range may not bring it back. */
  noticeEdits(changes: readonly TextDocumentContentChangeEvent[]): void {
    const { line } = rangeOf(this.spot.lines).end;
    this.wasEdited = true;
    this.hasStrayed ||= changes.some(
      ({ range }) => !range.isSingleLine && range.start.line <= line && line <= range.end.line,
    );
  }

  /**
   * If not, a new widget takes its place. That is also how a resolved thread closes: VS Code collapses one 100 ms after
   * it is asked to, and gives the code the keyboard, wherever the person has begun to type by then.
   */
  canBecome(thread: Thread): boolean {
    return !this.hasStrayed && isOpen(thread) === this.wasOpen;
  }

  update(thread: Thread, spot: Spot): void {
    if (this.wasEdited) {
      // The editor may have moved the widget by itself, and VS Code passes on only a range that differs from the last.
      this.native.range = rangeOf({ line: (spot.lines.line ?? 1) + 1 });
      this.wasEdited = false;
    }
    this.native.range = rangeOf(spot.lines);
    this.spot = spot;
    this.updateWords(thread, spot);
  }

  /** Leaves the widget where and how it is. */
  updateWords(thread: Thread, spot: Spot): void {
    this.thread = thread;
    const heading = headingOf(thread, spot);
    if (this.native.label !== heading) this.native.label = heading;
    const content = JSON.stringify({ ...thread, line: 0, endLine: 0, away: this.spot.oldLines !== undefined });
    if (content === this.drawn) return;
    this.drawn = content;
    this.native.contextValue = menuContextOf(thread);
    this.drawMessages();
  }

  expand(): void {
    this.native.collapsibleState = CommentThreadCollapsibleState.Expanded;
  }

  /** A half-typed reply that no box holds. */
  showDraft(text: string | undefined): void {
    if (text === this.draft) return;
    this.draft = text;
    this.drawMessages();
  }

  drawMessages(): void {
    this.native.comments = [...this.currentComments(), ...(this.draft ? [draftNote(this.draft)] : [])];
  }

  private currentComments(): MessageComment[] {
    const { thread, spot } = this;
    this.comments = [thread, ...thread.replies].map((message) => {
      const comment = this.comments.find((old) => old.message.id === message.id) ?? new MessageComment(this, message);
      const notes = [message.author.kind !== "user" && message.author.kind, message.editedAt && "edited"];
      comment.message = message;
      comment.label = notes.filter(Boolean).join(", ") || undefined;
      if (comment.mode === CommentMode.Preview) {
        comment.body = inertMarkdown(messageMarkdown(thread, message, spot.oldLines !== undefined));
      }
      return comment;
    });
    return this.comments;
  }
}
