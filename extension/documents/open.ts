import { basename } from "node:path";
import { commands, Selection, type TextEditor, TextEditorRevealType, type Uri, window } from "vscode";
import type { Block, FileDiff, Scope, Side } from "../../shared/protocol/index.ts";
import { tell } from "../messages.ts";
import type { Review } from "../review.ts";
import { type Lines, rangeOf } from "./lines.ts";
import { isSameUri, uriOfSide } from "./sides.ts";

export interface Destination extends Partial<Lines> {
  scope: Scope;
  path: string;
  side?: Side;
  block?: number;
}

export type Focus = "take" | "leave";

/** The line of a side at which a block's change begins. A removal is at the new side's next line, and the reverse. */
function firstChangedLine(block: Block, side: Side): number {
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

function hasNoText(file: FileDiff): boolean {
  return file.binary || (!file.oldVersion && !file.newVersion);
}

/** Shows a file's diff, or the file alone if it has no changes. Returns the editor of the destination's side. */
export async function show(review: Review, to: Destination, focus: Focus): Promise<TextEditor | undefined> {
  const { scope, path } = to;
  const file = await review.request("review/file", { scope, path, live: true });
  const [oldUri, newUri] = [
    uriOfSide({ review, scope, path, side: "old" }),
    uriOfSide({ review, scope, path, side: "new" }),
  ];
  const options = { preview: true, preserveFocus: focus === "leave" };
  const side = file.status === "unchanged" ? "new" : (to.side ?? (file.status === "deleted" ? "old" : "new"));
  if (hasNoText(file)) {
    tell(`${path} has no text to compare (${file.note ?? (file.binary ? "binary" : file.status)}).`);
    return undefined;
  }
  if (file.status === "unchanged") await window.showTextDocument(newUri, options);
  else {
    const title = `${basename(path)} (${await scopeLabelOf(review, scope)})`;
    await commands.executeCommand("vscode.diff", oldUri, newUri, title, options);
    if (focus === "take") {
      const which = side === "old" ? "Secondary" : "Primary";
      await commands.executeCommand(`workbench.action.compareEditor.focus${which}Side`);
    }
  }
  const editor = editorOf(side === "old" ? oldUri : newUri);
  const block = to.block === undefined ? undefined : file.blocks[to.block - 1];
  const line = to.line ?? (block && firstChangedLine(block, side));
  if (editor && line !== undefined) moveCursor(editor, { line, endLine: to.endLine });
  return editor;
}
