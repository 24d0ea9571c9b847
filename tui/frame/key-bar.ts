import type { App } from "../commands/app.ts";
import { REVIEW_COMMANDS } from "../commands/table.ts";
import type { Painter } from "../draw/painter.ts";
import { type Row, rowWidth, span } from "../draw/text.ts";
import type { Hint } from "../terminal/overlay.ts";

const GAP = 2;
const FULL_LABELS_FROM = 100;

/** The commands worth showing at this moment, the most useful first. */
function namesFor({ review, viewer: { fileView, query } }: App): string[] {
  if (!fileView) return ["plan", "scope", "find-file", "reload"];
  if (fileView.selectionStart !== undefined) return ["down", "comment", "copy", "cancel"];
  const settling = review.aids.round ? [] : ["resolve", "reopen"];
  const onCard = ["resume-draft", "discard-draft", "reply", ...settling, "edit-comment", "delete-comment"];
  const delivering = ["send-now", "hold", "stop-holding"];
  const moving = ["down", "next-block", "next-file"];
  const inRound = review.aids.round ? ["confirm", "walk-round", "ask-undo"] : [];
  const first = ["plan", ...inRound, ...(query ? ["next-match", "cancel"] : []), "unfold", "expand"];
  const last = [
    "viewed",
    "send",
    ...(fileView.sideBySide ? ["other-side"] : []),
    "search",
    "select",
    "go-to-line",
    "reload",
  ];
  if (fileView.item.kind === "message" || fileView.item.kind === "draft")
    return [...first, ...onCard, ...delivering, ...moving, ...last];
  if (fileView.item.kind === "fold") return [...first, "comment", "whole-file", ...moving, ...last];
  return [...first, ...moving, "comment", ...onCard, ...delivering, ...last, "side-by-side"];
}

function reviewHints(app: App, names: string[]): Hint[] {
  const commands = names.flatMap((name) => REVIEW_COMMANDS.find((command) => command.name === name) ?? []);
  return app.keymap.hints(commands, app);
}

/** Shows the hints that fit. The keys for help and for leaving always stay at the right edge. */
export function drawKeyBar(painter: Painter, app: App, y: number, width: number): void {
  const overlay = app.overlays.at(-1)?.hints();
  const hints = overlay?.slice(0, -1) ?? reviewHints(app, namesFor(app));
  const last = overlay?.slice(-1) ?? reviewHints(app, ["help", "quit"]);
  const rowOf = (hint: Hint, full: boolean): Row => [
    span(hint.keys, { fg: "accent", bold: true }),
    span(` ${full ? hint.label : (hint.short ?? hint.label)}`, "muted"),
  ];
  const widthOf = (some: Hint[], full: boolean): number =>
    some.reduce((sum, hint) => sum + rowWidth(rowOf(hint, full)) + GAP, 0);
  const full = overlay ? widthOf(overlay, true) <= width : width >= FULL_LABELS_FROM;
  const edge = Math.max(1, width - widthOf(last, full) + 1);
  const drawFrom = (start: number, some: Hint[], end: number): void => {
    let x = start;
    for (const hint of some) {
      const row = rowOf(hint, full);
      const area = { x, y, width: rowWidth(row), height: 1 };
      if (x + area.width > end) return;
      painter.row(x, y, area.width, row, "bar");
      if (hint.click) painter.onClick(area, hint.click);
      x += area.width + GAP;
    }
  };
  painter.fill({ x: 0, y, width, height: 1 }, "bar");
  drawFrom(1, hints, edge - GAP);
  drawFrom(edge, last, width);
}
