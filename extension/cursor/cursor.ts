import { commands, Disposable, window } from "vscode";
import type { Params, Selection } from "../../shared/protocol/index.ts";
import { isCommentBox } from "../comments/boxes.ts";
import { selectedLines } from "../documents/lines.ts";
import { show } from "../documents/open.ts";
import { activeSide, sideAt } from "../documents/sides.ts";
import { withVersions } from "../documents/versions.ts";
import { logFailure } from "../messages.ts";
import { paced } from "../pace.ts";
import type { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";
import type { Typing } from "./typing.ts";

const REPORT_PAUSE_MS = 80;

/** Keeps the editor's cursor and the review's selection the same, in both directions. */
export class Cursor {
  private readonly reportSoon = paced(() => this.report(), REPORT_PAUSE_MS);
  private readonly listeners: Disposable;
  private stepping = false;

  constructor(
    private readonly reviews: Reviews,
    private readonly typing: Typing,
  ) {
    // A cursor that an agent's edit pushed along has no kind, and must not take the selection from another surface.
    this.listeners = Disposable.from(
      window.onDidChangeTextEditorSelection(({ kind }) => kind !== undefined && this.reportSoon()),
      window.onDidChangeActiveTextEditor(() => this.reportSoon()),
      reviews.onDidAdd((review) => {
        review.client.on("view/reveal", ({ selection }) => this.reveal(review, selection));
        review.client.on("view/raised", () => typing.active || commands.executeCommand("lookover.changes.focus"));
      }),
    );
  }

  /** Where the server says that a step from the cursor leads. */
  async step(review: Review, direction: Params<"view/navigate">["direction"]): Promise<Selection> {
    this.stepping = true;
    try {
      await this.report();
      return (await review.request("view/navigate", { scope: review.scope, direction })).selection;
    } finally {
      this.stepping = false;
    }
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private async report(): Promise<void> {
    const editor = window.activeTextEditor;
    const at = activeSide(this.reviews);
    if (!at || (editor && isCommentBox(editor.document) && !this.stepping)) return;
    const { review, isNote, ...where } = at;
    if (!editor || isNote || !sideAt(this.reviews, editor.document.uri)) {
      await review.request("view/select", { scope: where.scope, path: where.path });
      return;
    }
    const lines = selectedLines(editor.document, editor.selection);
    await withVersions(review, [editor.document], (version) =>
      review.request("view/select", { ...where, ...lines, version }),
    );
  }

  /** The keyboard stays where it is: typing in a terminal cannot be seen from here. */
  private reveal(review: Review, selection: Selection): void {
    if (!this.typing.active && !this.stepping) show(review, selection, "leave").catch(logFailure);
  }
}
