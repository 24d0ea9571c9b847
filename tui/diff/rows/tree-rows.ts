// The rows of the file list: a file, or a folder.

import type { FileEntry } from "../../../shared/protocol/index.ts";
import type { TreeRow } from "../../../shared/reading/file-tree.ts";
import { plural } from "../../../shared/text/lines.ts";
import { cutLeft, joinRows, pathRow, type Row, rowWidth, spaces, span, spread } from "../../draw/text.ts";
import type { Review } from "../../model/review.ts";
import { countsRow, FLAG_SIGN, planMarkOf, statusSpan } from "./file-marks.ts";

const INDENT = 2;

/** What stands before a row's name, the name, and what stands at its right edge. */
type Parts = [sign: Row, name: Row, facts: Row[]];

const threadsRow = (count = 0): Row => (count ? [span(`●${count}`, "agent")] : []);

function fileParts(review: Review, file: FileEntry, name: string, active: boolean): Parts {
  const { path, viewed, generated } = file;
  const mark = planMarkOf(review, path);
  return [
    [viewed ? span("✓", "success") : statusSpan(file)],
    (viewed || generated) && !active ? [span(name, "faint")] : pathRow(name, { bold: active }),
    [
      review.aids.flags.some((flag) => flag.path === path) ? [span(FLAG_SIGN, "warning")] : [],
      threadsRow(review.openThreads.get(path)),
      viewed ? countsRow(file).map((part) => ({ ...part, fg: "faint" })) : countsRow(file),
      review.coverage ? [span(mark?.sign ?? " ", mark?.color)] : [],
    ],
  ];
}

function folderParts(review: Review, { name, files, kind }: TreeRow): Parts {
  const viewed = files.every((file) => file.viewed);
  const threads = (): number => files.reduce((sum, { path }) => sum + (review.openThreads.get(path) ?? 0), 0);
  const inside = kind === "folded" ? [threadsRow(threads()), [span(plural(files.length, "file"), "muted")]] : [];
  return [
    [span(kind === "folded" ? "▸" : "▾", "faint")],
    [span(name, viewed ? "faint" : "muted")],
    [...inside, viewed ? [span("✓", "success")] : []],
  ];
}

function newRow(review: Review, row: TreeRow, active: boolean, width: number): Row {
  const [file] = row.files;
  const [sign, name, facts] =
    row.kind === "file" && file ? fileParts(review, file, row.name, active) : folderParts(review, row);
  const left = [
    span(active ? "▌" : " ", "accent"),
    spaces(Math.min(INDENT * row.depth, width >> 2)),
    ...sign,
    spaces(1),
  ];
  const right = [...joinRows(facts, spaces(1)), spaces(1)];
  return spread([...left, ...cutLeft(name, width - rowWidth(left) - rowWidth(right) - 1)], right, width);
}

const made = new WeakMap<TreeRow, { from: unknown[]; row: Row }>();

/** Kept from frame to frame. A change of files or threads makes a new tree, and so needs no comparing here. */
export function treeRow(review: Review, row: TreeRow, active: boolean, width: number): Row {
  const from = [active, width, review.aids.flags, review.coverage];
  const known = made.get(row);
  if (known?.from.every((value, at) => value === from[at])) return known.row;
  const drawn = newRow(review, row, active, width);
  made.set(row, { from, row: drawn });
  return drawn;
}
