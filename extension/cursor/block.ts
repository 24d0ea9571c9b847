import { window } from "vscode";
import { Failure } from "../../shared/errors.ts";
import { versionOf } from "../../shared/sides.ts";
import type { FileSide } from "../documents/sides.ts";
import { sideAt } from "../documents/sides.ts";
import { versionOfText } from "../documents/versions.ts";
import type { Reviews } from "../reviews.ts";
export interface BlockAtCursor extends FileSide {
  line: number;
  block: number;
  stamp: string;
}

/** The diff block that the cursor is in, as the saved file has it. */
export async function blockAtCursor(reviews: Reviews): Promise<BlockAtCursor> {
  const editor = window.activeTextEditor;
  const at = editor && sideAt(reviews, editor.document.uri);
  if (!at) throw new Failure("not-found", "open a changed file first");
  if (editor.document.isDirty) throw new Failure("conflict", "this file has unsaved edits; save it first");
  const line = editor.selection.active.line + 1;
  const diff = await at.review.request("review/file", { scope: at.scope, path: at.path });
  const version = await versionOfText(at.review, editor.document.getText());
  if (version !== versionOf(diff, at.side)) throw new Failure("conflict", "the file has just changed; try again");
  const block = diff.blocks.find(({ lines }) => lines.some((each) => each[`${at.side}Line`] === line));
  if (!block) throw new Failure("not-found", "put the cursor in a diff block first");
  return { ...at, line, block: block.index, stamp: diff.stamp };
}
