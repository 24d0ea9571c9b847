import { Database } from "bun:sqlite";
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Places, rootFile } from "../../../shared/places.ts";
import type { ReviewSummary } from "../../../shared/protocol/index.ts";
import { gitDirsOf, isInUse, readIfThere } from "../../../shared/repository-marks.ts";
import { attempt } from "../../log.ts";
import { databaseFile } from "../../store/database.ts";
import { repositoryFile } from "../../store/state-folder.ts";
import { UNDELIVERED } from "../threads/records.ts";

export interface StoredReview extends ReviewSummary {
  stateDir: string;
}

const THREADS = "SELECT count(*) FROM threads WHERE review = reviews.id AND threads.removal IS NULL";
const IS_UNDELIVERED = `EXISTS (SELECT 1 FROM messages WHERE thread = number AND ${UNDELIVERED})`;
const OPEN = `${THREADS} AND archived = 0 AND (NOT resolved OR ${IS_UNDELIVERED})`;
const SUMMARIES = `
  SELECT id, name, used_at AS usedAt, (${OPEN}) AS open, (${OPEN} AND ${IS_UNDELIVERED}) AS undelivered,
    (${THREADS}) AS threads, (SELECT count(*) FROM review_plans WHERE review = reviews.id AND listed) AS plans
  FROM reviews ORDER BY used_at DESC`;

/** How many of a review's threads are open or undelivered. */
export function openThreads(db: Database, review: string): number {
  return (
    db.query<{ open: number }, [string]>(`SELECT (${OPEN}) AS open FROM reviews WHERE id = ?`).get(review)?.open ?? 0
  );
}

export function reviewsIn(db: Database, root: string, place: ReviewSummary["place"]): ReviewSummary[] {
  const rows = db.query<Omit<ReviewSummary, "root" | "place" | "usedAt"> & { usedAt: number }, []>(SUMMARIES).all();
  return rows.map((row) => ({ ...row, root, place, usedAt: new Date(row.usedAt).toISOString() }));
}

/** Those of another state folder, which is only read. None if it cannot be. */
export function reviewsStoredIn(stateDir: string): StoredReview[] {
  let reviews: ReviewSummary[] = [];
  attempt(() => {
    using db = new Database(databaseFile(stateDir), { readonly: true });
    reviews = reviewsIn(db, readIfThere(rootFile(stateDir)) ?? "", isInUse(stateDir) ? "other-worktree" : "gone");
  });
  return reviews.map((review) => ({ ...review, stateDir }));
}

/** Those of the repository's other worktrees, and of repositories that were at its path before. */
export function reviewsElsewhere({ root, stateDir }: Places): StoredReview[] {
  const { common } = gitDirsOf(root);
  return readdirSync(dirname(stateDir))
    .map((name) => join(dirname(stateDir), name))
    .filter(
      (other) =>
        other !== stateDir && (readIfThere(repositoryFile(other)) === common || readIfThere(rootFile(other)) === root),
    )
    .flatMap(reviewsStoredIn);
}
