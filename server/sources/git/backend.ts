import type { Commits } from "../../git/brought-in.ts";
import type { Status } from "../../git/status.ts";
import type { ReviewRecords } from "../../store/reviews.ts";
import type { Position, ReviewTracker, ScopeResolvers } from "../common/source.ts";
import type { Watcher } from "./watcher.ts";

/** The part of a `GitSource` that knows the history. git is one backend; Jujutsu, which stores in git, is another. */
export interface Backend {
  readonly description: string;
  readonly base: BaseOfWork;
  /** Left out: reviews go by git's branches. */
  trackReviews?(reviews: ReviewRecords): ReviewTracker;
  scopes(host: BackendHost): ScopeResolvers;
  /** The whole worktree's status, or that of some files and folders. */
  status(paths?: string[]): Promise<Status>;
  positionOf(status: Status): Position;
  /** Watches whatever, outside the working tree, can move the position or change the meaning of a name. */
  watch(watcher: Watcher): Promise<void>;
}

/** The branch that the work was cut from. */
export interface BaseOfWork {
  /** Its latest commit. Nothing if there is no such branch. */
  commit(position: Position): Promise<string | undefined>;
  /** The commits of a merge that is under way, whose files are on disk though HEAD has not moved. */
  beingMerged(): string[];
  /** Which of the base's commits since `start` are this work's own. */
  ownAmong(commits: Commits, position: Position, start: string): Promise<string[]>;
}

/** What a source lends its backend for resolving scopes. */
export interface BackendHost {
  position(): Position;
  /** Keeps what a name resolved to, until a ref moves. */
  named<T>(key: string, resolve: () => Promise<T>): Promise<T>;
}

/** Full object ids in a revision, cut to seven digits for a label. */
export const withShortIds = (revision: string): string => revision.replace(/\b([0-9a-f]{7})[0-9a-f]{33,}/g, "$1");
