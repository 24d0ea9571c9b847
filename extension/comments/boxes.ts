import {
  type CommentReply,
  Disposable,
  type Range,
  type TextDocument,
  type TextDocumentChangeEvent,
  window,
  workspace,
} from "vscode";
import { splitLines } from "../../shared/text/lines.ts";
import { type Lines, linesOf } from "../documents/lines.ts";
import { editorOf } from "../documents/open.ts";
import { isSameUri } from "../documents/sides.ts";
import { type LineEdit, traceBack } from "./trace.ts";

/** A document as it was when a comment box opened, and what has happened to it since. */
interface Sighting {
  text: string;
  onScreen: readonly Range[];
  edits: LineEdit[];
}

export const isCommentBox = (document: TextDocument): boolean => document.uri.scheme === "comment";

/** A box's document is never closed, and keeps its text after the comment is posted. Only its editor goes. */
const openBoxes = (): TextDocument[] => window.visibleTextEditors.map(({ document }) => document).filter(isCommentBox);

/**
 * VS Code tells of a new comment only when it is posted, at the line to which edits have pushed its box by then. But each
 * box is a document, so its opening can be seen, and the comment can be put on the code that was on screen at that time.
 */
export class CommentBoxes {
  private readonly boxes = new Map<TextDocument, Map<TextDocument, Sighting>>();
  private open: TextDocument[] = [];
  private readonly listeners = Disposable.from(
    workspace.onDidOpenTextDocument((document) => isCommentBox(document) && this.opened(document)),
    window.onDidChangeVisibleTextEditors(() => this.forgetClosed()),
    workspace.onDidChangeTextDocument((change) => this.changed(change)),
  );

  get holdText(): boolean {
    return openBoxes().some((box) => box.getText() !== "");
  }

  /** The text that a new comment was written about, and its lines there. Nothing if the person was asked and declined. */
  async subjectOf({ thread, text }: CommentReply): Promise<{ text: string; lines?: Lines } | undefined> {
    const document = await workspace.openTextDocument(thread.uri);
    const seen = this.sightingOf(text, document) ?? { text: document.getText(), onScreen: [], edits: [] };
    const { range } = thread;
    if (!range) return { text: seen.text };
    const lines = splitLines(seen.text);
    const end = await endLineOf(range, seen, lines);
    if (end === undefined) return undefined;
    const start = Math.max(0, end - (range.end.line - range.start.line));
    const overshoots = range.end.character === 0 && end > start;
    return { text: seen.text, lines: linesOf(start, overshoots ? end - 1 : end, lines.length) };
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private sightingOf(typed: string, document: TextDocument): Sighting | undefined {
    const sightings = [...this.boxes].filter(([box]) => box.getText() === typed).flatMap(([, seen]) => [...seen]);
    return sightings.reverse().find(([seen]) => isSameUri(seen.uri, document.uri))?.[1];
  }

  private opened(box: TextDocument): void {
    const sightings = window.visibleTextEditors
      .filter(({ document }) => !isCommentBox(document))
      .map(({ document }): [TextDocument, Sighting] => [
        document,
        { text: document.getText(), onScreen: editorOf(document.uri)?.visibleRanges ?? [], edits: [] },
      ]);
    this.boxes.set(box, new Map(sightings));
  }

  private forgetClosed(): void {
    const open = openBoxes();
    for (const box of this.open) if (!open.includes(box)) this.boxes.delete(box);
    this.open = open;
  }

  private changed({ document, contentChanges }: TextDocumentChangeEvent): void {
    for (const sightings of this.boxes.values()) {
      const edits = sightings.get(document)?.edits;
      for (const { range, text } of contentChanges) {
        const start = range.start.line;
        edits?.push({ start, oldEnd: range.end.line, newEnd: start + text.split("\n").length - 1 });
      }
    }
  }
}

async function endLineOf(range: Range, seen: Sighting, lines: string[]): Promise<number | undefined> {
  const { first, last } = traceBack(range.end.line, seen.edits);
  if (first === last) return first;
  const possible = lines
    .map((text, line) => ({ label: text.trim() || "(blank)", description: `line ${line + 1}`, line }))
    .slice(first, last + 1);
  const onScreen = possible.filter(({ line }) => seen.onScreen.some((r) => r.start.line <= line && line <= r.end.line));
  const choices = onScreen.length > 0 ? onScreen : possible;
  if (choices.length <= 1) return choices[0]?.line ?? first;
  const picked = await window.showQuickPick(choices, {
    title: "This code was rewritten while you typed",
    placeHolder: range.isSingleLine ? "Which line is the comment about?" : "On which line does the comment end?",
    ignoreFocusOut: true,
    matchOnDescription: true,
  });
  return picked?.line;
}
