// How the plan modal looks.
import { agentLabel, decisionLabel, PLAN_STATE_LABELS, planSubject } from "../../shared/plan/labels.ts";
import { plural } from "../../shared/text/lines.ts";
import { searchPattern } from "../../shared/text/search.ts";
import { dialog } from "../draw/dialog.ts";
import { withMatches } from "../draw/matches.ts";
import type { Painter, Rect } from "../draw/painter.ts";
import { clamp, joinRows, type Row, rowWidth, spaces, span, spread, wrap } from "../draw/text.ts";
import type { Color } from "../draw/theme.ts";
import type { Hint } from "../terminal/overlay.ts";
import { FIELD_COMMANDS, GATE_COMMANDS } from "./commands.ts";
import type { PlanModal } from "./modal.ts";

/** Up to this width the modal fills the terminal. Beyond it, some of the review shows at the sides. */
const FULL_WIDTH = 108;
const WIDE_SHARE = 0.92;
const LEAST_TEXT_ROWS = 6;
const MOST_FIELD_ROWS = 6;
const ROOMY_HEIGHT = 30;
const ACTION_COLORS: Record<string, Color> = { approve: "success", reject: "danger", "send back": "warning" };
const DOT = span(" · ", "faint");

/** Returns where the plan's text is. */
export function drawModal(painter: Painter, area: Rect, modal: PlanModal): Rect {
  const { entry, pager, content, model } = modal;
  const width = Math.max(
    1,
    Math.min(area.width, Math.max(FULL_WIDTH, 2 * Math.round((area.width * WIDE_SHARE) / 2))) - 4,
  );
  const space = area.height >= ROOMY_HEIGHT ? 1 : 0;
  const inPlace = entry && !entry.box ? entry.field : undefined;
  const notes = notices(modal).flatMap((notice) => wrap(notice, width));
  const actions = actionRows(actionsOf(modal), width);
  const fieldRows = entry?.box ? clamp(entry.field.height(width - 4), 1 + space, MOST_FIELD_ROWS) + 2 : 0;
  const around = 2 + 1 + space + fieldRows + 1 + notes.length + actions.length;
  const room = Math.max(1, area.height - 2 * space - around);

  if (!inPlace) pager.show(content.rows(width, entry?.isComment ? undefined : model.review.comment));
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
  if (!modal.pause.isOver && model.isPending) return text;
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
  const pattern = pager.query ? searchPattern(pager.query) : undefined;
  for (const [index, { row, lines, bg = "panel" }] of pager.visible.entries()) {
    const isCursor = !entry && pager.top + index === pager.cursor;
    const inRange = range && lines && lines.line <= range.endLine && lines.endLine >= range.line;
    const y = area.y + index;
    const shown = pattern ? withMatches(row, row.map(({ text }) => text).join(""), pattern) : row;
    painter.row(area.x, y, area.width, shown, inRange ? "selection" : isCursor && bg === "panel" ? "cursor" : bg);
    if (isCursor || inRange) painter.row(area.x - 1, y, 1, [span("▌", "accent")], "panel");
  }
}

function origin({ host, model: { plan }, content }: PlanModal): Row {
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
    revision: `changes since ${content.baseline?.label}`,
    unsent: "your edit, never sent",
  };
  return [span(names[content.view], content.isEdited ? "warning" : "accent")];
}

function position({ pager, content }: PlanModal): Row {
  if (!pager.hasMore) return pager.top > 0 ? [span(" end", "faint")] : [];
  const last = pager.visible.findLast((row) => row.lines)?.lines?.line ?? 0;
  return [span(` ↓ more · ${Math.min(99, Math.floor((100 * last) / content.lineCount))}%`, "accent")];
}

/** What the person should know before they decide. */
function notices({ host, model, content, overtaken, entry }: PlanModal): Row[] {
  const { plan, outlook, comment: unfinished } = model.review;
  const press = (name: string): string => host.keymap.press(name);
  const say = (text: string | false | undefined, color: Color = "muted"): Row[] => (text ? [[span(text, color)]] : []);
  if (overtaken) {
    const news = overtaken.state === "pending" ? "revised" : decisionLabel(overtaken);
    return say(`This plan was ${news} while you typed. ${press("plan-field-leave")} keeps your text.`, "warning");
  }
  if (entry) return [];
  if (!content.isLatest) return say(`This revision was ${PLAN_STATE_LABELS[content.shown.state]}.`, "warning");
  const guarded = host.plans.guard.notice({ approve: press("plan-approve"), confirm: press("plan-confirm") });
  const question: Row[] = guarded?.isQuestion ? [[span(guarded.text, { fg: "warning", bold: true })]] : [];
  if (!model.isPending) {
    const unsent = `Your edit was never sent: ${press("plan-changes")} shows it, and \`lookover plan drafts ${plan.id}\` prints it.`;
    return [
      ...say(outlook, plan.state === "approved" ? "success" : "muted"),
      ...say(content.unsentEdit && unsent, "warning"),
      ...question,
    ];
  }
  const shelved = model.unsent("markdown");
  const earlier = content.previous?.comments.length;
  const withComments = earlier ? `, and your ${plural(earlier, "earlier comment")}` : "";
  const offersChanges = content.previous && content.view === "rendered" && !content.isEdited;
  const shelvedOn = shelved && shelved.revision < plan.revision ? ` of revision ${shelved.revision}` : "";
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
    ...say(
      !unfinished &&
        model.unsent("comment") &&
        `An unsent comment is kept: ${press("plan-restore-comment")} brings it back.`,
    ),
    ...say(outlook, plan.popsUp ? "muted" : "warning"),
    ...(guarded?.isQuestion ? question : say(guarded?.text)),
  ];
}

function actionsOf(modal: PlanModal): Hint[] {
  const { host, entry } = modal;
  if (!entry) {
    const { guard } = host.plans;
    const hints = host.keymap.hints(GATE_COMMANDS, modal);
    const goesBack = modal.pager.anchor || modal.pager.query || (modal.model.isPending && !modal.content.isLatest);
    return hints.map(({ keys, label, click: run = () => {} }) => ({
      keys,
      label: label === "close" && goesBack ? "back" : label,
      // The second click of a double click on a field's button lands on the button that takes its place.
      click: () => (label === "approve" && guard.hasJustLeftField ? guard.attempt({ label, run }) : run()),
    }));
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
