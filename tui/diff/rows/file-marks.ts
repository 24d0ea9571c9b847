// The marks beside a file's name in every list: its status, its line counts, and whether the plan named it.
import { STATUS_MARKS } from "../../../shared/labels.ts";
import type { FileEntry, FileStatus } from "../../../shared/protocol/index.ts";
import { joinRows, type Row, type Span, spaces, span } from "../../draw/text.ts";
import type { Color } from "../../draw/theme.ts";
import type { PlanMark, Review } from "../../model/review.ts";

const STATUS_COLORS: Record<FileStatus, Color> = {
  added: "success",
  untracked: "success",
  modified: "warning",
  deleted: "danger",
  renamed: "accent",
  "type-changed": "warning",
  conflicted: "danger",
  unchanged: "faint",
};

/** Whether the approved plan named a file. A `waiting` one is named in it, and has not changed. */
export const PLAN_MARKS: Record<PlanMark | "waiting", { sign: string; color: Color; words: string }> = {
  planned: { sign: "◆", color: "accent", words: "in the plan" },
  unplanned: { sign: "▲", color: "warning", words: "not in the plan" },
  unsure: { sign: "◈", color: "muted", words: "perhaps in the plan" },
  waiting: { sign: "◇", color: "faint", words: "not changed yet" },
};

export function planMarkOf(review: Review, path: string): (typeof PLAN_MARKS)[PlanMark] | undefined {
  const mark = review.planMarks.get(path);
  return mark && PLAN_MARKS[mark];
}

export const FLAG_SIGN = "⚑";

export function statusSpan({ status }: FileEntry): Span {
  return span(STATUS_MARKS[status], { fg: STATUS_COLORS[status], bold: true });
}

export function countsRow({
  additions,
  deletions,
  binary,
}: Pick<FileEntry, "additions" | "deletions"> & { binary?: boolean }): Row {
  if (binary) return [span("binary", "faint")];
  const counts = [
    additions ? [span(`+${additions}`, "success")] : [],
    deletions ? [span(`-${deletions}`, "danger")] : [],
  ];
  return joinRows(counts, spaces(1));
}
