import {
  type CommentThread,
  commands,
  Disposable,
  EventEmitter,
  Position,
  Range,
  type TextDocument,
  type TextDocumentChangeEvent,
  type TextEditor,
  type TextEditorEdit,
  window,
  workspace,
} from "vscode";
import { logFailure } from "../messages.ts";
import { type Sighting, Sightings } from "./sightings.ts";

export const CONTROLLER_ID = "lookover";

/** Invisible. It stands in an empty box for a moment, since VS Code submits only a box that has text. */
const FILLER = "\u2060";
const QUIETLY = { undoStopBefore: false, undoStopAfter: false };
const MOST_PROBES = 4;
const PAUSE_MS = 5000;

export const isCommentBox = (document: TextDocument): boolean => document.uri.scheme === "comment";
export const withoutFiller = (text: string): string => text.replaceAll(FILLER, "");

/** The text box at the foot of a thread. VS Code makes a new one each time that it draws the thread. */
export class Box {
  /** Known soon after the box first has the keyboard. */
  thread: CommentThread | undefined;
  /** What VS Code put back in it, from before a change of tab or a reload. */
  readonly initialText: string;

  constructor(private readonly editor: TextEditor) {
    this.initialText = this.text;
  }

  get text(): string {
    return withoutFiller(this.editor.document.getText());
  }

  /** Without even the filler. */
  get isEmpty(): boolean {
    return this.editor.document.getText() === "";
  }

  get isOpen(): boolean {
    return window.visibleTextEditors.includes(this.editor);
  }

  insert(text: string, offset: number): Promise<void> {
    return this.edit((change, document) => change.insert(document.positionAt(offset), text));
  }

  /** Tried once: if a keystroke overtakes it, the box has text anyway. */
  async addFiller(): Promise<void> {
    const { editor } = this;
    if (this.isEmpty) await editor.edit((change) => change.insert(new Position(0, 0), FILLER), QUIETLY);
  }

  async removeFiller(): Promise<void> {
    if (!this.editor.document.getText().includes(FILLER)) return;
    await this.edit((change, document) => {
      const at = document.getText().indexOf(FILLER);
      if (at >= 0) change.delete(new Range(document.positionAt(at), document.positionAt(at + 1)));
    });
  }

  /** VS Code refuses an edit that a keystroke overtook, so none is lost. */
  private async edit(make: (change: TextEditorEdit, document: TextDocument) => void): Promise<void> {
    const { editor } = this;
    while (this.isOpen && !(await editor.edit((change) => make(change, editor.document), QUIETLY)));
  }
}

export interface IdentifiedBox {
  box: Box;
  thread: CommentThread;
  /** The thread's document as it was when the box opened. */
  sighting: Sighting | undefined;
}

/**
 * Finds out which thread each comment box belongs to. VS Code says so only when a box is submitted, and for a new
 * comment that is also the first word of its line. So a box is probed when it gets the keyboard: we submit it
 * ourselves, note the thread, and refuse the submission, which leaves the text and the focus as they were. For this
 * the posting commands have no `enablement`, which VS Code would apply too late.
 */
export class CommentBoxes {
  private readonly identifications = new EventEmitter<IdentifiedBox>();
  private readonly edits = new EventEmitter<Box>();
  private readonly closings = new EventEmitter<Box>();
  private readonly pauses = new EventEmitter<void>();
  readonly onDidPause = this.pauses.event;
  readonly onDidIdentify = this.identifications.event;
  readonly onDidType = this.edits.event;
  readonly onDidClose = this.closings.event;
  /** While a comment is being reworded, a probe would submit that instead. */
  isRewording = (): boolean => false;
  private readonly boxes = new Map<TextDocument, Box>();
  private readonly sightings = new Sightings<Box>();
  private answerProbe: ((thread: CommentThread) => void) | undefined;
  private isNewerThanProbe: ((text: string) => boolean) | undefined;
  private probing = false;
  private pause: NodeJS.Timeout | undefined;
  /** A box that the person has finished with. VS Code goes on calling it the active editor. */
  private released: TextDocument | undefined;
  private readonly listeners = Disposable.from(
    window.onDidChangeVisibleTextEditors(() => this.takeStock()),
    window.onDidChangeActiveTextEditor(() => {
      this.released = undefined;
      this.noteUse();
      this.probeFocused();
    }),
    workspace.onDidChangeTextDocument((change) => this.changed(change)),
  );

  get all(): Box[] {
    return [...this.boxes.values()];
  }

  /** VS Code tells of no loss of focus, so this may be a box that the person has left for a terminal. */
  get lastFocused(): Box | undefined {
    return this.focused?.isOpen && window.activeTextEditor?.document !== this.released ? this.focused : undefined;
  }

