// Which review a branch or a detached HEAD has. A name is not enough: it can be given up, and used again.
import type { Git } from "../../git/git.ts";
import { checkoutIn, formerNames, isBirth, type ReflogEntry, readReflog } from "../../git/reflog.ts";
import { findCommit, isAncestor } from "../../git/revisions.ts";
import { newReview, type ReviewRecord, type ReviewRecords } from "../../store/reviews.ts";
import { DETACHED, type Position } from "../common/source.ts";

/** For a branch whose reflog no longer reaches back to its start. */
const LONG_AGO = "0";

export const birthOf = ({ at, commit }: ReflogEntry): string => `${at} ${commit}`;

/** Reflogs expire, so only a later birth than the one on record shows another branch. */
export function isSameBranch({ birth }: ReviewRecord, born: ReflogEntry | undefined): boolean {
  return !birth || !born || birthOf(born) === birth || born.at < Number.parseInt(birth, 10);
}

/** A branch's own reflog. That of a detached HEAD starts again with each checkout. */
export async function lifeOf(
  git: Git,
  { branch, head }: Position,
): Promise<{ log: ReflogEntry[]; born?: ReflogEntry }> {
  const whole = await readReflog(git, branch === DETACHED ? "HEAD" : `refs/heads/${branch}`);
  // git may have gone on since the position was read.
  const log = whole.slice(0, whole.findLastIndex(({ commit }) => commit === head) + 1 || undefined);
  return { log, born: log.findLast(branch === DETACHED ? checkoutIn : isBirth) };
}

/** Whether the branch has this commit and no other does, so that the commit's work can be nowhere else. */
async function holdsAlone(git: Git, branch: string, commit: string | null): Promise<boolean> {
  if (!commit || !(await findCommit(git, commit))) return false;
  const holders = await git.line(["for-each-ref", "--format=%(refname)", "--contains", commit, "refs/heads"]);
  return holders === `refs/heads/${branch}`;
}

/** The review of a branch that has none under its present or former names, if it took over another's work. */
async function inherited(
  git: Git,
  reviews: ReviewRecords,
  last: ReviewRecord,
  { branch, head }: Position,
  born: ReflogEntry | undefined,
): Promise<ReviewRecord | undefined> {
  const start = born?.commit ?? head;
  const wasReset = last.branch === branch && born?.message.startsWith("branch: Reset");
  if (wasReset && (await isAncestor(git, last.head, start))) return last;
  if (last.head === start && last.branch === DETACHED && born) return last;
  // Without a reflog, a rename shows only in that the old name is gone.
  if (last.head === start && !born && !(await findCommit(git, `refs/heads/${last.branch}`))) return last;
  const withLast = (review: ReviewRecord): ReviewRecord => (review.id === last.id ? last : review);
  const detached = reviews.onBranch(DETACHED).map(withLast);
  const candidates = [reviews.onBranch(branch).map(withLast)[0], detached.find((review) => review.head === start)];
  for (const review of candidates) if (review && (await holdsAlone(git, branch, review.head))) return review;
  return undefined;
}

/** `last` is the review that was current, at the commit where it was left. */
export async function reviewAt(
  git: Git,
  reviews: ReviewRecords,
  last: ReviewRecord,
  position: Position,
  { log, born }: Awaited<ReturnType<typeof lifeOf>>,
): Promise<ReviewRecord> {
  const { branch, head = null } = position;
  const isDetached = branch === DETACHED;
  const known = [branch, ...(isDetached ? [] : formerNames(log))].flatMap((name) => reviews.onBranch(name));
  const wasHere = (review: ReviewRecord): boolean =>
    review.branch === DETACHED && (review.head === null || review.head === head || review.head === born?.commit);
  const found = isDetached
    ? [last, ...known].find(wasHere)
    : (known.find((review) => isSameBranch(review, born)) ?? (await inherited(git, reviews, last, position, born)));
  return placed(found ?? (last.branch === "" ? last : newReview()), position, born);
}

/** The record of a review that is now at this position. */
export function placed(review: ReviewRecord, { branch, head }: Position, born: ReflogEntry | undefined): ReviewRecord {
  const isLatest = born && born.at >= Number.parseInt(review.birth ?? LONG_AGO, 10);
  const birth = isLatest ? birthOf(born) : (review.birth ?? (head ? LONG_AGO : null));
  const name = branch === DETACHED ? `detached at ${head?.slice(0, 7)}` : branch;
  return { ...review, name, branch, birth, head: head ?? null };
}
