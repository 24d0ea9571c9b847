// Gives each change of a round to the comments that it is at, or to nobody. Pure.
import type { RoundChange, RoundThread, Side, Thread } from "../../../shared/protocol/index.ts";
import { type Lines, plural } from "../../../shared/text/lines.ts";
import type { FileDigest, SideDigest } from "../lines/digest.ts";

/** Where a comment is in a file of the round's scope. Without lines, it is on the whole file. */
export interface Spot {
  id: string;
  side: Side;
  lines?: Lines;
}

interface Span extends Partial<Record<Side, Lines>> {
  /** The line that it follows, on each side. */
  after: Record<Side, number>;
}

const sizeOf = (lines: Lines | undefined): number => (lines ? lines.endLine - lines.line + 1 : 0);

function rangesOf({ changes, numbers }: SideDigest): Map<number, Lines> {
  const ranges = new Map<number, Lines>();
  for (const [at, change] of changes.entries()) {
    const line = numbers[at] ?? 0;
    ranges.getOrInsert(change, { line, endLine: line }).endLine = line;
  }
  return ranges;
}

function spansOf(digest: FileDigest): Span[] {
  const [removed, added] = [rangesOf(digest.old), rangesOf(digest.new)];
  let shift = 0;
  return Array.from(digest.after, (after, change) => {
    const span = { old: removed.get(change), new: added.get(change), after: { old: after, new: after + shift } };
    shift += sizeOf(span.new) - sizeOf(span.old);
    return span;
  });
}

/** 0 if it changes the comment's lines or adds some among them, 1 if it is right beside them, and so on. */
function distance(span: Span, { side, lines }: Spot & { lines: Lines }): number {
  const [first, last] = [span.after[side] + 1, span.after[side] + sizeOf(span[side])];
  return Math.max(0, first - lines.endLine, lines.line - last);
}

/** A change on one comment's lines is not also the answer to its neighbour. */
function spotsAt(span: Span, spots: Spot[]): Spot[] {
  const within = (most: number): Spot[] =>
    spots.filter(({ lines, ...spot }) => lines && distance(span, { ...spot, lines }) <= most);
  const on = within(0);
  return [...(on.length > 0 ? on : within(1)), ...spots.filter(({ lines }) => !lines)];
}

/** Each of a file's changes, with the ids of the comments that it is at. A file without lines is one change. */
export function accountOfFile(path: string, digest: FileDigest | undefined, spots: Spot[]): [RoundChange, string[]][] {
  const ids = (at: Spot[]): string[] => at.map(({ id }) => id);
  const spans = digest ? spansOf(digest) : [];
  if (spans.length === 0) return [[{ path, side: "new" }, ids(spots.filter(({ lines }) => !lines))]];
  return spans.map((span) => [
    span.new ? { path, side: "new", ...span.new, replaces: span.old } : { path, side: "old", ...span.old },
    ids(spotsAt(span, spots)),
  ]);
}

const OUTCOMES: Record<RoundThread["outcome"], { open: string; resolved: string }> = {
  changed: { open: "Changed", resolved: "Changed and resolved" },
  replied: { open: "Replied, with no change here", resolved: "Replied and resolved, with no change" },
  untouched: { open: "Untouched", resolved: "Resolved with no change" },
};

export function accountOfThread(
  thread: Thread,
  changes: RoundChange[],
  sentAt: string,
  confirmed: boolean,
): RoundThread {
  const replied = thread.replies.some(({ author, createdAt }) => author.kind === "agent" && createdAt >= sentAt);
  const outcome = changes.length > 0 ? "changed" : replied ? "replied" : "untouched";
  return {
    id: thread.id,
    outcome,
    text: OUTCOMES[outcome][thread.resolved ? "resolved" : "open"],
    confirmed,
    changes,
    thread,
  };
}

export function summaryOf(threads: RoundThread[], unasked: RoundChange[]): string {
  const counts = Object.keys(OUTCOMES).flatMap((outcome) => {
    const count = threads.filter((thread) => thread.outcome === outcome).length;
    return count > 0 ? `${count} ${outcome}` : [];
  });
  const ofThreads = threads.length > 0 ? `${plural(threads.length, "thread")}: ${counts.join(", ")}` : "No threads";
  const rest =
    unasked.length > 0 ? `${plural(unasked.length, "change")} that nobody asked for` : "nothing else changed";
  return `${ofThreads}; ${rest}`;
}
