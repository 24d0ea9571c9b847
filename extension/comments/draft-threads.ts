import { type CommentController, type CommentThread, CommentThreadCollapsibleState, type Uri } from "vscode";
import type { Draft } from "../../shared/protocol/index.ts";
import { rangeOf } from "../documents/lines.ts";
import { editorOf } from "../documents/open.ts";
import { isSameUri } from "../documents/sides.ts";
import type { Review } from "../review.ts";
import { draftHeading, NewComment } from "./new-comment.ts";
import { draftNote } from "./widget.ts";

export interface PlacedDraft {
  review: Review;
  draft: Draft;
  uri: Uri;
  line: number | undefined;
}

/** The threads of comments that are not posted yet: those with a box in use, and notes for the other drafts. */
export class DraftThreads {
  private readonly comments = new Map<CommentThread, NewComment>();
  /** What each note shows. */
  private readonly notes = new Map<CommentThread, string>();

  constructor(private readonly controller: CommentController) {}

  commentAt(native: CommentThread): NewComment | undefined {
    return this.comments.get(native);
  }

  add(comment: NewComment): void {
    const twin = comment.draftId && this.withDraft(comment.draftId);
    if (twin) this.remove(twin.native);
    this.comments.set(comment.native, comment);
  }

  /** A note becomes a new comment's box again. */
  takeUp(native: CommentThread): void {
    if (this.notes.delete(native)) native.comments = [];
  }

  remove(native: CommentThread): void {
    this.comments.delete(native);
    this.notes.delete(native);
    native.dispose();
  }

  draw(drafts: PlacedDraft[], isInUse: (native: CommentThread) => boolean): void {
    const unwanted = new Set(this.notes.keys());
    for (const placed of drafts) {
      const { draft, uri, line } = placed;
      const native = this.withDraft(draft.id)?.native;
      const shows = JSON.stringify([`${uri}`, line, draft.text]);
      if (native) {
        unwanted.delete(native);
        if (isInUse(native) || this.notes.get(native) === shows) continue;
        if (!this.notes.has(native) && editorOf(native.uri)) continue;
        if (!this.notes.has(native) && isSameUri(native.uri, uri)) {
          native.range = rangeOf({ line });
          continue;
        }
        this.remove(native);
      }
      this.notes.set(this.createNote(placed), shows);
    }
    for (const native of unwanted) if (!isInUse(native)) this.remove(native);
  }

  private withDraft(id: string): NewComment | undefined {
    return [...this.comments.values()].find(({ draftId }) => draftId === id);
  }

  private createNote({ review, draft, uri, line }: PlacedDraft): CommentThread {
    const native = this.controller.createCommentThread(uri, rangeOf({ line }), [draftNote(draft.text)]);
    native.label = draftHeading(draft);
    native.contextValue = "draft";
    native.collapsibleState = CommentThreadCollapsibleState.Expanded;
    this.comments.set(native, NewComment.resuming(review, native, draft));
    return native;
  }
}
