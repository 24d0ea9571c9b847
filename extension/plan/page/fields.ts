import type { PlanField } from "../../../shared/drafts.ts";
import { element } from "./dom.ts";
import { ask } from "./host.ts";

const SAVE_AFTER_MS = 150;
const INDENT = "  ";
/** How far below the top of the field the caret's line is put. */
const CARET_MARGIN_PX = 60;

/** A text field whose content is kept by the server, under the same draft as in the terminal. */
export class DraftField {
  readonly element = element("textarea");
  private revision = 0;
  private initial = "";
  private timer: ReturnType<typeof setTimeout> | undefined;
  /** Counts changes, and how many of them the server has. */
  private changes = 0;
  private saved = 0;

  constructor(
    private readonly field: PlanField,
    label: string,
    private readonly onFailure: (error: unknown) => void,
  ) {
    this.element.setAttribute("aria-label", label);
    this.element.name = field;
    this.element.spellcheck = field !== "markdown";
    this.element.addEventListener("input", () => this.changed());
    this.element.addEventListener("blur", () => this.flush());
  }

  get text(): string {
    return this.element.value;
  }

  set text(text: string) {
    this.element.value = text;
    this.changed();
  }

  /** It holds something other than what it began with. */
  get used(): boolean {
    return this.text.trimEnd() !== this.initial.trimEnd();
  }

  get isSaved(): boolean {
    return this.saved === this.changes;
  }

  /** The caret's line, from 1. */
  get line(): number {
    return this.text.slice(0, this.element.selectionStart).split("\n").length;
  }

  /** Takes the server's draft, unless the field holds newer text. */
  load(revision: number, draft: string | undefined, initial = ""): void {
    if (revision === this.revision && !this.isSaved) return;
    this.flush();
    this.revision = revision;
    this.initial = initial;
    if (this.text !== (draft ?? initial)) this.element.value = draft ?? initial;
  }

  goToLine(line: number): void {
    const { element: area, text } = this;
    const before = text
      .split("\n", line - 1)
      .map((each) => `${each}\n`)
      .join("");
    // Lines wrap, so only the field itself can say how tall the text before the caret is.
    area.value = before;
    const height = area.scrollHeight > area.clientHeight ? area.scrollHeight : 0;
    area.value = text;
    area.setSelectionRange(before.length, before.length);
    area.scrollTop = height - CARET_MARGIN_PX;
  }

  /** Indents or outdents the lines that the selection touches. */
  indent(step: 1 | -1): void {
    const { element: area, text } = this;
    const { selectionStart: from, selectionEnd: to } = area;
    const start = text.slice(0, from).lastIndexOf("\n") + 1;
    const end = to + text.slice(to).search(/$/m);
    const lines = text.slice(start, end);
    const changed = step > 0 ? lines.replace(/^/gm, INDENT) : lines.replace(/^( {1,2}|\t)/gm, "");
    if (changed === lines) return;
    area.setSelectionRange(start, end);
    // Unlike setting the value, this can be undone.
    document.execCommand("insertText", false, changed);
    const caret = Math.max(start, to + changed.length - lines.length);
    area.setSelectionRange(from === to ? caret : start, caret);
  }

  /** Sends what is not yet saved. The extension handles it before anything that is asked later. */
  flush(): void {
    if (this.isSaved) return;
    clearTimeout(this.timer);
    this.timer = undefined;
    const { revision, field, changes } = this;
    ask({ kind: "draft", revision, field, text: this.used ? this.text : "" }).then(() => {
      this.saved = changes;
    }, this.onFailure);
  }

  private changed(): void {
    this.changes++;
    this.timer ??= setTimeout(() => this.flush(), SAVE_AFTER_MS);
  }
}
