import { CancellationError, commands, type Disposable, window } from "vscode";
import { messageOf } from "../shared/errors.ts";
import { visibleLine } from "../shared/text/visible.ts";

export const log = window.createOutputChannel("Lookover", { log: true });

/** For titles, paths and names that others chose: VS Code makes a link of `[text](command:…)` and an icon of `$(name)`. */
export function inert(text: string): string {
  return visibleLine(text)
    .replaceAll("](", "]\u2060(")
    .replaceAll("$(", () => "$\u2060(");
}

/** Shows a notification, and runs the action that the person picks. */
export function tell(
  text: string,
  actions: Record<string, () => unknown> = {},
  show = window.showInformationMessage,
): void {
  void show(`Lookover: ${inert(text)}`, ...Object.keys(actions)).then(async (picked) => {
    try {
      await actions[picked ?? ""]?.();
    } catch (error) {
      report(error);
    }
  });
}

export function report(error: unknown, actions: Record<string, () => unknown> = {}): void {
  tell(messageOf(error), actions, window.showErrorMessage);
}

/** For work that nobody asked for, and that the next change will try again. */
export function logFailure(error: unknown): void {
  log.warn(messageOf(error));
}

/** For the result of an action, where a notification would be too loud. */
export function mention(text: string): void {
  window.setStatusBarMessage(`Lookover: ${visibleLine(text)}`, 5000);
}

export type Commands = Record<string, (...args: never[]) => unknown>;

/** Thrown by a comment box's command. VS Code empties the box after a command that returns, and keeps it after this. */
export class KeepText extends CancellationError {}

/** Registers `lookover.NAME` for each entry. A failure is shown as its one line. */
export function registerCommands(handlers: Commands): Disposable[] {
  return Object.entries(handlers).map(([name, handler]) =>
    commands.registerCommand(`lookover.${name}`, async (...args: never[]) => {
      try {
        await handler(...args);
      } catch (error) {
        if (error instanceof KeepText) throw error;
        report(error);
      }
    }),
  );
}
