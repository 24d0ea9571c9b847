import { setTimeout as delay } from "node:timers/promises";
import type { TextDocumentChangeEvent } from "vscode";
import { rangeOf } from "../documents/lines.ts";
import { isSameUri } from "../documents/sides.ts";
import type { ThreadWidget } from "./widget.ts";

/** VS Code gathers the changes to a thread for 100 ms, and acts on the last alone. */
const GATHERING_MS = 150;

/**
 * When a thread's line is rewritten, VS Code puts its gutter mark at the start of the new text and its widget at the end.
 * It then moves the widget only if the mark has to move. So the mark first joins the widget, and both go back together.
 */
export class Strays {
  private readonly lines = new Map<ThreadWidget, number>();

  notice({ document, contentChanges }: TextDocumentChangeEvent, widgets: ThreadWidget[]): void {
    for (const { range, text } of contentChanges) {
      if (range.isSingleLine || !text.includes("\n")) continue;
      for (const widget of widgets) {
        const index = rangeOf(widget.lines).end.line;
        if (index < range.start.line || index > range.end.line || !isSameUri(widget.native.uri, document.uri)) continue;
        this.lines.set(widget, range.start.line + text.split("\n").length);
      }
    }
  }

  /** Returns once setting a range will move its widget. */
  async gather(): Promise<void> {
    if (this.lines.size === 0) return;
    for (const [widget, line] of this.lines) widget.native.range = rangeOf({ line });
    this.lines.clear();
    await delay(GATHERING_MS);
  }
}
