import { basename } from "node:path";
import {
  commands,
  Selection,
  type TextDocumentShowOptions,
  type TextEditor,
  TextEditorRevealType,
  type Uri,
  window,
} from "vscode";
import type { Block, FileDiff, Scope, Side } from "../../shared/protocol/index.ts";
import type { Review } from "../review.ts";
import { type Lines, rangeOf } from "./lines.ts";
import { type FileSide, imagesTitle, isImage, isSameUri, uriOfSide } from "./sides.ts";

export interface Destination extends Partial<Lines> {
  scope: Scope;
  path: string;
  side?: Side;
  block?: number;
}

export type Focus = "take" | "leave";

/** The line of a side at which a block's change begins. A removal is at the new side's next line, and the reverse. */
export function firstChangedLine(block: Block, side: Side): number {
  const context = Math.max(
    0,
    block.lines.findIndex((line) => line.kind !== "context"),
  );
  return Math.max(1, (side === "old" ? block.oldStart : block.newStart) + context);
}

export function editorOf(uri: Uri): TextEditor | undefined {
  return [window.activeTextEditor, ...window.visibleTextEditors].find((one) => one && isSameUri(one.document.uri, uri));
}

export function moveCursor(editor: TextEditor, lines: Partial<Lines>): void {
  const range = editor.document.validateRange(rangeOf(lines));
  editor.selection = new Selection(range.start, range.start);
  editor.revealRange(range, TextEditorRevealType.InCenterIfOutsideViewport);
}

async function scopeLabelOf(review: Review, scope: Scope): Promise<string> {
  const shown = review.snapshot;
  if (shown && JSON.stringify(shown.scope) === JSON.stringify(scope)) return shown.scopeLabel;
  return (await review.request("review/snapshot", { scope, live: true })).scopeLabel;
}

/** Images side by side, and for any other file a note: there is always a tab, from which the stepping goes on. */
async function showWithoutText(at: Omit<FileSide, "side">, file: FileDiff, options: TextDocumentShowOptions) {
  const [oldUri, newUri] = [uriOfSide({ ...at, side: "old" }), uriOfSide({ ...at, side: "new" })];
  if (!file.binary || !isImage(file.path)) {
    await window.showTextDocument(uriOfSide({ ...at, side: "new", isNote: true }), options);
  } else if (["added", "untracked", "unchanged", "deleted"].includes(file.status)) {
    await commands.executeCommand("vscode.open", file.status === "deleted" ? oldUri : newUri, options);
  } else await commands.executeCommand("vscode.diff", oldUri, newUri, imagesTitle(at.review, at.path), options);
}

/** The new side's line that is nearest to one of the old side. */
async function newLineFor(review: Review, { oldVersion, newVersion }: FileDiff, line: number): Promise<number> {
  if (!oldVersion || !newVersion) return 1;
  return (await review.request("text/follow", { from: oldVersion, to: newVersion, lines: [line] }))[0]?.line ?? 1;
}

/**
 * Shows a file's diff, or its one side if it is unchanged or deleted. Returns the editor that has the cursor, which in a
 * diff is the new side's, since an inline diff has no other.
 */
export async function show(review: Review, to: Destination, focus: Focus): Promise<TextEditor | undefined> {
  const { scope, path } = to;
  const file = await review.request("review/file", { scope, path, live: true });
  const options = { preview: true, preserveFocus: focus === "leave" };
  if (file.binary || (!file.oldVersion && !file.newVersion)) {
    await showWithoutText({ review, scope, path }, file, options);
    return undefined;
  }
  const side = file.status === "deleted" ? "old" : "new";
  const uri = uriOfSide({ review, scope, path, side });
  if (file.status === "unchanged" || file.status === "deleted") await window.showTextDocument(uri, options);
  else {
    const title = `${basename(path)} (${await scopeLabelOf(review, scope)})`;
    // Without `override`, an SVG or a notebook opens in a viewer that takes no comments.
    const asText = { ...options, override: false };
    await commands.executeCommand("vscode.diff", uriOfSide({ review, scope, path, side: "old" }), uri, title, asText);
    if (focus === "take") await commands.executeCommand("workbench.action.compareEditor.focusPrimarySide");
  }
  const block = to.block === undefined ? undefined : file.blocks[to.block - 1];
  let lines: Partial<Lines> = to.line === undefined ? { line: block && firstChangedLine(block, side) } : to;
  if (to.line !== undefined && to.side === "old" && side === "new") {
    lines = { line: await newLineFor(review, file, to.line) };
  }
  const editor = editorOf(uri);
  if (editor && lines.line !== undefined) moveCursor(editor, lines);
  return editor;
}
