import { CommentThreadCollapsibleState, Disposable, window } from "vscode";
import { hasUnread } from "../../shared/thread-state.ts";
import { paced } from "../pace.ts";
import type { Reviews } from "../reviews.ts";
import type { Gutter } from "./gutter.ts";
import type { ThreadWidget } from "./widget.ts";

/** Long enough to notice the mark, and to tell reading from scrolling past. */
const READING_MS = 1500;

/** Marks a reply read once its thread has been open on screen, in a window that has the focus. */
export function markRepliesRead(reviews: Reviews, gutter: Gutter): Disposable {
  function onScreen(): ThreadWidget[] {
    return (window.state.focused ? window.visibleTextEditors : []).flatMap(({ document, visibleRanges }) =>
      gutter.on(document.uri).filter(({ native: { range, collapsibleState }, thread }) => {
        // The widget is under its last line, so the line after that must show too.
        const lines = range && [range.end.line, Math.min(range.end.line + 1, document.lineCount - 1)];
        const isInView = lines?.every((at) =>
          visibleRanges.some(({ start, end }) => start.line <= at && at <= end.line),
        );
        return hasUnread(thread) && isInView && collapsibleState === CommentThreadCollapsibleState.Expanded;
      }),
    );
  }

  const mark = paced(async () => {
    for (const { review, thread } of onScreen()) {
      await review.request("thread/markRead", { ids: [thread, ...thread.replies].map(({ id }) => id) });
    }
  }, READING_MS);
  return Disposable.from(
    reviews.onDidChange(({ what }) => what === "threads" && mark()),
    window.onDidChangeTextEditorVisibleRanges(mark),
    window.onDidChangeTextEditorSelection(mark),
    window.onDidChangeVisibleTextEditors(mark),
    window.onDidChangeWindowState(mark),
  );
}
