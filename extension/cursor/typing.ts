import { Disposable, EventEmitter, type TextDocumentChangeEvent, window, workspace } from "vscode";
import { type CommentBoxes, isCommentBox } from "../comments/boxes.ts";
import { logFailure } from "../messages.ts";
import type { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";

const PAUSE_MS = 3000;

/** Whether the person is typing in this window: a key a moment ago, a comment box in use, or an open field. */
export class Typing {
  active = false;
  private readonly stops = new EventEmitter<void>();
  readonly onDidStop = this.stops.event;
  private readonly fields = new Set<object>();
  private pause: NodeJS.Timeout | undefined;
  private readonly listeners: Disposable;

  constructor(
    private readonly reviews: Reviews,
    private readonly boxes: CommentBoxes,
  ) {
    this.listeners = Disposable.from(
      workspace.onDidChangeTextDocument((change) => this.changed(change)),
      window.onDidChangeVisibleTextEditors(() => this.settle()),
      window.onDidChangeActiveTextEditor(() => this.settle()),
      boxes.onDidPause(() => this.settle()),
      reviews.onDidChange(
        ({ review, what }) => what === "connection" && !review.offline && this.active && this.tell(review),
      ),
    );
  }

  /** For text that is typed outside any document. */
  setField(owner: object, open: boolean): void {
    if (open) this.fields.add(owner);
    else this.fields.delete(owner);
    this.settle();
  }

  dispose(): void {
    clearTimeout(this.pause);
    this.listeners.dispose();
  }

  private changed({ document, contentChanges }: TextDocumentChangeEvent): void {
    if (isCommentBox(document)) this.settle();
    else if (document === window.activeTextEditor?.document) {
      // A file that is read again from disk changes too, but does not become unsaved. The first key is told of twice:
      // as a change of text, and then, with no changes, as the change to unsaved.
      if (!document.isDirty || (contentChanges.length === 0 && this.pause)) return;
      clearTimeout(this.pause);
      this.pause = setTimeout(() => {
        this.pause = undefined;
        this.settle();
      }, PAUSE_MS);
      this.settle();
    }
  }

  private settle(): void {
    const active = this.pause !== undefined || this.fields.size > 0 || this.boxes.areInUse || this.boxes.holdText;
    if (active === this.active) return;
    this.active = active;
    for (const review of this.reviews.all) this.tell(review);
    if (!active) this.stops.fire();
  }

  private tell(review: Review): void {
    review.request("view/typing", { typing: this.active }).catch(logFailure);
  }
}
