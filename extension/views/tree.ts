import {
  commands,
  Disposable,
  EventEmitter,
  ThemeIcon,
  type TreeItem,
  TreeItemCollapsibleState,
  type TreeView,
  window,
} from "vscode";
import { visibleLine } from "../../shared/text/visible.ts";
import { paced } from "../pace.ts";
import { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";

/** A row of a view. Its menus' commands are given the row. */
export interface Row extends TreeItem {
  review?: Review;
  children?: Row[];
  parent?: Row;
}

/** One line that others chose, such as a path or a title. */
export const line = (text: string): string => visibleLine(text.trim().split(/\r?\n/, 1)[0]?.slice(0, 300) ?? "");

export function group(id: string, label: string, children: Row[], expanded = false): Row[] {
  const { Expanded, Collapsed } = TreeItemCollapsibleState;
  const description = `${children.length}`;
  return children.length === 0
    ? []
    : [{ id, label, description, children, collapsibleState: expanded ? Expanded : Collapsed }];
}

export function run(name: string, ...args: unknown[]): TreeItem["command"] {
  return { command: `lookover.${name}`, title: "", arguments: args };
}

function claimed(review: Review, rows: Row[], parent?: Row): Row[] {
  return rows.map((row) => {
    const own = { ...row, review, parent, id: row.id && `${review.worktree.root} ${row.id}`, children: undefined };
    return { ...own, children: row.children && claimed(review, row.children, own) };
  });
}

const flattened = (rows: Row[]): Row[] => rows.flatMap((row) => [row, ...flattened(row.children ?? [])]);

interface TreeContent {
  rows(review: Review): Row[];
  /** Shown beside the view's title, or beside the worktree's name where there are several. */
  summary?(review: Review): string;
  /** Shown above the rows. */
  message?(review: Review): string | undefined;
}

interface ReviewTree extends Disposable {
  view: TreeView<Row>;
  /** Draws the rows again even if they are the same. */
  reset(): void;
  /** Selects a row of a review and scrolls to it, if the view is on screen. */
  select(review: Review, rowId: string): Promise<void>;
}

/** A view with the rows of each review, under their worktrees' names if there are several. */
export function reviewTree(id: string, reviews: Reviews, content: TreeContent): ReviewTree {
  const changes = new EventEmitter<void>();
  const heading = (review: Review): Row => {
    const row: Row = {
      id: review.worktree.root,
      review,
      label: line(review.name),
      description: content.summary?.(review),
      tooltip: review.worktree.folder,
      iconPath: new ThemeIcon("repo"),
      contextValue: reviews.isVisited(review) ? "visited review" : "review",
      collapsibleState: TreeItemCollapsibleState.Expanded,
    };
    return { ...row, children: claimed(review, content.rows(review), row) };
  };
  const only = (): Review | undefined => (reviews.all.length === 1 ? reviews.all[0] : undefined);
  const roots = (review = only()): Row[] => (review ? claimed(review, content.rows(review)) : reviews.all.map(heading));
  const view = window.createTreeView<Row>(id, {
    manageCheckboxStateManually: true,
    treeDataProvider: {
      onDidChangeTreeData: changes.event,
      getTreeItem: (row) => row,
      getParent: (row) => row.parent,
      getChildren: (row) => (row ? row.children : roots()),
    },
  });
  let drawn = "";
  const redraw = paced(() => {
    const review = only();
    view.description = review && content.summary?.(review);
    const message = reviews.all.flatMap((one) => content.message?.(one) ?? []).join(" ") || undefined;
    if (message !== view.message) view.message = message;
    // While VS Code redraws a view it loses clicks on its rows, and it may pull the focus back to it.
    const rows = JSON.stringify(roots(), (key, value) =>
      key === "parent" ? undefined : value instanceof Review ? value.worktree.root : value,
    );
    if (rows === drawn) return;
    drawn = rows;
    changes.fire();
    // The manifest hides a view without rows, which leaves the room to the changes.
    const hasRows = reviews.all.some((one) => content.rows(one).length > 0);
    void commands.executeCommand("setContext", `${id}.hasRows`, hasRows);
  });
  function reset(): void {
    drawn = "";
    void redraw();
  }
  async function select(review: Review, rowId: string): Promise<void> {
    const wanted = `${review.worktree.root} ${rowId}`;
    if (!view.visible || view.selection[0]?.id === wanted) return;
    const row = flattened(roots()).find((one) => one.id === wanted);
    if (row) await view.reveal(row, { select: true, focus: false });
  }
  const all = Disposable.from(view, changes, reviews.onDidChange(redraw), reviews.onDidChangeList(reset));
  return { view, reset, select, dispose: () => all.dispose() };
}
