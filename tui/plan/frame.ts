// How the plan modal looks.
import { agentLabel, decisionLabel, PLAN_STATE_LABELS, planSubject } from "../../shared/plan/labels.ts";
import { plural } from "../../shared/text/lines.ts";
import { dialog } from "../draw/dialog.ts";
import type { Painter, Rect } from "../draw/painter.ts";
import { clamp, joinRows, type Row, rowWidth, spaces, span, spread, wrap } from "../draw/text.ts";
import type { Color } from "../draw/theme.ts";
import type { Hint } from "../terminal/overlay.ts";
import { FIELD_COMMANDS, GATE_COMMANDS } from "./commands.ts";
import type { PlanModal } from "./modal.ts";

const MOST_WIDTH = 108;
const LEAST_TEXT_ROWS = 6;
const MOST_FIELD_ROWS = 6;
const ROOMY_HEIGHT = 30;
const ACTION_COLORS: Record<string, Color> = { approve: "success", reject: "danger", "send back": "warning" };
const DOT = span(" · ", "faint");

/** Returns where the plan's text is. */
export function drawModal(painter: Painter, area: Rect, modal: PlanModal): Rect {
  const { entry, pager, content, review } = modal;
  const width = Math.max(1, Math.min(area.width, MOST_WIDTH) - 4);
  const space = area.height >= ROOMY_HEIGHT ? 1 : 0;
  const inPlace = entry && !entry.box ? entry.field : undefined;
  const notes = notices(modal).flatMap((notice) => wrap(notice, width));
  const actions = actionRows(actionsOf(modal), width);
  const fieldRows = entry?.box ? clamp(entry.field.height(width - 4), 1 + space, MOST_FIELD_ROWS) + 2 : 0;
  const around = 2 + 1 + space + fieldRows + 1 + notes.length + actions.length;
  const room = Math.max(1, area.height - 2 * space - around);

  if (!inPlace) pager.show(content.rows(width, entry?.isComment ? undefined : review.unfinished));
  const height = inPlace ? room : clamp(pager.rows.count(room) + space, Math.min(room, LEAST_TEXT_ROWS), room);
  if (!inPlace) pager.resize(height);

  const title = [
    span("Plan review", { fg: "agent", bold: true }),
    DOT,
    span(planSubject(content.shown), { bold: true }),
  ];
  const inner = dialog(painter, area, { width: width + 4, height: height + around }, { title, border: "agent" });
  const text = { ...inner, y: inner.y + 1 + space, height };
  const line = (y: number, row: Row): void => {
    if (y < inner.y + inner.height) painter.row(inner.x, y, width, row, "panel");
  };
  line(inner.y, spread(origin(modal), viewName(modal), width));
  if (inner.height <= 1 + space) return text;
  if (inPlace) inPlace.draw(painter, text, "background");
  else drawText(painter, text, modal);

  let y = text.y + height;
  if (entry?.box && y + fieldRows <= area.y + area.height) {
    const { title, color } = entry.box;
    const style = { title: [span(title, { fg: color, bold: true })], border: color, bg: "card" as const };
    entry.field.draw(painter, painter.box({ x: inner.x, y, width, height: fieldRows }, style), "card");
  }
  y += fieldRows;
  const more = inPlace ? [] : position(modal);
  line(y++, [span("─".repeat(Math.max(0, width - rowWidth(more))), "border"), ...more]);
  for (const note of notes) line(y++, note);
  // Their room is kept, so that nothing moves when they appear.
  if (!modal.pause.isOver && review.isPending) return text;
  for (const buttons of actions) {
    for (const { x, row, click } of y < inner.y + inner.height ? buttons : []) {
      const button = { x: inner.x + x, y, width: Math.min(rowWidth(row), width - x), height: 1 };
      painter.row(button.x, y, button.width, row, "panel");
      if (click) painter.onClick(button, click);
    }
    y++;
  }
  return text;
}

function drawText(painter: Painter, area: Rect, { pager, entry }: PlanModal): void {
  const range = entry ? entry.lines : pager.anchor && pager.selection;
  for (const [index, { row, lines, bg = "panel" }] of pager.visible.entries()) {
    const isCursor = !entry && pager.top + index === pager.cursor;
    const inRange = range && lines && lines.line <= range.endLine && lines.endLine >= range.line;
    const y = area.y + index;
    painter.row(area.x, y, area.width, row, inRange ? "selection" : isCursor && bg === "panel" ? "cursor" : bg);
    if (isCursor || inRange) painter.row(area.x - 1, y, 1, [span("▌", "accent")], "panel");
  }
}

function origin({ host, review: { plan }, content }: PlanModal): Row {
  const { waiting } = host.plans;
  const at = waiting.findIndex(({ id }) => id === plan.id);
  const parts = [
    `from ${agentLabel(plan.agent)}`,
    plan.revision > 1 && `revision ${content.revision}${content.isLatest ? "" : ` of ${plan.revision}`}`,
    at >= 0 && waiting.length > 1 && `plan ${at + 1} of ${waiting.length}`,
  ];
  return joinRows(
    parts.map((part) => (part ? [span(part, "muted")] : [])),
    DOT,
  );
}

