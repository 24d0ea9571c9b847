import { Failure } from "../../../shared/errors.ts";
import { LIMITS } from "../../../shared/limits.ts";
import type {
  FileDiff,
  FileEntry,
  Params,
  Scope,
  Side,
  Snapshot,
  ValidParams,
} from "../../../shared/protocol/index.ts";
import type { Core } from "../../core.ts";
import { isReachable, lookAt } from "../../git/disk.ts";
import { firstLook } from "../../git/first-look.ts";
import type { Git } from "../../git/git.ts";
import { isRegular } from "../../git/modes.ts";
import { sortByPath } from "../../git/names.ts";
import { DETACHED } from "../../git/status.ts";
import { logFault } from "../../log.ts";
import { Signal } from "../../signal.ts";
import { patchOf } from "./blocks.ts";
import { type BranchChange, Branches } from "./branches.ts";
import { type CheckpointKind, Checkpoints } from "./checkpoints.ts";
import { Contents, tooLargeToShow, weightOf } from "./contents.ts";
import { Entries } from "./entries.ts";
import { LiveListing } from "./live-listing.ts";
import { changedMeanwhile, Looks } from "./looks.ts";
import { entryOf, type Listing, NO_LINES, rowOf } from "./rows.ts";
import { type OpenScope, Scopes } from "./scopes.ts";
import { Texts, type VersionedText } from "./texts.ts";
import { type Findings, type Position, WorkingTree } from "./working-tree.ts";

export type { BranchChange, Position };

export interface DiffChange {
  /** Given when only these files changed, whether or not they are in a diff. */
  paths?: string[];
}

const FIRST_PRUNE_MS = 1000;
const PRUNE_EVERY_MS = 6 * 60 * 60 * 1000;

/** The review's diffs. Apart from `refresh`, `snapshot` and `file`, it answers from what the last check of git found. */
export class Diffs {
  readonly texts = new Texts();
  readonly changed = new Signal<DiffChange>();
  /** Also fires, on the first check, for a switch made while the server was down. Listen from a constructor. */
  readonly branchChanged = new Signal<BranchChange>();
  private readonly tree: WorkingTree;
  private readonly contents: Contents;
  private readonly looks: Looks;
  private readonly scopes: Scopes;
  private readonly branches: Branches;
  private readonly entries: Entries;
  /** Settles once the listeners know which branch the last check found. */
  private branchKnown: Promise<void> | undefined;
  private pruneTimer: Timer | undefined;
  private sequence = 0;

  static async open(core: Core, { git, status } = firstLook(core.places)): Promise<Diffs> {
    const diffs = new Diffs(core, git);
    await diffs.tree.open(status, () => diffs.scopes.refsWereRead);
    diffs.looks.forgetOld();
    diffs.pruneIn(FIRST_PRUNE_MS);
    return diffs;
  }

  private constructor(
    private readonly core: Core,
    private readonly git: Git,
  ) {
    const checkpoints = new Checkpoints(core.store);
    this.tree = new WorkingTree(git, (findings) => this.takeIn(findings));
    this.contents = new Contents(git);
    this.looks = new Looks(core.store, this.tree, checkpoints);
    this.branches = new Branches(core.store, this.tree);
    this.entries = new Entries(git, this.looks, () => this.tellClients());
    this.scopes = new Scopes(core.store, this.tree, checkpoints, {
      git,
      dirty: this.tree.dirty,
      countAlone: async (row) => (await this.contents.load(row).catch(logFault))?.counts ?? NO_LINES,
      regrouped: () => this.announce(),
    });
  }

  close(): void {
    clearTimeout(this.pruneTimer);
    this.tree.close();
  }

  /** Checks git now. Whatever was saved before the call is known when it returns, and the signals have fired. */
  async refresh(): Promise<void> {
    await this.position();
    this.scopes.forgetNames();
    await this.tree.refresh();
  }

  async reload(): Promise<void> {
    for (const cache of [this.scopes, this.contents, this.entries]) cache.forget();
    await this.refresh();
    this.announce();
  }

  /** As the last check of git found it. Threads have moved with their work only once `position` has returned. */
  get branch(): string {
    return this.tree.position.branch;
  }

  async position(): Promise<Position> {
    this.branchKnown ??= this.followBranch(true);
    await this.branchKnown;
    return this.tree.position;
  }

