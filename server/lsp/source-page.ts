import { Failure } from "../../shared/errors.ts";
import { linesLabel, placeLabel } from "../../shared/labels.ts";
import type { Draft, FileDiff, Placement, Thread } from "../../shared/protocol/index.ts";
import { type Lines, splitLines } from "../../shared/text/lines.ts";
import type { OpenBuffer } from "./buffers.ts";
import type { DraftRecord } from "./documents.ts";
import type { Editor } from "./editor.ts";
import { type Action, contextOf, excerpt, overlap, type Page } from "./page.ts";
import { planActions } from "./plan-page.ts";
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

async function placedThreads(editor: Editor, path: string, text: string): Promise<PlacedThread[]> {
  // This runs as the person types, and most files have no comments.
  if ((await editor.ask("thread/list", { path, live: true })).length === 0) return [];
  const placed = await editor.ask("thread/placements", { path, newVersion: editor.versionOf(text) });
  const lines = splitLines(text);
  return placed
    .filter(({ thread }) => !thread.archived)
    .map(({ thread, placement: { fit, line = 1, endLine = line } }) => ({
      thread: inBuffer(thread, fit, lines.slice(line - 1, endLine)),
      line,
      endLine,
    }));
}

export function commentDraft({ id, place }: Draft): Pick<DraftRecord, "purpose" | "title" | "context"> {
  return {
    purpose: { kind: "comment", draftId: id },
    title: place ? `Comment on ${placeLabel(place)}` : "Comment",
    context: contextOf(place?.quote ?? []),
  };
}

async function unfinishedComments(editor: Editor, path: string): Promise<Action[]> {
  const drafts = (await editor.ask("draft/list", {})).filter(({ place }) => place?.path === path);
  return drafts.map((draft) => ({
    title: `Finish your draft ${excerpt(draft.text)}`,
    intent: { do: "write", ...commentDraft(draft) },
  }));
}

async function reviewActions(editor: Editor, path: string): Promise<Action[]> {
  const diff = await diffOf(editor, path);
  const changed = diff !== undefined && diff.status !== "unchanged";
  const actions: Action[] = editor.canUndo ? [{ title: "Undo the deletion", intent: { do: "undo" } }] : [];
  if (changed) {
    const title = diff.viewed ? "Mark this file not viewed" : "Mark this file viewed";
    actions.push({ title, intent: { do: "mark-viewed", path, viewed: !diff.viewed, stamp: diff.stamp } });
  }
  if (changed || editor.host.hasOpenThreads()) {
    actions.push(
      { title: "Send the review: request changes", intent: { do: "send", verdict: "request-changes" } },
      { title: "Send the review: approve the changes", intent: { do: "send", verdict: "approve" } },
    );
  }
  return actions;
}

export async function sourcePage(editor: Editor, path: string, { text }: OpenBuffer): Promise<Page> {
  const placed = await placedThreads(editor, path, text);
  const actions = async (at: Lines): Promise<Action[]> => {
    const comment = { do: "comment", path, version: editor.versionOf(text) } as const;
    return [
      ...(text === "" ? [] : [{ title: `Comment on ${linesLabel(at)}`, intent: { ...comment, ...at } }]),
      ...placed.filter((place) => overlap(place, at)).flatMap(({ thread }) => threadActions(thread)),
      ...(await unfinishedComments(editor, path)),
      ...(await planActions(editor)),
      { title: "Comment on the whole file", intent: comment },
      ...(await reviewActions(editor, path)),
    ];
  };
  return { notes: placed.map(threadNote), actions };
}
