// Comments on a plan: where they belong in its text, and how they look.
import { planCommentPlace } from "../../shared/plan/labels.ts";
import { plural } from "../../shared/text/lines.ts";
import { borderRow } from "../draw/painter.ts";
import { expandRow, pad, type Row, span, styled } from "../draw/text.ts";
import type { Color } from "../draw/theme.ts";
import { renderMarkdown } from "../markdown/layout.ts";
import type { PlanRow } from "./pager.ts";
import type { Lines, Remark } from "./review.ts";

const MOST_QUOTED_LINES = 3;

export interface Card {
  remark: Remark;
  /** Said before its place. */
  heading: string;
  color: Color;
  changeable: boolean;
  /** Where its lines are now. Left out, the card goes above the plan. */
  lines?: Lines;
  /** For lines that are gone: the card goes under this line of the text, where the change is. */
  under?: number;
}

/**
 * Where a comment's lines are in a text that may have been edited since. `submitted` is the agent's text: lines that
 * have a twin there are not looked for elsewhere.
 */
export function locate({ line, quote }: Remark, text: string[], submitted: string[]): Lines | undefined {
  if (line === undefined || !quote?.length) return undefined;
  const startsAt = (lines: string[], index: number): boolean => quote.every((each, at) => lines[index + at] === each);
  const places = (lines: string[]): number[] =>
    lines.flatMap((_, index) => (startsAt(lines, index) ? [index + 1] : []));
  const [now, before] = [places(text), places(submitted)];
  const stayed = now.includes(line) && now.length >= before.length;
  const found = stayed ? line : now.length === 1 && before.length <= 1 ? now[0] : undefined;
  return found ? { line: found, endLine: found + quote.length - 1 } : undefined;
}

function cardRows({ remark, heading, color, changeable, lines }: Card, width: number): PlanRow[] {
  const inner = width - 4;
  const lost = lines ? [] : (remark.quote ?? []);
  const place = lost.length ? "lines that have changed since" : planCommentPlace(lines ?? {});
  const quote = lost.slice(0, MOST_QUOTED_LINES).map((text) => expandRow([{ text: `▎ ${text}`, fg: "muted" }], 4));
  if (lost.length > quote.length) quote.push([span(`▎ and ${plural(lost.length - quote.length, "line")}`, "faint")]);
  const side = (row: Row): Row => [span("│ ", color), ...pad(row, inner), span(" │", color)];
  const body = [...quote, ...renderMarkdown(remark.body, inner)];
  const shaded = (row: Row): Row => styled(row, { bg: "card" });
  const title = [span(heading, { fg: color, bold: true }), span(` on ${place}`, "muted")];
  return [
    { row: shaded(borderRow("╭╮", title, [], width, color)), filler: true },
    ...body.map((row, index) => ({ row: shaded(side(row)), comment: changeable ? remark : undefined, stop: !index })),
    { row: shaded(borderRow("╰╯", [], [], width, color)), filler: true },
  ];
}

/** Puts each card under the last row of its lines. */
export function* withCards(rows: Iterable<PlanRow>, cards: Card[], width: number): Generator<PlanRow> {
  const endOf = (card: Card): number => card.lines?.endLine ?? card.under ?? 0;
  const waiting = cards.toSorted((a, b) => endOf(a) - endOf(b));
  function* upTo(line: number): Generator<PlanRow> {
    for (let card = waiting[0]; card && endOf(card) <= line; card = waiting[0]) {
      waiting.shift();
      yield* cardRows(card, width);
    }
  }
  yield* upTo(0);
  let gap: PlanRow[] = [];
  for (const row of rows) {
    if (row.filler) gap.push(row);
    else {
      if (row.lines) yield* upTo(row.lines.line - 1);
      yield* gap;
      gap = [];
      yield row;
    }
  }
  yield* upTo(Infinity);
  yield* gap;
}
