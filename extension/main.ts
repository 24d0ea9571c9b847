import { commands, type ExtensionContext, workspace } from "vscode";
import { narrowCommands } from "./actions/narrow.ts";
import { pullCommands } from "./actions/pulls.ts";
import { readingCommands } from "./actions/reading.ts";
import { roundCommands } from "./actions/round.ts";
import { scopeCommands } from "./actions/scopes.ts";
import { sendCommands } from "./actions/send.ts";
import { viewedCommands } from "./actions/viewed.ts";
import { CommentBoxes } from "./comments/boxes.ts";
import { commentCommands } from "./comments/commands.ts";
import { Gutter } from "./comments/gutter.ts";
import { markRepliesRead } from "./comments/unread.ts";
import { Writing } from "./comments/writing.ts";
import { Cursor } from "./cursor/cursor.ts";
import { stepCommands } from "./cursor/steps.ts";
import { Typing } from "./cursor/typing.ts";
import { markLines } from "./documents/marks.ts";
import { provideSides, tintDeletedFiles } from "./documents/side-files.ts";
import { log, registerCommands, report } from "./messages.ts";
import { planCommands } from "./plan/commands.ts";
import { PlanPanels } from "./plan/panels.ts";
import { Reviews } from "./reviews.ts";
import { agentCommands, showAgents } from "./views/agents.ts";
import { showChanges } from "./views/changes.ts";
import { showInbox } from "./views/inbox.ts";
import { showPlans } from "./views/plans.ts";
import { showStatus } from "./views/status.ts";
import { showThreads } from "./views/threads.ts";

export function activate(context: ExtensionContext): void {
  const reviews = new Reviews(context.workspaceState);
  const boxes = new CommentBoxes();
  const typing = new Typing(reviews, boxes);
  const cursor = new Cursor(reviews, typing);
  const gutter = new Gutter(reviews, boxes);
  const writing = new Writing(reviews, gutter, boxes);
  const panels = new PlanPanels(reviews, typing, context.extensionUri);

  function restart(): void {
    reviews.restart();
    if (reviews.obstacle?.kind === "noProgram") reportMissingProgram(reviews.obstacle.text);
  }

  async function reload(): Promise<void> {
    await Promise.all(reviews.require().map((review) => review.request("review/reload", {})));
  }

  context.subscriptions.push(
    ...[log, reviews, boxes, typing, cursor, gutter, writing, panels, markRepliesRead(reviews, gutter)],
    ...[
      provideSides,
      tintDeletedFiles,
      markLines,
      showChanges,
      showThreads,
      showPlans,
      showStatus,
      showAgents,
      showInbox,
    ].map((start) => start(reviews)),
    ...registerCommands({
      reload,
      ...stepCommands(reviews, cursor, gutter),
      ...commentCommands(reviews, gutter, writing, boxes),
      ...scopeCommands(reviews),
      ...readingCommands(reviews),
      ...roundCommands(reviews),
      ...pullCommands(reviews),
      ...narrowCommands(reviews),
      ...viewedCommands(reviews),
      ...sendCommands(reviews),
      ...agentCommands(reviews),
      ...planCommands(reviews, panels),
    }),
    workspace.onDidChangeWorkspaceFolders(() => reviews.sync()),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("lookover.path") && restart()),
  );
  restart();
}

function reportMissingProgram(text: string): void {
  report(text, { "Open Setting": () => commands.executeCommand("workbench.action.openSettings", "lookover.path") });
}
