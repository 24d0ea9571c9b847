import { Failure } from "../../../shared/errors.ts";
import { LruCache } from "../../../shared/lru-cache.ts";
import type { Draft, FileDiff, FileEntry, Scope, Side } from "../../../shared/protocol/index.ts";
import type { LineMarks } from "../../../shared/reading/aids.ts";
import type { Narrowing } from "../../../shared/reading/narrowing.ts";
import { coalesced } from "../../../shared/serial-queue.ts";
import { isDetour } from "../../../shared/sides.ts";
import { plural } from "../../../shared/text/lines.ts";
import type { Rect } from "../../draw/painter.ts";
import type { LoadedFile } from "../../model/file-loader.ts";
import { sameScope } from "../../model/review.ts";
import { FileView, type FileViewHost, type ViewState } from "../layout/file-view.ts";
import { followViewState, type SavedView } from "../layout/follow.ts";
import { indexOfPosition } from "../layout/positions.ts";
import { type Step, StreamWindow } from "../layout/stream-window.ts";
import { loadMarkdown } from "../rows/card.ts";
import type { renderLines } from "../rows/rendered.ts";
import type { TextKind } from "../rows/text-kinds.ts";
import { AidLoader } from "./aid-loader.ts";
import type { Composer } from "./composer.ts";
import type { Needs } from "./context.ts";
import { Sidebar } from "./file-list.ts";
import { Neighbours } from "./neighbours.ts";
import { DiffStream } from "./stream.ts";

type Host = Needs<
  "client" | "review" | "viewer" | "run" | "keymap" | "config" | "redraw" | "afterFrame" | "report" | "overlays"
>;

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

/** Which file of the stream has the cursor, and how the stream is shown. */
export class Viewer implements FileViewHost {
  /** The active file. `fileView` shows it once it has loaded. */
  path: string | undefined;
  fileView: FileView | undefined;
  /** While a comment is typed, the code above it stays as it is. */
  composer: Composer | undefined;
  prefersSideBySide: boolean;
  readonly wraps: Record<TextKind, boolean>;
  /** Set while Markdown is read rendered. */
  renderMarkdown: typeof renderLines | undefined;
  foldsMoves = false;
  showsList = true;
  /** The text that is searched for. */
  query = "";
  /** The file list is above the diff, not beside it. */
  compact = false;
  area: Rect = { x: 0, y: 0, width: 80, height: 20 };
  /** Scopes shown before, by label, the latest last. This is the only way back to a patch that came from stdin. */
  readonly earlierScopes = new Map<string, Scope>();
  readonly stream: DiffStream;
  readonly sidebar: Sidebar;
  readonly neighbours: Neighbours;
  readonly aidLoader: AidLoader;
  readonly window: StreamWindow = new StreamWindow(this);
  /** The file that was opened last. Where the list is stacked, the stream starts there until it is scrolled up. */
  private openedPath: string | undefined;
  /** The active file, if it dropped out of the diff. It becomes active again if it returns before the next key. */
  private vanishedPath: string | undefined;
  /** Likewise for the cursor's line. Every line vanishes for a moment when an editor saves by emptying the file first. */
  private vanishedCursor: SavedView | undefined;
  private readonly placesLeft: (Destination & { scope: Scope })[] = [];
  private lastIndex = 0;
  private shownDrafts: readonly Draft[] = [];
  private readonly savedViews = new LruCache<SavedView>(VIEWS_KEPT);

  constructor(private readonly host: Host) {
    this.prefersSideBySide = host.config.layout === "side-by-side";
    this.wraps = { code: host.config.wrap === true, prose: host.config.wrap !== false };
    this.stream = new DiffStream(host, this);
    this.aidLoader = new AidLoader(host);
    this.sidebar = new Sidebar(host);
    this.neighbours = new Neighbours(host, this);
  }

  get height(): number {
    return this.area.height;
  }

  get fitsSideBySide(): boolean {
    return this.area.width >= NARROWEST_SIDE_BY_SIDE;
  }

  /** The scope to return to from a detour, such as "since my last look" or a turn. */
  get homeScope(): Scope {
    return [...this.earlierScopes.values()].findLast((scope) => !isDetour(scope)) ?? { kind: "worktree" };
  }

  get drafts(): readonly Draft[] {
    return this.host.review.drafts.filter((draft) => draft.id !== this.composer?.draftId);
  }

  get loading(): boolean {
    const { snapshot, entries } = this.host.review;
    return this.fileView ? this.path !== this.fileView.file.diff.path : !snapshot || entries.length > 0;
  }

  get canGoBack(): boolean {
    return this.placesLeft.length > 0;
  }

  marksOf({ diff }: LoadedFile): LineMarks {
    return this.host.review.aids.marksOf(diff);
  }

  heightOf(fileView: FileView, index: number): number {
    return this.stream.heightOf(fileView, index);
  }

  /** A file with only one side has the whole width. */
  isSideBySide({ diff: { status } }: LoadedFile): boolean {
    const oneSided = status === "added" || status === "untracked" || status === "deleted" || status === "unchanged";
    return this.prefersSideBySide && this.fitsSideBySide && !oneSided;
  }

  pathBeside(path: string, step: Step): string | undefined {
    const startsHere = this.compact && this.showsList && path === this.openedPath;
    return step < 0 && startsHere ? undefined : this.host.review.beside(path, step)?.path;
  }

