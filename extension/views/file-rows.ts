// The changed files as rows of the Changes view: a list, or a tree.

import { basename, dirname } from "node:path";
import type { FileDecoration } from "vscode";
import { ThemeColor, TreeItemCheckboxState, TreeItemCollapsibleState, Uri } from "vscode";
import { changeLabel, STATUS_MARKS } from "../../shared/labels.ts";
import { COVERAGE_LABELS } from "../../shared/plan/labels.ts";
import type { FileEntry, FileStatus, Snapshot } from "../../shared/protocol/index.ts";
import { treeRows } from "../../shared/reading/file-tree.ts";
import { plural } from "../../shared/text/lines.ts";
import { visibleLine } from "../../shared/text/visible.ts";
import { openCounts } from "../../shared/thread-state.ts";
import type { Review } from "../review.ts";
import type { Row } from "./tree.ts";
import { run } from "./tree.ts";

export interface FileRow extends Row {
  review: Review;
  /** The file, or all files under the folder. */
  files?: FileEntry[];
}

/** Rows have a scheme of their own, so that their marks are the scope's and not those of git's working tree. */
const ROW_SCHEME = "lookover-row";

const STATUS_COLORS: Partial<Record<FileStatus, string>> = {
  added: "added",
  untracked: "untracked",
  deleted: "deleted",
  renamed: "renamed",
  conflicted: "conflicting",
};

/** As in VS Code's own views, where they differ from git's. */
const BADGES: Record<FileStatus, string> = { ...STATUS_MARKS, untracked: "U", conflicted: "!" };

export function decorationOf({ scheme, query }: Uri): FileDecoration | undefined {
  if (scheme !== ROW_SCHEME) return undefined;
  const status = query as FileStatus;
  const color = new ThemeColor(`gitDecoration.${STATUS_COLORS[status] ?? "modified"}ResourceForeground`);
  return { badge: BADGES[status], tooltip: status, color };
}

const COVERAGE_MARKS = { namedAndChanged: undefined, changedNotNamed: "not in the plan", unsure: "in the plan?" };

const checkbox = (files: FileEntry[]): Row["checkboxState"] => ({
  state: files.every(({ viewed }) => viewed) ? TreeItemCheckboxState.Checked : TreeItemCheckboxState.Unchecked,
  tooltip: "Viewed",
});

export function fileRows(review: Review, { counted }: Snapshot): Row[] {
  const threads = openCounts(review.threads);
  const lists = Object.keys(COVERAGE_MARKS) as (keyof typeof COVERAGE_MARKS)[];
  const coverage = new Map(lists.flatMap((list) => review.coverage?.[list].map((path) => [path, list] as const) ?? []));
  const flagged = new Set(review.aids.flags.map(({ path }) => path));
  const fileRow = (file: FileEntry, name: string): FileRow => {
    const { path, oldPath, note } = file;
    const [open, list] = [threads.get(path), coverage.get(path)];
    const facts = [flagged.has(path) && "⚑", counted && changeLabel(file), open && plural(open, "thread")];
    const more = [note, file.generated && "generated", oldPath && `from ${oldPath}`];
    const folder = dirname(name) !== "." && dirname(name);
    const joined = (parts: unknown[]): string => visibleLine(parts.filter(Boolean).join(" · "));
    return {
      id: `file ${path}`,
      review,
      files: [file],
      label: visibleLine(basename(path)),
      description: joined([list && COVERAGE_MARKS[list], ...facts, folder, ...more]),
      tooltip: joined([path, ...facts, list && COVERAGE_LABELS[list], ...more]),
      resourceUri: Uri.from({ scheme: ROW_SCHEME, path: `/${path}`, query: file.status }),
      checkboxState: checkbox([file]),
      contextValue: "file",
      command: run("openFile", review, path),
    };
  };
  if (!review.showsTree) return review.shownFiles.map((file) => fileRow(file, file.path));

  const levels: Row[][] = [[]];
  for (const { path, name, depth, files, kind } of treeRows(review.shownFiles, new Set())) {
    const children: Row[] = [];
    const folderRow: FileRow = {
      ...{ id: `folder ${path}`, review, files, children, label: visibleLine(name.slice(0, -1)) },
      description: plural(files.length, "file"),
      checkboxState: checkbox(files),
      collapsibleState: TreeItemCollapsibleState.Expanded,
    };
    levels[depth]?.push(kind === "file" && files[0] ? fileRow(files[0], name) : folderRow);
    levels[depth + 1] = children;
  }
  return levels[0] ?? [];
}