  /** Whether a comment box got the keyboard, or a key, a moment ago, or one's thread is still being found out. */
  get areInUse(): boolean {
    const document = window.activeTextEditor?.document;
    const isRecent = this.pause !== undefined || this.probing;
    return isRecent && document !== undefined && isCommentBox(document) && document !== this.released;
  }

  get holdText(): boolean {
    return window.visibleTextEditors.some(({ document }) => isCommentBox(document) && document.getText() !== "");
  }

  /** Whether a submission is a probe's. If the person's overtakes it the two swap roles, to the same end. */
  takeAsProbe(thread: CommentThread, text: string): boolean {
    if (thread.comments.length > 0 && this.isNewerThanProbe?.(text)) return false;
    const answer = this.answerProbe;
    this.answerProbe = undefined;
    answer?.(thread);
    return answer !== undefined;
  }

  /** The person has finished with the box that had the keyboard, by posting it or by pressing a thread's button. */
  release(): void {
    this.released = window.activeTextEditor?.document;
    this.pauses.fire();
  }

  /** For a box that is submitted without ever having been probed. */
  sightingFor(thread: CommentThread, text: string): Sighting | undefined {
    const box = this.all.findLast((one) => !one.thread && one.text === text);
    return box && this.sightings.take(box, thread.uri);
  }

  dispose(): void {
    clearTimeout(this.pause);
    this.listeners.dispose();
  }

  private takeStock(): void {
    for (const [document, box] of this.boxes) {
      if (box.isOpen) continue;
      this.boxes.delete(document);
      this.sightings.forget(box);
      this.closings.fire(box);
    }
    const editors = window.visibleTextEditors;
    for (const editor of editors) {
      const { document } = editor;
      if (!isCommentBox(document) || document.uri.authority !== CONTROLLER_ID || this.boxes.has(document)) continue;
      const box = new Box(editor);
      this.boxes.set(document, box);
      this.sightings.begin(
        box,
        editors.map((one) => one.document).filter((one) => !isCommentBox(one)),
      );
    }
    this.probeFocused();
  }

  private changed(change: TextDocumentChangeEvent): void {
    const box = this.boxes.get(change.document);
    if (change.document === this.released && change.document.getText() !== "") this.released = undefined;
    if (change.document === window.activeTextEditor?.document) this.noteUse();
    if (!box) this.sightings.notice(change);
    else if (box.thread) this.edits.fire(box);
    else this.probeFocused();
  }

  private noteUse(): void {
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      this.pause = undefined;
      this.pauses.fire();
    }, PAUSE_MS);
  }

  private get focused(): Box | undefined {
    return window.activeTextEditor && this.boxes.get(window.activeTextEditor.document);
  }

  private probeFocused(): void {
    const box = this.focused;
    if (!box || box.thread || this.probing || this.isRewording()) return;
    this.probing = true;
    void this.probe(box)
      .catch(logFailure)
      .finally(() => {
        this.probing = false;
        if (this.focused !== box) this.probeFocused();
        if (this.pause === undefined) this.pauses.fire();
      });
  }

  private async probe(box: Box): Promise<void> {
    for (let tries = 1; tries <= MOST_PROBES && !box.thread && this.focused === box; tries++)
      await this.submit(box, { isLast: tries === MOST_PROBES });
    await box.removeFiller();
  }

  private async submit(box: Box, { isLast }: { isLast: boolean }): Promise<void> {
    this.sightings.asking(box);
    const answered = new Promise<void>((resolve) => {
      this.answerProbe = (thread) => {
        resolve();
        // The keyboard may have gone to another box just before, and then it was that one that answered.
        if (this.focused && this.focused !== box) return;
        // VS Code notes a new box's line a moment before it submits, and a save in between leaves that line behind.
        if (!isLast && thread.comments.length === 0 && this.sightings.wasEditedSinceAsking(box, thread.uri)) return;
        box.thread = thread;
        this.identifications.fire({ box, thread, sighting: this.sightings.take(box, thread.uri) });
      };
    });
    // Sent together, to leave a save the least time in which to push the box along.
    await Promise.all([box.addFiller().catch(logFailure), commands.executeCommand("editor.action.submitComment")]);
    // VS Code has read a reply's text by now, so one with later keys is the person's, even if the probe came to nothing.
    const probed = box.text;
    this.isNewerThanProbe = (text) => text !== probed && text === box.text;
    // An empty box was not submitted, so no answer will come.
    if (!box.isEmpty) await Promise.race([answered, roundTrips()]);
    this.answerProbe = undefined;
    this.isNewerThanProbe = undefined;
  }
}

/**
 * Runs the posting commands with no box, by way of the window. Messages keep their order, so a probe's answer that has
 * not come after this never will, however slow the window is. It must not come late, or it would be posted.
 */
async function roundTrips(): Promise<void> {
  for (let trip = 0; trip < 2; trip++) {
    await commands.executeCommand("runCommands", { commands: ["lookover.addComment", "lookover.reply"] });
  }
}
