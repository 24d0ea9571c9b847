import { existsSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../shared/errors.ts";
import type { Scope } from "../../shared/protocol/index.ts";
import { otherSide, sinceLookIn } from "../../shared/sides.ts";
import type { FileView } from "../diff/layout/file-view.ts";
import { isMarkdown, textKindOf } from "../diff/rows/text-kinds.ts";
import { markViewed, openUnviewed, showLateChange, warnOfWhitespace } from "../diff/view/marking.ts";
import { refreshAll } from "../diff/view/refresh.ts";
import { sameScope } from "../model/review.ts";
import type { Command } from "../widgets/command.ts";
import { type App, inFile } from "./app.ts";

async function reload(app: App): Promise<void> {
  await app.client.request("review/reload", {});
  await refreshAll(app);
  app.flash("Reloaded.");
}

async function toggleViewed(fileView: FileView, app: App): Promise<void> {
  const { entries } = app.review;
  const at = app.review.indexOf(fileView.path);
  const viewed = !entries[at]?.viewed;
  if (viewed && (showLateChange(app, fileView) || warnOfWhitespace(app, fileView))) return;
  await markViewed(app, [fileView.file.diff], viewed);
  if (viewed) await openUnviewed(app, [...entries.slice(at + 1), ...entries.slice(0, at)]);
}

async function toggleBlockViewed(fileView: FileView, app: App): Promise<void> {
  const { block = 0 } = fileView;
  const { diff } = fileView.file;
  const { scope, files } = app.review;
  const { path, stamp } = diff;
  const viewed = !diff.blocks[block - 1]?.viewed;
  if (viewed && (showLateChange(app, fileView, block) || warnOfWhitespace(app, fileView))) return;
  const { ignoreWhitespace } = files;
  await app.client.request("review/markViewed", { scope, path, stamp, block, viewed, ignoreWhitespace });
  files.forgetContents([path]);
  await app.review.loadSnapshot();
  await app.viewer.sync();
  if (viewed && app.viewer.path === path) await app.run("next-block");
}

async function toggleRendered({ viewer, flash }: App): Promise<void> {
  const { renderLines } = await import("../diff/rows/rendered.ts");
  viewer.rearrange(() => {
    viewer.renderMarkdown = viewer.renderMarkdown ? undefined : renderLines;
  });
  if (!isMarkdown(viewer.path ?? ""))
    flash(`Markdown files are shown ${viewer.renderMarkdown ? "rendered" : "as source"}.`);
}

/** The line of the working tree's file that is nearest to the cursor. */
function nearestNewLine(fileView: FileView): number | undefined {
  for (const step of fileView.item.kind === "message" ? ([-1, 1] as const) : ([1, -1] as const)) {
    const item =
      fileView.items[
        fileView.findItem(fileView.cursor, step, (row) => row.kind === "code" && row.new !== undefined) ?? -1
      ];
    if (item?.kind === "code") return item.new?.newLine;
  }
  return undefined;
}

function openInEditor(fileView: FileView, app: App): Promise<void> {
  const { path } = fileView.file.diff;
  const file = join(app.client.places.root, path);
  if (!existsSync(file)) throw new Failure("not-found", `${path} is not in the working tree`);
  return app.editFile(file, nearestNewLine(fileView));
}

function toggleSideBySide({ viewer, flash }: App): void {
  viewer.rearrange(() => {
    viewer.prefersSideBySide = !viewer.prefersSideBySide;
  });
  if (!viewer.prefersSideBySide || viewer.fileView?.sideBySide) return;
  flash(viewer.fitsSideBySide ? "Side by side is on; this file has one side." : "Side by side needs a wider terminal.");
}

const toggleScope = ({ review, viewer }: App, scope: Scope): Promise<void> =>
  viewer.setScope(sameScope(review.scope, scope) ? viewer.homeScope : scope);

export const REVIEWING_COMMANDS: readonly Command<App>[] = [
  {
    name: "viewed",
    keys: ["space"],
    title: "Mark the file viewed and go to the next one, or take the mark away",
    label: "viewed",
    ...inFile(toggleViewed, (fileView) => fileView.file.diff.status !== "unchanged"),
    needs: "Only a changed file can be marked viewed.",
  },
  {
    name: "block-viewed",
    keys: ["'"],
    givesWay: true,
    title: "Mark the diff block viewed and go to the next one, or take the mark away",
    ...inFile(toggleBlockViewed, ({ block }) => block !== undefined),
    needs: "Put the cursor in a diff block first.",
  },
  {
    name: "since-look",
    keys: ["L"],
    title: "Show what changed since your last look, or go back",
    run: (app) => toggleScope(app, sinceLookIn(app.review.scope)),
  },
  {
    name: "since-plan",
    keys: ["D"],
    title: "Show what changed since the plan was approved, or go back",
    run: (app) => toggleScope(app, { kind: "since-plan" }),
  },
  { name: "open-in-editor", keys: ["E"], title: "Open the file in $EDITOR at this line", ...inFile(openInEditor) },
  { name: "reload", keys: ["r"], title: "Read the diff again", label: "reload", run: reload },
];

export const VIEW_COMMANDS: readonly Command<App>[] = [
  {
    name: "expand",
    keys: ["enter"],
    title: "Show more of the folded lines under the cursor",
    label: "show more",
    short: "more",
    ...inFile(
      (fileView) => fileView.expand(),
      ({ item, file }) =>
        item.kind === "fold" && (item.moved !== undefined || (item.hidden !== undefined && !file.diff.partial)),
    ),
    needs: undefined,
  },
  {
    name: "unfold",
    keys: ["enter"],
    title: "Show a generated or very large file's diff",
    label: "show the diff",
    short: "show",
    ...inFile(
      ({ file }, { review, viewer }) => {
        review.files.unfolded.add(file.diff.path);
        return viewer.sync();
      },
      ({ file }) => Boolean(file.folded || file.diff.tooLarge),
    ),
    needs: undefined,
  },
  {
    name: "whole-file",
    keys: ["a"],
    title: "Show all of the file, or only its diff blocks",
    label: "whole file",
    short: "all",
    ...inFile(
      (fileView) => fileView.toggleWholeFile(),
      ({ file }) => file.texts.new !== undefined && !file.diff.partial,
    ),
    needs: "There is no more of this file to show.",
  },
  {
    name: "side-by-side",
    keys: ["|"],
    title: "Side by side, or unified",
    label: "side by side",
    run: toggleSideBySide,
  },
  {
    name: "other-side",
    keys: ["o"],
    title: "Move the cursor to the other side",
    label: "other side",
    short: "side",
    when: ({ viewer }) => viewer.fileView?.sideBySide === true,
    needs: "There are two sides only side by side.",
    run: ({ viewer: { fileView } }) => {
      if (fileView) fileView.side = otherSide(fileView.side);
    },
  },
  {
    name: "wrap",
    keys: ["w"],
    title: "Wrap long lines, or cut them; code and prose are set apart",
    run: ({ viewer }) =>
      viewer.rearrange(() => {
        const kind = textKindOf(viewer.path ?? "");
        viewer.wraps[kind] = !viewer.wraps[kind];
      }),
  },
  { name: "rendered", keys: ["M"], givesWay: true, title: "Show Markdown rendered, or as source", run: toggleRendered },
  {
    name: "whitespace",
    keys: ["W"],
    title: "Hide or show changes of whitespace",
    run: ({ review: { files }, viewer }) => {
      files.ignoreWhitespace = !files.ignoreWhitespace;
      return viewer.sync();
    },
  },
  {
    name: "file-list",
    keys: ["b"],
    title: "Hide or show the file list",
    run: ({ viewer }) =>
      viewer.rearrange(() => {
        viewer.showsList = !viewer.showsList;
      }),
  },
  { name: "theme", keys: ["T"], title: "Light or dark colours", run: (app) => app.switchTheme() },
];

export const LEAVE_COMMANDS: readonly Command<App>[] = [
  {
    name: "cancel",
    keys: ["escape"],
    title: "Drop the selection or the search",
    label: "cancel",
    when: ({ viewer }) => viewer.fileView?.selectionStart !== undefined || viewer.query !== "",
    run: ({ viewer }) => {
      if (viewer.fileView?.selectionStart === undefined) viewer.query = "";
      else viewer.fileView.selectionStart = undefined;
    },
  },
  {
    name: "quit",
    keys: ["q", "escape"],
    title: "Leave the review; agents go on",
    label: "quit",
    run: (app) => app.quit(),
  },
];
