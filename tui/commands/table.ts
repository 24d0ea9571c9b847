// Importable without a terminal: the docs are generated from it. Commands load their heavy code when they run.

import { POST_COMMANDS } from "../dialogs/post-commands.ts";
import { SEND_COMMANDS } from "../dialogs/send-commands.ts";
import { COMPOSER_COMMANDS } from "../diff/view/composer-commands.ts";
import { TREE_COMMANDS } from "../diff/view/tree-commands.ts";
import { INBOX_COMMANDS } from "../inbox/commands.ts";
import { FIELD_COMMANDS, MODAL_COMMANDS } from "../plan/commands.ts";
import type { Command, CommandGroup } from "../widgets/command.ts";
import { LIST_COMMANDS } from "../widgets/picker-commands.ts";
import type { App } from "./app.ts";
import { COMMENT_COMMANDS } from "./comment.ts";
import { DIALOG_COMMANDS } from "./dialogs.ts";
import { MOVE_COMMANDS } from "./move.ts";
import { NARROW_COMMANDS } from "./narrow.ts";
import { PLAN_COMMANDS } from "./plans.ts";
import { PULL_COMMANDS } from "./pulls.ts";
import { AID_COMMANDS } from "./read.ts";
import { ROUND_COMMANDS } from "./round.ts";
import { LEAVE_COMMANDS, REVIEWING_COMMANDS, VIEW_COMMANDS } from "./view.ts";
import { WORKTREE_COMMANDS } from "./worktrees.ts";

/** The commands of the review itself, by area, in the order that help shows them. */
const REVIEW_GROUPS: { title: string; commands: readonly Command<App>[] }[] = [
  { title: "Move", commands: MOVE_COMMANDS },
  // Before "Comment", so that in a round its key confirms a thread.
  { title: "The round", commands: ROUND_COMMANDS },
  { title: "Comment", commands: COMMENT_COMMANDS },
  { title: "Review", commands: REVIEWING_COMMANDS },
  { title: "Read a large change", commands: AID_COMMANDS },
  { title: "View", commands: VIEW_COMMANDS },
  { title: "Narrow", commands: NARROW_COMMANDS },
  { title: "Find and send", commands: DIALOG_COMMANDS },
  { title: "Plans", commands: PLAN_COMMANDS },
  { title: "Pull requests", commands: PULL_COMMANDS },
  { title: "Other worktrees", commands: WORKTREE_COMMANDS },
  { title: "Leave", commands: LEAVE_COMMANDS },
];

export const REVIEW_COMMANDS: readonly Command<App>[] = REVIEW_GROUPS.flatMap((group) => group.commands);

export const COMMAND_GROUPS: readonly CommandGroup[] = [
  ...REVIEW_GROUPS.map((group) => ({ ...group, context: "review" })),
  { title: "While typing a comment", context: "comment", commands: COMPOSER_COMMANDS },
  { title: "In a plan", context: "plan", commands: MODAL_COMMANDS },
  { title: "Typing in a plan", context: "plan-field", commands: FIELD_COMMANDS },
  { title: "In the file tree", context: "tree", commands: TREE_COMMANDS },
  { title: "In the inbox", context: "inbox", commands: INBOX_COMMANDS },
  { title: "In a list", context: "list", commands: LIST_COMMANDS },
  { title: "Sending the review", context: "send", commands: SEND_COMMANDS },
  { title: "Posting to a pull request", context: "post", commands: POST_COMMANDS },
];
