import { draftIds } from "../../../shared/drafts.ts";
import { Failure, messageOf } from "../../../shared/errors.ts";
import { linesLabel } from "../../../shared/labels.ts";
import type { Draft, Side, Thread, Timing } from "../../../shared/protocol/index.ts";
import { versionOf } from "../../../shared/sides.ts";
import { fenced } from "../../../shared/threads/body.ts";
import type { Painter, Rect } from "../../draw/painter.ts";
import { clamp, span } from "../../draw/text.ts";
import type { TextField } from "../../terminal/field.ts";
import type { Key } from "../../terminal/keys.ts";
import type { Hint, Overlay } from "../../terminal/overlay.ts";
import type { DialogHost } from "../../widgets/ui.ts";
import type { CommentRange, FileView } from "../layout/file-view.ts";
import type { MessageItem } from "../layout/items.ts";
import { indexOfPosition, TITLE_INDEX } from "../layout/positions.ts";
import { COMPOSER_COMMANDS } from "./composer-commands.ts";
import type { Needs } from "./context.ts";
import { refreshThreads } from "./refresh.ts";

type Host = DialogHost & Needs<"client" | "review" | "viewer" | "drafts" | "flash" | "report" | "editText">;

const LEAST_ROWS = 2;
const MOST_ROWS = 12;
const FRAME = { rows: 2, columns: 4 };

/** What the person typed, the id of its draft, and when it should reach the agent. */
interface Typed {
  body: string;
  draft?: string;
  when?: Timing;
}

interface ComposerOptions {
  title: string;
  /** Missing where the server could not store a draft, as on a full disk. `openDraft` tries again. */
  draftId?: string;
  openDraft?(): Promise<Draft>;
  side: Side;
  /** The code that a suggestion starts from. */
  quote: readonly string[];
  text?: string;
  /** The saved text, when a message is edited. Leaving it unchanged keeps no draft. */
  original?: string;
  /** Saves the comment. The server deletes the draft in the same write. */
  send(typed: Typed): Promise<Thread>;
}

/** The card in which a comment is typed. The diff stream draws it under the cursor's item. */
export class Composer implements Overlay {
  readonly typing = true;
  readonly leavesDiffInView = true;
  readonly field: TextField;
  /** The text that the person has been told cannot be kept. */
  private unkept: string | undefined;

  constructor(
    private readonly host: Host,
    private readonly fileView: FileView,
    readonly options: ComposerOptions,
  ) {
    this.field = host.field({ text: options.text, draft: options.draftId, placeholder: "Markdown works here" });
    host.viewer.composer = this;
    host.open(this);
  }

  get draftId(): string | undefined {
    return this.options.draftId;
  }

  height(width: number, room: number): number {
    const most = clamp(room - FRAME.rows - 2, 1, MOST_ROWS);
    return Math.min(most, Math.max(LEAST_ROWS, this.field.height(width - FRAME.columns))) + FRAME.rows;
  }

  drawCard(painter: Painter, area: Rect): void {
    const { diff } = this.fileView.file;
    const changed = diff.status !== "unchanged" && this.host.review.entry(diff.path)?.stamp !== diff.stamp;
    const title = [span(this.options.title, { fg: "accent", bold: true })];
    const footer = changed ? [span("the file has changed; this stays with the code shown", "warning")] : [];
    this.field.draw(painter, painter.box(area, { title, footer, border: "accent", bg: "background" }), "background");
  }

  draw(): void {}

  key(key: Key): unknown {
    const command = this.host.keymap.find(COMPOSER_COMMANDS, key.name, this);
    return command ? command.run(this) : this.field.key(key);
  }

  paste(text: string): void {
    this.field.paste(text);
  }

  hints(): Hint[] {
    return this.host.keymap.hints(COMPOSER_COMMANDS, this);
  }

  closed(): void {
    this.host.viewer.composer = undefined;
    this.field.close();
  }

  /** If the server refuses the text, the card stays open. */
  async save(when?: Timing): Promise<void> {
    const { host, fileView } = this;
    const body = this.field.text.trimEnd();
    if (!body.trim() || (body === this.options.original && !when)) return this.leave();
    await host.drafts.flush();
    const thread = await this.options.send({ body, draft: this.draftId, when });
    if (this.draftId) host.drafts.forget(this.draftId);
    fileView.selectionStart = undefined;
    await this.close();
    const last = fileView.items.findLastIndex((item) => item.kind === "message" && item.thread.id === thread.id);
    if (last >= 0) fileView.viewport.reveal(last);
    if (last >= 0 && fileView.item.kind === "message" && this.options.original === undefined) fileView.cursor = last;
    fileView.viewport.reveal(fileView.cursor);
  }

