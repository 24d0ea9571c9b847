import { Failure } from "../../../shared/errors.ts";
import { LruCache } from "../../../shared/lru-cache.ts";
import type { Draft, FileDiff, FileEntry, Scope, Side } from "../../../shared/protocol/index.ts";
import { coalesced } from "../../../shared/serial-queue.ts";
import { plural } from "../../../shared/text/lines.ts";
import type { Rect } from "../../draw/painter.ts";
import type { LoadedFile } from "../../model/files.ts";
import { followMarks, type Place } from "../layout/follow.ts";
import { type Marks, Pane, type PaneHost } from "../layout/pane.ts";
import { indexOfSpot } from "../layout/spots.ts";
import { loadMarkdown } from "../rows/card.ts";
import type { Composer } from "./composer.ts";
import type { Needs } from "./context.ts";
import { Stream } from "./stream.ts";

type Host = Needs<"client" | "review" | "viewer" | "run" | "keymap" | "config" | "redraw" | "afterFrame">;

const NARROWEST_SIDE_BY_SIDE = 80;
const PLACES_KEPT = 200;
/** How often a cursor that moves while it is being followed to a new text is followed again. */
const FOLLOW_TRIES = 3;

export interface Destination {
  path: string;
  line?: number;
  side?: Side;
  block?: number;
}

/** Which file is on the screen, and how it is shown. */
export class Viewer implements PaneHost {
  /** The active file. `pane` shows it once it has loaded. */
  path: string | undefined;
  pane: Pane | undefined;
  /** While a comment is typed, the code above it stays as it is. */
  composer: Composer | undefined;
  wantsSideBySide: boolean;
  wrap: boolean;
  showsList = true;
  /** The text that is searched for. */
  query = "";
  /** The file list is above the diff, not beside it. */
  compact = false;
  area: Rect = { x: 0, y: 0, width: 80, height: 20 };
  /** The scopes that were left, by their labels, the latest last. A patch from stdin could not be had again otherwise. */
  readonly earlierScopes = new Map<string, Scope>();
  readonly stream: Stream;
  /** A file that left the diff under the cursor. The cursor returns with it, unless the person has moved on. */
  private displaced: string | undefined;
  /** The same for a line that left the file, as all do for a moment when an editor empties or deletes it to save it. */
  private lost: Place | undefined;
  private lastIndex = 0;
  private shownDrafts: readonly Draft[] = [];
  private readonly places = new LruCache<Place>(PLACES_KEPT);

  constructor(private readonly host: Host) {
    this.wantsSideBySide = host.config.layout === "side-by-side";
    this.wrap = host.config.wrap;
    this.stream = new Stream(host, this);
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
    return this.wantsSideBySide && this.fitsSideBySide && !oneSided;
  }

  /** Where the person was before they asked what has changed since. */
  get homeScope(): Scope {
    const isHome = ({ kind }: Scope): boolean => kind !== "since-look" && kind !== "since-plan";
    return [...this.earlierScopes.values()].findLast(isHome) ?? { kind: "worktree" };
  }

  get drafts(): readonly Draft[] {
    return this.host.review.drafts.filter((draft) => draft.id !== this.composer?.draftId);
  }

  get loading(): boolean {
    const { snapshot, entries } = this.host.review;
    return this.pane ? this.path !== this.pane.file.diff.path : !snapshot || entries.length > 0;
  }

  heightOf(pane: Pane, index: number): number {
    return this.stream.heightOf(pane, index);
  }

  resize(area: Rect, compact: boolean): void {
    if (compact === this.compact && Bun.deepEquals(area, this.area)) return;
    this.rearrange(() => Object.assign(this, { area, compact }));
  }

  /** Changes how the diff is shown, and keeps the cursor on its code. */
  rearrange(change: () => void): void {
    const { pane } = this;
    const marks = pane?.marks;
    change();
    pane?.update(pane.file, marks);
    pane?.viewport.reveal(pane.cursor);
  }

  async open(path: string): Promise<Pane | undefined> {
    this.displaced = undefined;
    this.host.review.visit(path);
    this.path = path;
    await this.sync();
    return this.pane;
  }

