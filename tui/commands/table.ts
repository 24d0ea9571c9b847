// Importable without a terminal: the docs are generated from it. Commands load their heavy code when they run.
import type { Command, CommandGroup } from "./command.ts";
import { COMMENT_COMMANDS } from "./comment.ts";
import { MOVE_COMMANDS } from "./move.ts";
import { OPENING_GROUPS, OVERLAY_GROUPS } from "./overlays.ts";
import { COMPOSER_COMMANDS } from "./typing.ts";
import { LEAVE_COMMANDS, REVIEWING_COMMANDS, VIEW_COMMANDS } from "./view.ts";

/** The commands of the review itself, by area, in the order that help shows them. */
const REVIEW_GROUPS: { title: string; commands: readonly Command[] }[] = [
  { title: "Move", commands: MOVE_COMMANDS },
  { title: "Comment", commands: COMMENT_COMMANDS },
  { title: "Review", commands: REVIEWING_COMMANDS },
  { title: "View", commands: VIEW_COMMANDS },
  ...OPENING_GROUPS,
  { title: "Leave", commands: LEAVE_COMMANDS },
];

export const REVIEW_COMMANDS: readonly Command[] = REVIEW_GROUPS.flatMap((group) => group.commands);

export const COMMAND_GROUPS: readonly CommandGroup[] = [
  ...REVIEW_GROUPS.map((group) => ({ ...group, context: "review" })),
  { title: "While typing a comment", context: "comment", commands: COMPOSER_COMMANDS },
  ...OVERLAY_GROUPS,
];