  async snapshot(scope: Scope, { live }: { live: boolean }): Promise<Snapshot> {
    if (!live) await this.refresh();
    const { listing, label } = await this.openScope(scope);
    await (live ? this.entries.completeSoon(listing) : this.entries.complete(listing));
    const { position, dirty } = this.tree;
    const files = [...this.entries.of(listing).values()];
    const stats = { files: files.length, additions: 0, deletions: 0 };
    for (const { additions, deletions } of files) {
      stats.additions += additions;
      stats.deletions += deletions;
    }
    const showsDisk = listing instanceof LiveListing;
    return {
      root: this.git.root,
      scope,
      scopeLabel: label,
      branch: position.branch === DETACHED ? undefined : position.branch,
      head: position.head,
      sequence: this.sequence,
      counted: listing.counted,
      stats,
      files,
      skipped: showsDisk ? sortByPath([...dirty.skipped].map(([path, reason]) => ({ path, reason }))) : [],
      unlisted: showsDisk ? dirty.unlisted : 0,
    };
  }

  /** A scope's files by path, without waiting for line counts. */
  async files(scope: Scope): Promise<ReadonlyMap<string, FileEntry>> {
    const { listing } = await this.openScope(scope);
    await listing.findRenames();
    return this.entries.of(listing);
  }

  async file(request: Params<"review/file">): Promise<FileDiff> {
    const { scope = { kind: "worktree" }, path, live } = request;
    if (!live) await this.refresh();
    const { listing } = await this.openScope(scope);
    if (!live) await this.entries.completeFile(listing, path);
    const row = listing.rows.get(path);
    if (!row) return this.unchangedFile(listing, request);
    const loaded = await this.contents.load(row, request);
    // Attributes can make a text file binary, which only the listing's counts show.
    const binary = Boolean(loaded.counts?.binary || (listing.counted && row.counts?.binary));
    const diff = binary ? { blocks: [], hunks: "", counts: { ...NO_LINES, binary } } : loaded;
    if (weightOf(diff) + (request.includePatch ? diff.hunks.length : 0) > LIMITS.messageBytes)
      throw tooLargeToShow(path);
    return {
      ...this.entries.one({ ...row, counts: diff.counts ?? row.counts }),
      blocks: diff.blocks,
      oldVersion: this.shown(diff.old)?.version,
      newVersion: this.shown(diff.new)?.version,
      partial: row.hunks !== undefined || undefined,
      tooLarge: diff.tooLarge,
      patch: request.includePatch && !diff.tooLarge ? patchOf(row, diff.hunks, binary) : undefined,
    };
  }

  /** One side of a file in a scope, changed or not; `path` is its name on the new side. Nothing where it has no text. */
  async sideText(scope: Scope, path: string, side: Side): Promise<VersionedText | undefined> {
    const { listing } = await this.openScope(scope);
    if (side === "old" && listing.rows.has(path) && !listing.rows.get(path)?.old) await listing.findRenames();
    const row = listing.rows.get(path);
    if (row?.hunks !== undefined) return this.shown((await this.contents.load(row))[side]);
    return this.shown(await this.contents.text(row ? row[side] : await listing.unchanged(path)));
  }

  /** The file on disk now. Nothing if it is missing, binary or special. A symlink's text is where it points. */
  async workingText(path: string): Promise<VersionedText | undefined> {
    const file = isReachable(this.git.root, path) ? lookAt(this.git, path) : undefined;
    const text = await this.contents.text(file);
    const mayBeConverted = file && (!text || text.text.includes("\ufffd"));
    return this.shown((mayBeConverted && (await this.convertedText(path))) || text);
  }

  /** A changed file as its diff shows it, which differs from its bytes under `working-tree-encoding` or Git LFS. */
  private async convertedText(path: string): Promise<VersionedText | undefined> {
    const row = (await this.openScope({ kind: "worktree" })).listing.rows.get(path);
    return row && (await this.contents.load(row).catch(logFault))?.new;
  }

  /** Names a file's content in HEAD. Nothing if HEAD has no such file. */
  async blobInHead(path: string): Promise<string | undefined> {
    await this.position();
    return (await this.scopes.inHead(path))?.oid;
  }