  async goTo({ path, line, side = "new", block }: Destination): Promise<void> {
    const { review } = this.host;
    // A path that names no file is refused before it is listed.
    if (!review.entry(path)) await review.files.diff(review.scope, path);
    if (line !== undefined || block !== undefined) this.unfoldGenerated(path);
    const pane = await this.open(path);
    if (!pane) return;
    pane.anchor = undefined;
    if (line !== undefined && !pane.goToLine(side, line)) {
      const lines = plural(pane.file.texts[side]?.length ?? 0, "line");
      const why = pane.file.diff.partial ? "the patch does not hold it" : `its ${side} side has ${lines}`;
      throw new Failure("invalid", `${path} has no ${side} line ${line}: ${why}`);
    }
    if (line !== undefined || block === undefined) return;
    const start = pane.seek(0, 1, (item) => item.kind === "fold" && item.block?.index === block);
    if (start !== undefined) pane.jumpTo(start);
  }

  /** Puts the cursor on a message or a draft. Returns false if this scope does not show it. */
  async goToCard(path: string, id: string): Promise<boolean> {
    this.unfoldGenerated(path);
    const pane = await this.open(path);
    if (!pane) return false;
    pane.anchor = undefined;
    pane.jumpTo(indexOfSpot(pane.items, { kind: "message", side: "new", id }));
    return pane.item.kind === "message" || pane.item.kind === "draft";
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
    this.displaced = undefined;
  }

  /** The person did something, so the cursor is where they want it. */
  settle(): void {
    this.lost = undefined;
    this.displaced = undefined;
  }

  /** Brings the screen level with the review. */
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
    let entry = review.entry(this.displaced) ?? review.entry(this.path);
    entry ??= this.path === undefined ? undefined : entries.find((file) => file.oldPath === this.path);
    if (entry?.path === this.displaced) this.displaced = undefined;
    if (!entry) this.displaced ??= this.path;
    entry ??= entries[Math.min(this.lastIndex, entries.length - 1)];
    this.lastIndex = Math.max(0, review.indexOf(entry?.path));
    return entry;
  }

  private async show(file: LoadedFile): Promise<void> {
    const { review } = this.host;
    const { diff } = file;
    const shown = this.pane?.file.diff.path;
    const renamed = shown !== undefined && shown === diff.oldPath && !review.entry(shown);
    const pane = shown === diff.path || renamed ? this.pane : undefined;
    if (pane?.file === file && this.shownDrafts === review.drafts) return;
    const left = this.places.get(diff.path);
    const marks = pane
      ? await this.follow(pane, diff)
      : left && (await followMarks(this.host.client, left, diff)).marks;
    if (this.composer || this.path !== diff.path) return;
    this.shownDrafts = review.drafts;
    if (pane) return pane.update(file, marks);
    this.leave();
    this.pane = new Pane(this, file);
    if (marks) {
      this.pane.cursor = indexOfSpot(this.pane.items, marks.cursor);
      this.pane.update(file, { ...marks, anchor: undefined });
    } else this.pane.moveTo(this.pane.cursor);
  }

  private async follow(pane: Pane, to: FileDiff): Promise<Marks> {
    const { client } = this.host;
    const back = this.lost && (await followMarks(client, this.lost, to));
    if (back?.exact && this.lost) {
      this.lost = undefined;
      return back.marks;
    }
    for (let tries = 1; ; tries++) {
      const from = { diff: pane.file.diff, marks: pane.marks };
      const { marks, exact } = await followMarks(client, from, to);
      if (tries < FOLLOW_TRIES && !Bun.deepEquals(from.marks, pane.marks)) continue;
      if (!exact) this.lost ??= from;
      return marks;
    }
  }

  private leave(): void {
    if (!this.pane) return;
    const { diff, marks } = this.lost ?? { diff: this.pane.file.diff, marks: this.pane.marks };
    this.places.set(diff.path, { diff: { ...diff, blocks: [] }, marks });
    this.lost = undefined;
    this.pane = undefined;
  }

  private prefetch(): void {
    const { review } = this.host;
    for (const step of [1, -1]) {
      const entry = review.entries[this.lastIndex + step];
      if (entry) void review.files.load(review.scope, entry).then((file) => this.stream.syntax.prepare(file));
    }
  }
}
