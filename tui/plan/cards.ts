// How comments on a plan look.

import { planCommentPlace } from "../../shared/plan/labels.ts";
import { type Lines, plural } from "../../shared/text/lines.ts";
import { borderRow } from "../draw/painter.ts";
import { expandRow, pad, type Row, span, styled } from "../draw/text.ts";
import type { Color } from "../draw/theme.ts";
import { renderMarkdown } from "../markdown/layout.ts";
import type { Remark } from "./model.ts";
import type { PlanRow } from "./pager.ts";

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
