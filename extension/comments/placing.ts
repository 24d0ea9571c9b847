// Which document each thread and draft is drawn on, and at which lines.
import type { TextDocument, Uri } from "vscode";
import type { Scope, Thread } from "../../shared/protocol/index.ts";
import type { Lines } from "../documents/lines.ts";
import { type FileSide, isSameUri, sideAt, uriOfSide } from "../documents/sides.ts";
import type { Shown } from "../documents/tabs.ts";
import { withVersions } from "../documents/versions.ts";
import type { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";
import type { PlacedDraft } from "./draft-threads.ts";
import type { Spot } from "./widget.ts";

export interface Placed extends Spot {
  review: Review;
  uri: Uri;
  thread: Thread;
}

/** The scope in which a thread's own line numbers count. */
export function scopeOf(thread: Thread): Scope {
  return thread.pinned || thread.side === "old" ? thread.scope : { kind: "worktree" };
}

/**
 * A diff's threads all go on its new side, those of the old side where their lines were. An inline diff has no old side
 * to draw on, and VS Code does not tell an extension when it shows one.
 */
export async function placedOn(reviews: Reviews, { document, original }: Shown): Promise<Placed[]> {
  const at = sideAt(reviews, document.uri);
  if (!at) return [];
  const { review, path, side } = at;
  const oldPath = review.file(path)?.oldPath;
  if (!review.threads.some((thread) => thread.path === path || thread.path === oldPath)) return [];
  const sides: (TextDocument | undefined)[] = side === "old" ? [document] : [original, document];
  return withVersions(review, sides, async (oldVersion, newVersion) => {
    const placements = await review.request("thread/placements", {
      scope: at.scope,
      path,
      oldPath,
      oldVersion,
      newVersion,
    });
    return Promise.all(
      placements.map(async ({ thread, placement }): Promise<Placed> => {
        const { line, endLine } = placement;
        const placed = { review, uri: document.uri, thread };
        if (placement.side === side) return { ...placed, lines: { line, endLine } };
        if (line === undefined || !oldVersion || !newVersion) return { ...placed, lines: {} };
        const [near] = await review.request("text/follow", { from: oldVersion, to: newVersion, lines: [line] });
        return { ...placed, lines: { line: near?.line }, oldLines: { line, endLine } };
      }),
    );
  });
}

/** So that the Comments panel lists every thread, and a widget outlives its tab. */
export function placedOnClosedFiles(review: Review, placed: Placed[], shown: Shown[]): Placed[] {
  const drawn = new Set(placed.filter((one) => one.review === review).map(({ thread }) => thread.id));
  const isShown = (uri: Uri): boolean => shown.some(({ document }) => isSameUri(document.uri, uri));
  const linesOf = ({ line, endLine }: Thread): Partial<Lines> => ({ line, endLine });
  return review.threads
    .filter((thread) => !thread.archived && !drawn.has(thread.id))
    .map((thread) => {
      const uri = uriOfSide({ ...thread, review, scope: scopeOf(thread) });
      return { review, thread, lines: linesOf(thread), uri };
    })
    .filter(({ uri }) => !isShown(uri));
}

/** A draft goes on a document that shows its file, and at the top if that is the other side. */
export function placedDrafts(reviews: Reviews, review: Review, shown: Shown[]): PlacedDraft[] {
  const sides = shown.map(({ document }) => ({ uri: document.uri, at: sideAt(reviews, document.uri) }));
  return review.drafts.flatMap((draft) => {
    if (!draft.place) return [];
    const { path, side, line, endLine = line } = draft.place;
    const own: FileSide = { review, path, side, scope: side === "old" ? review.scope : { kind: "worktree" } };
    const open = sides.find(({ at }) => at?.review === review && at.path === path);
    const uri = open?.uri ?? uriOfSide(own);
    const linesCount = !open || (open.at?.side === side && (side === "old" || isSameUri(uri, uriOfSide(own))));
    return { review, draft, uri, line: linesCount ? endLine : undefined };
  });
}
