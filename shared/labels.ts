// The words that every surface uses for the same thing.

import type {
  Block,
  DiffLine,
  FileEntry,
  FileStatus,
  Scope,
  SentReview,
  Side,
  StaleReason,
  Thread,
} from "./protocol/index.ts";
import { visibleLine } from "./text/visible.ts";
import { hasUnread } from "./thread-state.ts";

export const STATUS_MARKS: Record<FileStatus, string> = {
  added: "A",
  untracked: "?",
  modified: "M",
  deleted: "D",
  renamed: "R",
  "type-changed": "T",
  conflicted: "U",
  unchanged: " ",
};

export const SCOPE_MEANINGS: Record<Scope["kind"], string> = {
  worktree: "all that is not committed",
  "since-look": "since you last viewed or sent",
  "since-plan": "since you approved it, commits too",
  round: "since you last sent the review",
  turn: "what an agent did for one prompt",
  "since-commit": "from a commit to the working tree",
  staged: "what the next commit would hold",
  unstaged: "what is not staged yet",
  branch: "from the merge base to the working tree",
  commit: "REV or REV..REV",
  "pull-request": "a pull request, without a checkout",
  patch: "a diff saved on disk",
  compare: "two files or two folders",
};

export const VERDICT_LABELS: Record<SentReview["verdict"], { action: string; done: string }> = {
  "request-changes": { action: "Request changes", done: "changes requested" },
  approve: { action: "Approve", done: "approved" },
};

export const LINE_SIGNS: Record<DiffLine["kind"], string> = { context: " ", added: "+", removed: "-" };

/** `+3 -1`, or `binary`. */
export function changeLabel(file: Pick<FileEntry, "additions" | "deletions" | "binary">): string {
  return file.binary ? "binary" : `+${file.additions} -${file.deletions}`;
}

export function blockHeader(block: Block): string {
  return `@@ -${block.oldStart},${block.oldCount} +${block.newStart},${block.newCount} @@ ${block.heading}`.trimEnd();
}

export const STALE_LABELS: Record<StaleReason, string> = {
  edited: "stale: edited",
  removed: "stale: removed",
  "left-diff": "stale: left the diff",
};

interface Located {
  path: string;
  side?: Side;
  line?: number;
  endLine?: number;
}

/** `12`, `12-15`, or nothing for a whole file. */
export function rangeLabel({ line, endLine }: Pick<Located, "line" | "endLine">): string {
  if (line === undefined) return "";
  return endLine !== undefined && endLine !== line ? `${line}-${endLine}` : `${line}`;
}

/** `line 12`, `lines 12-15`, `old line 12`, or nothing for a whole file. */
export function linesLabel(place: Omit<Located, "path">): string {
  const range = rangeLabel(place);
  return range && `${place.side === "old" ? "old " : ""}${range.includes("-") ? "lines" : "line"} ${range}`;
}

/** `src/a.ts:12-15 (old)`. The path is as given: pass the result through `visibleLine` for a terminal. */
export function placeLabel(place: Located): string {
  const range = rangeLabel(place);
  return `${place.path}${range && `:${range}`}${place.side === "old" ? " (old)" : ""}`;
}

/** `moved to src/b.ts:12`, for lines on one side of a file. */
export function movedLabel(
  { side, other }: { side: Side; other: { path: string; line: number } },
  path: string,
): string {
  return `moved ${side === "old" ? "to" : "from"} ${other.path === path ? `line ${other.line}` : placeLabel(other)}`;
}

/** Nothing for a thread that only agents wrote in. */
export function deliveryLabel(thread: Thread): string | undefined {
  const messages = [thread, ...thread.replies];
  const latest = messages.findLast((message) => message.author.kind !== "agent");
  if (!latest) return undefined;
  if (messages.some(({ forge }) => forge === "unposted")) return "not posted yet";
  if (latest.unshared) return `${latest.author.kind === "colleague" ? "from" : "on"} the pull request`;
  if (latest.held) return "held until you send";
  return thread.delivered ? `delivered to ${latest.deliveredTo.join(", ")}` : "not delivered yet";
}

/** What there is to say of a thread apart from its place and its words. */
export function threadNotes(thread: Thread): string[] {
  const state = thread.archived ? "archived" : thread.resolved ? "resolved" : undefined;
  const notes = [
    hasUnread(thread) ? "unread" : undefined,
    state,
    thread.staleReason && STALE_LABELS[thread.staleReason],
    deliveryLabel(thread),
  ];
  return notes.filter((note) => note !== undefined).map(visibleLine);
}
