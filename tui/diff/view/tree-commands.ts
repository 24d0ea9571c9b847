import type { Command } from "../../widgets/command.ts";
import type { TreeBrowser } from "./tree-browser.ts";

const onFile = (tree: TreeBrowser): boolean => tree.row?.kind === "file";

export const TREE_COMMANDS: readonly Command<TreeBrowser>[] = [
  {
    name: "tree-down",
    keys: ["j", "down"],
    title: "Next file or folder",
    label: "move",
    with: "tree-up",
    run: (tree) => tree.move(1),
  },
  { name: "tree-up", keys: ["k", "up"], title: "Previous file or folder", run: (tree) => tree.move(-1) },
  { name: "tree-page-down", keys: ["pagedown", "ctrl+d"], title: "Down a page", run: (tree) => tree.turnPage(1) },
  { name: "tree-page-up", keys: ["pageup", "ctrl+u"], title: "Up a page", run: (tree) => tree.turnPage(-1) },
  {
    name: "tree-open",
    keys: ["enter", "l", "right"],
    title: "Read the file",
    label: "read",
    when: onFile,
    run: (tree) => tree.choose(),
  },
  {
    name: "tree-fold",
    keys: ["enter", "l", "right"],
    title: "Fold or open the folder",
    label: "fold/open",
    when: (tree) => !onFile(tree),
    run: (tree) => tree.choose(),
  },
  {
    name: "tree-parent",
    keys: ["h", "left"],
    title: "Go to the folder above",
    label: "folder above",
    short: "folder",
    run: (tree) => tree.goToParent(),
  },
  {
    name: "tree-viewed",
    keys: ["space"],
    title: "Mark the file or the whole folder viewed, or take the marks away",
    label: "viewed",
    run: (tree) => tree.toggleViewed(),
  },
  {
    name: "tree-close",
    keys: ["escape", "B", "q"],
    title: "Back to the diff",
    label: "back",
    run: (tree) => tree.close(),
  },
];
