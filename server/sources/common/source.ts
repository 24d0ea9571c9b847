// What a source of changes must offer. Everything above server/sources knows only this.

import type { Commit, Pathspec, Scope, SearchHit, Side } from "../../../shared/protocol/index.ts";
import type { Content, StoredFile } from "../../files/content.ts";
import type { Disk } from "../../files/disk.ts";
import type { ReviewRecords } from "../../store/reviews.ts";
import type { LoadedDiff, LoadOptions } from "./file-diff.ts";
import type { Listing, Row } from "./rows.ts";

/** The working tree at some moment, stored as its difference from a commit. */
export interface CheckpointContent {
  /** Nothing before the first commit. */
  base?: string;
  /** What differed from that commit; nothing for a file that was absent. */
  files: ReadonlyMap<string, StoredFile | undefined>;
}

/** Those that are built from the records of turns have a text for an id. */
export interface CheckpointState<Id = number> extends CheckpointContent {
  kind: "checkpoint";
  id: Id;
  /** The label by which it was found. Checkpoints that follow each other under one label share their line counts. */
  label?: string;
  /** Set where commits of the base were merged into it, and different for different ones. */
  replayed?: string;
}

/** A set of files with their contents. A scope is two of these. */
export type State =
  /** The files on disk, as they change. */
  | { kind: "working-tree" }
  | { kind: "index" }
  /** The commit that the work is on, whichever that is at the time. */
  | { kind: "head" }
  /** Without an id, the empty state before the first commit. */
  | { kind: "commit"; id?: string }
  | CheckpointState<number | string>
  /** One side of a patch or of a comparison that a client loaded. */
  | { kind: "loaded"; id: string; side: Side };

export const WORKING_TREE: State = { kind: "working-tree" };
export const HEAD: State = { kind: "head" };

export const loadedStates = (id: string): { from: State; to: State } => ({
  from: { kind: "loaded", id, side: "old" },
  to: { kind: "loaded", id, side: "new" },
});

export interface ResolvedScope {
  from: State;
  to: State;
  /** The scope in words, for a header. */
  label: string;
  /** The same scope with names replaced by ids, so that it means the same later. Left out if it has no names. */
  pinned?: Scope;
}

/** The kinds of scope that something offers, each with the way to resolve it. */
export type ScopeResolvers = {
  [Kind in Scope["kind"]]?: (scope: Scope & { kind: Kind }) => ResolvedScope | Promise<ResolvedScope>;
};

/** What one check of a source found. */
export interface Findings {
  /** The files that changed. */
  paths: string[];
  /** Something else changed, such as HEAD or a ref, so any diff may have. */
  moved: boolean;
  /** The attributes of files changed, so what was learned from them is wrong. */
  attributesChanged?: boolean;
}

export interface SourceListener {
  /** Called in the same step as the source's state changes. Its next check waits for it. */
  found(findings: Findings): Promise<void>;
  /** A listing's rows came or went though no file changed, as when a rename is recognised. */
  rowsChanged(): void;
}

export interface Source {
  readonly scopes: ScopeResolvers;
  /** The files that differ between two of its states, as of the last check. */
  changes(from: State, to: State): Promise<Listing>;
  /** One row's diff blocks, and its two texts. */
  diff(row: Row, options?: LoadOptions): Promise<LoadedDiff>;
  /** The hunks that `diff` gives, for many rows at once and without keeping them. It may leave rows out. */
  hunksOfMany?(rows: Row[], options: { wholeFiles: boolean }): Promise<Map<Row, string>>;
  /** One side's bytes. Nothing if they are gone, too large, or were never given, as in a patch. */
  read(content: Content | undefined): Promise<Buffer | undefined>;
  /** Starts telling the listener of changes. A source whose states never change leaves out this and what follows. */
  watch?(listener: SourceListener): void;
  /** Checks now. Whatever was saved before the call has been told when it returns. */
  refresh?(): Promise<void>;
  clearCaches?(): void;
  close?(): void;
}

/** `Position.branch` where the work is on no branch. */
export const DETACHED = "(detached)";

