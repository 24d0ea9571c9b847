import { nextWaiting } from "../../shared/inbox/rows.ts";
import type { App } from "../commands/app.ts";
import { REVIEW_COMMANDS } from "../commands/table.ts";
import type { Painter } from "../draw/painter.ts";
import type { Hint } from "../terminal/overlay.ts";
import { drawHints } from "../widgets/hints.ts";

const FULL_LABELS_FROM = 100;

/** The commands worth showing at this moment, the most useful first. */
function namesFor({ client, review, worktrees, viewer: { fileView, query } }: App): string[] {
  const onward = nextWaiting(worktrees.rows, client.places.root) ? ["next-waiting"] : [];
  if (!fileView) return ["plan", ...onward, "scope", "find-file", "reload"];
  if (fileView.selectionStart !== undefined) return ["down", "comment", "copy", "cancel"];
  const settling = review.aids.round ? [] : ["resolve", "reopen"];
  const onCard = ["resume-draft", "discard-draft", "reply", ...settling, "edit-comment", "delete-comment"];
  const delivering = ["send-now", "hold", "stop-holding"];
  const moving = ["down", "next-block", "next-file"];
  const inRound = review.aids.round ? ["confirm", "walk-round", "ask-undo"] : [];
  const first = ["plan", ...onward, ...inRound, ...(query ? ["next-match", "cancel"] : []), "unfold", "expand"];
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
  drawHints(painter, hints, last, { y, width, full: overlay ? undefined : width >= FULL_LABELS_FROM });
}
