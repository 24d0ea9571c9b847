// Threads and drafts as rounded cards.

import { draftIds } from "../../../shared/drafts.ts";
import { deliveryLabel, LINE_SIGNS, linesLabel, STALE_LABELS } from "../../../shared/labels.ts";
import type { Author, Draft, Message, RoundThread } from "../../../shared/protocol/index.ts";
import { plural } from "../../../shared/text/lines.ts";
import { isHeld } from "../../../shared/thread-state.ts";
import { bodyParts, gistOf, type SmallDiffLine, smallDiff, wasNow } from "../../../shared/threads/body.ts";
import { Highlighter, languageOf } from "../../draw/highlight.ts";
import { borderRow } from "../../draw/painter.ts";
import type { Span } from "../../draw/text.ts";
import {
  cut,
  expandRow,
  joinRows,
  pad,
  type Row,
  spaces,
  span,
  spread,
  styled,
  wrap,
  wrapAnywhere,
} from "../../draw/text.ts";
import type { Color } from "../../draw/theme.ts";
import type { DraftItem, MessageItem } from "../layout/items.ts";
import { ROW_TINTS, SIGN_COLORS, withChangedWords } from "./code.ts";

const MOST_QUOTED_LINES = 12;
const MOST_DRAFT_ROWS = 3;
const DOT = span(" · ", "faint");

export const AUTHOR_COLORS: Record<Author["kind"], Color> = { user: "accent", agent: "agent", colleague: "type" };

export interface CardStyle {
  width: number;
  tabWidth: number;
  /** The cursor is on this card, and on which of its messages. */
  focused: boolean;
  current: boolean;
  drafts: readonly Draft[];
  /** What became of the thread, while the round is the scope. */
  outcome?: RoundThread;
  /** The message has not been on screen before. */
  isNew?: boolean;
}

let markdown: typeof import("../../markdown/layout.ts") | undefined;

/** Await this before a thread is drawn. A review without comments never pays for the parser. */
export async function loadMarkdown(): Promise<void> {
  markdown ??= await import("../../markdown/layout.ts");
}

function framed(row: Row, width: number, border: Color): Row {
  return [span("│ ", border), ...pad(row, width - 4), span(" │", border)];
}

function byline({ author, editedAt }: Message, { current, isNew }: CardStyle): Row {
  const fg = AUTHOR_COLORS[author.kind];
  const name = span(author.name, { fg, bold: true });
  const role =
    author.kind === "user" || (author.kind === "agent" && /\bagent$/i.test(author.name))
      ? []
      : [span(` ${author.kind}`, "faint")];
  return [
    ...(current ? [span("▸ ", fg)] : []),
    name,
    ...role,
    ...(editedAt ? [span(" (edited)", "faint")] : []),
    ...(isNew ? [span(" ● new", { fg, bold: true })] : []),
  ];
}

function whereLabel({ thread, placement }: MessageItem): string {
  if (thread.block !== undefined) return "diff block";
  if (placement.line === undefined) return thread.quote.length ? "" : "whole file";
  return placement.fit === "near" ? "" : linesLabel(placement);
}

/** A few lines of code, each with a label or a sign. */
function diffRows(lines: SmallDiffLine[], path: string, labels: Record<string, string>, style: CardStyle): Row[] {
  const width = style.width - 4;
  const texts = lines.map((line) => line.text);
  const indent = Math.min(...texts.filter((text) => text.trim()).map((text) => text.search(/\S/)));
  const shown = lines.map((line) => ({ ...line, text: line.text.slice(indent) }));
  const highlighter = new Highlighter(
    shown.map((line) => line.text),
    languageOf(path),
  );
  const of = (kind: SmallDiffLine["kind"]) => shown.filter((line) => line.kind === kind);
  const kinds = { added: of("added"), removed: of("removed"), context: of("context") };
  const rows = shown.flatMap((line, index): Row[] => {
    const { kind } = line;
    const nth = kinds[kind].indexOf(line);
    if (nth > MOST_QUOTED_LINES && labels !== LINE_SIGNS) return [];
    if (nth === MOST_QUOTED_LINES && labels !== LINE_SIGNS) {
      return [[span(`… ${plural(kinds[kind].length - nth, "more line")}`, "faint")]];
    }
    const partner = kinds[kind === "added" ? "removed" : "added"][nth]?.text;
    const code = expandRow(withChangedWords(highlighter.line(index), line, partner), style.tabWidth);
    const label = `${labels[kind]} `;
    return wrapAnywhere(code, width - label.length).map((row, part) => {
      const lead = part ? spaces(label.length) : span(label, SIGN_COLORS[kind]);
      return styled(pad([lead, ...row], width), { bg: ROW_TINTS[kind] });
    });
  });
  highlighter.release();
  return rows;
}

