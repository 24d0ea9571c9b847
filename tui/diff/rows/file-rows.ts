// The rows of the diff stream that are not code: the file's title, notes and folds.

import { movedLabel } from "../../../shared/labels.ts";
import { describeBytes, LIMITS } from "../../../shared/limits.ts";
import type { FileDiff } from "../../../shared/protocol/index.ts";
import { plural } from "../../../shared/text/lines.ts";
import { cutLeft, joinRows, pathRow, type Row, rowWidth, spaces, span, spread, wrap } from "../../draw/text.ts";
import type { LoadedFile } from "../../model/file-loader.ts";
import type { Review } from "../../model/review.ts";
import type { Keymap } from "../../widgets/keymap.ts";
import type { FoldItem } from "../layout/items.ts";
import { countsRow, planMarkOf, statusSpan } from "./file-marks.ts";

type Host = { review: Review; keymap: Keymap };

function isOutdated(review: Review, diff: FileDiff): boolean {
  const entry = review.entry(diff.path);
  return entry?.status === "unchanged" ? diff.status !== "unchanged" : entry?.stamp !== diff.stamp;
}

/** `isFrozen`: no file is loaded again for now, since a comment is being typed. */
export function titleRow(
  { review }: Host,
  { diff }: LoadedFile,
  width: number,
  { hasCursor = false, isFrozen = false },
): Row {
  const viewed = review.entry(diff.path)?.viewed ? [span("✓ viewed", "success")] : [];
  const mark = planMarkOf(review, diff.path);
  const facts = [
    mark && width > 60 ? [span(`${mark.sign} ${mark.words}`, mark.color)] : [],
    isFrozen && isOutdated(review, diff) ? [span("out of date while you type", "warning")] : viewed,
    countsRow(diff),
  ];
  const right = [...joinRows(facts, spaces(2)), spaces(1)];
  const from = diff.oldPath ? [span(`${diff.oldPath} → `, "muted")] : [];
  const name = cutLeft([...from, ...pathRow(diff.path, { bold: true })], width - rowWidth(right) - 4);
  return spread([span(hasCursor ? "▌" : " ", "accent"), statusSpan(diff), spaces(1), ...name], right, width);
}

function notesOf({ keymap, review }: Host, { diff, folded, error }: LoadedFile): (string | undefined)[] {
  const show = `${keymap.press("unfold")} shows its diff.`;
  if (error) return [error];
  if (folded) return [`A generated file, folded. ${show}`];
  if (diff.tooLarge) return [`This file's patch is over the limit of ${describeBytes(LIMITS.patchBytes)}. ${show}`];
  if (diff.status === "unchanged") return ["This file has no changes in this scope."];
  if (diff.note || diff.binary || diff.blocks.length) {
    return [
      diff.note,
      diff.binary && !diff.note?.includes("binary") ? "A binary file, which is not shown." : undefined,
      diff.sizes?.text,
    ];
  }
  if (diff.status === "renamed") return ["Renamed, with the same content."];
  const hidden = `Only whitespace changed. ${keymap.press("whitespace")} shows it.`;
  return [review.files.ignoreWhitespace ? hidden : "No lines changed."];
}

export function noteRows(host: Host, file: LoadedFile, width: number): Row[] {
  const rows = notesOf(host, file)
    .flatMap((note) => (note ? wrap([span(note, file.error ? "danger" : "muted")], Math.max(8, width - 4)) : []))
    .map((row) => [spaces(3), ...row]);
  return rows;
}

export function foldRow({ hidden, block, moved }: FoldItem, diff: FileDiff, gutter: number, width: number): Row {
  const lead = span((hidden || moved ? "⋯" : "").padStart(gutter - 4).padEnd(gutter - 1), "faint");
  if (moved)
    return [lead, span(`${plural(moved.to - moved.from + 1, "line")} ${movedLabel(moved, diff.path)}`, "accent")];
  const unseen = (diff.unseen ?? []).flatMap((note) =>
    note.block === block?.index ? [[span(note.text, "warning")]] : [],
  );
  const count = hidden ? [span(plural(hidden.to - hidden.from + 1, "unchanged line"), "faint")] : [];
  const heading = block?.heading ? [span(block.heading, "muted")] : [];
  const name = block
    ? [span(`${width > 70 ? "diff block" : "block"} ${block.index}/${diff.blocks.length} `, "faint")]
    : [];
  const viewed = block?.viewed ? [span("✓ viewed  ", "success")] : [];
  return spread(
    [lead, ...joinRows([...unseen, count, heading], span(" · ", "faint"))],
    [...viewed, ...name],
    width - 1,
  );
}

/** A blank row between files. After the last, it says what the stream left out. */
export function endRows({ review, keymap }: Host, { diff }: LoadedFile): Row[] {
  const { hidden } = review;
  if (!hidden.files || review.beside(diff.path, 1)) return [[]];
  const lead = [span(`   ${plural(hidden.files, "file")} hidden `, "muted"), ...countsRow(hidden)];
  return [[], [...lead, span(`  ${keymap.press("show-all")}`, "accent"), span(" shows all", "faint")]];
}
