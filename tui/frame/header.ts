import { pullOf } from "../../shared/sides.ts";
import { plural } from "../../shared/text/lines.ts";
import type { App } from "../commands/app.ts";
import { countsRow, FLAG_SIGN } from "../diff/rows/file-marks.ts";
import type { Needs } from "../diff/view/context.ts";
import type { Painter } from "../draw/painter.ts";
import { cut, joinRows, type Row, rowWidth, spaces, span } from "../draw/text.ts";

type Host = Needs<"review" | "viewer" | "keymap" | "run"> & Pick<App, "worktrees">;

const GAP = 2;
const LEAST_SCOPE_COLUMNS = 24;
const PROGRESS_COLUMNS = 8;

interface Part {
  /** From the fullest to the shortest. An empty row leaves the part out. */
  forms: Row[];
  /** The command that a click runs. */
  command?: string;
}

function warnings({ review, keymap }: Host): Part[] {
  const { snapshot, coverage, scope } = review;
  const parts: Part[] = [];
  const warn = (command: string, ...texts: string[]): void => {
    const key = span(` ${keymap.press(command)}`, { fg: "accent", bold: true });
    parts.push({ command, forms: texts.map((text) => [span(text, "warning"), key]) });
  };
  const { hidden } = review;
  if (hidden.files) {
    const files = `${plural(hidden.files, "file")} hidden`;
    warn("show-all", `${files} (+${hidden.additions} -${hidden.deletions})`, files, `${hidden.files} hidden`);
  }
  const { flags } = review.aids;
  if (flags.length) warn("flags", `${FLAG_SIGN} ${plural(flags.length, "flag")}`, `${FLAG_SIGN}${flags.length}`);
  const skipped = (snapshot?.skipped.length ?? 0) + (snapshot?.unlisted ?? 0);
  if (skipped) warn("skipped", `${plural(skipped, "file")} skipped`, `${skipped} skipped`);
  if (coverage?.headMoved && scope.kind !== "since-plan") {
    warn("since-plan", "HEAD moved: see all since the plan", "HEAD moved");
  }
  if (review.files.ignoreWhitespace) warn("whitespace", "whitespace hidden", "no spaces");
  return parts;
}

function progress({ review: { snapshot, viewedCount } }: Host): Row[] {
  const total = snapshot?.files.length;
  if (!total) return [[]];
  const done = Math.floor((PROGRESS_COLUMNS * viewedCount) / total);
  const words = span(`${viewedCount}/${total} viewed`, viewedCount === total ? "success" : "muted");
  const bar = [span("━".repeat(done), "success"), span("━".repeat(PROGRESS_COLUMNS - done), "border")];
  return [[...bar, spaces(1), words], [words], viewedCount ? [span(`✓${viewedCount}/${total}`, "success")] : []];
}

/** Every part is shortened step by step until all fit. The scope always stays. */
export function drawHeader(painter: Painter, host: Host, badges: ReadonlyMap<string, Row>, width: number): void {
  const { snapshot } = host.review;
  const label = [span(snapshot?.scopeLabel ?? "", { bold: true })];
  const branch =
    snapshot?.branch && !pullOf(snapshot.scope) ? [span(" on ", "faint"), span(snapshot.branch, "muted")] : [];
  const files = snapshot ? [span(plural(snapshot.stats.files, "file"), "muted")] : [];
  const stats = joinRows([files, snapshot?.counted ? countsRow(snapshot.stats) : []], spaces(1));
  const loading = host.viewer.loading || !snapshot?.counted ? [span("loading…", "faint")] : [];
  const scope: Part = {
    forms: [[...label, ...branch], label, label, cut(label, LEAST_SCOPE_COLUMNS)],
    command: "scope",
  };
  const name = [span(host.worktrees.label ?? "Lookover", { fg: "accent", bold: true })];
  const left: Part[] = [
    { forms: host.worktrees.label ? [name, cut(name, LEAST_SCOPE_COLUMNS), cut(name, 16)] : [name, []] },
    scope,
    { forms: [stats, stats, stats, files] },
    { forms: [loading] },
  ];
  const right: Part[] = [
    ...[...badges].map(([name, row]) => ({ forms: [row, row, cut(row, 32), cut(row, 24)], command: name })),
    ...warnings(host),
    { forms: progress(host) },
  ];
  const at = (parts: Part[], step: number) =>
    parts
      .map(({ forms, command }) => ({ row: forms[Math.min(step, forms.length - 1)] ?? [], command }))
      .filter(({ row }) => rowWidth(row));
  const widthOf = (parts: { row: Row }[]): number => parts.reduce((sum, { row }) => sum + rowWidth(row) + GAP, 0);
  const step = [0, 1, 2].find((tried) => widthOf(at([...left, ...right], tried)) <= width) ?? 3;
  // What the shortest forms leave over goes to the scope.
  scope.forms[3] = cut(label, LEAST_SCOPE_COLUMNS + Math.max(0, width - widthOf(at([...left, ...right], 3))));
  painter.fill({ x: 0, y: 0, width, height: 1 }, "bar");
  let x = 1;
  for (const [side, parts] of [at(left, step), at(right, step)].entries()) {
    if (side) x = Math.max(x, width - widthOf(parts) + 1);
    for (const { row, command } of parts) {
      const area = { x, y: 0, width: Math.min(rowWidth(row), width - x), height: 1 };
      painter.row(x, 0, area.width, row, "bar");
      if (command) painter.onClick(area, () => host.run(command));
      x += rowWidth(row) + GAP;
    }
  }
}
