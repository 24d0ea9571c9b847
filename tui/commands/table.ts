// Importable without a terminal: the docs are generated from it. Commands load their heavy code when they run.
import type { Command, CommandGroup } from "./command.ts";

/** The commands of the review itself, by area, in the order that help shows them. */
const REVIEW_GROUPS: { title: string; commands: readonly Command[] }[] = [
  {
    title: "Leave",
    commands: [
      { name: "quit", keys: ["q", "escape"], title: "Leave the review", label: "quit", run: (app) => app.quit() },
    ],
  },
];

export const REVIEW_COMMANDS: readonly Command[] = REVIEW_GROUPS.flatMap((group) => group.commands);

export const COMMAND_GROUPS: readonly CommandGroup[] = [
  ...REVIEW_GROUPS.map((group) => ({ ...group, context: "review" })),
];
