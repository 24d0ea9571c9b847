import { type TreeRow, treeIndexOf } from "../../../shared/reading/file-tree.ts";
import { plural } from "../../../shared/text/lines.ts";
import type { Painter, Rect } from "../../draw/painter.ts";
import { clamp } from "../../draw/text.ts";
import type { Key } from "../../terminal/keys.ts";
import type { Hint, Mouse, Overlay } from "../../terminal/overlay.ts";
import type { Needs } from "./context.ts";
import { markViewed } from "./marking.ts";
import { TREE_COMMANDS } from "./tree-commands.ts";

type Host = Needs<"client" | "review" | "viewer" | "keymap" | "flash" | "close">;

/** Gives the keyboard to the file list. Where that is not beside the diff, it takes the diff's place meanwhile. */
export class TreeBrowser implements Overlay {
  /** The folder whose unseen files the person was just warned of. */
  private warnedOf: string | undefined;
  private lastIndex = 0;

  constructor(private readonly host: Host) {
    host.viewer.sidebar.pointed = host.viewer.path ?? host.review.tree[0]?.path;
  }

  get leavesDiffInView(): boolean {
    return this.host.viewer.area.x > 0;
  }

  get row(): TreeRow | undefined {
    return this.host.review.tree[this.index];
  }

  /** When its row goes, the cursor stays at that place of the list. */
  private get index(): number {
    const { review, viewer } = this.host;
    const found = treeIndexOf(review.tree, viewer.sidebar.pointed);
    this.lastIndex = found < 0 ? Math.min(this.lastIndex, review.tree.length - 1) : found;
    return this.lastIndex;
  }

  move(rows: number): unknown {
    const { review, viewer } = this.host;
    const row = review.tree[clamp(this.index + rows, 0, review.tree.length - 1)];
    viewer.sidebar.pointed = row?.path;
    return row?.kind === "file" && viewer.open(row.path);
  }

  turnPage(step: 1 | -1): unknown {
    return this.move(step * (this.host.viewer.height - 2));
  }

  choose(): unknown {
    const { row, host } = this;
    if (row && row.kind !== "file") return host.viewer.toggleFolder(row.path);
    this.close();
    return row && host.viewer.open(row.path);
  }

  goToParent(): void {
    const { row, index, host } = this;
    const parent = host.review.tree.slice(0, index).findLast(({ depth }) => depth < (row?.depth ?? 0));
    if (parent) host.viewer.sidebar.pointed = parent.path;
  }

  /** Files that were never on the screen are marked only at a second press. */
  async toggleViewed(): Promise<void> {
    const { row, host } = this;
    const { review, keymap } = host;
    const changed = row?.files.filter(({ status }) => status !== "unchanged") ?? [];
    const unviewed = changed.filter(({ viewed }) => !viewed);
    const unseen = unviewed.filter((file) => !review.shown.has(review.scope, file));
    if (unseen.length && this.warnedOf !== row?.path) {
      this.warnedOf = row?.path;
      const again = `${keymap.press("tree-viewed")} again marks`;
      return host.flash(`${plural(unseen.length, "file")} here not shown yet. ${again} all the same.`, "warning");
    }
    this.warnedOf = undefined;
    await markViewed(host, unviewed.length ? unviewed : changed, unviewed.length > 0);
    await host.viewer.sync();
  }

  close(): void {
    this.host.close(this);
  }

  closed(): void {
    this.host.viewer.sidebar.pointed = undefined;
  }

  key({ name }: Key): unknown {
    const command = this.host.keymap.find(TREE_COMMANDS, name, this);
    if (command?.name !== "tree-viewed") this.warnedOf = undefined;
    return command?.run(this);
  }

  mouse({ kind }: Mouse): unknown {
    if (kind === "press") return this.close();
    return (kind === "wheel-up" || kind === "wheel-down") && this.move(kind === "wheel-up" ? -1 : 1);
  }

  hints(): Hint[] {
    return this.host.keymap.hints(TREE_COMMANDS, this);
  }

  draw(painter: Painter, area: Rect): void {
    const { sidebar, area: diff } = this.host.viewer;
    sidebar.pointed = this.row?.path;
    sidebar.draw(painter, { ...area, width: diff.x || area.width });
  }
}
