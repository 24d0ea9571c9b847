import type { Command } from "../commands/command.ts";
import type { Picker } from "./picker.ts";
import type { SendDialog } from "./send.ts";

/** In the review. */
export const PICKER_COMMANDS: readonly Command[] = [
  {
    name: "find-file",
    keys: ["f", "ctrl+p"],
    title: "Find a file",
    run: async (app) => (await import("./files.ts")).findFile(app),
  },
  {
    name: "threads",
    keys: ["t"],
    title: "List all threads",
    run: async (app) => (await import("./threads.ts")).listThreads(app, "threads"),
  },
  {
    name: "archive",
    keys: ["A"],
    title: "List the archived threads",
    run: async (app) => (await import("./threads.ts")).listThreads(app, "archive"),
  },
  {
    name: "skipped",
    keys: ["!"],
    title: "List the skipped files, and why",
    run: async (app) => (await import("./files.ts")).listSkipped(app),
  },
  {
    name: "scope",
    keys: ["s"],
    title: "Switch the scope",
    run: async (app) => (await import("./scopes.ts")).chooseScope(app),
  },
  {
    name: "send",
    keys: ["S"],
    title: "Send the review: approve or request changes",
    label: "send review",
    short: "send",
    run: async (app) => (await import("./send.ts")).sendReview(app),
  },
  {
    name: "palette",
    keys: [":"],
    title: "Run a command by name",
    run: async (app) => (await import("./palette.ts")).showPalette(app),
  },
  {
    name: "help",
    keys: ["?"],
    title: "Show every key",
    label: "help",
    run: async (app) => (await import("./help.ts")).showHelp(app, "review"),
  },
];

/** Every other key narrows the list. */
export const LIST_COMMANDS: readonly Command<Picker>[] = [
  { name: "list-down", keys: ["down", "ctrl+n", "ctrl+j"], title: "Next entry", run: (list) => list.move(1) },
  { name: "list-up", keys: ["up", "ctrl+p", "ctrl+k"], title: "Previous entry", run: (list) => list.move(-1) },
  { name: "list-page-down", keys: ["pagedown"], title: "A page down", run: (list) => list.move(list.height) },
  { name: "list-page-up", keys: ["pageup"], title: "A page up", run: (list) => list.move(-list.height) },
  {
    name: "list-choose",
    keys: ["enter"],
    title: "Take the entry",
    label: "choose",
    when: (list) => list.current?.pick !== undefined,
    run: (list) => list.pick(),
  },
  {
    name: "list-switch",
    keys: ["tab"],
    title: "Go between the threads and the archive",
    label: "switch",
    when: (list) => list.options.other !== undefined,
    run: (list) => list.switch(),
  },
  { name: "list-close", keys: ["escape"], title: "Close the list", label: "close", run: (list) => list.close() },
];

/** Every other key writes the summary. */
export const SEND_COMMANDS: readonly Command<SendDialog>[] = [
  { name: "send-confirm", keys: ["enter"], title: "Send it", label: "send", run: (dialog) => dialog.send() },
  {
    name: "send-verdict",
    keys: ["tab", "shift+tab"],
    title: "Go between approve and request changes",
    label: "change verdict",
    short: "verdict",
    run: (dialog) => dialog.switchVerdict(),
  },
  {
    name: "send-leave",
    keys: ["escape"],
    title: "Go back, and keep the summary",
    label: "back",
    run: (dialog) => dialog.close(),
  },
];
