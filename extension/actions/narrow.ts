// Which files the Changes view lists, and how.

import { window } from "vscode";
import type { Narrowing } from "../../shared/reading/narrowing.ts";
import type { Commands } from "../messages.ts";
import type { Reviews } from "../reviews.ts";

export function narrowCommands(reviews: Reviews): Commands {
  const narrow = (change: (narrowing: Narrowing) => void): void => {
    for (const review of reviews.require()) review.narrow(change);
  };
  const toggle = (filter: "onlyUnviewed" | "onlyWithThreads") => () =>
    narrow((narrowing) => Object.assign(narrowing, { [filter]: !narrowing[filter] }));

  async function filterPaths(): Promise<void> {
    const words = await window.showInputBox({
      title: "Show only some paths",
      placeHolder: "src *.ts !test",
      value: reviews.all[0]?.narrowing.words,
    });
    if (words !== undefined) narrow((narrowing) => Object.assign(narrowing, { words: words.trim() }));
  }

  return {
    filterPaths,
    onlyUnviewed: toggle("onlyUnviewed"),
    onlyWithThreads: toggle("onlyWithThreads"),
    showAllFiles: () => narrow((narrowing) => narrowing.clear()),
    toggleTree: () => reviews.require().map((review) => review.toggleTree()),
  };
}
