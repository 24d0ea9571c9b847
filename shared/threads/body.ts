// What a thread's card shows, whichever surface draws it.
import { LINE_SIGNS } from "../labels.ts";
import { parseBlocks } from "../markdown/parser.ts";
import type { Thread } from "../protocol/index.ts";
import { splitLines } from "../text/lines.ts";

export type BodyPart = { kind: "markdown"; text: string } | { kind: "suggestion"; lines: string[] };

export interface SmallDiffLine {
  kind: "context" | "added" | "removed";
  text: string;
}

const GIST_LENGTH = 200;

/** A body as prose and `suggestion` fences, in order. One shown inside another fence stays prose. */
export function bodyParts(body: string): BodyPart[] {
  const lines = body.split(/\r\n?|\n/);
  const parts: BodyPart[] = [];
  let proseStart = 0;
  const endProse = (end: number): void => {
    const text = lines.slice(proseStart, end).join("\n").replace(/^\n+/, "").trimEnd();
    if (text !== "") parts.push({ kind: "markdown", text });
  };
  for (const { type, info, level, map, content } of body.includes("suggestion") ? parseBlocks(lines) : []) {
    if (type !== "fence" || !map || !/^\s*suggestion(\s|$)/.test(info)) continue;
    // In a quote it is someone else's, and on a list item's own line the item would be cut in two.
    if (level > 0 && !/^\s*[`~]/.test(lines[map[0]] ?? "")) continue;
    endProse(map[0]);
    parts.push({ kind: "suggestion", lines: splitLines(content) });
    proseStart = map[1];
  }
  endProse(lines.length);
  return parts;
}

/** The start of a body on one line, for a list. */
export function gistOf(body: string): string {
  const parts = bodyParts(body).map((part) => (part.kind === "markdown" ? part.text : "[suggestion]"));
  return parts.join(" ").replace(/\s+/g, " ").trim().slice(0, GIST_LENGTH);
}

/** A few lines against their replacement, such as `thread.quote` against a suggestion. Equal ends are context. */
export function smallDiff(was: readonly string[], now: readonly string[]): SmallDiffLine[] {
  const shortest = Math.min(was.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shortest && was[head] === now[head]) head++;
  while (head + tail < shortest && was.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const as = (kind: SmallDiffLine["kind"], lines: readonly string[]): SmallDiffLine[] =>
    lines.map((text) => ({ kind, text }));
  return [
    ...as("context", was.slice(0, head)),
    ...as("removed", was.slice(head, was.length - tail)),
    ...as("added", now.slice(head, now.length - tail)),
    ...as("context", was.slice(was.length - tail)),
  ];
}

/** The code that a stale thread was written about, against what replaced it. Empty for a thread on its code. */
export function wasNow(thread: Pick<Thread, "stale" | "staleReason" | "quote" | "now">): SmallDiffLine[] {
  if (!thread.stale) return [];
  return smallDiff(thread.quote, thread.now ?? (thread.staleReason === "left-diff" ? thread.quote : []));
}

/** A Markdown code block that none of its lines can close. */
export function fenced(lines: readonly string[], language = ""): string {
  const text = lines.join("\n");
  const longest = (text.match(/`+/g) ?? []).reduce((most, marks) => Math.max(most, marks.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

export function fencedDiff(lines: readonly SmallDiffLine[]): string {
  return fenced(
    lines.map(({ kind, text }) => LINE_SIGNS[kind] + text),
    "diff",
  );
}

/** A body for a Markdown renderer, each suggestion as a diff against the quoted code. */
export function bodyWithDiffs(body: string, quote: readonly string[]): string {
  return bodyParts(body)
    .map((part) =>
      part.kind === "markdown" ? part.text : `Suggestion:\n\n${fencedDiff(smallDiff(quote, part.lines))}`,
    )
    .join("\n\n");
}
