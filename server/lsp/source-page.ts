import { Failure } from "../../shared/errors.ts";
import type { FileDiff, Placement, Thread } from "../../shared/protocol/index.ts";
import { type Lines, splitLines } from "../../shared/text/lines.ts";
import type { OpenBuffer } from "./buffers.ts";
import type { DiffRecord } from "./diff-documents.ts";
import type { Editor } from "./editor.ts";
import { type Action, overlap, type Page } from "./page.ts";
import { planActions } from "./plan-page.ts";
import { commentAction, reviewActions, unfinishedComments } from "./review-actions.ts";
import { diffAround, threadsOfDiff } from "./side-page.ts";
import { type PlacedThread, threadActions, threadNote, withStaleness } from "./thread-notes.ts";

/** Nothing for a file that git does not show: one that is ignored, skipped or not saved yet. */
function diffOf(editor: Editor, path: string): Promise<FileDiff | undefined> {
  return editor.ask("review/file", { path, live: true }).catch((error: unknown) => {
    if (error instanceof Failure) return undefined;
    throw error;
  });
}

/** The thread with its staleness in a buffer, where unsaved edits may have rewritten its code, or brought it back. */
function inBuffer(thread: Thread, fit: Placement["fit"], here: string[]): Thread {
  if (fit === "file" || thread.side === "old" || thread.pinned) return thread;
  if (fit === "on") return thread.staleReason === "left-diff" ? thread : withStaleness(thread, undefined);
  if (fit === "replacement") return withStaleness(thread, "edited", here);
  return withStaleness(thread, "removed");
}

async function placedThreads(editor: Editor, path: string, text: string, diff?: DiffRecord): Promise<PlacedThread[]> {
  // This runs as the person types, and most files have no comments.
  if ((await editor.ask("thread/list", { path, live: true })).length === 0) return [];
  // The old side's window shows the others.
  if (diff) return (await threadsOfDiff(editor, diff)).filter(({ side }) => side === "new");
  const placed = await editor.ask("thread/placements", {
    path,
    newVersion: editor.versionOf(text),
    includeArchived: false,
  });
  const lines = splitLines(text);
  return placed.map(({ thread, placement: { fit, line = 1, endLine = line } }) => ({
    thread: inBuffer(thread, fit, lines.slice(line - 1, endLine)),
    line,
    endLine,
  }));
}

export async function sourcePage(editor: Editor, path: string, { text }: OpenBuffer): Promise<Page> {
  const shown = diffAround(editor, path);
  const placed = await placedThreads(editor, path, text, shown);
  const actions = async (at: Lines): Promise<Action[]> => {
    const place = { scope: shown?.scope, path, version: editor.versionOf(text) };
    const status = (await diffOf(editor, path))?.status ?? "unchanged";
    // Marking it viewed is offered in the diff, since this buffer does not show what changed.
    const showDiff: Action = { title: "Show this file's diff", intent: { do: "show-diff", path } };
    const inReview = shown || status !== "unchanged" || editor.canUndo || editor.host.hasOpenThreads();
    return [
      ...(text === "" ? [] : [commentAction({ ...place, ...at })]),
      ...placed.filter((thread) => overlap(thread, at)).flatMap(({ thread }) => threadActions(thread)),
      ...(await unfinishedComments(editor, path)),
      ...(await planActions(editor)),
      commentAction(place),
      ...(status === "unchanged" ? [] : [showDiff]),
      ...(inReview ? await reviewActions(editor) : []),
    ];
  };
  return { notes: placed.map(threadNote), actions };
}