function viewName({ entry, content }: PlanModal): Row {
  if (entry && !entry.box) return [span(`editing line ${entry.field.line + 1}`, "warning")];
  const names = {
    rendered: content.isEdited ? "edited by you" : "",
    source: content.isEdited ? "Markdown, edited by you" : "Markdown",
    edit: "your edits",
    revision: `changes since revision ${content.revision - 1}`,
  };
  return [span(names[content.view], content.isEdited ? "warning" : "accent")];
}

function position({ pager, content }: PlanModal): Row {
  if (!pager.hasMore) return pager.top > 0 ? [span(" end", "faint")] : [];
  const last = pager.visible.findLast((row) => row.lines)?.lines?.line ?? 0;
  return [span(` ↓ more · ${Math.min(99, Math.floor((100 * last) / content.lineCount))}%`, "accent")];
}

/** What the person should know before they decide. */
function notices({ host, review, content, overtaken, entry }: PlanModal): Row[] {
  const { plan, shelved, unfinished } = review;
  const press = (name: string): string => host.keymap.press(name);
  const say = (text: string | false | undefined, color: Color = "muted"): Row[] => (text ? [[span(text, color)]] : []);
  if (overtaken) {
    const news = overtaken.state === "pending" ? "revised" : decisionLabel(overtaken);
    return say(`This plan was ${news} while you typed. ${press("plan-field-leave")} keeps your text.`, "warning");
  }
  if (entry) return [];
  if (!content.isLatest) return say(`This revision was ${PLAN_STATE_LABELS[content.shown.state]}.`, "warning");
  if (!review.isPending)
    return say(`This plan was ${decisionLabel(plan)}.`, plan.state === "approved" ? "success" : "muted");
  const earlier = content.previous?.comments.length;
  const withComments = earlier ? `, and your ${plural(earlier, "earlier comment")}` : "";
  const offersChanges = content.previous && content.view === "rendered" && !content.isEdited;
  const shelvedOn = shelved && shelved.revision < plan.revision ? ` of revision ${shelved.revision}` : "";
  const switches = plan.agent && `Approval switches ${agentLabel(plan.agent)} to its ${plan.exitAgent} mode.`;
  return [
    ...say(offersChanges && `Revised: ${press("plan-changes")} shows what changed${withComments}.`, "accent"),
    ...say(
      shelved && !content.isEdited && `Your edit${shelvedOn} is put aside: ${press("plan-swap-edit")} brings it back.`,
      "warning",
    ),
    ...say(
      unfinished && `Your unfinished comment goes with any decision: ${press("plan-comment")} opens it.`,
      "warning",
    ),
    ...(plan.popsUp
      ? say(plan.afterApproval ? `After approving: ${plan.afterApproval}` : switches)
      : say("Its agent's session has ended. Your decision is kept in case it asks again.")),
  ];
}

function actionsOf(modal: PlanModal): Hint[] {
  const { host, entry } = modal;
  if (!entry) {
    const hints = host.keymap.hints(GATE_COMMANDS, modal);
    const goesBack = modal.pager.anchor || (modal.review.isPending && !modal.content.isLatest);
    return hints.map((hint) => (hint.label === "close" && goesBack ? { ...hint, label: "back" } : hint));
  }
  const labels: Record<string, string | undefined> = {
    "plan-field-submit": entry.submit?.label,
    "plan-field-leave": entry.leave.label,
    "plan-field-target": entry.retarget?.label,
  };
  return host.keymap.hints(
    FIELD_COMMANDS.map((command) => ({ ...command, label: labels[command.name] })),
    modal,
  );
}

interface Button {
  x: number;
  row: Row;
  click: Hint["click"];
}

/** Buttons where there is room for them, and else plain keys, on as many rows as they need. */
function actionRows(hints: Hint[], width: number): Button[][] {
  const plain = hints.map(({ keys, label }): Row => {
    const fg = ACTION_COLORS[label] ?? "accent";
    return [span(keys, { fg, bold: true }), span(` ${label}`)];
  });
  const padded = plain.map((row) => [spaces(1), ...row, spaces(1)].map((part) => ({ ...part, bg: "cursor" as const })));
  const rows = rowWidth(padded.flat()) + 2 * (hints.length - 1) <= width ? padded : plain;
  const lines: Button[][] = [[]];
  let x = 0;
  for (const [index, row] of rows.entries()) {
    if (x > 0 && x + rowWidth(row) > width) {
      lines.push([]);
      x = 0;
    }
    lines.at(-1)?.push({ x, row, click: hints[index]?.click });
    x += rowWidth(row) + 2;
  }
  return lines;
}
