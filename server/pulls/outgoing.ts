// What of a thread can be posted, and how. Pure.

import { withMark } from "../../shared/forge/marks.ts";
import { placeLabel } from "../../shared/labels.ts";
import { agentLabel } from "../../shared/plan/labels.ts";
import type { DiffRanges, Message, Outgoing, Placement, Thread } from "../../shared/protocol/index.ts";
import { fenced } from "../../shared/threads/body.ts";
import type { LinkedThread } from "../review/threads/forge-links.ts";
import { markKeyOf } from "./importing.ts";

/** A thread, with where its code is in the pull request's diff if it is there. */
export interface Postable {
  thread: Thread;
  link: LinkedThread;
  placement?: Placement;
}

function textOf({ author, body }: Message): string {
  return author.kind === "agent" ? `**Written by an agent (${asCode(agentLabel(author.name))}):**\n\n${body}` : body;
}

const asCode = (text: string): string => `\`${text.replace(/[`\r\n]/g, " ")}\``;

const noteOn = ({ author, forge }: Message): string =>
  author.kind === "agent" ? ", in an agent's words" : forge ? "" : ", written to the agent";

/** The lines at which the forge will take a comment, or why it will not. */
function placeOn({ thread, placement }: Postable, ranges: DiffRanges): Outgoing["place"] | string {
  if (thread.quote.length === 0) return "it is on a whole file";
  if (placement?.fit !== "on" || placement.line === undefined) return "its code is not in the pull request as pushed";
  const { side, line, endLine = line } = placement;
  const fits = ranges.some(
    ({ path, [side]: lines }) => path === thread.path && lines && lines.line <= line && endLine <= lines.endLine,
  );
  return fits ? { path: thread.path, side, line, endLine } : "it is outside the pull request's diff blocks";
}

function summaryItem(url: string, thread: Thread, message: Message, why: string): Outgoing {
  const text = [
    `On ${asCode(thread.path)}:`,
    ...(thread.quote.length > 0 ? [fenced(thread.quote)] : []),
    textOf(message),
  ].join("\n\n");
  const label = `${placeLabel(thread)}${noteOn(message)}, in the summary: ${why}`;
  return {
    id: message.id,
    kind: "in-summary",
    label,
    isDefault: message.forge === "unposted",
    text,
    body: withMark(text, markKeyOf(url, message)),
  };
}

function ofThread(url: string, candidate: Postable, ranges: DiffRanges): Outgoing[] {
  const { thread, link } = candidate;
  const unposted = [thread, ...thread.replies].filter(({ forge }) => forge !== "posted");
  const marked = (message: Message): string => withMark(textOf(message), markKeyOf(url, message));
  const isDefault = ({ forge }: Message): boolean => forge === "unposted";
  if (link.forgeId === null) {
    if (thread.resolved) return [];
    const place = thread.forge === "posted" ? "it has no thread on the pull request" : placeOn(candidate, ranges);
    if (typeof place === "string" || !place)
      return unposted.map((message) => summaryItem(url, thread, message, place ?? ""));
    // The forge has no thread to reply to yet, so the person's afterthoughts join the comment. Others can follow in the next push.
    const parts = [thread, ...thread.replies.filter(isDefault)];
    const label = `${placeLabel(place)}${noteOn(thread)}`;
    return [
      {
        id: thread.id,
        kind: "comment",
        label,
        isDefault: isDefault(thread),
        place,
        text: parts.map(textOf).join("\n\n"),
        body: parts.map(marked).join("\n\n"),
      },
    ];
  }
  const forgeThread = link.forgeId;
  const whose = `${thread.author.kind === "colleague" ? `${thread.author.name}'s` : "your"} thread on ${thread.path}`;
  const items = unposted.map(
    (message): Outgoing => ({
      ...{ id: message.id, kind: "reply", forgeThread, isDefault: isDefault(message) },
      ...{ label: `Reply in ${whose}${noteOn(message)}`, text: textOf(message), body: marked(message) },
    }),
  );
  if (link.resolved === link.forgeResolved) return items;
  const label = `${link.resolved ? "Resolve" : "Reopen"} ${whose}${link.resolvedByAgent ? ", as an agent did" : ""}`;
  return [
    ...items,
    {
      id: `${thread.id}:state`,
      kind: link.resolved ? "resolve" : "reopen",
      forgeThread,
      label,
      isDefault: !link.resolvedByAgent,
      text: "",
      body: "",
    },
  ];
}

export const outgoingOf = (url: string, candidates: Postable[], ranges: DiffRanges): Outgoing[] =>
  candidates.flatMap((candidate) => ofThread(url, candidate, ranges));
