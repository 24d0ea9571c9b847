// The second look: what became of each thread, and what else changed.
import type { RoundThread } from "../../shared/protocol/index.ts";
import type { FileView } from "../diff/layout/file-view.ts";
import { refreshThreads } from "../diff/view/refresh.ts";
import { type Command, givingWay } from "../widgets/command.ts";
import { type App, inFile } from "./app.ts";

async function walk(app: App): Promise<void> {
  const { review, viewer, keymap, flash } = app;
  if (review.scope.kind === "round") await viewer.aidLoader.loadIntro();
  else await viewer.openFromStart({ kind: "round" });
  if (!review.aids.round) return;
  const { thread, change, text } = review.aids.walk.next(review.aids.round);
  if (thread) {
    await viewer.goToCard(thread.thread.path, thread.id);
    viewer.fileView?.openThread(thread.id);
    viewer.fileView?.jumpTo(viewer.fileView.cursor);
  } else if (change) await viewer.goTo(change);
  if (thread) flash(text, thread.outcome === "changed" ? "info" : "warning");
  else flash(change ? text : `${text} ${keymap.press("send")} sends the review.`, change ? "warning" : "success");
}

function unconfirmedAtCursor({ viewer, review }: App): RoundThread | undefined {
  const id = viewer.fileView?.card?.thread.id;
  return review.aids.round?.threads.find((thread) => thread.id === id && !thread.confirmed);
}

async function confirm(app: App): Promise<void> {
  const { id = "" } = unconfirmedAtCursor(app) ?? {};
  await app.client.request("thread/resolve", { id, resolved: true });
  app.viewer.fileView?.collapseThread(id);
  await refreshThreads(app);
  await walk(app);
}

async function askUndo({ file: { diff }, block = 0, item, range }: FileView, app: App): Promise<void> {
  const { scope, files } = app.review;
  // A block of the round may also hold a change that was asked for.
  const isOnChange = scope.kind === "round" && item.kind === "code" && item.old !== item.new;
  const only = isOnChange && range.line !== undefined ? { side: range.side, line: range.line } : undefined;
  const { path, stamp } = diff;
  await app.client.request("round/askUndo", {
    scope,
    path,
    stamp,
    block,
    only,
    ignoreWhitespace: files.ignoreWhitespace,
  });
  await refreshThreads(app);
  app.flash("A comment asks the agent to undo this. No file was changed.");
}

export const ROUND_COMMANDS: readonly Command<App>[] = givingWay([
  {
    name: "walk-round",
    keys: ["="],
    title: "Walk through the round: each thread that you sent, then what nobody asked for",
    label: "next in the round",
    short: "next",
    run: walk,
  },
  {
    name: "confirm",
    keys: ["x"],
    title: "In the round: accept what became of this thread, and walk on",
    label: "confirm",
    when: (app) => unconfirmedAtCursor(app) !== undefined,
    run: confirm,
  },
  {
    name: "ask-undo",
    keys: ["X"],
    title: "Ask the agent to undo this diff block",
    label: "ask to undo",
    short: "undo it",
    ...inFile(askUndo, ({ block }) => block !== undefined),
    needs: "Put the cursor in a diff block first.",
  },
]);
