import { basename, dirname } from "node:path";
import {
  commands,
  Disposable,
  type FileDecoration,
  ThemeColor,
  ThemeIcon,
  TreeItemCheckboxState,
  Uri,
  window,
} from "vscode";
import { changeLabel, STATUS_MARKS } from "../../shared/labels.ts";
import { COVERAGE_LABELS } from "../../shared/plan/labels.ts";
import type { FileEntry, FileStatus, Snapshot } from "../../shared/protocol/index.ts";
import { plural } from "../../shared/text/lines.ts";
import { visibleLine } from "../../shared/text/visible.ts";
import { openCounts } from "../../shared/threads/open.ts";
import { markViewed } from "../actions/viewed.ts";
import { activeSide } from "../documents/sides.ts";
import { inert, report } from "../messages.ts";
import { paced } from "../pace.ts";
import type { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";
import { group, type Row, reviewTree, run } from "./tree.ts";

interface FileRow extends Row {
  review: Review;
  file?: FileEntry;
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

function decorationOf({ scheme, query }: Uri): FileDecoration | undefined {
  if (scheme !== ROW_SCHEME) return undefined;
  const status = query as FileStatus;
  const color = new ThemeColor(`gitDecoration.${STATUS_COLORS[status] ?? "modified"}ResourceForeground`);
  return { badge: BADGES[status], tooltip: status, color };
}

const COVERAGE_MARKS = { namedAndChanged: undefined, changedNotNamed: "not in the plan", unsure: "in the plan?" };

function fileRows(review: Review, { files, counted }: Snapshot): Row[] {
  const threads = openCounts(review.threads);
  const lists = Object.keys(COVERAGE_MARKS) as (keyof typeof COVERAGE_MARKS)[];
  const coverage = new Map(lists.flatMap((list) => review.coverage?.[list].map((path) => [path, list] as const) ?? []));
  return files.map((file): FileRow => {
    const { path, oldPath, note } = file;
    const [open, list] = [threads.get(path), coverage.get(path)];
    const facts = [counted && changeLabel(file), open && plural(open, "thread")];
    const more = [note, file.generated && "generated", oldPath && `from ${oldPath}`];
    const folder = dirname(path) !== "." && dirname(path);
    const joined = (parts: unknown[]): string => visibleLine(parts.filter(Boolean).join(" · "));
    return {
      id: `file ${path}`,
      review,
      file,
      label: visibleLine(basename(path)),
      description: joined([list && COVERAGE_MARKS[list], ...facts, folder, ...more]),
      tooltip: joined([path, ...facts, list && COVERAGE_LABELS[list], ...more]),
      resourceUri: Uri.from({ scheme: ROW_SCHEME, path: `/${path}`, query: file.status }),
      checkboxState: {
        state: file.viewed ? TreeItemCheckboxState.Checked : TreeItemCheckboxState.Unchecked,
        tooltip: "Viewed",
      },
      contextValue: "file",
      command: run("openFile", review, path),
    };
  });
}

function note(text: string, icon: string, command?: Row["command"]): Row {
  return { label: visibleLine(text), iconPath: new ThemeIcon(icon), command };
}

function scopeRow({ snapshot }: Review, command: Row["command"]): Row {
  const row = { id: "scope", iconPath: new ThemeIcon("git-compare"), tooltip: "Change the scope", command };
  if (!snapshot) return { ...row, label: "Choose another scope" };
  const { files, ...lines } = snapshot.stats;
  const counts = snapshot.counted && files > 0 ? ` ${changeLabel({ ...lines, binary: false })}` : "";
  const description = files === 0 ? "no changes" : `${plural(files, "file")}${counts}`;
  return { ...row, label: visibleLine(snapshot.scopeLabel), description };
}

function rows(review: Review): Row[] {
  const { snapshot, scopeProblem, offline, coverage } = review;
  const notes = offline ? [note(`Not connected: ${offline}`, "debug-disconnect")] : [];
  const scope = scopeRow(review, run("chooseScope", { review }));
  if (!snapshot) return scopeProblem ? [...notes, note(scopeProblem, "warning"), scope] : notes;
  if (coverage?.headMoved && review.scope.kind !== "since-plan") {
    notes.push(note("HEAD moved: show all since the plan", "git-commit", run("showSincePlan", { review })));
  }
  const skipped = snapshot.skipped.map(({ path, reason }) => ({ label: visibleLine(path), description: reason }));
  return [
    scope,
    ...notes,
    ...fileRows(review, snapshot),
    ...group("skipped", "Skipped", skipped),
    ...(snapshot.unlisted > 0 ? [note(`${plural(snapshot.unlisted, "more untracked file")} not listed`, "info")] : []),
  ];
}

function summary({ snapshot }: Review): string {
  const files = snapshot?.files ?? [];
  return files.length === 0 ? "" : `${files.filter((file) => file.viewed).length}/${files.length} viewed`;
}

/** The status bar says it too, but runs out of room in a narrow window. */
function message({ delivery }: Review): string | undefined {
  return delivery?.state === "stuck" ? inert(delivery.text) : undefined;
}

export function showChanges(reviews: Reviews): Disposable {
  const tree = reviewTree("lookover.changes", reviews, { rows, summary, message });
  let onChangedFile = false;
  let followed: string | undefined;
  const followEditor = paced(async () => {
    const at = activeSide(reviews);
    const file = at?.review.file(at.path);
    if (onChangedFile !== Boolean(file)) {
      onChangedFile = !onChangedFile;
      void commands.executeCommand("setContext", "lookover.onChangedFile", onChangedFile);
    }
    // Only on coming to a file, so that the list stays where the person scrolls it.
    const now = at && file && tree.view.visible ? `${at.review.worktree.root} ${at.path}` : undefined;
    if (at && now && now !== followed) await tree.select(at.review, `file ${at.path}`);
    followed = now;
  });
  return Disposable.from(
    tree,
    window.registerFileDecorationProvider({ provideFileDecoration: decorationOf }),
    window.onDidChangeActiveTextEditor(followEditor),
    window.tabGroups.onDidChangeTabs(followEditor),
    tree.view.onDidChangeVisibility(followEditor),
    reviews.onDidChange(followEditor),
    tree.view.onDidChangeCheckboxState(({ items }) => {
      for (const [row, state] of items) {
        const { review, file } = row as FileRow;
        if (!file) continue;
        // The box is ticked on screen already, which a refusal has to undo.
        markViewed(review, file, state === TreeItemCheckboxState.Checked).catch((error: unknown) => {
          report(error);
          tree.reset();
        });
      }
    }),
  );
}
