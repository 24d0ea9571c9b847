// What a forge must offer. Another one is a folder beside `github`, and a choice in the constructor of `PullRequests`.
import { Failure } from "../errors.ts";
import type { DiffRanges, ForgeThread, Outgoing, PullRequest } from "../protocol/index.ts";

export type PostVerdict = "comment" | "approve" | "request-changes";

export interface PullState {
  pull: PullRequest;
  threads: ForgeThread[];
  /** The summaries of the person's own reviews, oldest first. */
  ownReviews: string[];
  /** The person has begun a review on the forge, and not submitted it. */
  hasPendingReview: boolean;
}

export interface PullSummary {
  url: string;
  number: number;
  title: string;
  author: string;
}

/** Where a pull request's commits can be fetched, if no remote is its repository. */
export interface CloneSource {
  url: string;
  /** git's settings for reaching it as the person. */
  config: string[];
}

/** A write tells this of the process that will make it, before that has been given anything to send. */
export type OnWriter = (pid: number) => void;

export interface Forge {
  /** The address of a pull request named by its number or address, or with no name of this branch's. Nothing if the branch has none. */
  find(name?: string): Promise<string | undefined>;
  waitingForReview(): Promise<PullSummary[]>;
  read(url: string): Promise<PullState>;
  cloneSource(url: string): CloneSource;
  diffRanges(url: string): Promise<DiffRanges>;
  /** All of it or none. */
  postReview(
    pull: PullRequest,
    review: { verdict: PostVerdict; body: string; comments: Outgoing[] },
    onWriter: OnWriter,
  ): Promise<void>;
  reply(url: string, thread: string, body: string, onWriter: OnWriter): Promise<void>;
  setResolved(url: string, thread: string, resolved: boolean): Promise<void>;
}

/** The forge said no, so it is certain that nothing was written. */
export class Refusal extends Failure {}
