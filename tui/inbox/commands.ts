import type { Command } from "../widgets/command.ts";
import type { InboxScreen } from "./screen.ts";

export const INBOX_COMMANDS: readonly Command<InboxScreen>[] = [
  {
    name: "inbox-down",
    keys: ["j", "down"],
    title: "Next worktree",
    label: "move",
    with: "inbox-up",
    run: (inbox) => inbox.move(1),
  },
  { name: "inbox-up", keys: ["k", "up"], title: "Previous worktree", run: (inbox) => inbox.move(-1) },
  {
    name: "inbox-page-down",
    keys: ["pagedown", "ctrl+d"],
    title: "A page down",
    run: (inbox) => inbox.move(inbox.pageLength),
  },
  {
    name: "inbox-page-up",
    keys: ["pageup", "ctrl+u"],
    title: "A page up",
    run: (inbox) => inbox.move(-inbox.pageLength),
  },
  { name: "inbox-first", keys: ["g", "home"], title: "First worktree", run: (inbox) => inbox.move(-Infinity) },
  { name: "inbox-last", keys: ["G", "end"], title: "Last worktree", run: (inbox) => inbox.move(Infinity) },
  { name: "inbox-open", keys: ["enter"], title: "Open its review here", label: "open", run: (inbox) => inbox.open() },
  {
    name: "inbox-next",
    keys: ["+"],
    title: "Open the one that has waited longest",
    label: "first that waits",
    short: "first",
    run: (inbox) => inbox.openFirst(),
  },
  {
    name: "inbox-narrow",
    keys: ["a"],
    title: "List all repositories, or only this one",
    label: "all or this repository",
    short: "all/this",
    run: (inbox) => inbox.toggleNarrowed(),
  },
  { name: "inbox-reload", keys: ["r"], title: "Read the list again", run: (inbox) => inbox.host.showInbox() },
  {
    name: "inbox-close",
    keys: ["q", "escape", "I"],
    title: "Leave the inbox",
    label: "leave",
    run: (inbox) => inbox.host.leaveInbox(),
  },
];
