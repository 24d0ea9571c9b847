import { Failure, nothingIfGone } from "../../../shared/errors.ts";
import type { Summary } from "../../../shared/inbox/summary.ts";
import type { Draft, Placement, Result, Scope, Thread, ValidParams } from "../../../shared/protocol/index.ts";
import { pullOf } from "../../../shared/sides.ts";
import { splitLines } from "../../../shared/text/lines.ts";
import type { Core } from "../../core.ts";
import { Signal } from "../../signal.ts";
import type { ReviewChange } from "../../sources/common/source.ts";
import { type FollowedLine, followMatched } from "../anchor/follow.ts";
import type { Diffs } from "../diff/diffs.ts";
import type { ViewedMarks } from "../viewed/viewed-marks.ts";
import { type Anchor, shownRange } from "./anchor.ts";
import { AnchorTracker, type Tracked } from "./anchor-tracker.ts";
import { Anchoring } from "./anchoring.ts";
import { Archive } from "./archive.ts";
import { forAgents } from "./audience.ts";
import { CachedReader } from "./cached-reader.ts";
import { goingAlong } from "./carrying.ts";
import { Deliveries, type Recipient, type Unheard, type Wording } from "./deliveries.ts";
import { Drafts } from "./drafts.ts";
import { FingerprintCache } from "./fingerprint-cache.ts";
import { ForgeLinks } from "./forge-links.ts";
import { MoveTracker } from "./move-tracker.ts";
import { placementOf } from "./placement.ts";
import { Records, threadId, threadNumber, unknownComment } from "./records.ts";
import { RenameTracker } from "./rename-tracker.ts";
import { type AnchorContext, anchorInItsFile, locateIn, resolveAnchor } from "./resolved-anchor.ts";
import { Writes } from "./writes.ts";

function byPlace(a: Tracked, b: Tracked): number {
  const [one, other] = [a.current, b.current];
  if (one.path !== other.path) return one.path < other.path ? -1 : 1;
  return (one.range?.line ?? 0) - (other.range?.line ?? 0) || a.number - b.number;
}

interface ThreadFilter {
  path?: string;
  includeArchived?: boolean;
  review?: string;
  /** A pull request has threads of its own. */
  scope?: Scope;
}

/** The review's comments. */
export class Threads {
  readonly changed = new Signal<{ paths?: string[] }>();
  readonly writes: Writes;
  readonly drafts: Drafts;
  readonly records: Records;
  readonly links: ForgeLinks;
  readonly anchoring: Anchoring;
  readonly deliveries: Deliveries;
  private readonly fingerprints: FingerprintCache;
  private readonly renames: RenameTracker;
  private readonly archive: Archive;
  private readonly tracker: AnchorTracker;

  constructor(
    private readonly core: Core,
    private readonly diffs: Diffs,
    viewed: ViewedMarks,
  ) {
    const { db } = core.store;
    this.records = new Records(db);
    this.links = new ForgeLinks(db);
    this.deliveries = new Deliveries(db);
    this.drafts = new Drafts(db);
    this.fingerprints = new FingerprintCache(db, diffs.texts);
    this.renames = new RenameTracker(db, this.fingerprints, new MoveTracker(db, this.fingerprints));
    this.archive = new Archive(core, this.records, viewed);
    this.tracker = new AnchorTracker(core, diffs, {
      records: this.records,
      fingerprints: this.fingerprints,
      renames: this.renames,
      archive: this.archive,
    });
    this.anchoring = new Anchoring(this.fingerprints, this.renames);
    this.writes = new Writes(core, this, this.records, this.anchoring);
    this.changed.listen((change) => core.peers.broadcast("thread/changed", change));
    this.tracker.moved.listen((paths) => this.changed.emit({ paths }));
    core.worktree.reviewChanged.listen((change) => this.carry(change));
    core.worktree.changed.listen(({ paths }) => {
      this.tracker.invalidate(paths);
      return this.tracker.resolveAll();
    });
  }

  /** Checks git and the commented files now. */
  async refresh(): Promise<void> {
    await this.core.worktree.refresh();
    this.tracker.checkFiles();
  }