/** The code that a thread is about, where that is not the code above its card. */
function quotedRows({ thread, placement }: MessageItem, style: CardStyle): Row[] {
  if (placement.fit === "on" && !thread.now) return [];
  const lines = thread.stale || thread.now ? wasNow(thread) : smallDiff(thread.quote, thread.quote);
  const changed = lines.some((line) => line.kind !== "context");
  return diffRows(lines, thread.path, { removed: "was", added: "now", context: changed ? "   " : "▎" }, style);
}

function bodyRows({ thread, message }: MessageItem, style: CardStyle): Row[] {
  return bodyParts(message.body).flatMap((part) =>
    part.kind === "markdown"
      ? (markdown?.renderMarkdown(part.text, style.width - 4, style.tabWidth) ?? [])
      : [
          [
            span("Suggestion", "muted"),
            span(Bun.deepEquals(part.lines, thread.quote) ? " · changes nothing" : "", "warning"),
          ],
          ...diffRows(smallDiff(thread.quote, part.lines), thread.path, LINE_SIGNS, style),
        ],
  );
}

const outcomeSpan = ({ text, outcome }: RoundThread): Span => span(text, outcome === "changed" ? "success" : "warning");

function collapsedRow({ thread }: MessageItem, { width, focused, outcome }: CardStyle): Row {
  const replies = thread.replies.length ? [span(plural(thread.replies.length, "reply", "replies"), "faint")] : [];
  const summary = [span(`${thread.author.name}: ${gistOf(thread.body)}`, "muted")];
  const row = spread(
    [span(" ✓ ", "success"), outcome ? outcomeSpan(outcome) : span("resolved", "success"), DOT, ...summary],
    [...replies, spaces(1)],
    width,
  );
  return styled(row, { bg: focused ? "cursor" : "card" });
}

export function messageRows(item: MessageItem, style: CardStyle): Row[] {
  if (item.collapsed) return [collapsedRow(item, style)];
  const { thread, message } = item;
  const { width } = style;
  const border = style.focused ? "accent" : "border";
  const inside = (rows: Row[]): Row[] => rows.map((row) => framed(row, width, border));
  const rows: Row[] = [];
  if (message === thread) {
    const where = whereLabel(item);
    const title = joinRows([byline(message, style), where ? [span(where, "muted")] : []], DOT);
    const state = joinRows(
      [
        thread.staleReason ? [span(STALE_LABELS[thread.staleReason], "warning")] : [],
        !thread.stale && item.placement.fit !== "on" && thread.quote.length
          ? [span("its code is not in this scope", "warning")]
          : [],
        thread.resolved ? [span("✓ resolved", "success")] : [],
      ],
      DOT,
    );
    rows.push(
      borderRow("╭╮", title, style.outcome ? [outcomeSpan(style.outcome)] : state, width, border),
      ...inside(bodyRows(item, style)),
    );
    const quoted = quotedRows(item, style);
    if (quoted.length) rows.push(...inside([[], ...quoted]));
  } else {
    rows.push(borderRow("├┤", byline(message, style), [], width, border), ...inside(bodyRows(item, style)));
  }
  if (message !== (thread.replies.at(-1) ?? thread)) return rows;
  const delivery = deliveryLabel(thread);
  const [sign, color]: [string, Color] = isHeld(thread)
    ? ["◐", "warning"]
    : thread.delivered && ![thread, ...thread.replies].some(({ unshared, forge }) => unshared || forge === "unposted")
      ? ["✓", "success"]
      : ["○", "faint"];
  const receipt = delivery ? [span(`${sign} ${delivery}`, color)] : [];
  const ids = [draftIds.reply(thread.id), ...[thread, ...thread.replies].map(({ id }) => draftIds.edit(id))];
  const unsent = style.drafts.find((draft) => ids.includes(draft.id));
  const note = unsent ? [span(unsent.id === ids[0] ? "draft reply" : "draft edit", "warning")] : [];
  return [...rows, borderRow("╰╯", note, receipt, width, border)];
}

export function draftRows({ draft }: DraftItem, { width, tabWidth, focused }: CardStyle): Row[] {
  const border = focused ? "accent" : "border";
  const lines = draft.text.trim().split("\n", MOST_DRAFT_ROWS + 1);
  const text = lines.flatMap((line) =>
    wrap(cut(expandRow([{ text: line, fg: "muted" }], tabWidth), 4 * width), width - 4),
  );
  const shown = text.length > MOST_DRAFT_ROWS ? [...text.slice(0, MOST_DRAFT_ROWS), [span("…", "faint")]] : text;
  return [
    borderRow("╭╮", [span(focused ? "▸ draft" : "draft", { fg: "warning", bold: true })], [], width, border),
    ...shown.map((row) => framed(row, width, border)),
    borderRow("╰╯", [], [span("not saved", "faint")], width, border),
  ];
}
