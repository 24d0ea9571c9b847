// What stands above the stream's first file: a commit's message, a turn's prompt, or the round's account.
import { splitLines } from "../../../shared/text/lines.ts";
import { expandRow, pad, type Row, spaces, span, styled, wrap } from "../../draw/text.ts";
import type { Review } from "../../model/review.ts";
import type { Keymap } from "../../widgets/keymap.ts";

const TAB_WIDTH = 4;

/** Plain text, with its first line in bold. */
export function messageTextRows(text: string, width: number): Row[] {
  return splitLines(text).flatMap((line, index) =>
    line ? wrap(expandRow([{ text: line, bold: index === 0, fg: index ? "muted" : "text" }], TAB_WIDTH), width) : [[]],
  );
}

export function introRows({ review, keymap }: { review: Review; keymap: Keymap }, width: number): Row[] {
  const { intro, round } = review.aids;
  const room = Math.max(8, width - 4);
  const keys = (names: string[], words: string): Row => [
    span(`  ${names.map((name) => keymap.press(name)).join(" ")}`, { fg: "accent", bold: true }),
    span(` ${words}`, "faint"),
  ];
  let rows: Row[] = [];
  if (round) rows = wrap([span(round.summary, { bold: true }), ...keys(["walk-round"], "walks through them")], room);
  if (intro) {
    const heading = [
      span(intro.heading, "muted"),
      ...(review.scope.kind === "pull-request"
        ? keys(["commits"], "its commits")
        : keys(["previous-in-series", "next-in-series"], "previous, next")),
    ];
    rows = [...wrap(heading, room), ...messageTextRows(intro.text, room)];
  }
  return rows.length ? [...rows, []].map((row) => styled(pad([spaces(1), ...row], width), { bg: "background" })) : [];
}
