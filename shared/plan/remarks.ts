// Where a comment on a plan belongs, while the person edits that plan.

import type { PlanComment } from "../protocol/index.ts";
import type { Lines } from "../text/lines.ts";

/** With no lines, the whole plan. */
export type PlanPlace = Pick<PlanComment, "line" | "endLine" | "quote" | "words">;

/**
 * Where a comment's lines are in a text that may have been edited since. `submitted` is the agent's text: lines that
 * have a twin there are not looked for elsewhere.
 */
export function locate({ line, quote }: PlanPlace, text: string[], submitted: string[]): Lines | undefined {
  if (line === undefined || !quote?.length) return undefined;
  const startsAt = (lines: string[], index: number): boolean => quote.every((each, at) => lines[index + at] === each);
  const places = (lines: string[]): number[] =>
    lines.flatMap((_, index) => (startsAt(lines, index) ? [index + 1] : []));
  const [now, before] = [places(text), places(submitted)];
  const twinMovedIn = before.includes(line) && before.indexOf(line) !== now.indexOf(line);
  const stayed = now.includes(line) && now.length >= before.length && !twinMovedIn;
  const found = stayed ? line : now.length === 1 && before.length <= 1 ? now[0] : undefined;
  return found ? { line: found, endLine: found + quote.length - 1 } : undefined;
}

/** The place of a half-typed comment, as a draft's text: its first line's number and any selected words, then its lines. */
export function placeAsDraft({ line, quote, words }: PlanPlace): string {
  return quote?.length ? [`${line}${words ? ` ${new URLSearchParams({ words })}` : ""}`, ...quote].join("\n") : "";
}

export function placeInDraft(draft = ""): PlanPlace {
  const [head = "", ...quote] = draft.split("\n");
  const [number, selected] = head.split(" ");
  const line = Number(number);
  if (quote.length === 0 || !Number.isInteger(line) || line < 1) return {};
  return {
    line,
    endLine: line + quote.length - 1,
    quote,
    words: new URLSearchParams(selected).get("words") ?? undefined,
  };
}
