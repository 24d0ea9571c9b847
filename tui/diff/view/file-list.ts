import { planSubject, severalPlans } from "../../../shared/plan/labels.ts";
import { type TreeRow, treeIndexOf } from "../../../shared/reading/file-tree.ts";
import type { Painter, Rect } from "../../draw/painter.ts";
import { clamp, cutLeft, type Row, spaces, span, spread } from "../../draw/text.ts";
import { PLAN_MARKS } from "../rows/file-marks.ts";
import { treeRow } from "../rows/tree-rows.ts";
import type { Needs } from "./context.ts";

type Host = Needs<"review" | "viewer" | "run">;

const MOST_STACKED_FILES = 5;
const MOST_WAITING_NAMES = 5;
const MARGIN_FILES = 3;

function drawRow(painter: Painter, { review, viewer }: Host, row: TreeRow, active: boolean, area: Rect): void {
  painter.row(area.x, area.y, area.width, treeRow(review, row, active, area.width), active ? "cursor" : "panel");
  painter.onClick(area, () => {
    viewer.sidebar.pointed &&= row.path;
    return row.kind === "file" ? viewer.open(row.path) : viewer.toggleFolder(row.path);
  });
}

function headingRow({ review, viewer }: Host, width: number): Row {
  const at = review.indexOf(viewer.path);
  const position = at < 0 ? [] : [span(`${at + 1}/${review.entries.length} `, "faint")];
  const filters = review.narrowing.labels.map((label) => span(` · ${label}`, "warning"));
  return spread([span(" Files", { fg: "muted", bold: true }), ...filters], position, width);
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

/** The file list as a tree. It follows the active file, and the wheel can take it elsewhere. */
export class Sidebar {
  /** The path under the tree's own cursor, while that has the keyboard. */
  pointed: string | undefined;
  private top = 0;
  private followed = -1;

  constructor(private readonly host: Host) {}

  scroll(rows: number): void {
    this.top += rows;
  }

  draw(painter: Painter, area: Rect): void {
    const { host } = this;
    const { tree } = host.review;
    const plan = planRows(host, area.width).slice(0, area.height >> 1);
    const room = area.height - 1 - plan.length;
    const active = treeIndexOf(tree, this.pointed ?? host.viewer.path);
    const margin = Math.min(MARGIN_FILES, (room - 1) >> 1);
    if (active !== this.followed) this.top = clamp(this.top, active + margin + 1 - room, active - margin);
    this.followed = active;
    this.top = clamp(this.top, 0, tree.length - room);
    painter.rows(area, [headingRow(host, area.width)], "panel");
    for (const [index, row] of tree.slice(this.top, this.top + room).entries()) {
      drawRow(painter, host, row, this.top + index === active, { ...area, y: area.y + 1 + index, height: 1 });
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
    const { path } = entry;
    const place = { ...area, y: area.y + y + 1 + index, height: 1 };
    if (place.y < area.y || place.y >= area.y + area.height) continue;
    drawRow(
      painter,
      host,
      { path, name: path, depth: 0, files: [entry], kind: "file" },
      path === host.viewer.path,
      place,
    );
  }
}
