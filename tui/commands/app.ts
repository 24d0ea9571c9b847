import type { FileView } from "../diff/layout/file-view.ts";
import type { ReviewContext } from "../diff/view/context.ts";
import type { PlanQueue } from "../plan/queue.ts";
import type { Command } from "../widgets/command.ts";

/** Everything that a command of the review can act on. */
export interface App extends ReviewContext {
  readonly plans: PlanQueue;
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
