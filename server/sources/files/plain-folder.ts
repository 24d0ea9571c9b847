import { Failure } from "../../../shared/errors.ts";
import { isRepositoryRoot } from "../../../shared/places.ts";
import type { Content } from "../../files/content.ts";
import { isOnDisk } from "../../files/content.ts";
import { type Disk, isReachable, readFromDisk, statFile } from "../../files/disk.ts";
import type { LoadedDiff } from "../common/file-diff.ts";
import type { Listing } from "../common/rows.ts";
import { fixedListing } from "../common/rows.ts";
import type { FileCopies, Lookups, Position, ScopeResolvers, WorktreeSource } from "../common/source.ts";
import { DETACHED, HEAD, WORKING_TREE } from "../common/source.ts";

const needsRepository = (what: string) => (): Promise<never> =>
  Promise.reject(new Failure("invalid", `${what} needs a repository, and this folder is in none`));

/**
 * Stands in for the worktree in a folder that is in no repository, so that patches and comparisons can be reviewed
 * there. It has files to comment on but no history, so it never has changes of its own.
 */
export class PlainFolder implements WorktreeSource {
  readonly description = "a folder outside any repository";
  readonly position: Position = { branch: DETACHED };
  readonly scopes: ScopeResolvers = { worktree: () => ({ from: HEAD, to: WORKING_TREE, label: "No repository" }) };
  readonly copies: FileCopies = {
    copyAll: async () => ({ files: new Map() }),
    copy: async () => undefined,
    store: () => Promise.reject(new Error("a plain folder has no changes to keep a part of")),
    inCommit: async () => undefined,
    hasCommit: async () => false,
    prune: () => {},
  };
  readonly lookups: Lookups = {
    pathsMatching: needsRepository("narrowing by the paths after --"),
    commitsBetween: needsRepository("a list of commits"),
    mergeBase: needsRepository("a pull request"),
    filesHolding: needsRepository("a search of all files"),
    linesHolding: needsRepository("a search of all files"),
  };
  private readonly listing: Listing;

  constructor(readonly disk: Disk) {
    this.listing = fixedListing([], async (path) => (isReachable(disk.root, path) ? statFile(disk, path) : undefined));
  }

  isSuperseded(): boolean {
    return isRepositoryRoot(this.disk.root);
  }

  async changes(): Promise<Listing> {
    return this.listing;
  }

  async diff(): Promise<LoadedDiff> {
    throw new Error("a plain folder has no rows");
  }

  async read(content: Content | undefined): Promise<Buffer | undefined> {
    return isOnDisk(content) ? readFromDisk(this.disk.root, content) : undefined;
  }

  async inHead(): Promise<undefined> {
    return undefined;
  }

  /** None: the folder could be a whole home folder, and nothing says what to ignore. */
  async allPaths(): Promise<string[]> {
    return [];
  }

  async markedGenerated(paths: string[]): Promise<undefined[]> {
    return paths.map(() => undefined);
  }
}
