import type { Command } from "../widgets/command.ts";
import type { PostDialog } from "./post.ts";

/** Every other key writes the summary. */
export const POST_COMMANDS: readonly Command<PostDialog>[] = [
  {
    name: "post-confirm",
    keys: ["enter"],
    title: "Post what is ticked",
    label: "post",
    run: (dialog) => dialog.post(),
  },
  {
    name: "post-verdict",
    keys: ["tab"],
    title: "Go between comment, approve and request changes",
    label: "verdict",
    run: (dialog) => dialog.nextVerdict(),
  },
  {
    name: "post-down",
    keys: ["down"],
    title: "Show the next thing to post",
    label: "read",
    with: "post-up",
    run: (dialog) => dialog.move(1),
  },
  { name: "post-up", keys: ["up"], title: "Show the previous one", run: (dialog) => dialog.move(-1) },
  {
    name: "post-include",
    keys: ["ctrl+t"],
    title: "Include it, or leave it out",
    label: "tick",
    run: (dialog) => dialog.toggle(),
  },
  {
    name: "post-leave",
    keys: ["escape"],
    title: "Go back, and keep the summary",
    label: "back",
    run: (dialog) => dialog.close(),
  },
];
