// Whole threads for an agent, in pages that fit a tool's result. Pure.
import { Failure } from "../../shared/errors.ts";
import type { Thread } from "../../shared/protocol/index.ts";
import { plural } from "../../shared/text/lines.ts";
import { bytesOf, quoted } from "../prompt/prompt-text.ts";
import { byline, messagesOf, threadHeading } from "./thread-text.ts";

const PAGE_BYTES = 10_000;
const PIECES = /.{1,2000}/gsu;
/** Starts the rest of a line that is too long for one page. */
const CONTINUED = "  (same line) ";

export interface Page {
  text: string;
  /** The messages that end on this page. */
  messageIds: string[];
}

export function threadPage(threads: readonly Thread[], wanted: number): Page {
  const lines: string[] = [];
  const messageIds: string[] = [];
  let [page, used] = [1, 0];
  const add = (line: string): void => {
    const pieces = bytesOf(line) > PAGE_BYTES ? (line.match(PIECES) ?? []) : [line];
    for (const [index, piece] of pieces.entries()) {
      const text = index > 0 ? CONTINUED + piece : piece;
      if (used > 0 && used + bytesOf(text) > PAGE_BYTES) [page, used] = [page + 1, 0];
      used += bytesOf(text) + 1;
      if (page === wanted) lines.push(text);
    }
  };
  for (const thread of threads) {
    threadHeading(thread, threads.length === 1 ? 200 : 10, 400).forEach(add);
    for (const message of messagesOf(thread)) {
      [byline(message), ...quoted(message.body).split("\n")].forEach(add);
      if (page === wanted) messageIds.push(message.id);
    }
  }
  if (wanted > page) throw new Failure("invalid", `there is no page ${wanted}; the list has ${plural(page, "page")}`);
  if (threads.length === 0) return { text: "No comments.", messageIds };
  const title = `${plural(threads.length, "thread")}${page > 1 ? `, page ${wanted} of ${page}` : ""}:`;
  const more = wanted < page ? [`Call again with page ${wanted + 1} for more.`] : [];
  return { text: [title, ...lines, ...more].join("\n"), messageIds };
}
