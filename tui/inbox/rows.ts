// The inbox's worktrees as rows of the screen.

import { elsewhereLabel, waitingLabel, waitLabel, worktreeLabel } from "../../shared/inbox/labels.ts";
import type { InboxRow, Need } from "../../shared/inbox/rows.ts";
import { isWaiting } from "../../shared/inbox/rows.ts";
import { agentLabel } from "../../shared/plan/labels.ts";
import { SESSION_STATE_LABELS } from "../../shared/sessions/labels.ts";
import { SESSION_COLORS } from "../dialogs/session-marks.ts";
import type { Row } from "../draw/text.ts";
import { cut, joinRows, pad, spaces, span, spread } from "../draw/text.ts";
import type { Color } from "../draw/theme.ts";
import type { Keymap } from "../widgets/keymap.ts";

const NEED_MARKS: Record<Need, { text: string; color: Color }> = {
  plan: { text: "● plan", color: "agent" },
  reply: { text: "● reply", color: "accent" },
  review: { text: "● review", color: "warning" },
  nothing: { text: "", color: "faint" },
};
const MARK_COLUMNS = 10;
/** Below this width, a worktree's agents go on a row of their own. */
const ONE_ROW_FROM = 110;

export const rowsPerWorktree = (width: number): number => (width < ONE_ROW_FROM ? 2 : 1);

function agentsRow({ agents }: InboxRow): Row {
  const each = agents.map(({ agent, state }) => [
    span(`${agentLabel(agent)} `, "muted"),
    span(SESSION_STATE_LABELS[state], SESSION_COLORS[state]),
  ]);
  return joinRows(each, span(", ", "faint"));
}

export function worktreeRows(
  row: InboxRow,
  { isCurrent, nameColumns, width }: { isCurrent: boolean; nameColumns: number; width: number },
): Row[] {
  const { text, color } = NEED_MARKS[row.needs];
  const edge = span(isCurrent ? "▌ " : "  ", "accent");
  const mark = pad([span(text, { fg: color, bold: true })], MARK_COLUMNS);
  const name = [span(worktreeLabel(row), { bold: isWaiting(row), fg: row.isGone ? "faint" : "text" })];
  const what = [span(waitingLabel(row), isWaiting(row) ? "text" : "faint")];
  const wait = [span(`${waitLabel(row).padStart(8)} `, "faint")];
  const agents = cut(agentsRow(row), width >> 1);
  if (rowsPerWorktree(width) === 1)
    return [
      spread(
        [edge, ...mark, ...pad(cut(name, nameColumns), nameColumns + 3), ...what],
        [spaces(2), ...agents, ...wait],
        width,
      ),
    ];
  return [
    spread([edge, ...mark, ...name], [spaces(2), ...agents, spaces(1)], width),
    spread([edge, spaces(MARK_COLUMNS), ...what], wait, width),
  ];
}

/** For a review's header. Nothing if none of these worktrees waits. */
export function elsewhereBadge(others: readonly InboxRow[], keymap: Keymap): Row | undefined {
  const text = elsewhereLabel(others);
  return text ? [span(`${keymap.press("inbox")} `, { fg: "accent", bold: true }), span(text, "agent")] : undefined;
}
