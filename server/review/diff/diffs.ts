import type { FileDiff, FileEntry, Params, Scope, Side, Snapshot } from "../../../shared/protocol/index.ts";
import type { Core } from "../../core.ts";
import { Signal } from "../../signal.ts";
import { Texts, type VersionedText } from "./texts.ts";

export interface DiffChange {
  /** Given when only these files changed, whether or not they are in a diff. */
  paths?: string[];
}

export interface BranchChange {
  from: string;
  to: string;
  /** Files whose uncommitted work came along. */
  carriedPaths: string[];
}

export interface Position {
  /** Nothing before the first commit. */
  head?: string;
  /** The key under which state stays with its branch. During a rebase it is the branch being rebased. */
  branch: string;
}

/** The review's diffs. Apart from `refresh`, `snapshot` and `file`, it answers from what the last check of git found. */
export class Diffs {
  readonly texts = new Texts();
  readonly changed = new Signal<DiffChange>();
  /** Also fires, on the first check, for a switch made while the server was down. Listen from a constructor. */
  readonly branchChanged = new Signal<BranchChange>();

  static async open(_core: Core): Promise<Diffs> {
    return new Diffs();
  }

  /** Checks git now. Whatever was saved before the call is known when it returns, and the signals have fired. */
  async refresh(): Promise<void> {}

  async position(): Promise<Position> {
    return { branch: "main" };
  }

  async snapshot(_scope: Scope, _options: { live: boolean }): Promise<Snapshot> {
    throw new Error("not built yet");
  }

  /** A scope's files by path, without waiting for line counts. */
  async files(_scope: Scope): Promise<ReadonlyMap<string, FileEntry>> {
    throw new Error("not built yet");
  }

  async file(_request: Params<"review/file">): Promise<FileDiff> {
    throw new Error("not built yet");
  }

  /** One side of a file in a scope, changed or not; `path` is its name on the new side. Nothing where it has no text. */
  async sideText(_scope: Scope, _path: string, _side: Side): Promise<VersionedText | undefined> {
    throw new Error("not built yet");
  }

  /** The file on disk now. Nothing if it is missing, binary or not a regular file; a symlink is never followed. */
  async workingText(_path: string): Promise<VersionedText | undefined> {
    throw new Error("not built yet");
  }

  /** Old path to new path, from a commit to the working tree. */
  async renamesSince(_commit: string): Promise<ReadonlyMap<string, string>> {
    throw new Error("not built yet");
  }

  /** The same scope with a commit's or range's names replaced by ids, so that it means the same later. */
  async pinScope(scope: Scope): Promise<Scope> {
    return scope;
  }

  /** Records a look at the whole working tree, for "since my last look". */
  async recordLook(): Promise<void> {}

  /** Records the working tree as the start of "since the plan". */
  async recordApproval(): Promise<void> {}

  /** Whether the person has marked this file viewed, or sent the review, since the given time. */
  lookedAtSince(_path: string, _time: number): boolean {
    return false;
  }
}
