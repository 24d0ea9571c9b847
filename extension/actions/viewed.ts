import { workspace } from "vscode";
import { Failure } from "../../shared/errors.ts";
import type { FileEntry } from "../../shared/protocol/index.ts";
import { LATE_CHANGE_NOTICE } from "../../shared/reading/late-changes.ts";
import { endsInWorkingTree } from "../../shared/sides.ts";
import { openFile } from "../cursor/steps.ts";
import { noteInSight } from "../documents/in-sight.ts";
import { editorOf, moveCursor } from "../documents/open.ts";
import { activeSide, type FileSide, isSameUri, uriOfSide } from "../documents/sides.ts";
import { type Commands, mention } from "../messages.ts";
import type { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";

export async function markAllViewed(review: Review, files: FileEntry[], viewed: boolean): Promise<void> {
  const { scope } = review;
  const isUnsaved = ({ path }: FileEntry): boolean =>
    workspace.textDocuments.some(({ isDirty, uri }) => isDirty && isSameUri(uri, review.uriOf(path)));
  const unsaved = viewed && endsInWorkingTree(scope) && files.find(isUnsaved);
  if (unsaved)
    throw new Failure("conflict", `the diff of ${unsaved.path} shows unsaved edits; save or undo them first`);
  for (const { path, stamp } of files) await review.request("review/markViewed", { scope, path, viewed, stamp });
  await review.refreshFiles();
}

/** Goes to a change that arrived out of sight. False if there is none. */
async function showLateChange(at: FileSide): Promise<boolean> {
  const { review, scope, path } = at;
  const editor = editorOf(uriOfSide({ ...at, side: "new" }));
  if (!editor || editor.document.isDirty) return false;
  const diff = await review.request("review/file", { scope, path, live: true });
  const line = noteInSight(review, scope, diff, editor);
  if (line === undefined) return false;
  moveCursor(editor, { line });
  review.lateChanges.noteLedTo(scope, diff, review.lateChanges.of(scope, diff)[0]);
  return true;
}

export function viewedCommands(reviews: Reviews): Commands {
  async function viewedAndNext(): Promise<void> {
    const at = activeSide(reviews);
    const file = at?.review.file(at.path);
    if (!at || !file) throw new Failure("not-found", "open a changed file first");
    if (await showLateChange(at)) return mention(`not marked yet: ${LATE_CHANGE_NOTICE}`);
    await markAllViewed(at.review, [file], true);
    const left = at.review.shownFiles.filter((one) => !one.viewed && one.path !== file.path);
    const next = left.find((one) => one.path > file.path) ?? left[0];
    if (next) await openFile(at.review, next.path);
    else mention(`that was the last file to view${at.review.narrowing.labels.length ? " of those listed" : ""}`);
  }
  return { viewedAndNext };
}
