// The aids to reading a large change: commits, turns, flags, moved code and lookups.

import { movedAt } from "../../shared/reading/aids.ts";
import { otherSide } from "../../shared/sides.ts";
import type { FileView } from "../diff/layout/file-view.ts";
import { positionOf } from "../diff/layout/positions.ts";
import { type Command, givingWay } from "../widgets/command.ts";
import { type App, inFile } from "./app.ts";

async function stepInSeries({ client, review, viewer, flash }: App, forward: boolean): Promise<void> {
  const { scope, text } = await client.request("scope/step", {
    scope: review.scope,
    within: review.wholeScope,
    forward,
  });
  if (scope) await viewer.openFromStart(scope);
  else flash(text ?? "");
}

async function tellOrigin({ file: { diff }, block }: FileView, { client, review, flash }: App): Promise<void> {
  const { ignoreWhitespace } = review.files;
  const origins = await client.request("turn/origins", { scope: review.scope, path: diff.path, ignoreWhitespace });
  const origin = origins.stamp === diff.stamp && origins.blocks.find((each) => each.block === block);
  flash(origin ? origin.text : "The file has just changed. Ask again.");
}

async function jumpToOtherEnd(fileView: FileView, { viewer, flash }: App): Promise<void> {
  const { side, line = 0 } = positionOf(fileView.item, fileView.side);
  const moved = movedAt(fileView.marks.moved, side, line);
  if (!moved) return flash("This line did not move. Moved lines are tinted blue.");
  await viewer.goTo({ path: moved.other.path, side: otherSide(side), line: moved.other.line + line - moved.from });
}

function toggleMovesFolded({ viewer, flash }: App): void {
  viewer.rearrange(() => {
    viewer.foldsMoves = !viewer.foldsMoves;
  });
  flash(
    viewer.foldsMoves
      ? "Code that only moved is folded. A line that was edited on the way is not."
      : "Moved code is shown.",
  );
}

async function listUsesHere({ item, side, path }: FileView, app: App): Promise<unknown> {
  const line = item.kind === "code" ? (item[side] ?? item[otherSide(side)])?.text : undefined;
  return (await import("../dialogs/lookups.ts")).listUses(app, line ?? "", path);
}

export const AID_COMMANDS: readonly Command<App>[] = givingWay([
  {
    name: "turns",
    keys: ["~"],
    title: "List the agents' turns; Enter shows what the last one changed",
    run: async (app) => (await import("../dialogs/series.ts")).listTurns(app),
  },
  {
    name: "commits",
    keys: ["O"],
    title: "List the commits of the branch or the range, with their messages",
    run: async (app) => (await import("../dialogs/series.ts")).listCommits(app),
  },
  {
    name: "next-in-series",
    keys: [")"],
    title: "Next commit, or next turn",
    run: (app) => stepInSeries(app, true),
  },
  {
    name: "previous-in-series",
    keys: ["("],
    title: "Previous commit, or previous turn",
    run: (app) => stepInSeries(app, false),
  },
  {
    name: "origin",
    keys: ["i"],
    title: "Say which turn wrote this diff block, and its prompt",
    ...inFile(tellOrigin, ({ block }) => block !== undefined),
    needs: "Put the cursor in a diff block first.",
  },
  {
    name: "flags",
    keys: ["^"],
    title: "List the flags: what may weaken a test, a linter or CI, and new dependencies",
    run: async (app) => (await import("../dialogs/flags.ts")).listFlags(app),
  },
  { name: "other-end", keys: ["m"], title: "Go to the other end of moved code", ...inFile(jumpToOtherEnd) },
  { name: "fold-moves", keys: ["_"], title: "Fold code that only moved, or show it", run: toggleMovesFolded },
  {
    name: "search-all",
    keys: ["\\"],
    title: "Search every file of the repository",
    run: async (app) => (await import("../dialogs/lookups.ts")).searchRepository(app),
  },
  {
    name: "uses",
    keys: ["*"],
    title: "List the uses of a word on this line, definitions first",
    ...inFile(listUsesHere),
  },
  {
    name: "go-back",
    keys: ["ctrl+o", "backspace"],
    title: "Go back to where you were before a search of all files",
    when: ({ viewer }) => viewer.canGoBack,
    needs: "There is nowhere to go back to.",
    run: ({ viewer }) => viewer.goBack(),
  },
]);
