// A thread as text in a diagnostic or a hover, and what can be done with it.

import { DiagnosticSeverity } from "vscode-languageserver";
import { deliveryLabel, LINE_SIGNS, STALE_LABELS } from "../../shared/labels.ts";
import type { Message, Placement, StaleReason, Thread } from "../../shared/protocol/index.ts";
import type { Lines } from "../../shared/text/lines.ts";
import { bodyParts, type SmallDiffLine, smallDiff, wasNow } from "../../shared/threads/body.ts";
import { type Action, contextOf, excerpt, type Note, type Passage, prose } from "./page.ts";
import { timingActions } from "./sending.ts";

/** A thread at its lines of one text. Its stale reason holds for that text, which may not be saved. */
export interface PlacedThread extends Lines {
  thread: Thread;
  /** Given in a diff, where a thread on old code may be on that very code. */
  fit?: Placement["fit"];
}

export function withStaleness(thread: Thread, staleReason: StaleReason | undefined, now?: string[]): Thread {
  return { ...thread, stale: staleReason !== undefined, staleReason, now };
}

function diffPassage(lines: SmallDiffLine[]): Passage {
  return { language: "diff", text: lines.map(({ kind, text }) => LINE_SIGNS[kind] + text).join("\n") };
}

function messagePassages({ author, body }: Message, quote: string[]): Passage[] {
  const byline = `${author.name}${author.kind === "user" ? "" : ` (${author.kind})`}:`;
  const parts = bodyParts(body).map((part) =>
    part.kind === "markdown" ? prose(part.text) : diffPassage(smallDiff(quote, part.lines)),
  );
  const [first, ...rest] = parts;
  if (first?.language !== "text") return [prose(`${byline} suggests`), ...parts];
  // Indented, so that no line of a body passes for another author's.
  const indented = (passage: Passage): Passage =>
    passage.language === "text" ? prose(passage.text.replace(/^/gm, "  ")) : passage;
  return [prose(`${byline} ${indented(first).text.trimStart()}`), ...rest.map(indented)];
}

export function threadNote({ thread, fit, line, endLine }: PlacedThread): Note {
  const elsewhere = fit !== "on" && (thread.side === "old" || thread.pinned);
  const unread = [thread, ...thread.replies].flatMap((message) => (message.unread ? message.id : []));
  const state = [
    unread.length > 0 && "unread",
    thread.quote.length === 0 && "on the whole file",
    elsewhere && (thread.side === "old" ? "on the old code" : "on another version"),
    thread.staleReason && STALE_LABELS[thread.staleReason],
    thread.resolved ? "resolved" : deliveryLabel(thread),
  ].filter(Boolean);
  const code = elsewhere ? smallDiff(thread.quote, []) : wasNow(thread);
  const passages = [
    ...[thread, ...thread.replies].flatMap((message) => messagePassages(message, thread.quote)),
    ...(state.length > 0 ? [prose(`(${state.join(", ")})`)] : []),
    ...(code.some(({ kind }) => kind !== "context") ? [diffPassage(code)] : []),
  ];
  return {
    line,
    endLine,
    passages,
    unread,
    severity: thread.resolved && unread.length === 0 ? undefined : DiagnosticSeverity.Information,
  };
}

export function threadActions(thread: Thread): Action[] {
  const [name, id] = [excerpt(thread.body), thread.id];
  if (thread.resolved) return [{ title: `Reopen ${name}`, intent: { do: "resolve", id, resolved: false } }];
  const messages = [thread, ...thread.replies];
  const latest = messages.at(-1) ?? thread;
  const context = contextOf(`${latest.author.name}: ${latest.body}`.split("\n"));
  const reply = `Reply to ${name}`;
  const rewording = messages
    .filter(({ author }) => author.kind === "user")
    .slice(-1)
    .map(({ id: messageId, body }): Action => {
      const title = `Edit ${excerpt(body)}`;
      return { title, intent: { do: "write", purpose: { kind: "edit", messageId }, title, context: [] } };
    });
  return [
    { title: reply, intent: { do: "write", purpose: { kind: "reply", threadId: id }, title: reply, context } },
    { title: `Resolve ${name}`, intent: { do: "resolve", id, resolved: true } },
    ...rewording,
    ...timingActions(thread),
    { title: `Delete ${name}`, intent: { do: "delete", id } },
  ];
}
