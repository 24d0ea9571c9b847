import { type CliRenderer, TextareaRenderable } from "@opentui/core";
import { visible } from "../../shared/text/visible.ts";
import type { Painter, Rect } from "../draw/painter.ts";
import { clamp, span } from "../draw/text.ts";
import type { Color, Theme } from "../draw/theme.ts";
import type { Drafts } from "../model/drafts.ts";
import { rgbaOf } from "./buffer-cells.ts";
import type { Key } from "./keys.ts";

const ROWS_ABOVE_CARET = 2;
const NEW_LINE_KEYS = ["enter", "alt+enter", "shift+enter", "ctrl+j"];

export interface FieldOptions {
  text?: string;
  placeholder?: string;
  /** One line, scrolled sideways; a pasted line break becomes a space. */
  singleLine?: boolean;
  /** The text is kept on the server under this draft id as it is typed, and when the field is closed. */
  draft?: string;
}

/** OpenTUI's Textarea, fed and drawn by its owner, so that its keys stay in order with all other input. */
export class TextField {
  private readonly area: TextareaRenderable;
  private theme: Theme | undefined;
  private finalText: string | undefined;
  private hasJumped = false;

  constructor(
    renderer: CliRenderer,
    private readonly drafts: Drafts,
    private readonly options: FieldOptions,
  ) {
    this.area = new TextareaRenderable(renderer, { wrapMode: options.singleLine ? "none" : "word", scrollMargin: 0 });
    this.area.setText(this.clean(options.text ?? ""));
    this.area.gotoBufferEnd();
  }

  get text(): string {
    return this.finalText ?? this.area.plainText;
  }

  set text(text: string) {
    this.area.replaceText(this.clean(text));
    this.area.gotoBufferEnd();
    this.changed();
  }

  /** The caret's line, from 0. */
  get line(): number {
    return this.area.logicalCursor.row;
  }

  /** The next frame shows the line near the top. */
  set line(line: number) {
    this.area.gotoLine(line);
    this.hasJumped = true;
  }

  /** Edits with a key. Take the keys that submit or leave first: here Enter starts a new line. */
  key({ name, event }: Key): void {
    const before = this.text;
    if (NEW_LINE_KEYS.includes(name)) {
      if (!this.options.singleLine) this.area.newLine();
    } else if (name === "home") this.area.gotoVisualLineHome();
    else if (name === "end") this.area.gotoVisualLineEnd();
    else if (name === "tab" && !this.options.singleLine) this.area.insertText("\t");
    else this.area.handleKeyPress(event);
    if (this.text !== before) this.changed();
  }

  paste(text: string): void {
    this.area.insertText(this.clean(text));
    this.changed();
  }

  /** How many rows the text takes at this width. */
  height(width: number): number {
    return Math.max(1, this.area.editorView.measureForDimensions(Math.max(1, width - 1), 1)?.lineCount ?? 1);
  }

  /** Draws the text, scrolled so that the caret shows. */
  draw(painter: Painter, area: Rect, bg: Color = "panel"): void {
    if (area.width < 2 || area.height < 1) return;
    const view = this.area.editorView;
    if (this.theme !== painter.theme) {
      this.theme = painter.theme;
      this.area.editBuffer.setDefaultFg(rgbaOf(painter.hex("text"), "fg"));
    }
    // The last column is left for the caret.
    const size = { width: area.width - 1, height: area.height };
    const { width, height } = view.getViewport();
    if (width !== size.width || height !== size.height) view.setViewport(0, 0, size.width, size.height, false);
    if (this.hasJumped) {
      const caretRow = view.getVisualCursor().visualRow + view.getViewport().offsetY;
      const top = clamp(
        caretRow - Math.min(ROWS_ABOVE_CARET, size.height - 1),
        0,
        this.height(area.width) - size.height,
      );
      view.setViewport(0, top, size.width, size.height, false);
      this.hasJumped = false;
    }
    const caret = view.getVisualCursor();
    painter.rows(area, this.text ? [] : [[span(this.options.placeholder ?? "", "faint")]], bg);
    painter.editor(view, area.x, area.y);
    painter.caret = { x: area.x + caret.visualCol, y: area.y + caret.visualRow };
  }

  /** Frees the field. `text` can still be read. */
  close(): void {
    this.finalText = this.text;
    void this.drafts.flush();
    this.area.destroy();
  }

  private changed(): void {
    if (this.options.draft) this.drafts.keep(this.options.draft, this.text);
  }

  private clean(text: string): string {
    const lines = visible(text.replace(/\r\n?/g, "\n"));
    return this.options.singleLine ? lines.replaceAll("\n", " ") : lines;
  }
}
