import { blockHeader, changeLabel, LINE_SIGNS, STATUS_MARKS } from "../../shared/labels.ts";
import { describeBytes, LIMITS } from "../../shared/limits.ts";
import type { FileDiff, FileEntry, PlanCoverage, PlanSummary, Snapshot, Thread } from "../../shared/protocol/index.ts";
import { statsLabel } from "../../shared/reading/text.ts";
import { plural } from "../../shared/text/lines.ts";
import { visibleLine } from "../../shared/text/visible.ts";
import { isOpen, openCounts } from "../../shared/thread-state.ts";

export interface Status {
  snapshot: Snapshot;
  threads: Thread[];
  plans: PlanSummary[];
  coverage: PlanCoverage | null;
}

function entryLine(file: Omit<FileEntry, "stamp">, marks: (string | false | undefined)[] = []): string {
  const name = file.oldPath === undefined ? file.path : `${file.oldPath} -> ${file.path}`;
  const notes = [file.note, file.viewed && "viewed", ...marks].filter(Boolean).join(", ");
  return visibleLine(`${STATUS_MARKS[file.status]} ${name}  ${changeLabel(file)}${notes && `  (${notes})`}`);
}

export function statusLines({ snapshot, threads, plans, coverage }: Status): string[] {
  const { stats, files, hidden, skipped, unlisted } = snapshot;
  const open = threads.filter(isOpen);
  const openByPath = openCounts(threads);
  const unplanned = new Set(coverage?.changedNotNamed);
  const unsure = new Set(coverage?.unsure);
  const viewed = files.filter((file) => file.viewed).length;
  const stale = open.filter((thread) => thread.stale).length;
  const fileLine = (file: FileEntry): string => {
    const comments = openByPath.get(file.path);
    return entryLine(file, [
      comments !== undefined && plural(comments, "comment"),
      unplanned.has(file.path) && "not in the plan",
      unsure.has(file.path) && "perhaps in the plan",
    ]);
  };
  const planLine = (plan: PlanSummary): string =>
    visibleLine(
      `Plan ${plan.id} "${plan.title}" is ${plan.state}${plan.state === "pending" && !plan.popsUp ? ", and nobody is listening" : ""}${plan.holdsGate ? `; ${plan.agent}'s edits are denied` : ""}`,
    );
  return [
    visibleLine(`${snapshot.scopeLabel}: ${statsLabel(stats)}${viewed ? `, ${viewed} viewed` : ""}`),
    ...files.map(fileLine),
    ...(hidden?.files ? [`Outside these paths: ${statsLabel(hidden)}`] : []),
    ...skipped.map(({ path, reason }) => visibleLine(`! ${path}  skipped: ${reason}`)),
    ...(unlisted ? [`! ${plural(unlisted, "more untracked file")} past the limit, not listed`] : []),
    ...(open.length ? [`${plural(open.length, "open comment")}${stale ? `, ${stale} stale` : ""}`] : []),
    ...plans.filter((plan) => plan.state === "pending" || plan.holdsGate).map(planLine),
    ...(coverage?.headMoved ? ["HEAD moved since the plan was approved; --since-plan shows everything"] : []),
  ];
}

export function fileLines(diff: Omit<FileDiff, "stamp">): string[] {
  if (diff.tooLarge)
    return [
      entryLine(diff),
      `The patch is over the limit of ${describeBytes(LIMITS.patchBytes)}; add --force to load it.`,
    ];
  if (diff.status === "unchanged") return [`${visibleLine(diff.path)} has no changes in this scope`];
  const last = diff.blocks.at(-1);
  const width = last ? String(Math.max(last.oldStart + last.oldCount, last.newStart + last.newCount)).length : 0;
  const number = (line: number | undefined): string => String(line ?? "").padStart(width);
  return [
    entryLine(diff, [diff.sizes?.text]),
    ...diff.blocks.flatMap((block) => [
      "",
      `diff block ${block.index} of ${diff.blocks.length}  ${blockHeader(block)}`,
      ...(diff.unseen ?? []).flatMap((note) => (note.block === block.index ? `(${note.text})` : [])),
      ...block.lines.map(
        (line) =>
          `${number(line.oldLine)} ${number(line.newLine)} ${LINE_SIGNS[line.kind]}${line.text}${line.noNewline ? "\n\\ no newline at the end of the file" : ""}`,
      ),
    ]),
  ];
}