/** Where the work stands. */
export interface Position {
  /** The commit that the working tree is compared with. Nothing before the first commit. */
  head?: string;
  /** During a rebase it is the branch being rebased. */
  branch: string;
  /** Then `head` is a step of the rebase, and the branch itself has not moved. */
  isRebasing?: boolean;
  /** What a header calls this place, where that is not the branch: in Jujutsu, a bookmark or the change's short id. */
  name?: string;
  /** In Jujutsu, the change id of `@`. Unlike its commit id, it outlasts snapshots and rebases. */
  change?: string;
}

/** Work went from one review to another, or HEAD did without it. Both are named by their ids. */
export interface ReviewChange {
  from: string;
  to: string;
  /** Files whose uncommitted work came along. */
  carriedPaths: string[];
  /** Files whose work was put away in a stash. */
  stashedPaths?: string[];
  /** The branch was just made from the other, or is at the same commit, so it continues the same work. */
  created: boolean;
  /** The person brought the other review here, with all that it holds. */
  whole?: boolean;
}

/** Maps the source's position to a review. */
export interface ReviewTracker {
  /** Makes the right review current. `tell` runs in the transaction that does. `moved`: refs may have changed. */
  follow(moved: boolean, tell: (change: ReviewChange) => void): Promise<void>;
}

/** Keeps checkpoints meaningful while the commits under them are rewritten. */
export interface CheckpointBases {
  /** Makes a commit outlast its removal from the repository. */
  keep(commit: string): Promise<void>;
  /** The checkpoint with what has come from the base branch since merged in, so that a diff leaves that out. */
  withBase(state: CheckpointState): Promise<CheckpointState>;
  /** A commit's files as if it had been cut from `onto` and not from `from`, as their difference from `onto`. */
  rebased(commit: string, from: string, onto: string): Promise<CheckpointContent>;
  /** Lets go of every kept commit but these. */
  prune(wanted: ReadonlySet<string>): void;
}

/** Copies working files for checkpoints, to a place outside the repository. */
export interface FileCopies {
  /** Copies all that differs from `Position.head`, after a check of its own. */
  copyAll(): Promise<CheckpointContent>;
  /** Copies one side of a file. Nothing if there is nothing to copy. */
  copy(content: Content): Promise<StoredFile | undefined>;
  /** Returns the id of the new copy. */
  store(bytes: Buffer): Promise<string>;
  inCommit(commit: string | undefined, path: string): Promise<StoredFile | undefined>;
  /** Left out where there are no commits. */
  readonly bases?: CheckpointBases;
  /** Whether a commit can still be read. The repository may have collected one that a rebase left behind. */
  hasCommit(id: string): Promise<boolean>;
  /** Deletes every copy but these. */
  prune(wanted: ReadonlySet<string>): void;
}

export interface TextQuery {
  text: string;
  wholeWord: boolean;
  ignoreCase: boolean;
}

/** Questions about the repository that are no diff. */
export interface Lookups {
  pathsMatching(paths: string[], pathspec: Pathspec): Promise<string[]>;
  /** The latest of those that `to` has and `from` lacks, oldest first, and how many came before them. */
  commitsBetween(
    from: string | undefined,
    to: string,
    most: number,
  ): Promise<{ commits: Omit<Commit, "scope">[]; earlier: number }>;
  mergeBase(one: string, other: string): Promise<string>;
  /** Among the working tree's text files that are not ignored. */
  filesHolding(query: TextQuery): Promise<string[]>;
  linesHolding(query: TextQuery, paths: string[]): Promise<SearchHit[]>;
}

/** The source that the worktree's own files come from. A server has exactly one. */
export interface WorktreeSource extends Source {
  /** What kind of place it is, for a message: "a Jujutsu workspace". */
  readonly description: string;
  readonly position: Position;
  readonly disk: Disk;
  readonly copies: FileCopies;
  readonly lookups: Lookups;
  /** Left out by a source that has only one review. */
  trackReviews?(reviews: ReviewRecords): ReviewTracker;
  /** Whether the folder now needs another kind of source, as after `git init`. The server then starts afresh. */
  isSuperseded?(): boolean;
  inHead(path: string): Promise<StoredFile | undefined>;
  /** Every file that is not ignored. */
  allPaths(): Promise<string[]>;
  /** For each path, whether the repository says that it is generated. Nothing where it does not say. */
  markedGenerated(paths: string[]): Promise<(boolean | undefined)[]>;
}
