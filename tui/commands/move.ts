import { Failure } from "../../shared/errors.ts";
import type { FileView } from "../diff/layout/file-view.ts";
import type { Item } from "../diff/layout/items.ts";
import type { Step } from "../diff/layout/stream-window.ts";
import { scrollRows, stepLine, turnPage } from "../diff/view/scrolling.ts";
import { findMatch } from "../diff/view/search.ts";
import type { Command } from "../widgets/command.ts";
import { ask } from "../widgets/prompt.ts";
import { type App, inFile } from "./app.ts";

const SIDEWAYS_COLUMNS = 16;
const LINE_NUMBER = /^(?:(old|o|-)|new|n|\+)?[\s:]*(\d+)$/i;

const isCode = (item: Item): boolean => item.kind === "code";
const endOf = (fileView: FileView, step: Step): number => (step > 0 ? 0 : fileView.items.length - 1);

async function moveFile({ review, viewer, flash }: App, step: Step): Promise<FileView | undefined> {
  const next = review.entries[review.indexOf(viewer.path) + step];
  if (next) return viewer.open(next.path);
  flash(`This is the ${step > 0 ? "last" : "first"} file.`);
  return undefined;
}

async function moveBlock(app: App, fileView: FileView, step: Step): Promise<void> {
  const current = fileView.block;
  const startsBlock = (item: Item): boolean => item.kind === "fold" && item.block !== undefined;
  const startsOther = (item: Item): boolean => item.kind === "fold" && (item.block?.index ?? current) !== current;
  const index = fileView.findItem(fileView.cursor + step, step, startsOther);
  if (index !== undefined) return fileView.jumpTo(index);
  const next = await moveFile(app, step);
  next?.jumpTo(next.findItem(endOf(next, step), step, startsBlock) ?? next.cursor);
}

async function moveThread({ review, viewer, flash }: App, fileView: FileView, step: Step): Promise<void> {
  const current = fileView.item.kind === "message" ? fileView.item.thread.id : undefined;
  const isOpen = (item: Item): boolean =>
    item.kind === "draft" || (item.kind === "message" && item.message === item.thread && !item.thread.resolved);
  const isOther = (item: Item): boolean => isOpen(item) && !(item.kind === "message" && item.thread.id === current);
  const index = fileView.findItem(fileView.cursor + step, step, isOther);
  if (index !== undefined) return fileView.jumpTo(index);
  const { entries } = review;
  const drafted = new Set(review.drafts.map((draft) => draft.place?.path));
  const at = review.indexOf(viewer.path);
  for (let distance = 1; distance <= entries.length; distance++) {
    const path = entries.at((at + step * distance) % entries.length)?.path ?? "";
    if (!review.openThreads.has(path) && !drafted.has(path)) continue;
    const next = await viewer.open(path);
    const found = next?.findItem(endOf(next, step), step, isOpen);
    if (found !== undefined) return next?.jumpTo(found);
  }
  flash("There is no open comment in this scope.");
}

function askForLine(app: App, fileView: FileView): void {
  ask(app, {
    label: "Go to line",
    placeholder: "42, or -42 for the old side",
    action: "go",
    answer(text) {
      if (!text.trim()) return undefined;
      const [, old, digits] = LINE_NUMBER.exec(text.trim()) ?? [];
      if (!digits) throw new Failure("invalid", `“${text}” is not a line; type 42, or -42 for the old side`);
      const { path, status } = fileView.file.diff;
      return app.viewer.goTo({ path, line: Number(digits), side: old || status === "deleted" ? "old" : "new" });
    },
  });
}

function askForSearch(app: App): void {
  ask(app, {
    label: "Search the diff",
    placeholder: app.viewer.query || "text; a capital makes case matter",
    action: "search",
    answer(text) {
      app.viewer.query = text || app.viewer.query;
      return app.viewer.query && findMatch(app, 1);
    },
  });
}

const searching = { when: (app: App) => app.viewer.query !== "", needs: "Search for something first." };