  /** Every file of the worktree that git does not ignore. */
  async allPaths(): Promise<string[]> {
    const listed = await this.git.text(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
    return listed.split("\0").slice(0, -1);
  }

  /** The same scope with a commit's or range's names replaced by ids, so that it means the same later. */
  pinScope(scope: Scope): Promise<Scope> {
    return this.scopes.pin(scope);
  }

  keepPatch(text: string, name: string): Promise<Scope> {
    return this.scopes.keepPatch(text, name);
  }

  async markViewed({ scope, path, viewed, stamp }: ValidParams<"review/markViewed">): Promise<void> {
    await this.refresh();
    const { listing } = await this.openScope(scope);
    await listing.findRenames();
    // A file leaves "since my last look" when it is marked, and can still be unmarked from there.
    const row = listing.rows.get(path) ?? (viewed ? undefined : rowOf({ path, new: await listing.unchanged(path) }));
    if (viewed && stamp !== undefined && stamp !== row?.stamp) throw changedMeanwhile(path);
    if (!row) throw new Failure("not-found", `${path} has no changes in this scope, so it cannot be marked viewed`);
    const current = scope.kind !== "commit" && scope.kind !== "patch";
    if (viewed) await this.looks.mark(row, current);
    else this.looks.unmark(row, current);
    this.announce(row.oldPath ? [path, row.oldPath] : [path]);
  }

  /** Records a look at the whole working tree, for "since my last look". */
  recordLook(): Promise<void> {
    return this.record("look");
  }

  /** Records the working tree as the start of "since the plan". */
  recordApproval(): Promise<void> {
    return this.record("plan");
  }

  /** Whether the person has marked this file viewed, or sent the review, since the given time. */
  lookedAtSince(path: string, time: number): boolean {
    return this.looks.lookedAtSince(path, time);
  }

  private async record(kind: CheckpointKind): Promise<void> {
    await this.position();
    await this.looks.record(kind);
    this.announce();
    this.pruneIn(FIRST_PRUNE_MS);
  }

  private async openScope(scope: Scope): Promise<OpenScope> {
    await this.position();
    return this.scopes.open(scope);
  }

  private shown(text: VersionedText | undefined): VersionedText | undefined {
    return text && this.texts.keep(text);
  }

  private async unchangedFile(listing: Listing, { path, includePatch }: Params<"review/file">): Promise<FileDiff> {
    const skipped = listing instanceof LiveListing && this.tree.dirty.skipped.get(path);
    if (skipped)
      throw new Failure("limit", `${path} is left out of the review (${skipped}); git add it to see it here`);
    const content = await listing.unchanged(path);
    if (!content) {
      const renamed = [...listing.rows.values()].find((row) => row.oldPath === path);
      const cause = renamed
        ? `was renamed to ${renamed.path}; ask for that`
        : "is not a file in this scope; check the path";
      throw new Failure("not-found", `${path} ${cause}`);
    }
    const version = this.shown(await this.contents.text(content))?.version;
    return {
      ...entryOf(rowOf({ path, new: content })),
      status: "unchanged",
      binary: version === undefined && isRegular(content.mode),
      blocks: [],
      oldVersion: version,
      newVersion: version,
      patch: includePatch ? "" : undefined,
    };
  }

  private async takeIn(findings: Findings): Promise<void> {
    this.scopes.invalidate(findings);
    if (findings.attributesChanged) for (const cache of [this.scopes, this.contents, this.entries]) cache.forget();
    const earlier = this.branchKnown;
    this.branchKnown = (async () => {
      await earlier;
      await this.followBranch(findings.moved);
    })();
    await this.branchKnown;
    this.announce(findings.moved ? undefined : findings.paths);
  }

  /** A full disk must not take the diff away, so a failure is only noted. */
  private async followBranch(moved: boolean): Promise<void> {
    try {
      for (const change of await this.branches.changes(moved)) {
        this.looks.carry(change);
        this.branchChanged.emit(change);
      }
      this.branches.remember();
    } catch (error) {
      logFault(error);
    }
  }

  private announce(paths?: string[]): void {
    this.changed.emit({ paths });
    this.tellClients(paths);
  }

  private tellClients(paths?: string[]): void {
    this.core.peers.broadcast("review/changed", { sequence: ++this.sequence, paths });
  }

  private pruneIn(milliseconds: number): void {
    clearTimeout(this.pruneTimer);
    this.pruneTimer = setTimeout(() => {
      this.pruneIn(PRUNE_EVERY_MS);
      if (this.looks.forgetOld()) this.announce();
      this.looks.pruneBlobs().catch(logFault);
    }, milliseconds).unref();
  }
}
