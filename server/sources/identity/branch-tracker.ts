import * as z from "zod";
import type { Content } from "../../files/content.ts";
import { isOnDisk } from "../../files/content.ts";
import { contentId } from "../../files/disk.ts";
import { pathsBetween } from "../../git/changes.ts";
import type { Git } from "../../git/git.ts";
import { checkoutIn, type ReflogEntry, readReflog } from "../../git/reflog.ts";
import { findCommit, isAncestor } from "../../git/revisions.ts";
import type { ReviewRecord, ReviewRecords } from "../../store/reviews.ts";
import type { Position, ReviewChange, ReviewTracker } from "../common/source.ts";
import { DETACHED } from "../common/source.ts";
import { birthOf, isSameBranch, lifeOf, placed, reviewAt } from "./branch-reviews.ts";
import { Stashes } from "./stashes.ts";

const FACT = "last-position";
/** The uncommitted files at the last check that found them or HEAD changed. */
const LastSeen = z.object({ head: z.string().optional(), dirty: z.array(z.string()), at: z.number() });
type LastSeen = z.infer<typeof LastSeen>;

/** What the last check of git found. */
export interface CheckedStatus {
  readonly git: Git;
  readonly position: Position;
  readonly dirty: { readonly all: ReadonlyMap<string, { work?: Content }>; readonly pathsRevision: number };
}

/** How HEAD left a review's branch. */
interface Departure {
  /** The review, at its last commit. */
  review: ReviewRecord;
  /** The checkouts since then. */
  checkouts: ReflogEntry[];
}

const toTheSecond = (time: number): number => time - (time % 1000);

/**
 * Keeps the current review that of the branch, also through what git did while the server was down. Several commands
 * may have run since the last check, so it goes by their results and the reflogs.
 */
export class BranchTracker implements ReviewTracker {
  private seen: LastSeen;
  private pathsRevision = -1;
  private readonly stashes: Stashes;
  private readonly git: Git;

  constructor(
    private readonly reviews: ReviewRecords,
    private readonly status: CheckedStatus,
  ) {
    this.git = status.git;
    this.seen = reviews.store.fact(FACT, LastSeen) ?? { dirty: [], at: 0 };
    this.stashes = new Stashes(status.git, reviews);
  }

  async follow(moved: boolean, tell: (change: ReviewChange) => void): Promise<void> {
    const { reviews, stashes, status } = this;
    const { position } = status;
    const { pathsRevision } = status.dirty;
    if (!moved && pathsRevision === this.pathsRevision) return;
    const dirty = new Set(status.dirty.all.keys());
    const { review, departure, born } = moved ? await this.find(position) : { review: reviews.current };
    await stashes.update([departure?.review ?? reviews.current, review]);
    const arrivedAt = departure ? departure.checkouts.at(-1)?.commit : this.seen.head;
    const mayHaveBrought = departure !== undefined || stashes.anyGone;
    const committed = mayHaveBrought ? await this.changedPaths(arrivedAt ?? born?.commit, position.head) : [];
    const work = dirty.union(new Set(committed));
    const changes = [
      ...(departure ? [await this.switched(departure, review, work, born)] : []),
      ...stashes.arrivals(review.id, { has: (path) => work.has(path), contentOf: (path) => this.contentOf(path) }),
    ];
    const isAsSeen = !departure && this.seen.head === position.head && Bun.deepEquals(dirty, new Set(this.seen.dirty));
    this.pathsRevision = pathsRevision;
    if (!isAsSeen) this.seen = { head: position.head, dirty: [...dirty], at: Date.now() };
    reviews.store.transaction(() => {
      reviews.enter(review);
      if (departure) reviews.save(departure.review);
      for (const change of changes) tell(change);
      stashes.save();
      if (!isAsSeen) reviews.store.setFact(FACT, this.seen);
    });
  }

  private async find(position: Position): Promise<{ review: ReviewRecord; departure?: Departure; born?: ReflogEntry }> {
    const { current } = this.reviews;
    const life = await lifeOf(this.git, position);
    const { born } = life;
    if (current.branch === "" || (current.branch === position.branch && isSameBranch(current, life)))
      return { review: placed(current, position, born) };
    const departure = await this.departureFrom(current);
    const review = await reviewAt(this.git, this.reviews, departure.review, position, life);
    return review.id === current.id ? { review } : { review, departure, born };
  }

  private async departureFrom(review: ReviewRecord): Promise<Departure> {
    const log = await readReflog(this.git, "HEAD");
    const start = log.findLastIndex((entry) => checkoutIn(entry) && birthOf(entry) === review.birth);
    const at =
      review.branch === DETACHED
        ? log.findIndex((entry, index) => start >= 0 && index > start && checkoutIn(entry))
        : log.findLastIndex((entry) => checkoutIn(entry)?.from === review.branch);
    const left = log[at - 1];
    if (left && (log[at]?.at ?? 0) >= toTheSecond(this.seen.at))
      return { review: { ...review, head: left.commit }, checkouts: log.slice(at).filter(checkoutIn) };
    const life = await lifeOf(this.git, { branch: review.branch });
    const tip = isSameBranch(review, life) ? await findCommit(this.git, `refs/heads/${review.branch}`) : undefined;
    return { review: { ...review, head: tip ?? review.head }, checkouts: [] };
  }

  /** `work`: the files that are uncommitted now, or were committed since HEAD arrived. */
  private async switched(
    { review: from, checkouts }: Departure,
    to: ReviewRecord,
    work: ReadonlySet<string>,
    born: ReflogEntry | undefined,
  ): Promise<ReviewChange> {
    const { git, seen, stashes } = this;
    const since = toTheSecond(seen.at);
    const keepsCommits = async (commit?: string | null): Promise<boolean> =>
      !from.head || (await isAncestor(git, from.head, commit));
    // By way of a commit without its work, as when a branch is merged and the next one is cut, it is other work.
    const straight = await keepsCommits(checkouts[0]?.commit ?? to.head);
    const madeSince = born !== undefined && to.branch !== DETACHED && born.at >= since;
    const created = straight && (from.head === to.head || (madeSince && (await keepsCommits(to.head))));
    const leftBehind = new Set([
      ...stashes.pathsOf(from.id, since),
      ...(await this.changedPaths(seen.head, from.head)),
    ]);
    const carriedPaths = seen.dirty.filter((path) => work.has(path) && !leftBehind.has(path));
    const stashedPaths = stashes.pathsOf(from.id);
    return { from: from.id, to: to.id, carriedPaths, stashedPaths, created };
  }

  /** None where either commit is unknown, or was collected. */
  private async changedPaths(from?: string | null, to?: string | null): Promise<string[]> {
    if (!from || !to || from === to) return [];
    const found = await Promise.all([from, to].map((commit) => findCommit(this.git, commit)));
    return found.every(Boolean) ? (await pathsBetween(this.git, from, to)).map(({ path }) => path) : [];
  }

  private contentOf(path: string): string | undefined {
    const work = this.status.dirty.all.get(path)?.work;
    return isOnDisk(work) ? contentId(this.git, work) : work?.oid;
  }
}
