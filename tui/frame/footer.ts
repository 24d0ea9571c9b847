import { linesLabel } from "../../shared/labels.ts";
import { shortPath } from "../../shared/places.ts";
import { agentLabel } from "../../shared/plan/labels.ts";
import type { AgentSession, Delivery } from "../../shared/protocol/index.ts";
import { SESSION_STATE_LABELS } from "../../shared/sessions/labels.ts";
import { plural } from "../../shared/text/lines.ts";
import { hasUnread, isHeld, isOpen } from "../../shared/thread-state.ts";
import { SESSION_COLORS } from "../dialogs/session-marks.ts";
import type { Needs } from "../diff/view/context.ts";
import { cutLeft, joinRows, type Row, rowWidth, spaces, span, spread } from "../draw/text.ts";
import type { Color } from "../draw/theme.ts";
import type { Tone } from "../widgets/ui.ts";
import { TONE_COLORS } from "../widgets/ui.ts";

type Host = Needs<"client" | "review" | "viewer">;

const LEAST_PATH_COLUMNS = 16;
const DOT = span(" · ", "faint");
const DELIVERY_TONES: Record<Delivery["state"], Tone> = {
  delivered: "success",
  waking: "info",
  "next-step": "info",
  stuck: "warning",
};

export interface Flash {
  text: string;
  tone: Tone;
}

function cursorRow({ viewer: { fileView } }: Host): Row {
  const range = fileView?.range;
  if (range?.line !== undefined) return [span(`${range.side === "new" ? "new " : ""}${linesLabel(range)}`, "faint")];
  return range?.block ? [span(`diff block ${range.block}`, "faint")] : [];
}

function countsRow({ review: { threads, drafts }, viewer }: Host, width: number): Row {
  const open = threads.filter(isOpen);
  const tally = (count: number, words: string, color: Color): Row => (count ? [span(`${count} ${words}`, color)] : []);
  const unsent = drafts.filter((draft) => draft.place && draft.id !== viewer.composer?.draftId).length;
  const counts = [
    [span(plural(threads.length, "comment"), "muted")],
    tally(threads.filter(hasUnread).length, "unread", "agent"),
    tally(open.filter(isHeld).length, "held", "warning"),
    tally(open.filter((thread) => thread.stale).length, "stale", "warning"),
    unsent ? [span(plural(unsent, "draft"), "warning")] : [],
    width > 90 ? tally(threads.length - open.length, "resolved", "faint") : [],
  ];
  return joinRows(counts, DOT);
}

/** `Codex idle · Pi working`, and the shorter `2 agents, 1 working`, which names the state that matters most. */
function sessionRows(sessions: readonly AgentSession[]): { full: Row; short: Row } {
  const stateSpan = (state: AgentSession["state"]) => span(SESSION_STATE_LABELS[state], SESSION_COLORS[state]);
  const named = sessions.map(({ agent, state }) => [span(`${agentLabel(agent)} `, "muted"), stateSpan(state)]);
  const full = joinRows(named, DOT);
  if (sessions.length < 2) return { full, short: full };
  const count = (state: AgentSession["state"]): number => sessions.filter((each) => each.state === state).length;
  const state = (["waiting", "working"] as const).find(count) ?? "idle";
  const some = count(state) < sessions.length ? `, ${count(state)}` : "";
  return { full, short: [span(`${sessions.length} agents${some} `, "muted"), stateSpan(state)] };
}

/**
 * On the left: a message, or else how far the last thing sent has got, or else the worktree's path. On the right, as
 * room allows: the cursor's line, the comments, and the agent sessions.
 */
export function footerRow(host: Host, flash: Flash | undefined, width: number): Row {
  const { sessions, delivery } = host.review.agents;
  const message = flash?.text ? flash : delivery && { text: delivery.text, tone: DELIVERY_TONES[delivery.state] };
  const counts = countsRow(host, width);
  const { full, short } = sessionRows(sessions);
  /** The first choice of parts that leaves the left side this many columns. */
  const rightSide = (columns: number, choices: Row[][]): Row =>
    choices.map((parts) => [...joinRows(parts, spaces(3)), spaces(1)]).find((row) => columns + rowWidth(row) < width) ??
    [];
  if (message) {
    const text = [span(` ${message.text}`, TONE_COLORS[message.tone])];
    // A message covers the delivery's sentence, but must not hide that something is stuck.
    const stuck = message === flash && delivery?.state === "stuck" ? [span("not delivered", "warning")] : undefined;
    const choices = stuck ? [[counts, stuck], [stuck]] : [[counts, full], [counts, short], [counts], [short]];
    return spread(text, rightSide(rowWidth(text) + 1, choices), width);
  }
  const cursor = cursorRow(host);
  const choices = [[cursor, counts, full], [cursor, counts, short], [counts, short], [counts]];
  const right = rightSide(Math.min(LEAST_PATH_COLUMNS, width >> 2), choices);
  const path = [span(shortPath(host.client.places.root), "faint")];
  return spread([spaces(1), ...cutLeft(path, width - rowWidth(right) - 3)], right, width);
}
