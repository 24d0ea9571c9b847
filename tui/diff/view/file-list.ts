import { planSubject, severalPlans } from "../../../shared/plan/labels.ts";
import type { FileEntry } from "../../../shared/protocol/index.ts";
import type { Painter, Rect } from "../../draw/painter.ts";
import {
  clamp,
  cutLeft,
  joinRows,
  pathRow,
  type Row,
  rowWidth,
  type Span,
  spaces,
  span,
  spread,
} from "../../draw/text.ts";
import { countsRow, PLAN_MARKS, planMarkOf, statusSpan } from "../rows/file-marks.ts";
import type { Needs } from "./context.ts";

type Host = Needs<"review" | "viewer" | "run">;

const MOST_STACKED_FILES = 5;
const MOST_WAITING_NAMES = 5;
const MARGIN_FILES = 3;

function drawFile(painter: Painter, host: Host, entry: FileEntry, area: Rect): void {
  const { review, viewer } = host;
  const { path, viewed, generated } = entry;
  const active = path === viewer.path;
  const threads = review.openThreads.get(path);
  const mark = planMarkOf(review, path);
  const left = [span(active ? "▌" : " ", "accent"), viewed ? span("✓", "success") : statusSpan(entry), spaces(1)];
  const facts = [
    threads ? [span(`●${threads}`, "agent")] : [],
    viewed ? countsRow(entry).map((part): Span => ({ ...part, fg: "faint" })) : countsRow(entry),
    review.coverage ? [span(mark?.sign ?? " ", mark?.color)] : [],
  ];
  const right = [...joinRows(facts, spaces(1)), spaces(1)];
  const name = (viewed || generated) && !active ? [span(path, "faint")] : pathRow(path, { bold: active });
  const row = spread([...left, ...cutLeft(name, area.width - rowWidth(left) - rowWidth(right) - 1)], right, area.width);
  painter.row(area.x, area.y, area.width, row, active ? "cursor" : "panel");
  painter.onClick(area, () => viewer.open(path));
}

function headingRow({ review, viewer }: Host, width: number): Row {
  const at = review.indexOf(viewer.path);
  const position = at < 0 ? [] : [span(`${at + 1}/${review.entries.length} `, "faint")];
  return spread([span(" Files", { fg: "muted", bold: true })], position, width);
}

/** A legend of the plan's marks with their counts, then the files that the plan named and that have not changed yet. */
function planRows({ review: { coverage } }: Host, width: number): Row[] {
  if (!coverage) return [];
  const count = (mark: keyof typeof PLAN_MARKS, paths: string[]): Row[] => {
    const { sign, color, words } = PLAN_MARKS[mark];
    return paths.length ? [[span(` ${sign} `, color), span(`${paths.length} ${words}`, "muted")]] : [];
  };
  const several = severalPlans(coverage);
  const waiting = coverage.namedNotChanged;
  const names = waiting.length > MOST_WAITING_NAMES ? [...waiting.slice(0, MOST_WAITING_NAMES - 1), "…"] : waiting;
  return [
    [
      span(several ? " Plans " : " Plan ", { fg: "muted", bold: true }),
      span(several ?? planSubject(coverage), "faint"),
    ],
    ...count("planned", coverage.namedAndChanged),
    ...count("unplanned", coverage.changedNotNamed),
    ...count("unsure", coverage.unsure),
    ...count("waiting", waiting),
    ...names.map((name) => [spaces(3), ...cutLeft([span(name, "faint")], width - 4)]),
    [],
  ];
}

/** The file list of a wide terminal. It follows the active file, and the wheel can take it elsewhere. */
export class Sidebar {
  private top = 0;
  private followed = -1;

  constructor(private readonly host: Host) {}

  scroll(rows: number): void {
    this.top += rows;
  }

  draw(painter: Painter, area: Rect): void {
    const { host } = this;
    const { entries } = host.review;
    const plan = planRows(host, area.width).slice(0, area.height >> 1);
    const room = area.height - 1 - plan.length;
    const active = host.review.indexOf(host.viewer.path);
    const margin = Math.min(MARGIN_FILES, (room - 1) >> 1);
    if (active !== this.followed) this.top = clamp(this.top, active + margin + 1 - room, active - margin);
    this.followed = active;
    this.top = clamp(this.top, 0, entries.length - room);
    painter.rows(area, [headingRow(host, area.width)], "panel");
    for (const [index, entry] of entries.slice(this.top, this.top + room).entries()) {
      drawFile(painter, host, entry, { ...area, y: area.y + 1 + index, height: 1 });
    }
    const planArea = { ...area, y: area.y + 1 + room, height: plan.length };
    painter.rows(planArea, plan, "panel");
    painter.onClick(planArea, () => host.run("coverage"));
  }
}

/** In a narrow terminal, the files around the active one are the first rows of the diff stream. */
export function stackedListHeight({ viewer, review }: Host): number {
  const files = Math.min(review.entries.length, MOST_STACKED_FILES, viewer.height >> 2);
  return viewer.compact && viewer.showsList && files ? files + 1 : 0;
}

/** `y` is the list's first row in `area`: less than 0 once it is partly scrolled away. */
export function drawStackedList(painter: Painter, host: Host, area: Rect, y: number): void {
  const { entries } = host.review;
  const files = stackedListHeight(host) - 1;
  if (files < 1) return;
  if (y >= 0) painter.row(area.x, area.y + y, area.width, headingRow(host, area.width), "panel");
  const top = clamp(host.review.indexOf(host.viewer.path) - (files >> 1), 0, entries.length - files);
  for (const [index, entry] of entries.slice(top, top + files).entries()) {
    if (y + 1 + index >= 0) drawFile(painter, host, entry, { ...area, y: area.y + y + 1 + index, height: 1 });
  }
}
