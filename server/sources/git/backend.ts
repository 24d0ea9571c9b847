import type { Status } from "../../git/status.ts";
import type { Position, ScopeResolvers } from "../common/source.ts";
import type { Watcher } from "./watcher.ts";

/** The part of a `GitSource` that knows the history. git is one backend; Jujutsu, which stores in git, is another. */
export interface Backend {
  readonly description: string;
  scopes(host: BackendHost): ScopeResolvers;
  /** The whole worktree's status, or that of some files and folders. */
  status(paths?: string[]): Promise<Status>;
  positionOf(status: Status): Position;
  /** Watches whatever, outside the working tree, can move the position or change the meaning of a name. */
  watch(watcher: Watcher): Promise<void>;
}

/** What a source lends its backend for resolving scopes. */
export interface BackendHost {
  position(): Position;
  /** Keeps what a name resolved to, until a ref moves. */
  named<T>(key: string, resolve: () => Promise<T>): Promise<T>;
}

/** Full object ids in a revision, cut to seven digits for a label. */
export const withShortIds = (revision: string): string => revision.replace(/\b([0-9a-f]{7})[0-9a-f]{33,}/g, "$1");
