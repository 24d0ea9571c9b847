import { randomBytes } from "node:crypto";
import * as z from "zod";
import type { Store } from "./store.ts";

/** One piece of work under review. Threads, plans, viewed marks and checkpoints are stored under its id. */
export interface ReviewRecord {
  id: string;
  /** What the person knows it by: its branch, commit or change. */
  name: string;
  /** Where it was last seen. Empty until it has been seen anywhere. */
  branch: string;
  /** When and at which commit that branch was made. It tells two branches of one name apart. */
  birth: string | null;
  head: string | null;
  usedAt: number;
}

const FACT = "review";
const REVIEWS = "SELECT id, name, branch, birth, head, used_at AS usedAt FROM reviews";

export function newReview(): ReviewRecord {
  return { id: randomBytes(4).toString("hex"), name: "", branch: "", birth: null, head: null, usedAt: 0 };
}

/** A worktree's reviews, and which of them is that of the work in hand. Lists have the one used last first. */
export class ReviewRecords {
  current: ReviewRecord;

  constructor(readonly store: Store) {
    this.current = this.byId(store.fact(FACT, z.string()) ?? "") ?? newReview();
  }

  byId(id: string): ReviewRecord | undefined {
    return this.where("id = ?", id)[0];
  }

  onBranch(branch: string): ReviewRecord[] {
    return this.where("branch = ?", branch);
  }

  all(): ReviewRecord[] {
    return this.where("TRUE");
  }

  /** It is current even if the write fails, so that a full disk does not show one branch's threads on another. */
  enter(review: ReviewRecord): void {
    if (Bun.deepEquals(review, this.current)) return;
    this.current = { ...review, usedAt: Date.now() };
    this.save(this.current);
    this.store.setFact(FACT, review.id);
  }

  save({ id, name, branch, birth, head, usedAt }: ReviewRecord): void {
    const values = [id, name, branch, birth, head, usedAt];
    this.store.db.run("INSERT OR REPLACE INTO reviews VALUES (?, ?, ?, ?, ?, ?)", values);
  }

  ofChange(change: string): ReviewRecord | undefined {
    return this.where("id = (SELECT review FROM review_changes WHERE change = ?)", change)[0];
  }

  /** The last few Jujutsu changes that a review has been on, the latest first. */
  latestChanges(review: string): string[] {
    const query = "SELECT change FROM review_changes WHERE review = ? ORDER BY rowid DESC LIMIT 16";
    return this.store.db
      .query<{ change: string }, [string]>(query)
      .all(review)
      .map(({ change }) => change);
  }

  addChange(review: string, change: string): void {
    this.store.db.run("INSERT OR IGNORE INTO review_changes VALUES (?, ?)", [change, review]);
  }

  private where(condition: string, ...values: string[]): ReviewRecord[] {
    const query = `${REVIEWS} WHERE ${condition} ORDER BY used_at DESC`;
    return this.store.db.query<ReviewRecord, string[]>(query).all(...values);
  }
}
