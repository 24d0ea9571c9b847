import { Failure } from "../../../shared/errors.ts";
import { LruCache } from "../../../shared/lru-cache.ts";
import type { Draft, FileDiff, FileEntry, Scope, Side } from "../../../shared/protocol/index.ts";
import { coalesced } from "../../../shared/serial-queue.ts";
import { plural } from "../../../shared/text/lines.ts";
import type { Rect } from "../../draw/painter.ts";
import type { LoadedFile } from "../../model/file-loader.ts";
import { FileView, type FileViewHost, type ViewState } from "../layout/file-view.ts";
import { followViewState, type SavedView } from "../layout/follow.ts";
import { indexOfPosition } from "../layout/positions.ts";
import { loadMarkdown } from "../rows/card.ts";
import type { Composer } from "./composer.ts";
import type { Needs } from "./context.ts";
import { DiffStream } from "./stream.ts";

type Host = Needs<"client" | "review" | "viewer" | "run" | "keymap" | "config" | "redraw" | "afterFrame">;

const NARROWEST_SIDE_BY_SIDE = 80;
const VIEWS_KEPT = 200;
/** Mapping the cursor to an edited file takes a request. If the person moves it meanwhile, it is mapped again this often. */
const FOLLOW_TRIES = 3;

export interface Destination {
  path: string;
  line?: number;
  side?: Side;
  block?: number;
}

/** Which file is on the screen, and how it is shown. */
export class Viewer implements FileViewHost {
  /** The active file. `fileView` shows it once it has loaded. */
  path: string | undefined;
  fileView: FileView | undefined;
  /** While a comment is typed, the code above it stays as it is. */
  composer: Composer | undefined;
  prefersSideBySide: boolean;
  wrap: boolean;
  showsList = true;
  /** The text that is searched for. */
  query = "";
  /** The file list is above the diff, not beside it. */
  compact = false;
  area: Rect = { x: 0, y: 0, width: 80, height: 20 };
  /** Scopes shown before, by label, the latest last. This is the only way back to a patch that came from stdin. */
  readonly earlierScopes = new Map<string, Scope>();
  readonly stream: DiffStream;
  /** The active file, if it dropped out of the diff. It becomes active again if it returns before the next key. */
  private vanishedPath: string | undefined;
  /** Likewise for the cursor's line. Every line vanishes for a moment when an editor saves by emptying the file first. */
  private vanishedCursor: SavedView | undefined;
  private lastIndex = 0;
  private shownDrafts: readonly Draft[] = [];
  private readonly savedViews = new LruCache<SavedView>(VIEWS_KEPT);

  constructor(private readonly host: Host) {
    this.prefersSideBySide = host.config.layout === "side-by-side";
    this.wrap = host.config.wrap;
    this.stream = new DiffStream(host, this);
  }

  get height(): number {
    return this.area.height;
  }

  get fitsSideBySide(): boolean {
    return this.area.width >= NARROWEST_SIDE_BY_SIDE;
  }

  /** A file with only one side has the whole width. */
  get sideBySide(): boolean {
    const status = this.host.review.entry(this.path)?.status;
    const oneSided = status === "added" || status === "untracked" || status === "deleted" || status === "unchanged";
    return this.prefersSideBySide && this.fitsSideBySide && !oneSided;
  }

  /** The scope to return to from "since my last look" or "since the plan". */
  get homeScope(): Scope {
    const isHome = ({ kind }: Scope): boolean => kind !== "since-look" && kind !== "since-plan";
    return [...this.earlierScopes.values()].findLast(isHome) ?? { kind: "worktree" };
  }

  get drafts(): readonly Draft[] {
    return this.host.review.drafts.filter((draft) => draft.id !== this.composer?.draftId);
  }

  get loading(): boolean {
    const { snapshot, entries } = this.host.review;
    return this.fileView ? this.path !== this.fileView.file.diff.path : !snapshot || entries.length > 0;
  }

  heightOf(fileView: FileView, index: number): number {
    return this.stream.heightOf(fileView, index);
  }

  resize(area: Rect, compact: boolean): void {
    if (compact === this.compact && Bun.deepEquals(area, this.area)) return;
    this.rearrange(() => Object.assign(this, { area, compact }));
  }

  /** Changes how the diff is shown, and keeps the cursor on its code. */
  rearrange(change: () => void): void {
    const { fileView } = this;
    const viewState = fileView?.viewState;
    change();
    fileView?.update(fileView.file, viewState);
    fileView?.viewport.reveal(fileView.cursor);
  }

  async open(path: string): Promise<FileView | undefined> {
    this.vanishedPath = undefined;
    this.host.review.visit(path);
    this.path = path;
    await this.sync();
    return this.fileView;
  }

  async goTo({ path, line, side = "new", block }: Destination): Promise<void> {
    const { review } = this.host;
    // A path that names no file is refused before it is listed.
    if (!review.entry(path)) await review.files.diff(review.scope, path);
    if (line !== undefined || block !== undefined) this.unfoldGenerated(path);
    const fileView = await this.open(path);
    if (!fileView) return;
    fileView.selectionStart = undefined;
    if (line !== undefined && !fileView.goToLine(side, line)) {
      const lines = plural(fileView.file.texts[side]?.length ?? 0, "line");
      const why = fileView.file.diff.partial ? "the patch does not hold it" : `its ${side} side has ${lines}`;
      throw new Failure("invalid", `${path} has no ${side} line ${line}: ${why}`);
    }
    if (line !== undefined || block === undefined) return;
    const start = fileView.findItem(0, 1, (item) => item.kind === "fold" && item.block?.index === block);
    if (start !== undefined) fileView.jumpTo(start);
  }

