import { existsSync } from "node:fs";
import { commands, Disposable, EventEmitter, ThemeIcon, window, workspace } from "vscode";
import { Failure } from "../../shared/errors.ts";
import { agentsLabel, elsewhereLabel, waitingLabel, waitLabel, worktreeLabel } from "../../shared/inbox/labels.ts";
import { announceInbox, withdrawInbox } from "../../shared/inbox/presence.ts";
import type { InboxRow, Need } from "../../shared/inbox/rows.ts";
import { isWaiting, nextWaiting } from "../../shared/inbox/rows.ts";
import { InboxWatcher } from "../../shared/inbox/watcher.ts";
import { useEnvironment } from "../../shared/places.ts";
import { hasUnread } from "../../shared/thread-state.ts";
import { findLaunch } from "../connection/launch.ts";
import { activeSide } from "../documents/sides.ts";
import { inert, mention, registerCommands } from "../messages.ts";
import { paced } from "../pace.ts";
import type { Reviews } from "../reviews.ts";
import { put, statusItem } from "./status-item.ts";
import type { Row } from "./tree.ts";
import { line, run } from "./tree.ts";

const NEED_ICONS: Record<Need, string> = {
  plan: "bell-dot",
  reply: "comment-unresolved",
  review: "diff",
  nothing: "repo",
};

function rowOf(row: InboxRow): Row {
  const facts = [waitingLabel(row), agentsLabel(row), waitLabel(row)].filter(Boolean);
  return {
    id: row.root,
    label: line(worktreeLabel(row)),
    description: line(facts.join(" · ")),
    tooltip: [row.root, ...facts].map(line).join("\n"),
    iconPath: new ThemeIcon(row.isGone ? "circle-slash" : NEED_ICONS[row.needs]),
    command: run("openWorktree", row),
  };
}

/** Opens a worktree's review in this window, whether or not it is in the workspace, at what waits there. */
async function openWorktree(reviews: Reviews, { root, needs, unviewed }: InboxRow): Promise<void> {
  if (!existsSync(root)) throw new Failure("not-found", `${root} is gone`);
  const review = reviews.visit(root);
  await review.client.connect();
  await Promise.all([review.refreshFiles(), review.refreshThreads()]);
  const unread = review.threads.find(hasUnread);
  const [plan] = await review.request("plan/queue", {});
  if (plan) return commands.executeCommand("lookover.reviewPlan", review, plan.id);
  if (unread) return commands.executeCommand("lookover.openThread", review, unread);
  if (needs === "review" && unviewed?.scope === "turn") await review.setScope({ kind: "turn" });
  const first = review.shownFiles.find(({ viewed }) => !viewed) ?? review.shownFiles[0];
  if (first) await commands.executeCommand("lookover.openFile", review, first.path);
}

/** Every worktree as a view, and in the status bar those outside this window that wait. */
export function showInbox(reviews: Reviews): Disposable {
  const changes = new EventEmitter<void>();
  const watcher = new InboxWatcher(draw);
  const status = statusItem("inbox", "Lookover inbox", "lookover.nextWaiting", -6);
  const view = window.createTreeView<Row>("lookover.inbox", {
    treeDataProvider: {
      onDidChangeTreeData: changes.event,
      getTreeItem: (row) => row,
      getChildren: () => watcher.rows.map(rowOf),
    },
  });

  function draw(): void {
    const waiting = watcher.rows.filter(isWaiting).length;
    const others = watcher.rows.filter(({ root }) => !reviews.at(root));
    const elsewhere = elsewhereLabel(others);
    view.description = waiting ? `${waiting} waiting` : undefined;
    view.badge = waiting ? { value: waiting, tooltip: `${waiting} waiting` } : undefined;
    put(status, elsewhere && `$(inbox) ${inert(elsewhere)}`, "Open the next worktree that waits");
    void commands.executeCommand("setContext", "lookover.inbox.hasRows", others.length > 0 || watcher.rows.length > 1);
    changes.fire();
  }

  async function nextWorktree(): Promise<void> {
    watcher.readAll();
    const next = nextWaiting(watcher.rows, activeSide(reviews)?.review.worktree.root);
    if (next) await openWorktree(reviews, next);
    else mention("no other worktree waits for you");
  }

  function start(): void {
    if (!workspace.isTrusted || reviews.obstacle?.kind === "noProgram") return;
    useEnvironment(findLaunch().env ?? process.env);
    watcher.start();
    draw();
  }

  return Disposable.from(
    ...[changes, status, view, reviews.onDidChangeList(paced(start))],
    view.onDidChangeVisibility(({ visible }) => (visible ? announceInbox() : withdrawInbox())),
    ...registerCommands({
      nextWaiting: nextWorktree,
      openWorktree: (row: InboxRow) => openWorktree(reviews, row),
      closeWorktree: (row: Row) => row.review && reviews.leave(row.review),
    }),
    new Disposable(() => {
      watcher.close();
      withdrawInbox();
    }),
  );
}
