import { Disposable, EventEmitter, type Uri, workspace } from "vscode";
import { Failure } from "../../shared/errors.ts";
import { versionOf } from "../../shared/sides.ts";
import type { Reviews } from "../reviews.ts";
import { type FileSide, SIDE_SCHEME, sideAt } from "./sides.ts";

async function versionOfSide({ review, scope, path, side }: FileSide): Promise<string | undefined> {
  try {
    return versionOf(await review.request("review/file", { scope, path, live: true }), side);
  } catch (error) {
    if (error instanceof Failure && error.kind === "not-found") return undefined;
    throw error;
  }
}

/** Supplies the read-only sides of diffs, and keeps the open ones current when the scope's base moves. */
export function provideSideTexts(reviews: Reviews): Disposable {
  const changes = new EventEmitter<Uri>();
  const provider = workspace.registerTextDocumentContentProvider(SIDE_SCHEME, {
    onDidChange: changes.event,
    async provideTextDocumentContent(uri) {
      const side = sideAt(reviews, uri);
      const version = side && (await versionOfSide(side));
      return side && version ? (await side.review.request("text/get", { version })).text : "";
    },
  });

  function reload(isAffected: (side: FileSide) => boolean): void {
    for (const { uri } of workspace.textDocuments) {
      const side = uri.scheme === SIDE_SCHEME && sideAt(reviews, uri);
      if (side && isAffected(side)) changes.fire(uri);
    }
  }

  const follower = reviews.onDidAdd((review) => {
    review.client.on("review/changed", ({ paths }) =>
      reload((side) => side.review === review && (paths?.includes(side.path) ?? true)),
    );
    review.client.onConnection(({ connected }) => reload((side) => connected && side.review === review));
  });
  return Disposable.from(provider, follower, changes);
}