  /** A review's threads, as of the last check of git. By default, the current one's. */
  async list({ path, includeArchived, review, scope }: ThreadFilter = {}): Promise<Thread[]> {
    const tracked = await this.trackedIn(scope);
    const { review: current } = this.core.worktree;
    if (review && review !== current && !this.core.worktree.reviews.byId(review))
      throw new Failure("not-found", `this worktree has no review ${review}; \`lookover reviews\` lists them`);
    const isCurrent = (review ?? current) === current;
    const others = [
      ...(review && !isCurrent ? this.records.numbersOn(review) : []),
      ...(includeArchived && !pullOf(scope) ? this.records.archivedIn(review ?? current) : []),
    ];
    const all = [...(isCurrent ? tracked : []), ...(await this.resolveOnce(others))];
    return this.present(all.filter(({ current }) => path === undefined || current.path === path));
  }

  /** One thread, also of the archive or of another review. */
  async get(number: number): Promise<Thread> {
    const tracked = (await this.tracker.resolveAll()).find((known) => known.number === number);
    const [thread] = this.present(tracked ? [tracked] : await this.resolveOnce([number]));
    if (!thread) throw unknownComment(threadId(number));
    return thread;
  }

  async placements(request: ValidParams<"thread/placements">): Promise<Result<"thread/placements">> {
    const names = [request.path, request.oldPath];
    const shown = [request.oldVersion, request.newVersion];
    // A commit's diff knows the file by the name it had then.
    const current = (await this.trackedIn(request.scope, names)).filter(
      ({ anchor, current }) =>
        names.includes(current.path) ||
        (names.includes(anchor.path) && anchor.lines !== undefined && shown.includes(anchor.lines.version)),
    );
    const inArchive =
      request.includeArchived && !pullOf(request.scope)
        ? names.filter((name) => name !== undefined).filter((name) => this.archive.has(name))
        : [];
    if (current.length + inArchive.length === 0) return [];
    // After a restart, an editor may name the file on disk before anyone has read it.
    if (request.newVersion && !this.diffs.texts.find(request.newVersion)) await this.diffs.workingText(request.path);
    const [oldText, newText] = shown.map((version) => (version ? this.diffs.texts.get(version) : undefined));
    const [oldLines, newLines] = [oldText, newText].map((text) => text && splitLines(text.text));
    const archived = inArchive.flatMap((name) => this.archive.onLinesThatDiffer(name, oldLines, newLines));
    const tracked = [...current, ...(await this.resolveOnce(archived))];
    const byId = new Map(tracked.map((one) => [threadId(one.number), one]));
    return this.present(tracked).flatMap((thread) => {
      const { anchor, current } = byId.get(thread.id) as Tracked;
      const sought = names.includes(current.path)
        ? anchorInItsFile(this.fingerprints, anchor, current.arrived)
        : anchor;
      const placement = placementOf(thread, (side) => {
        if (current.failed) return undefined;
        return side === "old"
          ? locateIn(this.fingerprints, sought, oldText, oldLines)
          : locateIn(this.fingerprints, sought, newText, newLines);
      });
      return placement ? [{ thread, placement }] : [];
    });
  }

  /** Where a thread's code is in a scope's diff. */
  async placeIn(reader: CachedReader, scope: Scope, thread: Thread): Promise<Placement | undefined> {
    const anchor = this.records.anchor(threadNumber(thread.id));
    const [old, now] = await Promise.all(
      (["old", "new"] as const).map((side) => reader.side(scope, thread.path, side).catch(nothingIfGone)),
    );
    const texts = { old, new: now };
    // Code that is only on the other side is not what the comment was written about.
    return placementOf(thread, (side) => {
      const text = side === thread.side ? texts[side] : undefined;
      return locateIn(this.fingerprints, anchor, text, text && reader.lines(text));
    });
  }

  /** After anchors were written around `Writes`. */
  invalidate(): void {
    this.tracker.invalidate();
    this.changed.emit({});
  }

  follow({ from, to, lines }: ValidParams<"text/follow">): FollowedLine[] {
    return followMatched(this.fingerprints.match(from, to), lines);
  }

  async listDrafts(): Promise<Draft[]> {
    return this.drafts.list(await this.context());
  }

  async isLiveHere(anchor: Anchor): Promise<boolean> {
    return (await resolveAnchor(await this.context(), anchor)).staleReason === undefined;
  }

  /** Whether any thread is unresolved or undelivered. Asks only the database, so hooks can afford it. */
  anyOpen(): boolean {
    return this.deliveries.anyOpen(this.core.worktree.review);
  }

  /** The threads that are unresolved or undelivered, which go with a sent review. */
  currentThreads(): number[] {
    return this.deliveries.currentThreads(this.core.worktree.review);
  }