  /** Puts the cursor on a message or a draft. Returns false if this scope does not show it. */
  async goToCard(path: string, id: string): Promise<boolean> {
    this.unfoldGenerated(path);
    const fileView = await this.open(path);
    if (!fileView) return false;
    fileView.selectionStart = undefined;
    fileView.jumpTo(indexOfPosition(fileView.items, { kind: "message", side: "new", id }));
    return fileView.item.kind === "message" || fileView.item.kind === "draft";
  }

  async setScope(scope: Scope): Promise<void> {
    const { scope: left, snapshot } = this.host.review;
    await this.host.review.setScope(scope);
    if (snapshot) {
      this.earlierScopes.delete(snapshot.scopeLabel);
      this.earlierScopes.set(snapshot.scopeLabel, left);
    }
    this.lastIndex = 0;
    await this.sync();
    this.vanishedPath = undefined;
  }

  /** Called on each input: the person has seen where the cursor is, so it no longer jumps back to what vanished. */
  acceptCursor(): void {
    this.vanishedCursor = undefined;
    this.vanishedPath = undefined;
  }

  /** Loads the active file as the review has it now, and redraws. */
  readonly sync = coalesced(async () => {
    const { review } = this.host;
    if (this.composer) return;
    const entry = this.choose();
    this.path = entry?.path;
    if (entry) {
      if (review.openThreads.has(entry.path)) this.unfoldGenerated(entry.path);
      const file = await review.files.load(review.scope, entry);
      if (file.threads.length) await loadMarkdown();
      await this.show(file);
      this.host.afterFrame(() => this.prefetch());
    } else {
      this.leave();
    }
    this.host.redraw();
  });

  private unfoldGenerated(path: string): void {
    const { review } = this.host;
    if (review.entry(path)?.generated) review.files.unfolded.add(path);
  }

  /** The active file, or what takes its place: itself under a new name, or its neighbour. */
  private choose(): FileEntry | undefined {
    const { review } = this.host;
    const { entries } = review;
    let entry = review.entry(this.vanishedPath) ?? review.entry(this.path);
    entry ??= this.path === undefined ? undefined : entries.find((file) => file.oldPath === this.path);
    if (entry?.path === this.vanishedPath) this.vanishedPath = undefined;
    if (!entry) this.vanishedPath ??= this.path;
    entry ??= entries[Math.min(this.lastIndex, entries.length - 1)];
    this.lastIndex = Math.max(0, review.indexOf(entry?.path));
    return entry;
  }

  private async show(file: LoadedFile): Promise<void> {
    const { review } = this.host;
    const { diff } = file;
    const shown = this.fileView?.file.diff.path;
    const renamed = shown !== undefined && shown === diff.oldPath && !review.entry(shown);
    const fileView = shown === diff.path || renamed ? this.fileView : undefined;
    if (fileView?.file === file && this.shownDrafts === review.drafts) return;
    const left = this.savedViews.get(diff.path);
    const viewState = fileView
      ? await this.follow(fileView, diff)
      : left && (await followViewState(this.host.client, left, diff)).viewState;
    if (this.composer || this.path !== diff.path) return;
    this.shownDrafts = review.drafts;
    if (fileView) return fileView.update(file, viewState);
    this.leave();
    this.fileView = new FileView(this, file);
    if (viewState) {
      this.fileView.cursor = indexOfPosition(this.fileView.items, viewState.cursor);
      this.fileView.update(file, { ...viewState, selectionStart: undefined });
    } else this.fileView.moveTo(this.fileView.cursor);
  }

  private async follow(fileView: FileView, to: FileDiff): Promise<ViewState> {
    const { client } = this.host;
    const back = this.vanishedCursor && (await followViewState(client, this.vanishedCursor, to));
    if (back?.exact && this.vanishedCursor) {
      this.vanishedCursor = undefined;
      return back.viewState;
    }
    for (let tries = 1; ; tries++) {
      const from = { diff: fileView.file.diff, viewState: fileView.viewState };
      const { viewState, exact } = await followViewState(client, from, to);
      if (tries < FOLLOW_TRIES && !Bun.deepEquals(from.viewState, fileView.viewState)) continue;
      if (!exact) this.vanishedCursor ??= from;
      return viewState;
    }
  }

  private leave(): void {
    if (!this.fileView) return;
    const { diff, viewState } = this.vanishedCursor ?? {
      diff: this.fileView.file.diff,
      viewState: this.fileView.viewState,
    };
    this.savedViews.set(diff.path, { diff: { ...diff, blocks: [] }, viewState });
    this.vanishedCursor = undefined;
    this.fileView = undefined;
  }

  private prefetch(): void {
    const { review } = this.host;
    for (const step of [1, -1]) {
      const entry = review.entries[this.lastIndex + step];
      if (entry) void review.files.load(review.scope, entry).then((file) => this.stream.syntax.prepare(file));
    }
  }
}
