// Which review a branch or a detached HEAD has. A name is not enough: it can be given up, and used again.
import type { Git } from "../../git/git.ts";
import { checkoutIn, formerNames, isBirth, type ReflogEntry, readReflog } from "../../git/reflog.ts";
import { findCommit, isAncestor } from "../../git/revisions.ts";
import { newReview, type ReviewRecord, type ReviewRecords } from "../../store/reviews.ts";
import { DETACHED, type Position } from "../common/source.ts";

/** For a branch whose reflog no longer reaches back to its start. */
const LONG_AGO = "0";

export const birthOf = ({ at, commit }: ReflogEntry): string => `${at} ${commit}`;

/** A branch's reflog, and the entry that made it. A detached HEAD is made anew by each checkout. */
export interface Life {
  log: ReflogEntry[];
  born?: ReflogEntry;
  /** Entries since the birth have expired, so that it lacks a commit shows nothing. */
  hasGaps?: boolean;
}

export function isSameBranch({ birth, head, usedAt }: ReviewRecord, { log, born, hasGaps }: Life): boolean {
  // Reflogs expire, so only a later birth than the one on record shows another branch.
  if (!birth || !born || born.at < Number.parseInt(birth, 10)) return true;
  // A script can make a name twice within the second that a reflog counts in.
  const isSettled = usedAt >= born.at + 1000 || hasGaps || log.some(({ commit }) => commit === head);
  return birthOf(born) === birth && isSettled;
}

export async function lifeOf(git: Git, { branch, head }: Position): Promise<Life> {
  const log = await readReflog(git, branch === DETACHED ? "HEAD" : `refs/heads/${branch}`);
  // git may have gone on since the position was read.
  const untilThen = log.slice(0, log.findLastIndex(({ commit }) => commit === head) + 1 || undefined);
  const born = branch === DETACHED ? untilThen.findLast(checkoutIn) : log.findLast(isBirth);
  const since = born ? log.slice(log.indexOf(born)) : log;
  const isBroken = since.slice(1).some(({ before }, at) => before !== undefined && before !== since[at]?.commit);
  return { log, born, hasGaps: isBroken || (head !== undefined && !since.some(({ commit }) => commit === head)) };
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
  { log, born }: Life,
): Promise<ReviewRecord> {
  const { branch, head = null } = position;
  const isDetached = branch === DETACHED;
  const known = [branch, ...(isDetached ? [] : formerNames(log))].flatMap((name) => reviews.onBranch(name));
  const wasHere = (review: ReviewRecord): boolean =>
    review.branch === DETACHED && (review.head === null || review.head === head || review.head === born?.commit);
  // Two branches can be born alike. The review that was left furthest along this one's reflog is its own.
  const reach = (review: ReviewRecord): number => log.findLastIndex(({ commit }) => commit === review.head);
  const found = isDetached
    ? [last, ...known].find(wasHere)
    : (known.filter((review) => isSameBranch(review, { log, born })).sort((a, b) => reach(b) - reach(a))[0] ??
      (await inherited(git, reviews, last, position, born)));
  return placed(found ?? (last.branch === "" ? last : newReview()), position, born);
}

/** The record of a review that is now at this position. */
export function placed(
  review: ReviewRecord,
  { branch, head, isRebasing }: Position,
  born: ReflogEntry | undefined,
): ReviewRecord {
  const isLatest = born && born.at >= Number.parseInt(review.birth ?? LONG_AGO, 10);
  const birth = isLatest ? birthOf(born) : (review.birth ?? (head ? LONG_AGO : null));
  const name = branch === DETACHED ? `detached at ${head?.slice(0, 7)}` : branch;
  return { ...review, name, branch, birth, head: (isRebasing ? review.head : head) ?? null };
}