  /** What the person wrote that this recipient, or with none anybody, has not had. Asks only the database. */
  unheardBy(recipient?: Recipient): Unheard[] {
    return this.deliveries.unheardBy(this.core.worktree.review, recipient);
  }

  /** Returns the threads in which that was news. */
  markDelivered(recipient: Recipient, wordings: Wording[]): number[] {
    const news = this.core.store.transaction(() => wordings.filter((one) => this.deliveries.record(recipient, one)));
    if (news.length > 0) this.changed.emit({});
    return [...new Set(news.map(({ messageId }) => threadNumber(messageId)))];
  }

  unread(): Summary["unread"] {
    return this.records.unreadOn(this.core.worktree.review);
  }

  markRead(ids: string[]): void {
    if (this.records.markRead(ids)) this.changed.emit({});
  }

  /** A list as an agent is given it. */
  listedTo(agent: string, threads: readonly Thread[]): Thread[] {
    const shown = forAgents(threads);
    this.deliveries.noteListed(this.core.worktree.review, agent, shown);
    return shown;
  }

  recordAnswer(agent: string, thread: number): void {
    this.deliveries.recordAnswer(this.core.worktree.review, agent, thread);
  }

  /** The name that a thread's file had when it was written, and its last known one. Asks only the database. */
  pathsOf(thread: number): string[] {
    const { path, trail } = this.records.anchor(thread);
    return [path, this.renames.lastKnownPath(trail)];
  }

  resolvedByPerson(id: string): boolean {
    return this.records
      .threads([threadNumber(id)])
      .some(({ resolved, resolvedByAgent }) => resolved && !resolvedByAgent);
  }

  lastAgentIn(thread: number): string | undefined {
    const messages = this.records.messages([thread]).get(thread) ?? [];
    return messages.findLast(({ author }) => author.kind === "agent")?.author.name;
  }

  /** A reader of the worktree as the last check found it. */
  read(): Promise<CachedReader> {
    return CachedReader.begin(this.core.worktree, this.diffs);
  }

  private async context(): Promise<AnchorContext> {
    return { reader: await this.read(), fingerprints: this.fingerprints, renames: this.renames };
  }

  /** `names` spares placing the threads of a pull request's other files. */
  private async trackedIn(scope: Scope | undefined, names?: (string | undefined)[]): Promise<Tracked[]> {
    const pull = pullOf(scope);
    if (!pull) return this.tracker.resolveAll();
    const numbers = this.links.threadsOf(pull).map(({ number }) => number);
    return this.resolveOnce(numbers.filter((number) => names?.includes(this.records.anchor(number).path) ?? true));
  }

  /** For threads that the tracker does not keep. */
  private async resolveOnce(numbers: number[]): Promise<Tracked[]> {
    const context = await this.context();
    const resolved: Tracked[] = [];
    for (const number of numbers) {
      const anchor = this.records.anchor(number);
      resolved.push({ number, anchor, current: await resolveAnchor(context, anchor) });
    }
    return resolved;
  }

  private carry(change: ReviewChange): void {
    const { records } = this;
    if (change.whole) records.moveAll(change.from, change.to);
    const left = records
      .threads(records.numbersOn(change.from))
      .map((record) => ({ ...record, anchor: records.anchor(record.number), paths: this.pathsOf(record.number) }));
    const going = goingAlong(left, change, this.core.worktree.source.position.head);
    records.move(
      going.map(({ number }) => number),
      change.to,
    );
    this.invalidate();
  }

  private present(tracked: Tracked[]): Thread[] {
    const numbers = tracked.map(({ number }) => number);
    const messages = this.records.messages(numbers);
    const records = new Map(this.records.threads(numbers).map((record) => [record.number, record]));
    return tracked.toSorted(byPlace).flatMap(({ number, anchor, current }) => {
      const [first, ...replies] = messages.get(number) ?? [];
      const record = records.get(number);
      if (!first || !record) return [];
      const { side, block, scope, pinned, quote } = anchor;
      const { path, range, now, surroundings, staleReason } = current;
      return {
        ...first,
        path,
        side,
        ...shownRange(range),
        block,
        scope,
        pinned,
        quote,
        now,
        surroundings,
        pullRequest: record.pull ?? undefined,
        stale: staleReason !== undefined,
        staleReason,
        resolved: record.resolved === 1,
        archived: record.archived === 1,
        delivered: !record.undelivered,
        replies,
      };
    });
  }
}
