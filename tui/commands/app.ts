import type { InboxRow } from "../../shared/inbox/rows.ts";
import type { TypingGuard } from "../../shared/plan/typing-guard.ts";
import type { FileView } from "../diff/layout/file-view.ts";
import type { ReviewContext } from "../diff/view/context.ts";
import type { PlanQueue } from "../plan/queue.ts";
import type { Command } from "../widgets/command.ts";

/** The way from a review to the other worktrees. */
export interface OtherWorktrees {
  readonly guard: TypingGuard;
  /** The name of the worktree on screen, where the person may have come from another. */
  readonly label: string | undefined;
  readonly rows: InboxRow[];
  showInbox(): void;
  goToNext(): Promise<void>;
  leaveReview(): void;
}

/** Everything that a command of the review can act on. */
export interface App extends ReviewContext {
  readonly plans: PlanQueue;
  readonly worktrees: OtherWorktrees;
}

/** Spread this into a command that acts on the file on the screen. The command is unavailable while there is none. */
export function inFile(
  run: (fileView: FileView, app: App) => unknown,
  fits: (fileView: FileView) => boolean = () => true,
): Pick<Command<App>, "when" | "needs" | "run"> {
  return {
    when: ({ viewer: { fileView } }) => fileView !== undefined && fits(fileView),
    needs: "There is no file to review yet.",
    run: (app) => app.viewer.fileView && run(app.viewer.fileView, app),
  };
}
