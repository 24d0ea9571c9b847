import { Failure } from "../../../shared/errors.ts";
import { LIMITS } from "../../../shared/limits.ts";
import type { FileDiff, FileEntry, Params, Pathspec, Scope, Side, Snapshot } from "../../../shared/protocol/index.ts";
import type { Core } from "../../core.ts";
import type { Content } from "../../files/content.ts";
import { isReachable, statFile } from "../../files/disk.ts";
import { isRegular } from "../../files/modes.ts";
import { sortByPath } from "../../files/names.ts";
import type { VersionedText } from "../../files/texts.ts";
import { Texts } from "../../files/texts.ts";
import { logFault } from "../../log.ts";
import { patchOf } from "../../sources/common/blocks.ts";
import { estimatedBytes, textIn, tooLargeToShow } from "../../sources/common/file-diff.ts";
import type { Listing, Row } from "../../sources/common/rows.ts";
import { entryOf, NO_LINES, rowOf, statsOf } from "../../sources/common/rows.ts";
import type { Source, State } from "../../sources/common/source.ts";
import { DETACHED, HEAD, WORKING_TREE } from "../../sources/common/source.ts";
import type { Worktree } from "../../worktree/worktree.ts";
import type { Scopes } from "../scopes/scopes.ts";
import { withViewed } from "../viewed/blocks.ts";
import type { ViewedMarks } from "../viewed/viewed-marks.ts";
import { Entries } from "./entries.ts";
import { PathspecFilter } from "./pathspecs.ts";
import { sizesOf } from "./sizes.ts";
import { unseenChanges } from "./unseen.ts";

interface SnapshotOptions {
  live: boolean;
  /** Waits for every file's counts. */
  whole?: boolean;
  pathspec?: Pathspec;
}

/** Answers what changed in a scope: its files, their diff blocks and their texts. */
export class Diffs {
  readonly texts = new Texts();
  readonly pathspecs: PathspecFilter;
  private readonly worktree: Worktree;
  private readonly entries: Entries;
  private sequence = 0;

  constructor(
    private readonly core: Core,
    readonly scopes: Scopes,
    private readonly viewed: ViewedMarks,
  ) {
    this.worktree = core.worktree;
    this.pathspecs = new PathspecFilter(core.worktree.source.lookups);
    this.entries = new Entries(core.worktree, viewed, () => this.tellClients());
    core.worktree.changed.listen(({ paths }) => this.tellClients(paths));
  }

  async snapshot(scope: Scope, { live, whole = !live, pathspec }: SnapshotOptions): Promise<Snapshot> {
    if (!live) await this.worktree.refresh();
    const { listing, label } = await this.scopes.open(scope);
    await (whole ? this.entries.complete(listing) : this.entries.completeSoon(listing));
    const { position } = this.worktree.source;
    const { sequence } = this;
    const { counted, unlisted } = listing;
    const all = [...this.entries.of(listing).values()];
    const skipped = sortByPath([...listing.skipped].map(([path, reason]) => ({ path, reason })));
    const files = await this.pathspecs.matching(all, pathspec);
    const shown = pathspec && new Set(files);
    return {
      root: this.core.places.root,
      scope,
      scopeLabel: label,
      scopes: this.scopes.offered,
      branch: position.name ?? (position.branch === DETACHED ? undefined : position.branch),
      head: position.head,
      sequence,
      counted,
      stats: statsOf(files),
      files,
      hidden: shown && statsOf(all.filter((file) => !shown.has(file))),
      skipped: await this.pathspecs.matching(skipped, pathspec),
      unlisted,
    };
  }

  /** A scope's files by path, without waiting for line counts. */
  async files(scope: Scope): Promise<ReadonlyMap<string, FileEntry>> {
    return this.entriesOf((await this.scopes.open(scope)).listing);
  }

  /** The same for any two states of the worktree, such as two checkpoints, or one and the working tree. */
  async filesBetween(from: State, to: State): Promise<ReadonlyMap<string, FileEntry>> {
    await this.worktree.position();
    return this.entriesOf(await this.worktree.source.changes(from, to));
  }

  /** A listing's files, once they are counted and the generated ones are known. */
  async completeEntries(listing: Listing): Promise<ReadonlyMap<string, FileEntry>> {
    await this.entries.complete(listing);
    return this.entries.of(listing);
  }

