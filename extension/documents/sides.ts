import { existsSync, lstatSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import {
  TabInputCustom,
  TabInputNotebook,
  TabInputNotebookDiff,
  TabInputText,
  TabInputTextDiff,
  type TextDocument,
  Uri,
  window,
  workspace,
} from "vscode";
import { rootAround } from "../../shared/places.ts";
import type { Scope, Side } from "../../shared/protocol/index.ts";
import { endsInWorkingTree } from "../../shared/sides.ts";
import { realPath } from "../../shared/system/system.ts";
import type { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";

export const SIDE_SCHEME = "lookover";

export const isImage = (path: string): boolean => /\.(avif|bmp|gif|ico|jpe?g|png|webp)$/i.test(path);

/** What a document is to a review: one side of one file in one scope. */
export interface FileSide {
  review: Review;
  scope: Scope;
  path: string;
  side: Side;
  /** The document is no side of the file, but a few words about a change that has no text. */
  isNote?: boolean;
}

/** The file itself where the side is the working tree, so that it can be edited; otherwise a read-only document. */
export function uriOfSide({ review, scope, path, side, isNote }: FileSide): Uri {
  const file = review.uriOf(path);
  const isLive = !isNote && side === "new" && endsInWorkingTree(scope);
  if (isLive && lstatSync(file.fsPath, { throwIfNoEntry: false })?.isFile()) return file;
  const query = JSON.stringify({ root: review.worktree.root, scope, path, side, isNote });
  // VS Code's image viewer does not pass an address's query on unchanged.
  if (!isNote && isImage(path))
    return Uri.from({ scheme: SIDE_SCHEME, path: `/${Buffer.from(query).toString("hex")}/${basename(path)}` });
  // With the file's own ending, VS Code would open a note as an image, or colour it as code.
  return file.with({ scheme: SIDE_SCHEME, query, path: isNote ? `${file.path} (no text)` : file.path });
}

function fileAt(reviews: Reviews, fsPath: string): { review: Review; path: string } | undefined {
  let folder = dirname(fsPath);
  let rest = basename(fsPath);
  // A deleted file's folder may have gone with it.
  for (; !existsSync(folder); folder = dirname(folder)) rest = join(basename(folder), rest);
  const review = reviews.at(rootAround(folder));
  if (!review) return undefined;
  const path = relative(review.worktree.root, join(realPath(folder), rest));
  return path.split("/").includes(".git") ? undefined : { review, path };
}

function queryOf(uri: Uri): Record<string, unknown> {
  try {
    const inPath = (): string => Buffer.from(uri.path.split("/")[1] ?? "", "hex").toString();
    return { ...JSON.parse(uri.query.startsWith("{") ? uri.query : inPath()) };
  } catch {
    return {};
  }
}

/** The sides of the diffs that VS Code's own Source Control view opens. */
function gitSide(ref: unknown): Pick<FileSide, "scope" | "side"> | undefined {
  if (ref === "~" || ref === "HEAD") return { scope: { kind: "worktree" }, side: "old" };
  return ref === "" ? { scope: { kind: "staged" }, side: "new" } : undefined;
}

/** The left of Source Control's diff is HEAD's text until something is staged, and the index's from then on. */
export async function scopeOfText(uri: Uri, { review, scope, path }: FileSide, version: string): Promise<Scope> {
  if (uri.scheme !== "git" || queryOf(uri).ref !== "~") return scope;
  const { oldVersion } = await review.request("review/file", { scope, path, live: true });
  return oldVersion === version ? scope : { kind: "unstaged" };
}

export function sideAt(reviews: Reviews, uri: Uri): FileSide | undefined {
  if (uri.scheme === SIDE_SCHEME) {
    const { root, ...side } = queryOf(uri) as Omit<FileSide, "review"> & { root?: string };
    const review = reviews.at(root);
    return review && { ...side, review };
  }
  const file = ["file", "git"].includes(uri.scheme) ? fileAt(reviews, uri.fsPath) : undefined;
  if (!file) return undefined;
  if (uri.scheme === "git") {
    const side = gitSide(queryOf(uri).ref);
    return side && { ...file, ...side };
  }
  const { scope } = file.review;
  return { ...file, side: "new", scope: endsInWorkingTree(scope) ? scope : { kind: "worktree" } };
}

export function isSameUri(one: Uri, other: Uri): boolean {
  return one.toString() === other.toString();
}

/** The other side of the diff editor that shows a document, or would if its tab were in front. */
export function otherSideOf(uri: Uri): Uri | undefined {
  const groups = [window.tabGroups.activeTabGroup, ...window.tabGroups.all];
  const inFront = groups.map((group) => group.activeTab?.input);
  const behind = uri.scheme === "file" ? [] : groups.flatMap((group) => group.tabs.map((tab) => tab.input));
  for (const input of [...inFront, ...behind]) {
    if (!(input instanceof TabInputTextDiff)) continue;
    if (isSameUri(input.original, uri)) return input.modified;
    if (isSameUri(input.modified, uri)) return input.original;
  }
  return undefined;
}

export function openDocument(uri: Uri | undefined): TextDocument | undefined {
  return uri && workspace.textDocuments.find((document) => isSameUri(document.uri, uri));
}

/** All that tells a tab with two images from another: VS Code does not say what it shows. */
export const imagesTitle = (review: Review, path: string): string => `${path} (old and new, in ${review.name})`;

function sideOfActiveTab(reviews: Reviews): FileSide | undefined {
  const { input, label } = window.tabGroups.activeTabGroup.activeTab ?? {};
  if (input instanceof TabInputTextDiff || input instanceof TabInputNotebookDiff)
    return sideAt(reviews, input.modified);
  if (input instanceof TabInputText || input instanceof TabInputCustom || input instanceof TabInputNotebook) {
    return sideAt(reviews, input.uri);
  }
  for (const review of reviews.all) {
    const file = review.snapshot?.files.find(({ path, binary }) => binary && imagesTitle(review, path) === label);
    if (file) return { review, scope: review.scope, path: file.path, side: "new" };
  }
  return undefined;
}

/** The file that the person is looking at, also while it is an image or a comment box has the keyboard. */
export function activeSide(reviews: Reviews): FileSide | undefined {
  const uri = window.activeTextEditor?.document.uri;
  return (uri && sideAt(reviews, uri)) ?? sideOfActiveTab(reviews);
}
