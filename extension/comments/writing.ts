import { type CommentReply, type CommentThread, Disposable, window, workspace } from "vscode";
import { draftIds } from "../../shared/drafts.ts";
import { Failure } from "../../shared/errors.ts";
import type { Draft, Timing } from "../../shared/protocol/index.ts";
import { editorOf } from "../documents/open.ts";
import { sideAt } from "../documents/sides.ts";
import { KeepText, logFailure, report } from "../messages.ts";
import type { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";
import { type Box, type CommentBoxes, type IdentifiedBox, isCommentBox, withoutFiller } from "./boxes.ts";
import { DraftSaver } from "./draft-saver.ts";
import type { Gutter } from "./gutter.ts";
import { NewComment } from "./new-comment.ts";
import { pickRemovedLines } from "./removed.ts";
import type { Sighting } from "./sightings.ts";
import type { MessageComment } from "./widget.ts";

/** On a change of tab, a thread's box can close a moment before its editor does. */
const CLOSING_MS = 300;

/** What a box's other buttons ask for. */
interface Posting {
  onRemovedLines?: boolean;
  when?: Timing;
}

const continues = (one: string, other: string): boolean => one.startsWith(other) || other.startsWith(one);

/** Keeps what is typed in comment boxes as drafts on the server, puts it back, and posts it. */
export class Writing {
  private readonly saver = new DraftSaver();
  private readonly posting = new Set<CommentThread>();
  /** Until VS Code has emptied its box, a second Ctrl+Enter can bring the same text again. */
  private justPosted: CommentReply | undefined;
  /** Boxes that have been given their draft's text, and so may overwrite it. */
  private readonly filled = new WeakSet<Box>();
  private rewording: MessageComment | undefined;
  private readonly listeners: Disposable;

  constructor(
    private readonly reviews: Reviews,
    private readonly gutter: Gutter,
    private readonly boxes: CommentBoxes,
  ) {
    boxes.isRewording = () => this.isRewording;
    this.listeners = Disposable.from(
      boxes.onDidIdentify((found) => this.begin(found).catch(report)),
      boxes.onDidType((box) => this.typed(box)),
      boxes.onDidClose(({ thread }) => thread && setTimeout(() => this.closed(thread), CLOSING_MS)),
      workspace.onDidChangeTextDocument(({ document }) => {
        // The box in which a comment is reworded is the only kind that does not name its extension.
        const isEditBox = isCommentBox(document) && !document.uri.authority;
        if (!this.rewording || !isEditBox || document !== window.activeTextEditor?.document) return;
        this.saver.save(this.rewording.widget.review, draftIds.edit(this.rewording.message.id), document.getText());
      }),
    );
  }

  /** Posts a box's text as a new comment or a reply. Nothing if it was posted already. */
  async post(reply: CommentReply | undefined, how?: Posting): Promise<void> {
    // A thread that has been disposed of arrives without its fields.
    if (!reply?.thread.uri) return;
    const { thread: native } = reply;
    const body = withoutFiller(reply.text);
    if ((!how && this.boxes.takeAsProbe(native, body)) || this.posting.has(native) || !body.trim())
      throw new KeepText();
    if (this.justPosted?.thread === native && this.justPosted.text === body) return;
    this.posting.add(native);
    try {
      const widget = this.gutter.widgetOf(native);
      if (!widget) return await this.postNew(native, body, how ?? {});
      const { review, thread } = widget;
      const draft = draftIds.reply(thread.id);
      await this.saver.flush();
      await review.request("thread/reply", { id: thread.id, body, draft, when: how?.when });
      this.justPosted = { thread: native, text: body };
      this.boxes.release();
    } finally {
      this.posting.delete(native);
    }
  }

  /** Throws a new comment's draft away, with its box. */
  async discard(native: CommentThread): Promise<void> {
    const comment = this.gutter.drafts.commentAt(native);
    this.posting.add(native);
    try {
      const draft = await comment?.draft().catch(logFailure);
      await this.saver.flush();
      if (draft) await comment?.review.request("draft/discard", { id: draft.id });
      await comment?.review.refreshDrafts();
    } finally {
      this.posting.delete(native);
      this.gutter.drafts.remove(native);
    }
  }

  /** One comment is reworded at a time, and its half-typed wording is kept. */
  async startRewording(comment: MessageComment): Promise<void> {
    const draft = await this.draftNamed(comment.widget.review, draftIds.edit(comment.message.id));
    if (this.rewording !== comment) this.rewording?.stopEditing();
    this.rewording = comment;
    comment.startEditing(draft?.text ?? comment.message.body);
  }

  /** VS Code closes the box whatever happens here, so a wording that is refused stays in its draft. */
  async endRewording(comment: MessageComment, save: boolean): Promise<void> {
    const { id } = comment.message;
    const [draft, body] = [draftIds.edit(id), typeof comment.body === "string" ? comment.body : comment.body.value];
    const { review } = comment.widget;
    this.rewording = undefined;
    try {
      await this.saver.flush();
      if (save) await review.request("thread/edit", { id, body, draft });
      else await review.request("draft/discard", { id: draft });
    } finally {
      this.boxes.release();
      comment.stopEditing();
      await review.refreshDrafts();
    }
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private get isRewording(): boolean {
    const widget = this.rewording?.widget;
    return widget !== undefined && this.gutter.all().includes(widget) && editorOf(widget.native.uri) !== undefined;
  }

  private async draftNamed(review: Review, id: string): Promise<Draft | undefined> {
    await this.saver.flush();
    return (await review.request("draft/list", {})).find((draft) => draft.id === id);
  }

  private async postNew(native: CommentThread, body: string, { onRemovedLines, when }: Posting): Promise<void> {
    const comment = this.gutter.drafts.commentAt(native) ?? this.anchor(native, this.boxes.sightingFor(native, body));
    const { review } = comment;
    const { id } = await comment.draft();
    const place = onRemovedLines ? await pickRemovedLines(comment.removals) : undefined;
    if (onRemovedLines && !place) throw new KeepText();
    await this.saver.flush();
    await review.request("thread/add", { ...(place ? { place } : { draft: id }), body, when });
    if (place) await review.request("draft/discard", { id });
    review.drafts = review.drafts.filter((draft) => draft.id !== id);
    this.gutter.drafts.remove(native);
  }

  /** `restored` is text that VS Code brought back after a reload, on a line that may hold other code by now. */
  private anchor(native: CommentThread, sighting: Sighting | undefined, restored = ""): NewComment {
    const at = sideAt(this.reviews, native.uri);
    if (!at) throw new Failure("not-found", "this file is in no open review");
    const { review, path } = at;
    const earlier = review.drafts.find(
      ({ place, text }) => restored !== "" && place?.path === path && continues(text, restored),
    );
    const comment = earlier ? NewComment.resuming(review, native, earlier) : NewComment.starting(at, native, sighting);
    this.gutter.drafts.add(comment);
    return comment;
  }

  private async begin({ box, thread, sighting }: IdentifiedBox): Promise<void> {
    const widget = this.gutter.widgetOf(thread);
    const isKnown = widget ?? this.gutter.drafts.commentAt(thread);
    if (!isKnown && box.initialText) await sideAt(this.reviews, thread.uri)?.review.refreshDrafts();
    const owner = widget ?? this.gutter.drafts.commentAt(thread) ?? this.anchor(thread, sighting, box.initialText);
    const id = owner instanceof NewComment ? (await owner.draft()).id : draftIds.reply(owner.thread.id);
    const saved = (await this.draftNamed(owner.review, id))?.text ?? "";
    const had = box.initialText.length;
    if (saved.length > had && saved.startsWith(box.initialText)) await box.insert(saved.slice(had), had);
    if (widget) widget.showDraft(undefined);
    else this.gutter.drafts.takeUp(thread);
    this.filled.add(box);
    this.typed(box);
  }

  private typed(box: Box): void {
    const { thread, text } = box;
    if (text === "" && this.justPosted) {
      this.justPosted = undefined;
      void this.gutter.redraw();
    }
    if (!thread || !this.filled.has(box) || this.posting.has(thread)) return;
    const widget = this.gutter.widgetOf(thread);
    const comment = this.gutter.drafts.commentAt(thread);
    if (widget) this.saver.save(widget.review, draftIds.reply(widget.thread.id), text);
    else if (comment?.draftId) this.saver.save(comment.review, comment.draftId, text);
  }

  /** Esc takes a new comment's box away. What was in it is then drawn as a draft. */
  private closed(native: CommentThread): void {
    if (!editorOf(native.uri) || this.boxes.all.some(({ thread }) => thread === native)) return;
    this.gutter.drafts.remove(native);
    void this.gutter.redraw();
  }
}
