import { type Disposable, ThemeIcon } from "vscode";
import { placeLabel, threadNotes } from "../../shared/labels.ts";
import type { Thread } from "../../shared/protocol/index.ts";
import { hasUnread, isOpen } from "../../shared/thread-state.ts";
import { unpostedDrafts } from "../comments/unposted.ts";
import { inertMarkdown, menuContextOf, messageMarkdown } from "../comments/widget.ts";
import type { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";
import { group, line, type Row, reviewTree, run } from "./tree.ts";

function iconOf(thread: Thread): string {
  if (hasUnread(thread)) return "comment-unresolved";
  if (thread.resolved) return "check";
  if (thread.stale) return "history";
  return thread.replies.length > 0 ? "comment-discussion" : "comment";
}

function threadRow(review: Review, thread: Thread): Row & { thread: Thread } {
  const messages = [thread, ...thread.replies].map((message) => messageMarkdown(thread, message));
  return {
    id: thread.id,
    thread,
    label: line(thread.body),
    description: [line(placeLabel(thread)), ...threadNotes(thread)].join(" · "),
    tooltip: inertMarkdown(messages.join("\n\n---\n\n")),
    iconPath: new ThemeIcon(iconOf(thread)),
    contextValue: menuContextOf(thread),
    command: run("openThread", review, thread),
  };
}

/** Half-typed comments, replies and rewordings. */
function draftRows(review: Review): Row[] {
  return unpostedDrafts(review).map((unposted) => ({
    id: unposted.draft.id,
    label: line(unposted.draft.text),
    description: `draft · ${line(unposted.label)}`,
    iconPath: new ThemeIcon("comment-draft"),
    command: run("openDraft", review, unposted),
  }));
}

function rows(review: Review): Row[] {
  const those = (test: (thread: Thread) => boolean): Row[] =>
    review.threads.filter(test).map((thread) => threadRow(review, thread));
  return [
    ...those((thread) => isOpen(thread) || hasUnread(thread)),
    ...draftRows(review),
    ...group(
      "resolved",
      "Resolved",
      those((thread) => thread.resolved && !thread.archived && !hasUnread(thread)),
    ),
    ...group(
      "archive",
      "Archive",
      those((thread) => thread.archived),
    ),
  ];
}

function summary({ threads }: Review): string {
  const open = threads.filter(isOpen).length;
  return open === 0 ? "" : `${open} open`;
}

export function showThreads(reviews: Reviews): Disposable {
  return reviewTree("lookover.threads", reviews, { rows, summary });
}