  /** Lets the earlier files take the place of a list that is stacked above the active one. */
  openUpwards(): void {
    const { fileView } = this;
    const row = fileView?.viewport.rowOf(fileView.cursor);
    this.openedPath = undefined;
    if (row !== undefined) fileView?.viewport.place(fileView.cursor, row);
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
    this.layOutNeighbours();
    fileView?.update(fileView.file, viewState);
    fileView?.viewport.reveal(fileView.cursor);
    if (fileView) this.loadNeighboursSoon();
  }

  /** Makes a file the active one, with its start at the top of the screen if its cursor allows. */
  async open(path: string): Promise<FileView | undefined> {
    this.vanishedPath = undefined;
    this.host.review.visit(path);
    this.path = path;
    await this.sync();
    return this.fileView;
  }

  /** Puts the cursor on an item of any file that is laid out, and that item on a row of the screen. */
  activate(fileView: FileView, index: number, row: number): void {
    if (fileView !== this.fileView) {
      this.leave();
      Object.assign(this, { fileView, path: fileView.path });
      this.sync().catch(this.host.report);
    }
    fileView.cursor = index;
    fileView.viewport.place(index, row);
  }

  /** If the active file gets hidden, the cursor goes on to the next that is not. */
  async narrow(change: (narrowing: Narrowing) => void): Promise<void> {
    const { review } = this.host;
    const later = review.entries.slice(Math.max(0, review.indexOf(this.path)));
    review.narrow(change);
    this.path = (later.find(({ path }) => review.entry(path)) ?? review.entries[0])?.path;
    this.vanishedPath = undefined;
    await this.sync();
  }

  toggleFolder(folder: string): Promise<void> {
    return this.narrow((narrowing) => narrowing.toggleFolder(folder));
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

  async setScope(scope: Scope, { fromStart = false } = {}): Promise<void> {
    const { scope: left, snapshot } = this.host.review;
    await this.host.review.setScope(scope);
    if (snapshot) {
      this.earlierScopes.delete(snapshot.scopeLabel);
      this.earlierScopes.set(snapshot.scopeLabel, left);
    }
    this.window.views.clear();
    this.lastIndex = 0;
    if (fromStart) {
      this.leave();
      this.savedViews.clear();
      this.path = undefined;
      this.vanishedPath = undefined;
    }
    await this.aidLoader.loadIntro();
    await this.sync();
    this.vanishedPath = undefined;
    this.aidLoader.loadSoon();
  }

  /** For a commit or a turn, which is read from its message on. */
  openFromStart(scope: Scope): Promise<void> {
    return this.setScope(scope, { fromStart: true });
  }

  rememberPlace(): void {
    const { fileView } = this;
    if (fileView) this.placesLeft.push({ ...fileView.range, path: fileView.path, scope: this.host.review.scope });
  }

  async goBack(): Promise<void> {
    const place = this.placesLeft.pop();
    if (place && !sameScope(place.scope, this.host.review.scope)) await this.setScope(place.scope);
    if (place) await this.goTo(place);
  }

  /** Frees what the garbage collector cannot, before the person goes to another worktree. */
  release(): void {
    this.aidLoader.stop();
    this.stream.release();
  }

  /** Called on each input: the person has seen where the cursor is, so it no longer jumps back to what vanished. */
  acceptCursor(): void {
    this.vanishedCursor = undefined;
    this.vanishedPath = undefined;
  }

  /** Loads the active file as the review has it now, and redraws. */
  readonly sync = coalesced(async () => {
    if (this.composer) return;
    const entry = this.choose();
    this.path = entry?.path;
    if (entry) {
      await this.show(await this.load(entry));
      this.loadNeighboursSoon();
    } else {
      this.leave();
    }
    this.host.redraw();
  });

  async load(entry: FileEntry): Promise<LoadedFile> {
    const { review } = this.host;
    if (review.openThreads.has(entry.path)) this.unfoldGenerated(entry.path);
    const file = await review.files.load(review.scope, entry);
    if (file.threads.length) await loadMarkdown();
    return file;
  }

  /** A file that is not the active one, laid out as the person left it. */
  async viewOf(file: LoadedFile): Promise<FileView> {
    const known = this.window.views.get(file.diff.path);
    if (known?.file === file) return known;
    const left = this.savedViews.get(file.diff.path);
    const followed = left && (await followViewState(this.host.client, left, file.diff));
    const fileView = new FileView(this, file);
    if (followed) {
      fileView.cursor = indexOfPosition(fileView.items, followed.viewState.cursor);
      fileView.update(file, { ...followed.viewState, selectionStart: undefined });
    }
    return fileView;
  }

  private loadNeighboursSoon(): void {
    this.host.afterFrame(() => this.neighbours.update().catch(this.host.report));
  }

  private layOutNeighbours(): void {
    for (const each of this.window.views.values()) if (each !== this.fileView) each.update();
  }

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
    const viewState = fileView && (await this.follow(fileView, diff));
    const next = fileView ?? (await this.viewOf(file));
    if (this.composer || this.path !== diff.path) return;
    if (!Bun.deepEquals(this.shownDrafts, review.drafts)) this.layOutNeighbours();
    this.shownDrafts = review.drafts;
    if (renamed) this.window.views.delete(shown);
    this.window.views.set(diff.path, next);
    if (fileView) return fileView.update(file, viewState);
    this.leave();
    this.fileView = next;
    this.openedPath = diff.path;
    next.viewport.place(0, 0);
    if (next.viewport.rowOf(next.cursor) === undefined) next.jumpTo(next.cursor);
    else next.moveTo(next.cursor);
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
    this.fileView.selectionStart = undefined;
    // Its cursor is not the one that was saved.
    if (this.vanishedCursor) this.window.views.delete(diff.path);
    this.vanishedCursor = undefined;
    this.fileView = undefined;
  }
}
