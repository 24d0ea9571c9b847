import type { Command } from "./command.ts";
import type { Picker } from "./picker.ts";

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
