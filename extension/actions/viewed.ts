import { workspace } from "vscode";
import { Failure } from "../../shared/errors.ts";
import type { FileEntry } from "../../shared/protocol/index.ts";
import { endsInWorkingTree } from "../../shared/sides.ts";
import { openFile } from "../cursor/steps.ts";
import { activeSide, isSameUri } from "../documents/sides.ts";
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

export function viewedCommands(reviews: Reviews): Commands {
  async function viewedAndNext(): Promise<void> {
    const at = activeSide(reviews);
    const file = at?.review.file(at.path);
    if (!at || !file) throw new Failure("not-found", "open a changed file first");
    await markAllViewed(at.review, [file], true);
    const left = at.review.shownFiles.filter((one) => !one.viewed && one.path !== file.path);
    const next = left.find((one) => one.path > file.path) ?? left[0];
    if (next) await openFile(at.review, next.path);
    else mention(`that was the last file to view${at.review.narrowing.labels.length ? " of those listed" : ""}`);
  }
  return { viewedAndNext };
}
