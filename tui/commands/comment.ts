import type { Timing } from "../../shared/protocol/index.ts";
import { plural } from "../../shared/text/lines.ts";
import { hasUnsent, isHeld } from "../../shared/thread-state.ts";
import type { FileView } from "../diff/layout/file-view.ts";
import type { MessageItem } from "../diff/layout/items.ts";
import { comment, edit, reply, resumeDraft } from "../diff/view/composer.ts";
import { refreshThreads } from "../diff/view/refresh.ts";
import type { Command } from "../widgets/command.ts";
import { type App, inFile } from "./app.ts";

function onCard(
  run: (app: App, fileView: FileView, card: MessageItem) => unknown,
  fits: (card: MessageItem) => boolean = () => true,
): Pick<Command<App>, "when" | "needs" | "run"> {
  return {
    ...inFile(
      (fileView, app) => fileView.card && run(app, fileView, fileView.card),
      (fileView) => fileView.card !== undefined && fits(fileView.card),
    ),
    needs: "Put the cursor on a comment first.",
  };
}

function commentHere(fileView: FileView, app: App): unknown {
  const { item, selectionStart } = fileView;
  if (selectionStart === undefined && item.kind === "draft") return resumeDraft(app, fileView, item.draft);
  if (selectionStart === undefined && item.kind === "message") return reply(app, fileView, item);
  return comment(app, fileView, fileView.range);
}

async function setResolved(app: App, fileView: FileView, { thread }: MessageItem): Promise<void> {
  await app.client.request("thread/resolve", { id: thread.id, resolved: !thread.resolved });
  fileView.collapseThread(thread.id);
  await refreshThreads(app);
}

/** The part of a command that changes when a thread's undelivered words reach the agent. */
function delivering(when: Timing, fits: (card: MessageItem) => boolean): Omit<Command<App>, "name" | "keys" | "title"> {
  const run = async (app: App, _: FileView, { thread }: MessageItem): Promise<void> => {
    await app.client.request("thread/deliver", { id: thread.id, when });
    await refreshThreads(app);
  };
  return {
    ...onCard(run, (card) => hasUnsent(card.thread) && fits(card)),
    givesWay: true,
    needs: "Put the cursor on a comment of yours that no agent has had yet.",
  };
}

async function remove(app: App, _: FileView, { message, thread }: MessageItem): Promise<void> {
  await app.client.request("thread/delete", { id: message.id });
  await refreshThreads(app);
  app.flash(`Deleted the ${message === thread ? "comment" : "reply"}. ${app.keymap.press("undo")} brings it back.`);
}

async function undo(app: App): Promise<void> {
  const { count } = await app.client.request("thread/undo", { scope: app.review.scope });
  await refreshThreads(app);
  app.flash(count ? `Brought back ${plural(count, "comment")}.` : "There is nothing to undo.");
}

async function clearStale(app: App): Promise<void> {
  const { count, spared } = await app.client.request("thread/clear", { staleOnly: true });
  await refreshThreads(app);
  const kept = spared ? ` Kept ${spared} that no agent has seen yet.` : "";
  const back = count ? ` ${app.keymap.press("undo")} undoes it.` : "";
  app.flash(`Cleared ${plural(count, "stale comment")}.${kept}${back}`);
}

async function copyReview(app: App): Promise<void> {
  const { reviewAsMarkdown } = await import("../../shared/review-markdown.ts");
  const threads = await app.client.request("thread/list", { scope: app.review.scope });
  await app.copy(reviewAsMarkdown(threads), plural(threads.length, "comment"));
}

function copyLines(fileView: FileView, app: App): Promise<void> {
  const { item, range } = fileView;
  const lines = fileView.selected.flatMap((row) => row[range.side]?.text ?? []);
  fileView.selectionStart = undefined;
  if (lines.length) return app.copy(lines.join("\n"), plural(lines.length, "line"));
  return item.kind === "message"
    ? app.copy(item.message.body, "the comment")
    : app.copy(fileView.file.diff.path, "the path");
}

const onDraft = (fileView: FileView): boolean => fileView.item.kind === "draft";

export const COMMENT_COMMANDS: readonly Command<App>[] = [
  {
    name: "comment",
    keys: ["c"],
    title: "Comment on the line, the selected lines or the diff block",
    label: "comment",
    ...inFile(commentHere),
  },
  {
    name: "select",
    keys: ["v", "V"],
    title: "Start or drop a selection of lines",
    label: "select lines",
    short: "select",
    ...inFile((fileView) => {
      fileView.selectionStart = fileView.selectionStart === undefined ? fileView.cursor : undefined;
    }),
  },
  {
    name: "comment-on-file",
    keys: ["C"],
    title: "Comment on the whole file",
    ...inFile((fileView, app) =>
      comment(app, fileView, { side: fileView.file.diff.status === "deleted" ? "old" : "new" }),
    ),
  },
  {
    name: "resume-draft",
    keys: ["enter"],
    title: "Go on with the draft",
    label: "go on typing",
    short: "type",
    ...inFile(commentHere, onDraft),
    needs: undefined,
  },
  { name: "reply", keys: ["enter"], title: "Reply", label: "reply", ...onCard(reply), needs: undefined },
  {
    name: "edit-comment",
    keys: ["e"],
    title: "Edit your comment or reply",
    label: "edit",
    ...onCard(edit, ({ message }) => message.author.kind === "user" && message.forge !== "posted"),
    needs: "Put the cursor on a comment of your own first.",
  },
  {
    name: "resolve",
    keys: ["x"],
    title: "Resolve the thread",
    label: "resolve",
    ...onCard(setResolved, ({ thread }) => !thread.resolved),
  },
  {
    name: "reopen",
    keys: ["x"],
    title: "Reopen the resolved thread",
    label: "reopen",
    ...onCard(setResolved, ({ thread }) => thread.resolved),
  },
  {
    name: "send-now",
    keys: ["N"],
    title: "Send the comment now, or hand a colleague's thread over, which wakes an idle agent",
    label: "send now",
    short: "now",
    ...delivering("now", () => true),
  },
  {
    name: "hold",
    keys: ["h"],
    title: "Hold the comment until the review is sent",
    label: "hold",
    ...delivering("on-send", ({ thread }) => !isHeld(thread)),
  },
  {
    name: "stop-holding",
    keys: ["h"],
    title: "Let the held comment reach the agent at its next step",
    label: "stop holding",
    short: "unhold",
    ...delivering("next-step", ({ thread }) => isHeld(thread)),
  },
  { name: "delete-comment", keys: ["d"], title: "Delete the comment or reply", label: "delete", ...onCard(remove) },
  {
    name: "discard-draft",
    keys: ["d"],
    title: "Throw the draft away",
    label: "discard",
    ...inFile(async ({ item }, app) => {
      if (item.kind === "draft") await app.drafts.discard(item.draft.id);
      await refreshThreads(app);
    }, onDraft),
  },
  { name: "undo", keys: ["u"], title: "Bring back what was deleted or cleared", run: undo },
  { name: "clear-stale", keys: [], title: "Clear the stale comments that were delivered", run: clearStale },
  {
    name: "copy",
    keys: ["y"],
    title: "Copy the line, the selected lines or the comment",
    label: "copy",
    ...inFile(copyLines),
  },
  { name: "copy-review", keys: ["Y"], title: "Copy all comments as Markdown", run: copyReview },
];
