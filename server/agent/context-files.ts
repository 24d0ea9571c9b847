// The changed files, as lines of the context block. Pure.
import { changeLabel, STATUS_MARKS } from "../../shared/labels.ts";
import type { Block, FileEntry } from "../../shared/protocol/index.ts";
import { inertLine } from "../prompt/prompt-text.ts";

export const PATH_BYTES = 200;
const BLOCKS_PER_FILE = 6;
const MOST_FOLDERS = 6;
const FOLDER_BYTES = 40;

export function fileLine(file: FileEntry, blocks: readonly Block[] = []): string {
  const from = file.oldPath ? ` (from ${inertLine(file.oldPath, PATH_BYTES)})` : "";
  const note = file.note ? ` (${inertLine(file.note, 60)})` : "";
  const shown = blocks.slice(0, BLOCKS_PER_FILE).map(({ index, newStart, newCount, heading }) => {
    const lines = newCount > 0 ? `lines ${newStart}-${newStart + newCount - 1}` : "removed";
    return `${index}: ${lines}${heading ? ` in ${inertLine(heading, 40)}` : ""}`;
  });
  if (blocks.length > shown.length) shown.push(`${blocks.length - shown.length} more`);
  const summary = shown.length > 0 ? `; blocks ${shown.join("; ")}` : "";
  return `- ${STATUS_MARKS[file.status]} ${inertLine(file.path, PATH_BYTES)}${from} ${changeLabel(file)}${note}${summary}`;
}

function countsAt(depth: number, files: readonly FileEntry[]): [string, number][] {
  const folderOf = ({ path }: FileEntry): string => `${path.split("/").slice(0, -1).slice(0, depth).join("/") || "."}/`;
  const counts = [...Map.groupBy(files, folderOf)].map(([folder, its]): [string, number] => [folder, its.length]);
  return counts.sort((a, b) => b[1] - a[1]);
}

/** `src/api/ 12, test/ 7, elsewhere 3`: the largest folders, at the greatest depth that keeps them few. */
export function folderSummary(files: readonly FileEntry[]): string {
  const byDepth = [3, 2].map((depth) => countsAt(depth, files));
  const counts = byDepth.find(({ length }) => length <= MOST_FOLDERS) ?? countsAt(1, files);
  const elsewhere = counts.slice(MOST_FOLDERS).reduce((sum, [, count]) => sum + count, 0);
  const shown = counts.slice(0, MOST_FOLDERS).map(([folder, count]) => `${inertLine(folder, FOLDER_BYTES)} ${count}`);
  return [...shown, ...(elsewhere > 0 ? [`elsewhere ${elsewhere}`] : [])].join(", ");
}