  /** If the server cannot keep the text, the card stays open until it is left once more. */
  async leave(): Promise<void> {
    const { text } = this.field;
    const kept = text.trim() !== "" && text !== this.options.original;
    try {
      if (kept) await this.keep(text);
      else if (this.draftId) await this.host.drafts.discard(this.draftId);
    } catch (error) {
      if (kept && text !== this.unkept) {
        this.unkept = text;
        const key = this.host.keymap.press("leave-comment");
        throw new Failure("unavailable", `${key} again leaves it unsaved: ${messageOf(error)}`);
      }
      this.host.close(this);
      throw error;
    }
    this.fileView.selectionStart = undefined;
    await this.close();
    if (kept) this.host.flash("Kept as a draft. No agent sees it until you save it.");
  }

  suggest(): void {
    const { text } = this.field;
    this.field.text = `${text && `${text.trimEnd()}\n`}${fenced(this.options.quote, "suggestion")}`;
    this.field.line = this.field.line - 1;
  }

  async editOutside(): Promise<void> {
    this.field.text = (await this.host.editText(this.field.text)).trimEnd();
  }

  private async keep(text: string): Promise<void> {
    this.options.draftId ??= (await this.options.openDraft?.())?.id;
    if (!this.draftId) return;
    this.host.drafts.keep(this.draftId, text);
    await this.host.drafts.confirm(this.draftId);
  }

  private close(): Promise<void> {
    this.host.close(this);
    return refreshThreads(this.host, [this.fileView.file.diff.path]);
  }
}

function titleFor(range: Partial<CommentRange>): string {
  return `Comment on ${linesLabel(range) || (range.block ? `diff block ${range.block}` : "this file")}`;
}

function fromDraft(host: Host, { id, text, place }: Draft, title: string): ComposerOptions {
  const send = (typed: Typed) => host.client.request("thread/add", typed);
  return { title, draftId: id, text, side: place?.side ?? "new", quote: place?.quote ?? [], send };
}

/** Starts a comment on the code that is on the screen now, whatever happens to the file during the typing. */
export async function comment(host: Host, fileView: FileView, range: CommentRange): Promise<void> {
  const { diff } = fileView.file;
  const block = range.line === undefined ? range.block : undefined;
  // A block that only removes lines is on the old side.
  const side = block && !diff.blocks[block - 1]?.newCount ? "old" : range.side;
  const version = range.line || block ? versionOf(diff, side) : undefined;
  const shown = { version, stamp: diff.stamp, ignoreWhitespace: host.review.files.ignoreWhitespace };
  const place = { ...range, ...shown, side, block, scope: host.review.scope, path: diff.path };
  const title = titleFor(range);
  const openDraft = () => host.client.request("draft/open", { place });
  const options = await openDraft().then(
    (draft) => fromDraft(host, draft, title),
    (error: unknown): ComposerOptions => {
      if (!(error instanceof Failure && error.kind === "unavailable")) throw error;
      // The field opens all the same, or the words that follow would run as commands.
      host.report(error);
      const send = (typed: Typed) => host.client.request("thread/add", { place, ...typed });
      return { title, side, quote: [], openDraft, send };
    },
  );
  if (fileView.selectionStart !== undefined && fileView.selectionStart > fileView.cursor)
    [fileView.selectionStart, fileView.cursor] = [fileView.cursor, fileView.selectionStart];
  if (range.line === undefined && !block) fileView.moveTo(TITLE_INDEX);
  new Composer(host, fileView, options);
}

export function resumeDraft(host: Host, fileView: FileView, draft: Draft): void {
  const above = fileView.cursor - 1;
  new Composer(host, fileView, fromDraft(host, draft, titleFor(draft.place ?? {})));
  fileView.update();
  fileView.cursor = above;
}

export async function reply(host: Host, fileView: FileView, { thread, placement }: MessageItem): Promise<void> {
  const draftId = draftIds.reply(thread.id);
  const text = await host.drafts.find(draftId);
  fileView.openThread(thread.id);
  fileView.cursor = fileView.items.findLastIndex((item) => item.kind === "message" && item.thread.id === thread.id);
  const toAgent = thread.pinned ? "" : `; ${host.keymap.press("save-and-send")} writes to the agent instead`;
  const title = thread.pullRequest ? `Reply on the pull request${toAgent}` : "Reply";
  const send = (typed: Typed) => host.client.request("thread/reply", { id: thread.id, ...typed });
  new Composer(host, fileView, { title, draftId, text, side: placement.side, quote: thread.quote, send });
}

export async function edit(host: Host, fileView: FileView, { thread, placement, message }: MessageItem): Promise<void> {
  const { id, body: original } = message;
  const draftId = draftIds.edit(id);
  const text = (await host.drafts.find(draftId)) ?? original;
  fileView.openThread(thread.id);
  fileView.cursor = indexOfPosition(fileView.items, { kind: "message", side: placement.side, id });
  const send = (typed: Typed) => host.client.request("thread/edit", { id, ...typed });
  new Composer(host, fileView, {
    title: "Edit",
    draftId,
    text,
    original,
    side: placement.side,
    quote: thread.quote,
    send,
  });
}