export const MOVE_COMMANDS: readonly Command<App>[] = [
  {
    name: "down",
    keys: ["j", "down"],
    title: "Next line",
    label: "line",
    with: "up",
    ...inFile((fileView, { viewer }) => stepLine(viewer, fileView, 1)),
  },
  {
    name: "up",
    keys: ["k", "up"],
    title: "Previous line",
    ...inFile((fileView, { viewer }) => stepLine(viewer, fileView, -1)),
  },
  {
    name: "page-down",
    keys: ["pagedown", "ctrl+d"],
    title: "Down a page",
    ...inFile((fileView, { viewer }) => turnPage(viewer, fileView, 1)),
  },
  {
    name: "page-up",
    keys: ["pageup", "ctrl+u"],
    title: "Up a page",
    ...inFile((fileView, { viewer }) => turnPage(viewer, fileView, -1)),
  },
  {
    name: "first-line",
    keys: ["g", "home"],
    title: "First line of the file's diff",
    ...inFile((fileView) => {
      fileView.cursor = fileView.findItem(0, 1, isCode) ?? fileView.cursor;
      fileView.showFromTop();
    }),
  },
  {
    name: "last-line",
    keys: ["G", "end"],
    title: "Last line of the file's diff",
    ...inFile((fileView) => fileView.moveTo(fileView.findItem(endOf(fileView, -1), -1, isCode) ?? fileView.cursor)),
  },
  {
    name: "next-block",
    keys: ["]", "}"],
    title: "Next diff block",
    label: "diff block",
    short: "block",
    with: "previous-block",
    ...inFile((fileView, app) => moveBlock(app, fileView, 1)),
  },
  {
    name: "previous-block",
    keys: ["[", "{"],
    title: "Previous diff block",
    ...inFile((fileView, app) => moveBlock(app, fileView, -1)),
  },
  {
    name: "next-file",
    keys: ["n", "right"],
    title: "Next file",
    label: "file",
    with: "previous-file",
    ...inFile((_, app) => moveFile(app, 1)),
  },
  { name: "previous-file", keys: ["p", "left"], title: "Previous file", ...inFile((_, app) => moveFile(app, -1)) },
  {
    name: "go-to-line",
    keys: ["l"],
    title: "Go to a new or old line number",
    label: "go to line",
    short: "line",
    ...inFile((fileView, app) => askForLine(app, fileView)),
  },
  {
    name: "next-thread",
    keys: ["J"],
    title: "Next open comment or draft",
    ...inFile((fileView, app) => moveThread(app, fileView, 1)),
  },
  {
    name: "previous-thread",
    keys: ["K"],
    title: "Previous open comment or draft",
    ...inFile((fileView, app) => moveThread(app, fileView, -1)),
  },
  { name: "search", keys: ["/"], title: "Search the diff", label: "search", ...inFile((_, app) => askForSearch(app)) },
  {
    name: "next-match",
    keys: ["."],
    title: "Next match",
    label: "next/previous match",
    short: "match",
    with: "previous-match",
    ...searching,
    run: (app) => findMatch(app, 1),
  },
  { name: "previous-match", keys: [","], title: "Previous match", ...searching, run: (app) => findMatch(app, -1) },
  {
    name: "scroll-down",
    keys: ["ctrl+e"],
    title: "Scroll down a row",
    ...inFile((fileView, { viewer }) => scrollRows(viewer, fileView, 1)),
  },
  {
    name: "scroll-up",
    keys: ["ctrl+y"],
    title: "Scroll up a row",
    ...inFile((fileView, { viewer }) => scrollRows(viewer, fileView, -1)),
  },
  {
    name: "scroll-right",
    keys: [">", "shift+right"],
    title: "Scroll long lines to the right",
    ...inFile((fileView, app) => app.viewer.stream.scrollSideways(fileView, SIDEWAYS_COLUMNS)),
  },
  {
    name: "scroll-left",
    keys: ["<", "shift+left"],
    title: "Scroll long lines to the left",
    ...inFile((fileView, app) => app.viewer.stream.scrollSideways(fileView, -SIDEWAYS_COLUMNS)),
  },
];
