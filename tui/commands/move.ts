import { Failure } from "../../shared/errors.ts";
import type { Item } from "../diff/layout/items.ts";
import type { Pane } from "../diff/layout/pane.ts";
import { findMatch } from "../diff/view/search.ts";
import type { Command } from "../widgets/command.ts";
import { ask } from "../widgets/prompt.ts";
import { type App, inFile } from "./app.ts";

type Step = 1 | -1;

const SIDEWAYS_COLUMNS = 16;
const LINE_NUMBER = /^(?:(old|o|-)|new|n|\+)?[\s:]*(\d+)$/i;

const isCode = (item: Item): boolean => item.kind === "code";
const endOf = (pane: Pane, step: Step): number => (step > 0 ? 0 : pane.items.length - 1);

async function moveFile({ review, viewer, flash }: App, step: Step): Promise<Pane | undefined> {
  const next = review.entries[review.indexOf(viewer.path) + step];
  if (next) return viewer.open(next.path);
  flash(`This is the ${step > 0 ? "last" : "first"} file.`);
  return undefined;
}

async function moveBlock(app: App, pane: Pane, step: Step): Promise<void> {
  const current = pane.block;
  const startsBlock = (item: Item): boolean => item.kind === "fold" && item.block !== undefined;
  const startsOther = (item: Item): boolean => item.kind === "fold" && (item.block?.index ?? current) !== current;
  const index = pane.seek(pane.cursor + step, step, startsOther);
  if (index !== undefined) return pane.jumpTo(index);
  const next = await moveFile(app, step);
  next?.jumpTo(next.seek(endOf(next, step), step, startsBlock) ?? next.cursor);
}

async function moveThread({ review, viewer, flash }: App, pane: Pane, step: Step): Promise<void> {
  const current = pane.item.kind === "message" ? pane.item.thread.id : undefined;
  const isOpen = (item: Item): boolean =>
    item.kind === "draft" || (item.kind === "message" && item.message === item.thread && !item.thread.resolved);
  const isOther = (item: Item): boolean => isOpen(item) && !(item.kind === "message" && item.thread.id === current);
  const index = pane.seek(pane.cursor + step, step, isOther);
  if (index !== undefined) return pane.jumpTo(index);
  const { entries } = review;
  const drafted = new Set(review.drafts.map((draft) => draft.place?.path));
  const at = review.indexOf(viewer.path);
  for (let distance = 1; distance <= entries.length; distance++) {
    const path = entries.at((at + step * distance) % entries.length)?.path ?? "";
    if (!review.openThreads.has(path) && !drafted.has(path)) continue;
    const next = await viewer.open(path);
    const found = next?.seek(endOf(next, step), step, isOpen);
    if (found !== undefined) return next?.jumpTo(found);
  }
  flash("There is no open comment in this scope.");
}

function askForLine(app: App, pane: Pane): void {
  ask(app, {
    label: "Go to line",
    placeholder: "42, or -42 for the old side",
    action: "go",
    answer(text) {
      if (!text.trim()) return undefined;
      const [, old, digits] = LINE_NUMBER.exec(text.trim()) ?? [];
      if (!digits) throw new Failure("invalid", `“${text}” is not a line; type 42, or -42 for the old side`);
      const { path, status } = pane.file.diff;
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
    ...inFile((pane) => pane.step(1)),
  },
  { name: "up", keys: ["k", "up"], title: "Previous line", ...inFile((pane) => pane.step(-1)) },
  { name: "page-down", keys: ["pagedown", "ctrl+d"], title: "Down a page", ...inFile((pane) => pane.page(1)) },
  { name: "page-up", keys: ["pageup", "ctrl+u"], title: "Up a page", ...inFile((pane) => pane.page(-1)) },
  {
    name: "first-line",
    keys: ["g", "home"],
    title: "First line of the file's diff",
    ...inFile((pane) => pane.moveTo(pane.seek(0, 1, isCode) ?? pane.cursor)),
  },
  {
    name: "last-line",
    keys: ["G", "end"],
    title: "Last line of the file's diff",
    ...inFile((pane) => pane.moveTo(pane.seek(endOf(pane, -1), -1, isCode) ?? pane.cursor)),
  },
  {
    name: "next-block",
    keys: ["]", "}"],
    title: "Next diff block",
    label: "diff block",
    short: "block",
    with: "previous-block",
    ...inFile((pane, app) => moveBlock(app, pane, 1)),
  },
  {
    name: "previous-block",
    keys: ["[", "{"],
    title: "Previous diff block",
    ...inFile((pane, app) => moveBlock(app, pane, -1)),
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
    ...inFile((pane, app) => askForLine(app, pane)),
  },
  {
    name: "next-thread",
    keys: ["J"],
    title: "Next open comment or draft",
    ...inFile((pane, app) => moveThread(app, pane, 1)),
  },
  {
    name: "previous-thread",
    keys: ["K"],
    title: "Previous open comment or draft",
    ...inFile((pane, app) => moveThread(app, pane, -1)),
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
  { name: "scroll-down", keys: ["ctrl+e"], title: "Scroll down a row", ...inFile((pane) => pane.scroll(1)) },
  { name: "scroll-up", keys: ["ctrl+y"], title: "Scroll up a row", ...inFile((pane) => pane.scroll(-1)) },
  {
    name: "scroll-right",
    keys: [">", "shift+right"],
    title: "Scroll long lines to the right",
    ...inFile((pane, app) => app.viewer.stream.scrollSideways(pane, SIDEWAYS_COLUMNS)),
  },
  {
    name: "scroll-left",
    keys: ["<", "shift+left"],
    title: "Scroll long lines to the left",
    ...inFile((pane, app) => app.viewer.stream.scrollSideways(pane, -SIDEWAYS_COLUMNS)),
  },
];
