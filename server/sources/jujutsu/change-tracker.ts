import * as z from "zod";
import { newReview, type ReviewRecord, type ReviewRecords } from "../../store/reviews.ts";
import type { ReviewChange, ReviewTracker } from "../common/source.ts";
import { DETACHED } from "../common/source.ts";
import type { JjCommit } from "./jj.ts";
import { type RevsetContext, shortChange } from "./revsets.ts";

/** The changes that were the parents of `@` at the last check. */
const FACT = "jujutsu.parents";
const MOST_ANCESTORS = 100;

/**
 * A review stays with the change that it was last on while that is `@` or a mutable ancestor, so `jj new` and
 * `jj commit` keep it, as does a change on an earlier one of its stack. A change beside it gets a review of its own.
 */
export class ChangeTracker implements ReviewTracker {
  private followed: string | undefined;

  constructor(
    private readonly reviews: ReviewRecords,
    private readonly checkout: () => RevsetContext & { name: string },
  ) {}

  async follow(_moved: boolean, tell: (change: ReviewChange) => void): Promise<void> {
    const { reviews } = this;
    const { jj, workingCopy, name } = this.checkout();
    const place = `${workingCopy.change} ${workingCopy.parents} ${name}`;
    if (place === this.followed) return;
    const listed = await jj.commits(
      `${workingCopy.id}- | (ancestors(${workingCopy.id}-, ${MOST_ANCESTORS}) & mutable())`,
    );
    const parents = listed.filter(({ id }) => workingCopy.parents.includes(id)).map(({ change }) => change);
    const from = reviews.current;
    const found = reviews.ofChange(workingCopy.change) ?? (await this.continued(workingCopy, parents));
    const review = found ?? (reviews.latestChanges(from.id).length === 0 ? from : newReview());
    const start = listed.findIndex(({ change }) => reviews.ofChange(change)?.id === review.id);
    const unseen = listed.slice(0, Math.max(start, 0)).reverse();
    const leftAt = review.id === from.id ? undefined : await this.tipOf(from);
    this.followed = place;
    reviews.store.transaction(() => {
      // Until now it may have gone by its parent's bookmark, which the new review can have too.
      if (leftAt) reviews.save({ ...from, name: leftAt.bookmarks[0] ?? shortChange(leftAt) });
      reviews.enter({ ...review, name, branch: DETACHED, head: null });
      for (const { change } of [...unseen, workingCopy]) reviews.addChange(review.id, change);
      if (!Bun.deepEquals(parents, this.lastParents())) reviews.store.setFact(FACT, parents);
      if (review.id !== from.id) tell({ from: from.id, to: review.id, carriedPaths: [], created: false });
    });
  }

  private lastParents(): string[] | undefined {
    return this.reviews.store.fact(FACT, z.array(z.string()));
  }

  /** The latest of a review's changes that has not been abandoned. */
  private async tipOf(review: ReviewRecord): Promise<JjCommit | undefined> {
    const changes = this.reviews.latestChanges(review.id);
    if (changes.length === 0) return undefined;
    const visible = await this.checkout().jj.commits(changes.map((change) => `change_id(${change})`).join("|"));
    return changes.map((change) => visible.find((commit) => commit.change === change)).find(Boolean);
  }

  /** The review whose work a change that is new to us goes on with. */
  private async continued(workingCopy: JjCommit, parents: string[]): Promise<ReviewRecord | undefined> {
    const { reviews } = this;
    const { jj } = this.checkout();
    const mutable = await jj.commits(`ancestors(${workingCopy.id}-, ${MOST_ANCESTORS}) & mutable()`);
    const ancestors = mutable.map(({ change }) => change);
    const nearest = ancestors
      .values()
      .map((change) => reviews.ofChange(change))
      .find(Boolean);
    for (const review of [reviews.current, ...(nearest ? [nearest] : [])]) {
      const changes = reviews.latestChanges(review.id);
      if (changes.length === 0) continue;
      const tip = (await this.tipOf(review))?.change;
      if (tip && ancestors.includes(tip)) return review;
      // `jj squash` empties `@` into its parent, and starts another change in its place.
      const wasSquashed =
        review === reviews.current && tip !== changes[0] && Bun.deepEquals(parents, this.lastParents());
      if (wasSquashed) return review;
    }
    const inStack = await jj.commits(`${workingCopy.id}- & mutable() & ~::(present(main) | present(master) | trunk())`);
    return inStack.map(({ change }) => reviews.ofChange(change)).find(Boolean);
  }
}
