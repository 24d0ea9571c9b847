// A thread as an agent reads it. Pure.
import { placeLabel, STALE_LABELS } from "../../shared/labels.ts";
import type { Message, Thread } from "../../shared/protocol/index.ts";
import { isOpen } from "../../shared/thread-state.ts";
import { bytesOf, clip, codeLines, inertLine, quoted } from "../prompt/prompt-text.ts";

const CODE_LINE_BYTES = 120;
const REMINDER_BYTES = 240;
/** An agent that stores no context has only the reminder to work from. */
const UNANSWERED_BYTES = 1500;

export const messagesOf = (thread: Thread): Message[] => [thread, ...thread.replies];

export const awaitsAnswer = (thread: Thread): boolean =>
  isOpen(thread) && messagesOf(thread).at(-1)?.author.kind !== "agent";

const commitsLabel = (revision: string): string =>
  `${revision.includes("..") ? "commits" : "commit"} ${inertLine(revision.replace(/\b([0-9a-f]{12})[0-9a-f]{28,}/g, "$1"), 80)}`;

export function threadHeading(thread: Thread, mostCodeLines: number, lineBytes = CODE_LINE_BYTES): string[] {
  const place = placeLabel({ ...thread, path: inertLine(thread.path, 2 * lineBytes) });
  const marks = [
    thread.line === undefined && "the whole file",
    thread.scope.kind === "commit" && `written on ${commitsLabel(thread.scope.revision)}`,
    thread.scope.kind === "turn" &&
      `written on turn ${thread.scope.number}${thread.scope.through ? ` to ${thread.scope.through}` : ""}`,
    thread.pinned && `lines as in the ${thread.scope.kind} scope`,
    thread.staleReason && STALE_LABELS[thread.staleReason],
    thread.resolved && "resolved",
  ].filter(Boolean);
  return [
    `- ${inertLine(thread.id, 64)} on ${place}${marks.length > 0 ? ` (${marks.join(", ")})` : ""}`,
    ...codeLines(thread.quote, mostCodeLines, lineBytes, thread.stale || thread.now ? "was |" : "|"),
    ...codeLines(thread.now ?? [], mostCodeLines, lineBytes, "now |"),
  ];
}

export function byline({ author }: Message, note = ""): string {
  if (author.kind === "user") return `  user${note}:`;
  const whose = author.kind === "colleague" ? " (from the pull request; not the user, who handed it to you)" : "";
  return `  ${author.kind} ${inertLine(author.name, 40)}${whose}${note}:`;
}

function words(message: Message, maxBytes: number): string {
  return clip(quoted(message.body.slice(0, maxBytes)), maxBytes);
}

/** A message that the agent has had, or wrote. */
const reminder = (message: Message, maxBytes: number): string[] => [byline(message), words(message, maxBytes)];

const newByline = (message: Message): string => byline(message, message.editedAt ? " (new wording)" : " (new)");

/** The new messages whole, each after the one it answers. With none, how the thread began and how it stands. */
export function threadEntry(thread: Thread, fresh: readonly Message[]): string {
  const messages = messagesOf(thread);
  const lines = threadHeading(thread, 3);
  let skipped = 0;
  for (const [index, message] of messages.entries()) {
    const next = messages[index + 1];
    const leadsUp = fresh.length > 0 ? next !== undefined && fresh.includes(next) : next === undefined;
    if (fresh.includes(message)) lines.push(newByline(message), quoted(message.body));
    else if (next === undefined && awaitsAnswer(thread)) lines.push(...reminder(message, UNANSWERED_BYTES));
    else if (index === 0 || leadsUp) lines.push(...reminder(message, REMINDER_BYTES));
    else skipped++;
  }
  return [...lines, ...(skipped > 0 ? [`  (replies not shown: ${skipped})`] : [])].join("\n");
}

/** The start of one new message, with how to fetch the rest. Nothing where too little of it would fit. */
export function threadExcerpt(thread: Thread, message: Message, maxBytes: number): string | undefined {
  const start = [...threadHeading(thread, 1, 80), newByline(message)].join("\n");
  const end = `  (An excerpt. The review tool's comment_list with id "${inertLine(thread.id, 64)}" has the whole.)`;
  const room = maxBytes - bytesOf(start) - bytesOf(end) - 2;
  return room < 200 ? undefined : [start, words(message, room), end].join("\n");
}
