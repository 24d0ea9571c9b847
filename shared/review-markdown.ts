import { placeLabel, STALE_LABELS } from "./labels.ts";
import type { Message, Thread } from "./protocol/index.ts";
import { plural } from "./text/lines.ts";
import { visibleLine } from "./text/visible.ts";
import { fenced, fencedDiff, wasNow } from "./threads/body.ts";

const asText = (text: string): string => visibleLine(text).replace(/[\\`*_[\]<>&~]/g, "\\$&");

/** Quoted, so that a heading or an open fence in a body ends with it. */
function messageSection({ author, body }: Message): string {
  const lines = body.trimEnd().split(/\r\n?|\n/);
  const byline = `**${asText(author.name)}**${author.kind === "user" ? "" : ` (${author.kind})`}:`;
  return [byline, "", ...lines.map((line) => (line === "" ? ">" : `> ${line}`))].join("\n");
}

function threadSection(thread: Thread): string {
  const notes = [
    thread.id,
    thread.staleReason && STALE_LABELS[thread.staleReason],
    thread.resolved && "resolved",
    thread.archived && "archived",
  ].filter(Boolean);
  const code = thread.now ? fencedDiff(wasNow(thread)) : fenced(thread.quote);
  return [
    `## ${asText(placeLabel(thread))} (${notes.join(", ")})`,
    ...(thread.quote.length > 0 ? [code] : []),
    ...[thread, ...thread.replies].map(messageSection),
  ].join("\n\n");
}

/** The whole review as a document to paste into a chat or a pull request. */
export function reviewAsMarkdown(threads: readonly Thread[]): string {
  const resolved = threads.filter((thread) => thread.resolved).length;
  const summary =
    threads.length === 0
      ? "No comments."
      : `${plural(threads.length, "comment")}${resolved ? `, ${resolved} resolved` : ""}.`;
  return `${["# Review", summary, ...threads.map(threadSection)].join("\n\n")}\n`;
}
