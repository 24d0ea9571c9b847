import {
  type CommentThread,
  comments,
  Disposable,
  Range,
  type TextDocument,
  type Uri,
  window,
  workspace,
} from "vscode";
import { draftIds } from "../../shared/drafts.ts";
import { editorOf } from "../documents/open.ts";
import { isSameUri, sideAt } from "../documents/sides.ts";
import { type Shown, shownDocuments } from "../documents/tabs.ts";
import { logFailure } from "../messages.ts";
import { paced } from "../pace.ts";
import type { Reviews } from "../reviews.ts";
import { CONTROLLER_ID, type CommentBoxes } from "./boxes.ts";
import { DraftThreads } from "./draft-threads.ts";
import { type Placed, placedDrafts, placedOn, placedOnClosedFiles } from "./placing.ts";
import { ThreadWidget } from "./widget.ts";

const REDRAW_PAUSE_MS = 60;

/**
 * Draws the reviews' threads with the Comments API, where the server places them on the text that each editor holds.
 * Nothing on screen is drawn while the person types in a comment box. In a pause the other threads catch up, but that
 * box's thread changes only its words: moving it would drop the focus.
 */
export class Gutter {
  readonly redraw = paced(() => this.draw(), REDRAW_PAUSE_MS);
  private readonly controller = comments.createCommentController(CONTROLLER_ID, "Lookover");
  readonly drafts = new DraftThreads(this.controller);
  private readonly widgets = new Map<string, ThreadWidget>();
  /** Replaced widgets too: a slow window can still submit a reply from one. */
  private readonly byNative = new WeakMap<CommentThread, ThreadWidget>();
  private offeredFor: string | undefined;
  private readonly listeners: Disposable;

  constructor(
    private readonly reviews: Reviews,
    private readonly boxes: CommentBoxes,
  ) {
    this.controller.options = { prompt: "Reply…", placeHolder: "Write to the agent, in Markdown" };
    const redrawFor = ({ uri }: TextDocument): unknown => sideAt(reviews, uri) && this.redraw();
    this.listeners = Disposable.from(
      reviews.onDidChangeList(() => this.offerRanges()),
      reviews.onDidChange(({ what }) => ["threads", "files", "drafts"].includes(what) && this.redraw()),
      workspace.onDidOpenTextDocument(redrawFor),
      workspace.onDidCloseTextDocument(redrawFor),
      workspace.onDidChangeTextDocument((change) => {
        for (const widget of this.on(change.document.uri)) widget.noticeEdits(change.contentChanges);
        redrawFor(change.document);
      }),
      boxes.onDidPause(() => this.redraw()),
      window.tabGroups.onDidChangeTabs(() => this.redraw()),
      window.onDidChangeActiveTextEditor(() => this.redraw()),
      window.onDidChangeVisibleTextEditors(() => this.redraw()),
    );
  }

  all(): ThreadWidget[] {
    return [...this.widgets.values()];
  }

  on(uri: Uri): ThreadWidget[] {
    return this.all().filter(({ native }) => isSameUri(native.uri, uri));
  }

  widgetOf(native: CommentThread): ThreadWidget | undefined {
    return this.byNative.get(native);
  }

  dispose(): void {
    this.listeners.dispose();
    this.controller.dispose();
  }

  /** Setting the provider makes VS Code ask again, and build every thread's widget anew. */
  private offerRanges(): void {
    void this.redraw();
    const roots = JSON.stringify(this.reviews.all.map(({ worktree }) => worktree.root));
    if (roots === this.offeredFor) return;
    this.offeredFor = roots;
    this.controller.commentingRangeProvider = {
      provideCommentingRanges: ({ uri, lineCount }) => {
        const at = sideAt(this.reviews, uri);
        return at && !at.isNote ? [new Range(0, 0, lineCount - 1, 0)] : [];
      },
    };
  }

  private isFrozen(uri: Uri): boolean {
    return this.boxes.areInUse && editorOf(uri) !== undefined;
  }

  private hasBoxInUse(native: CommentThread): boolean {
    const { all, lastFocused } = this.boxes;
    return all.some((box) => box.thread === native && (box.text !== "" || box === lastFocused));
  }

  private async draw(): Promise<void> {
    const shown = shownDocuments();
    const versions = shown.map(({ document }) => document.version);
    const onShown = (await Promise.all(shown.map((one) => this.placedOn(one)))).flat();
    // The edit has asked for another draw.
    if (shown.some(({ document }, index) => document.version !== versions[index])) return;
    const { all } = this.reviews;
    const unwanted = new Map(this.widgets);
    for (const placed of [...onShown, ...all.flatMap((review) => placedOnClosedFiles(review, onShown, shown))]) {
      const key = `${placed.thread.id} ${placed.uri}`;
      unwanted.delete(key);
      if (!this.isFrozen(placed.uri)) this.drawThread(key, placed);
    }
    const isInUse = (native: CommentThread): boolean => this.isFrozen(native.uri) || this.hasBoxInUse(native);
    for (const [key, widget] of unwanted) {
      if (isInUse(widget.native) || widget.isBeingEdited) continue;
      widget.native.dispose();
      this.widgets.delete(key);
    }
    const drafts = all.flatMap((review) => placedDrafts(this.reviews, review, shown));
    if (!this.boxes.areInUse) this.drafts.draw(drafts, isInUse);
  }

  private drawThread(key: string, placed: Placed): void {
    const { review, uri, thread } = placed;
    let widget = this.widgets.get(key);
    const draft = review.drafts.find(({ id }) => id === draftIds.reply(thread.id))?.text;
    const isInBox = this.boxes.all.some(({ text }) => text === draft);
    if (widget && (this.hasBoxInUse(widget.native) || isInBox || widget.isBeingEdited)) {
      widget.updateWords(thread, placed);
      widget.showDraft(undefined);
      return;
    }
    if (widget?.review === review && widget.canBecome(thread)) widget.update(thread, placed);
    else {
      const earlier = widget;
      earlier?.native.dispose();
      widget = new ThreadWidget(this.controller, uri, review, thread, placed, earlier);
      this.widgets.set(key, widget);
      this.byNative.set(widget.native, widget);
    }
    widget.showDraft(draft);
  }

  private async placedOn(shown: Shown): Promise<Placed[]> {
    try {
      return await placedOn(this.reviews, shown);
    } catch (error) {
      logFailure(error);
      const { uri } = shown.document;
      return this.on(uri).map(({ review, thread, spot }) => ({ review, uri, thread, ...spot }));
    }
  }
}
