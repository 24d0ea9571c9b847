import { type Command, givingWay } from "../widgets/command.ts";
import { ask } from "../widgets/prompt.ts";
import { type App, inFile } from "./app.ts";

function askForPaths(app: App): void {
  ask(app, {
    label: "Only paths with",
    placeholder: "src *.ts !test",
    text: app.review.narrowing.words,
    action: "narrow",
    answer: (text) => app.viewer.narrow((narrowing) => Object.assign(narrowing, { words: text.trim() })),
  });
}

const toggle = (filter: "onlyUnviewed" | "onlyWithThreads") => (app: App) =>
  app.viewer.narrow((narrowing) => Object.assign(narrowing, { [filter]: !narrowing[filter] }));

export const NARROW_COMMANDS: readonly Command<App>[] = givingWay([
  {
    name: "browse",
    keys: ["B"],
    title: "Move in the file tree, to fold folders or mark them viewed",
    when: ({ review }) => review.tree.length > 0,
    needs: "No file is listed.",
    run: async (app) => app.open(new (await import("../diff/view/tree-browser.ts")).TreeBrowser(app)),
  },
  {
    name: "fold-folder",
    keys: ["z"],
    title: "Fold this file's folder, and go on after it",
    ...inFile(
      ({ path }, { viewer }) => viewer.toggleFolder(path.slice(0, path.lastIndexOf("/") + 1)),
      ({ path }) => path.includes("/"),
    ),
    needs: "This file is in no folder.",
  },
  { name: "filter", keys: ["F"], title: "Show only some paths; ! before a word leaves them out", run: askForPaths },
  {
    name: "only-unviewed",
    keys: ["U"],
    title: "Show only files that are not viewed, or all",
    run: toggle("onlyUnviewed"),
  },
  { name: "only-threads", keys: ["#"], title: "Show only files with threads, or all", run: toggle("onlyWithThreads") },
  {
    name: "show-all",
    keys: ["Z"],
    title: "Show every file: drop the filters and open the folders",
    run: ({ viewer }) => viewer.narrow((narrowing) => narrowing.clear()),
  },
]);