  async file(request: Params<"review/file">): Promise<FileDiff> {
    const { scope = { kind: "worktree" }, path, live } = request;
    if (!live) await this.worktree.refresh();
    const { listing, source } = await this.scopes.open(scope);
    if (!live) await this.entries.completeFile(listing, path);
    const row = listing.rows.get(path);
    if (!row) return this.unchangedFile(source, listing, request);
    const loaded = await source.diff(row, request);
    // Attributes can make a text file binary, which only the listing's counts show.
    const binary = Boolean(loaded.counts?.binary || (listing.counted && row.counts?.binary));
    const diff = binary ? { blocks: [], hunks: "", counts: { ...NO_LINES, binary } } : loaded;
    if (estimatedBytes(diff) + (request.includePatch ? diff.hunks.length : 0) > LIMITS.messageBytes)
      throw tooLargeToShow(path);
    const whole =
      request.ignoreWhitespace && this.viewed.hasBlocks(path) ? await source.diff(row, { force: request.force }) : diff;
    const blocks = withViewed(diff.blocks, whole.blocks, this.viewed.viewedBlocks(row, whole.blocks));
    return {
      ...this.entries.one({ ...row, counts: diff.counts ?? row.counts }),
      blocks,
      oldVersion: this.shown(diff.old)?.version,
      newVersion: this.shown(diff.new)?.version,
      partial: row.hunks !== undefined || undefined,
      tooLarge: diff.tooLarge,
      unseen: unseenChanges(diff.hunks),
      sizes: binary ? await sizesOf(source, row) : undefined,
      patch: request.includePatch && !diff.tooLarge ? patchOf(row, diff.hunks, binary) : undefined,
    };
  }

  /** One side of a file in a scope, changed or not; `path` is its name on the new side. Nothing where it has no text. */
  async sideText(scope: Scope, path: string, side: Side): Promise<VersionedText | undefined> {
    const { source, row, content } = await this.side(scope, path, side);
    return this.shown(row?.hunks === undefined ? textIn(await source.read(content)) : (await source.diff(row))[side]);
  }

  /** The same side as bytes, for a file that is no text. Nothing where it has no file, or only a patch's word of one. */
  async sideBytes(scope: Scope, path: string, side: Side): Promise<Buffer | undefined> {
    const { source, row, content } = await this.side(scope, path, side);
    const bytes = await source.read(content);
    const unread = !bytes && row?.hunks === undefined && isRegular(content?.mode);
    if (unread || (bytes && bytes.length > LIMITS.binaryFileBytes)) throw tooLargeToShow(path);
    return bytes;
  }

  /** The file on disk now. Nothing if it is missing, binary or special. A symlink's text is where it points. */
  async workingText(path: string): Promise<VersionedText | undefined> {
    const { source } = this.worktree;
    const file = isReachable(source.disk.root, path) ? statFile(source.disk, path) : undefined;
    const text = textIn(await source.read(file));
    const mayBeConverted = file && (!text || text.text.includes("\ufffd"));
    return this.shown((mayBeConverted && (await this.convertedText(path))) || text);
  }

  /** A changed file as its diff shows it, which differs from its bytes under `working-tree-encoding` or Git LFS. */
  private async convertedText(path: string): Promise<VersionedText | undefined> {
    const { source } = this.worktree;
    const row = (await source.changes(HEAD, WORKING_TREE)).rows.get(path);
    return row && (await source.diff(row).catch(logFault))?.new;
  }

  private async side(
    scope: Scope,
    path: string,
    side: Side,
  ): Promise<{ source: Source; row?: Row; content?: Content }> {
    const { listing, source } = await this.scopes.open(scope);
    if (side === "old" && listing.rows.has(path) && !listing.rows.get(path)?.old) await listing.findRenames();
    const row = listing.rows.get(path);
    return { source, row, content: row ? row[side] : await listing.unchanged(path) };
  }

  private async entriesOf(listing: Listing): Promise<ReadonlyMap<string, FileEntry>> {
    await listing.findRenames();
    return this.entries.of(listing);
  }

  /** Remembers a text, since a client may now name its version. */
  private shown(text: VersionedText | undefined): VersionedText | undefined {
    return text && this.texts.keep(text);
  }

  private async unchangedFile(
    source: Source,
    listing: Listing,
    { path, includePatch }: Params<"review/file">,
  ): Promise<FileDiff> {
    const skipped = listing.skipped.get(path);
    if (skipped)
      throw new Failure(
        "limit",
        `${path} is left out of the review (${skipped})${source === this.worktree.source ? "; git add it to see it here" : ""}`,
      );
    const content = await listing.unchanged(path);
    if (!content) {
      const renamed = [...listing.rows.values()].find((row) => row.oldPath === path);
      const cause = renamed
        ? `was renamed to ${renamed.path}; ask for that`
        : "is not a file in this scope; check the path";
      throw new Failure("not-found", `${path} ${cause}`);
    }
    const version = this.shown(textIn(await source.read(content)))?.version;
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

  /** Also for when a scope has come to mean something else, though no file changed. */
  tellClients(paths?: string[]): void {
    this.core.peers.broadcast("review/changed", { sequence: ++this.sequence, paths });
  }
}
