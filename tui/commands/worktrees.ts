import { hasUnread } from "../../shared/thread-state.ts";
import { sameScope } from "../model/review.ts";
import type { Command } from "../widgets/command.ts";
import { givingWay } from "../widgets/command.ts";
import type { App } from "./app.ts";

async function goToUnread({ client, review, viewer, flash }: App): Promise<void> {
  const threads = await client.request("thread/list", { live: true });
  const thread = threads.find(hasUnread);
  if (!thread) return flash("No reply is unread.");
  if (thread.pinned && !sameScope(thread.scope, review.scope)) await viewer.setScope(thread.scope);
  await review.loadThreads();
  const first = [thread, ...thread.replies].find(({ unread }) => unread);
  if (!(await viewer.goToCard(thread.path, first?.id ?? thread.id)))
    flash("This scope does not hold that comment's code.", "warning");
}

export const WORKTREE_COMMANDS: readonly Command<App>[] = givingWay([
  {
    name: "inbox",
    keys: ["I"],
    title: "Open the inbox: every worktree, and who needs you",
    run: (app) => app.worktrees.showInbox(),
  },
  {
    name: "next-waiting",
    keys: ["+"],
    title: "Go on to the next worktree that waits for you",
    label: "next worktree",
    short: "next",
    run: (app) => app.worktrees.goToNext(),
  },
  { name: "next-unread", keys: ["&"], title: "Go to the first unread reply", run: goToUnread },
]);
