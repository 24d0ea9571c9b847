import { commands, Disposable, ThemeIcon, TreeItemCheckboxState, window } from "vscode";
import { changeLabel } from "../../shared/labels.ts";
import type { Snapshot } from "../../shared/protocol/index.ts";
import { plural, splitLines } from "../../shared/text/lines.ts";
import { visible, visibleLine } from "../../shared/text/visible.ts";
import { markAllViewed } from "../actions/viewed.ts";
import { activeSide } from "../documents/sides.ts";
import { inert, report } from "../messages.ts";
import { paced } from "../pace.ts";
import type { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";
import type { FileRow } from "./file-rows.ts";
import { decorationOf, fileRows } from "./file-rows.ts";
import { group, type Row, reviewTree, run } from "./tree.ts";

function note(text: string, icon: string, command?: Row["command"]): Row {
  return { label: visibleLine(text), iconPath: new ThemeIcon(icon), command };
}

function scopeRow({ snapshot }: Review, command: Row["command"]): Row {
  const row = { id: "scope", iconPath: new ThemeIcon("git-compare"), tooltip: "Change the scope", command };
  if (!snapshot) return { ...row, label: "Choose another scope" };
  const { files, ...lines } = snapshot.stats;
  const counts = snapshot.counted && files > 0 ? ` ${changeLabel({ ...lines, binary: false })}` : "";
  const viewed = snapshot.files.filter((file) => file.viewed).length;
  const description =
    files === 0 ? "no changes" : `${plural(files, "file")}${counts}${viewed ? ` · ${viewed} viewed` : ""}`;
  return { ...row, label: visibleLine(snapshot.scopeLabel), description };
}

/** Each is there only while it has something to say, and leads to more. */
function aidRows(review: Review, { files }: Snapshot): Row[] {
  const { intro, round, flags, branchCommits } = review.aids;
  const hidden = files.length - review.shownFiles.length;
  const lines = splitLines(intro?.text ?? "").filter((text) => text.trim());
  const rows = [
    intro &&
      group(
        "intro",
        intro.heading,
        lines.map((text) => ({ label: visibleLine(text), tooltip: visible(intro.text) })),
        true,
      ).map((row) => ({ ...row, description: undefined, contextValue: "series" })),
    round && note(round.summary, "checklist", run("walkRound", { review })),
    flags.length > 0 &&
      note(`${plural(flags.length, "flag")}: look here first`, "warning", run("listFlags", { review })),
    hidden > 0 &&
      note(`${plural(hidden, "file")} hidden: ${review.narrowing.labels.join(", ")}`, "filter", run("showAllFiles")),
    files.length === 0 &&
      branchCommits > 0 &&
      note(`Read this branch's ${plural(branchCommits, "commit")}`, "git-commit", run("listCommits", { review })),
  ];
  return rows.flatMap((row) => row || []);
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
    ...aidRows(review, snapshot),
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
function message({ delivery, roundStop }: Review): string | undefined {
  return roundStop ?? (delivery?.state === "stuck" ? inert(delivery.text) : undefined);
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
        const { review, files } = row as FileRow;
        if (!files) continue;
        // The box is ticked on screen already, which a refusal has to undo.
        markAllViewed(review, files, state === TreeItemCheckboxState.Checked).catch((error: unknown) => {
          report(error);
          tree.reset();
        });
      }
    }),
  );
}
