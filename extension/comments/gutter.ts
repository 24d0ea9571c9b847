import {
  type CommentThread,
  comments,
  Disposable,
  Range,
  type TextDocument,
  type Uri,
  window,
  workspace,
} from "vscode";
import type { Placement, Scope, Thread } from "../../shared/protocol/index.ts";
import type { Lines } from "../documents/lines.ts";
import { type FileSide, openDocument, otherSideOf, sideAt, uriOfSide } from "../documents/sides.ts";
import { withVersions } from "../documents/versions.ts";
import { logFailure } from "../messages.ts";
import { paced } from "../pace.ts";
import type { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";
import { Strays } from "./strays.ts";
import { ThreadWidget } from "./widget.ts";

const REDRAW_PAUSE_MS = 60;

interface Placed {
  review: Review;
  uri: Uri;
  thread: Thread;
  lines: Partial<Lines>;
}

/** The scope in which a thread's own line numbers count. */
export function scopeOf(thread: Thread): Scope {
  return thread.pinned || thread.side === "old" ? thread.scope : { kind: "worktree" };
}

/** Draws the reviews' threads with the Comments API, where the server places them on the text that each editor holds. */
export class Gutter {
  readonly redraw = paced(() => this.draw(), REDRAW_PAUSE_MS);
  private readonly controller = comments.createCommentController("lookover", "Lookover");
  private readonly widgets = new Map<string, ThreadWidget>();
  private readonly strays = new Strays();
  private readonly listeners: Disposable;

  constructor(private readonly reviews: Reviews) {
    this.controller.options = { prompt: "Reply…", placeHolder: "Write to the agent, in Markdown" };
    const redrawFor = ({ uri }: TextDocument): unknown => sideAt(reviews, uri) && this.redraw();
    this.listeners = Disposable.from(
      reviews.onDidChangeList(() => this.offerRanges()),
      reviews.onDidChange(({ what }) => (what === "threads" || what === "files") && this.redraw()),
      workspace.onDidOpenTextDocument(redrawFor),
      workspace.onDidCloseTextDocument(redrawFor),
      workspace.onDidChangeTextDocument((change) => {
        this.strays.notice(change, this.all());
        redrawFor(change.document);
      }),
      window.tabGroups.onDidChangeTabs(() => this.redraw()),
    );
  }

  all(): ThreadWidget[] {
    return [...this.widgets.values()];
  }

  widgetOf(native: CommentThread): ThreadWidget | undefined {
    return this.all().find((widget) => widget.native === native);
  }

  dispose(): void {
    this.listeners.dispose();
    this.controller.dispose();
  }

  /** Setting the provider makes VS Code ask again. */
  private offerRanges(): void {
    this.controller.commentingRangeProvider = {
      provideCommentingRanges: ({ uri, lineCount }) =>
        sideAt(this.reviews, uri) ? [new Range(0, 0, lineCount - 1, 0)] : [],
    };
    void this.redraw();
  }

  private async draw(): Promise<void> {
    await this.strays.gather();
    const onOpenDocuments = (await Promise.all(workspace.textDocuments.map((one) => this.placedOn(one)))).flat();
    const elsewhere = this.reviews.all.flatMap((review) => placedOnClosedFiles(review, onOpenDocuments));
    const unwanted = new Map(this.widgets);
    for (const { review, uri, thread, lines } of [...onOpenDocuments, ...elsewhere]) {
      const key = `${thread.id} ${uri}`;
      const widget = this.widgets.get(key);
      unwanted.delete(key);
      if (widget?.review === review) widget.update(thread, lines);
      else {
        widget?.native.dispose();
        this.widgets.set(key, new ThreadWidget(this.controller, uri, review, thread, lines));
      }
    }
    for (const [key, widget] of unwanted) {
      widget.native.dispose();
      this.widgets.delete(key);
    }
  }

  private async placedOn(document: TextDocument): Promise<Placed[]> {
    const { uri } = document;
    const side = sideAt(this.reviews, uri);
    const paths = [side?.path, side?.review.file(side.path)?.oldPath];
    if (!side?.review.threads.some(({ path }) => paths.includes(path))) return [];
    const { review } = side;
    // VS Code's own gutter marks keep a hidden copy of each file open.
    if (uri.scheme === "git" && !otherSideOf(uri)) return [];
    try {
      const placed = await this.placements(document, side);
      return placed.map(({ thread, placement }) => ({ review, uri, thread, lines: placement }));
    } catch (error) {
      logFailure(error);
      // They stay as they are: a reply may be half typed in one.
      const drawn = [...this.widgets.values()].filter(({ native }) => `${native.uri}` === `${uri}`);
      return drawn.map(({ thread, lines }) => ({ review, uri, thread, lines }));
    }
  }

  private async placements(
    document: TextDocument,
    { review, path, side }: FileSide,
  ): Promise<{ thread: Thread; placement: Placement }[]> {
    const otherUri = otherSideOf(document.uri);
    const other = otherUri && sideAt(this.reviews, otherUri)?.side !== side ? openDocument(otherUri) : undefined;
    const placed = await withVersions(
      review,
      side === "old" ? [document, other] : [other, document],
      (oldVersion, newVersion) =>
        review.request("thread/placements", { path, oldPath: review.file(path)?.oldPath, oldVersion, newVersion }),
    );
    return placed.filter(({ placement }) => placement.side === side);
  }
}

/** So that the Comments panel lists every thread, and a widget outlives its tab. */
function placedOnClosedFiles(review: Review, placed: Placed[]): Placed[] {
  const drawn = new Set(placed.filter((one) => one.review === review).map(({ thread }) => thread.id));
  return review.threads
    .filter((thread) => !thread.archived && !drawn.has(thread.id))
    .map((thread) => ({ review, thread, lines: thread, uri: uriOfSide({ ...thread, review, scope: scopeOf(thread) }) }))
    .filter(({ uri }) => !openDocument(uri));
}
