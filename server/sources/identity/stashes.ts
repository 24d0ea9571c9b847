import { basename } from "node:path";
import * as z from "zod";
import { pathsBetween } from "../../git/changes.ts";
import type { Git } from "../../git/git.ts";
import { readReflog } from "../../git/reflog.ts";
import { listStashes, type Stash } from "../../git/revisions.ts";
import type { ReviewRecord, ReviewRecords } from "../../store/reviews.ts";
import type { ReviewChange } from "../common/source.ts";
import { DETACHED } from "../common/source.ts";

const FACT = "stashes";
const MOST_FOLLOWED = 8;

const Stashed = z.object({
  commit: z.string(),
  madeAt: z.number(),
  /** The review whose work it holds. Left out for a stash of work that had none. */
  review: z.string().optional(),
  files: z.array(z.object({ path: z.string(), oid: z.string().optional() })),
});
type Stashed = z.infer<typeof Stashed>;

/** The work that has turned up in the worktree. */
export interface ArrivedWork {
  has(path: string): boolean;
  contentOf(path: string): string | undefined;
}

/** Before git 2.36, a stash names only the last part of its branch. */
const wasMadeOn = ({ branch, base }: Stash, review: ReviewRecord): boolean =>
  branch
    ? [review.branch, basename(review.branch)].includes(branch)
    : review.branch === DETACHED && review.head === base;

/** Knows whose work each stash holds, since it may be popped or applied on another branch much later. */
export class Stashes {
  private known: Stashed[];
  private saved: Stashed[];
  private gone: Stashed[] = [];

  constructor(
    private readonly git: Git,
    private readonly reviews: ReviewRecords,
  ) {
    this.known = reviews.store.fact(FACT, z.array(Stashed)) ?? [];
    this.saved = this.known;
  }

  get anyGone(): boolean {
    return this.gone.length > 0;
  }

  /** `owners` are asked first whether a new stash is theirs. */
  async update(owners: ReviewRecord[]): Promise<void> {
    const present = (await readReflog(this.git, "refs/stash")).map(({ commit }) => commit);
    const isNew = (commit: string): boolean => !this.known.some((known) => known.commit === commit);
    const latest = present.slice(-MOST_FOLLOWED).filter(isNew);
    const added =
      latest.length > 0 ? (await listStashes(this.git)).filter(({ commit }) => latest.includes(commit)) : [];
    this.gone = this.known.filter(({ commit }) => !present.includes(commit));
    this.known = [
      ...this.known.filter(({ commit }) => present.includes(commit)),
      ...(await Promise.all(added.map((stash) => this.read(stash, owners)))),
    ];
  }

  /** The files of a review's stashes, or of those made since some time. */
  pathsOf(review: string, since = 0): string[] {
    const stashes = this.known.filter((stash) => stash.review === review && stash.madeAt >= since);
    return stashes.flatMap(({ files }) => files.map(({ path }) => path));
  }

  /** The work of other reviews that was popped here, or that was applied and is still as it was stashed. */
  arrivals(to: string, work: ArrivedWork): ReviewChange[] {
    const isApplied = ({ files }: Stashed): boolean =>
      files.every(({ path }) => work.has(path)) && files.some(({ path, oid }) => oid && work.contentOf(path) === oid);
    const applied = this.known.filter((stash) => stash.review !== to && isApplied(stash));
    const arrived = [...this.gone, ...applied];
    this.gone = [];
    this.known = this.known.map((stash) => (applied.includes(stash) ? { ...stash, review: to } : stash));
    return arrived.flatMap(({ review: from, files }) => {
      const carriedPaths = files.map(({ path }) => path).filter((path) => work.has(path));
      return from && from !== to && carriedPaths.length > 0 ? { from, to, carriedPaths, created: false } : [];
    });
  }

  save(): void {
    if (!Bun.deepEquals(this.known, this.saved)) this.reviews.store.setFact(FACT, this.known);
    this.saved = this.known;
  }

  private async read(stash: Stash, owners: ReviewRecord[]): Promise<Stashed> {
    const { commit, madeAt, base, untracked, branch = DETACHED } = stash;
    const owner = [...owners, ...this.reviews.onBranch(branch)].find((review) => wasMadeOn(stash, review));
    const changes = owner
      ? [...(await pathsBetween(this.git, base, commit)), ...(await pathsBetween(this.git, undefined, untracked))]
      : [];
    return { commit, madeAt, review: owner?.id, files: changes.map(({ path, new: now }) => ({ path, oid: now?.oid })) };
  }
}
