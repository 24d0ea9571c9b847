import type { Command } from "../../widgets/command.ts";
import type { Composer } from "./composer.ts";

export const COMPOSER_COMMANDS: readonly Command<Composer>[] = [
  { name: "save-comment", keys: ["enter"], title: "Save the comment", label: "save", run: (card) => card.save() },
  {
    name: "save-and-send",
    keys: ["ctrl+n"],
    givesWay: true,
    title: "Save the comment and send it now, which wakes an idle agent",
    label: "send now",
    short: "now",
    run: (card) => card.save("now"),
  },
  {
    name: "save-and-hold",
    keys: ["ctrl+l"],
    givesWay: true,
    title: "Save the comment and hold it until the review is sent",
    label: "hold",
    run: (card) => card.save("on-send"),
  },
  {
    name: "comment-new-line",
    keys: ["ctrl+j", "alt+enter", "shift+enter"],
    title: "Start a new line",
    label: "new line",
    run: (card) => card.field.paste("\n"),
  },
  {
    name: "suggest",
    keys: ["ctrl+s"],
    title: "Suggest a replacement for the commented lines",
    label: "suggest a change",
    short: "suggest",
    when: (card) => card.options.quote.length > 0,
    run: (card) => card.suggest(),
  },
  {
    name: "comment-in-editor",
    keys: ["ctrl+o"],
    title: "Write the comment in $EDITOR",
    label: "$EDITOR",
    run: (card) => card.editOutside(),
  },
  {
    name: "leave-comment",
    keys: ["escape"],
    title: "Stop typing, and keep the text as a draft",
    label: "keep as draft",
    short: "leave",
    run: (card) => card.leave(),
  },
];
