import { pullOf } from "../../shared/sides.ts";
import type { Command } from "../widgets/command.ts";
import type { App } from "./app.ts";

export const DIALOG_COMMANDS: readonly Command<App>[] = [
  {
    name: "find-file",
    keys: ["f", "ctrl+p"],
    title: "Find a file",
    run: async (app) => (await import("../dialogs/files.ts")).findFile(app),
  },
  {
    name: "threads",
    keys: ["t"],
    title: "List all threads",
    run: async (app) => (await import("../dialogs/threads.ts")).listThreads(app, "threads"),
  },
  {
    name: "archive",
    keys: ["A"],
    title: "List the archived threads",
    run: async (app) => (await import("../dialogs/threads.ts")).listThreads(app, "archive"),
  },
  {
    name: "skipped",
    keys: ["!"],
    title: "List the skipped files, and why",
    run: async (app) => (await import("../dialogs/files.ts")).listSkipped(app),
  },
  {
    name: "scope",
    keys: ["s"],
    title: "Switch the scope",
    run: async (app) => (await import("../dialogs/scopes.ts")).chooseScope(app),
  },
  {
    name: "send",
    keys: ["S"],
    title: "Send the review: approve or request changes. In a pull request, post it",
    label: "send review",
    short: "send",
    run: async (app) =>
      pullOf(app.review.scope) ? app.run("pr-push") : (await import("../dialogs/send.ts")).sendReview(app),
  },
  {
    name: "agents",
    keys: ["@"],
    givesWay: true,
    title: "List the agent sessions",
    run: async (app) => (await import("../dialogs/agents.ts")).listAgents(app),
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
    run: async (app) => (await import("../widgets/help.ts")).showHelp(app, "review"),
  },
];
