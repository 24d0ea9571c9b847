import type { Pane } from "../diff/layout/pane.ts";
import type { ReviewContext } from "../diff/view/context.ts";
import type { PlanQueue } from "../plan/queue.ts";
import type { Command } from "../widgets/command.ts";

/** Everything that a command of the review can act on. */
export interface App extends ReviewContext {
  readonly plans: PlanQueue;
}

/** The part of a command that works on the file on the screen. */
export function inFile(
  run: (pane: Pane, app: App) => unknown,
  fits: (pane: Pane) => boolean = () => true,
): Pick<Command<App>, "when" | "needs" | "run"> {
  return {
    when: ({ viewer: { pane } }) => pane !== undefined && fits(pane),
    needs: "There is no file to review yet.",
    run: (app) => app.viewer.pane && run(app.viewer.pane, app),
  };
}
