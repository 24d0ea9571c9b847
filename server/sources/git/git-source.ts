import { LruCache } from "../../../shared/lru-cache.ts";
import type { Content, StoredFile } from "../../files/content.ts";
import type { Disk } from "../../files/disk.ts";
import type { Git } from "../../git/git.ts";
import { wholeTree } from "../../git/revisions.ts";
import type { Status } from "../../git/status.ts";
import { logFault } from "../../log.ts";
import type { ReviewRecords } from "../../store/reviews.ts";
import type { LoadedDiff, LoadOptions } from "../common/file-diff.ts";
import { once } from "../common/once.ts";
import type { Listing, Row } from "../common/rows.ts";
import { NO_LINES } from "../common/rows.ts";
import type {
  FileCopies,
  Findings,
  Lookups,
  Position,
  ReviewTracker,
  ScopeResolvers,
  SourceListener,
  State,
  WorktreeSource,
} from "../common/source.ts";
import { BranchTracker } from "../identity/branch-tracker.ts";
import type { Backend } from "./backend.ts";
import { Contents } from "./contents.ts";
import { gitCopies } from "./copies.ts";
import { Listings } from "./listings.ts";
import { LiveStatus } from "./live-status.ts";
import { gitLookups } from "./lookups.ts";
import { hunksOfMany } from "./many-files.ts";

/** A worktree whose contents are in a git object store. */
export class GitSource implements WorktreeSource {
  readonly description: string;
  readonly scopes: ScopeResolvers;
  readonly copies: FileCopies;
  readonly lookups: Lookups;
  private readonly status: LiveStatus;
  private readonly contents: Contents;
  private readonly listings: Listings;
  /** What names meant when they were last resolved. */
  private readonly names = new LruCache<Promise<unknown>>(32);
  private namesWereResolved = false;
  private readonly headTree = new LruCache<Promise<unknown>>(1);
  private listener: SourceListener | undefined;

  static async open(git: Git, backend: Backend, initialStatus: Promise<Status>): Promise<GitSource> {
    const source = new GitSource(git, backend);
    await source.status.open(initialStatus, () => source.namesWereResolved);
    return source;
  }

  private constructor(
    private readonly git: Git,
    private readonly backend: Backend,
  ) {
    this.description = backend.description;
    this.status = new LiveStatus(git, backend, (findings) => this.found(findings));
    this.contents = new Contents(git);
    this.lookups = gitLookups(git);
    this.copies = gitCopies(this.status, backend);
    this.listings = new Listings(this.status, {
      git,
      dirty: this.status.dirty,
      countAlone: async (row) => (await this.diff(row).catch(logFault))?.counts ?? NO_LINES,
      isIgnored: (path) => this.status.isIgnored(path),
      rowsChanged: () => this.listener?.rowsChanged(),
    });
    this.scopes = backend.scopes({
      position: () => this.position,
      named: (key, resolve) => {
        this.namesWereResolved = true;
        return once(this.names, key, resolve);
      },
    });
  }

  get disk(): Disk {
    return this.git;
  }

  get position(): Position {
    return this.status.position;
  }

  changes(from: State, to: State): Promise<Listing> {
    return this.listings.between(from, to);
  }

  diff(row: Row, options?: LoadOptions): Promise<LoadedDiff> {
    return this.contents.diffs.load(row, options);
  }

  hunksOfMany(rows: Row[], { wholeFiles }: { wholeFiles: boolean }): Promise<Map<Row, string>> {
    return hunksOfMany(this.git, rows, wholeFiles);
  }

  read(content: Content | undefined): Promise<Buffer | undefined> {
    return this.contents.bytes(content);
  }

  watch(listener: SourceListener): void {
    this.listener = listener;
  }

  refresh(): Promise<void> {
    this.names.clear();
    return this.status.refresh();
  }

  clearCaches(): void {
    for (const cache of [this.listings, this.names, this.contents.diffs]) cache.clear();
  }

  close(): void {
    this.status.close();
  }

  trackReviews(reviews: ReviewRecords): ReviewTracker {
    return this.backend.trackReviews?.(reviews) ?? new BranchTracker(reviews, this.status);
  }

  /** One listing of HEAD answers for every file that `git status` does not. */
  async inHead(path: string): Promise<StoredFile | undefined> {
    const { dirty } = this.status;
    const { head } = this.position;
    if (!head || dirty.all.has(path)) return dirty.all.get(path)?.head;
    return (await once(this.headTree, head, () => wholeTree(this.git, head))).get(path);
  }

  async allPaths(): Promise<string[]> {
    const listed = await this.git.text(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
    return listed.split("\0").slice(0, -1);
  }

  async markedGenerated(paths: string[]): Promise<(boolean | undefined)[]> {
    const input = `${paths.join("\0")}\0`;
    const fields = (await this.git.text(["check-attr", "-z", "--stdin", "linguist-generated"], { input })).split("\0");
    return paths.map((_, at) => {
      const value = fields[at * 3 + 2];
      return value === "unspecified" ? undefined : value === "set" || value === "true";
    });
  }

  private async found(findings: Findings): Promise<void> {
    this.listings.invalidate(findings.paths);
    if (findings.moved) this.names.clear();
    if (findings.attributesChanged) this.clearCaches();
    await this.listener?.found(findings);
  }
}
