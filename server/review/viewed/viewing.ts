import { Failure, nothingIfGone } from "../../../shared/errors.ts";
import type { Block, Scope, ShownFile, ValidParams } from "../../../shared/protocol/index.ts";
import { plural } from "../../../shared/text/lines.ts";
import type { Core } from "../../core.ts";
import { Signal } from "../../signal.ts";
import { type Row, rowOf } from "../../sources/common/rows.ts";
import type { CheckpointContent } from "../../sources/common/source.ts";
import type { Checkpoints } from "../checkpoints/checkpoints.ts";
import type { OpenScope, Scopes } from "../scopes/scopes.ts";
import { blockKeys, liesWithin } from "./blocks.ts";
import { changedMeanwhile, changeOf, LastLook } from "./last-look.ts";
import type { ViewedMarks } from "./viewed-marks.ts";

type Request = ValidParams<"review/markViewed">;

/** Viewing history or a patch says nothing of the work in progress. */
const movesLastLook = ({ to }: OpenScope): boolean => to.kind === "working-tree" || to.kind === "index";

/** A diff that cannot be loaded was shown as a note, and that can be marked. */
async function blocksOf({ source }: OpenScope, row: Row, ignoreWhitespace = false): Promise<Block[]> {
  return (await source.diff(row, { ignoreWhitespace }).catch(nothingIfGone))?.blocks ?? [];
}

/** Records what the person has seen: by a mark on a file or a diff block, or by sending the review. */
export class Viewing {
  /** A file's mark was set or taken away. Listeners run inside that write's transaction. */
  readonly marked = new Signal<{ scope: Scope; row: Row; isViewed: boolean }>();

  constructor(
    private readonly core: Pick<Core, "store" | "worktree">,
    private readonly scopes: Scopes,
    private readonly checkpoints: Checkpoints,
    private readonly marks: ViewedMarks,
  ) {}

  async mark(request: Request): Promise<void> {
    const { path, viewed, stamp, block } = request;
    await this.core.worktree.refresh();
    const scope = await this.open(request.scope);
    const { listing } = scope;
    // A file leaves "since my last look" when it is marked, and can still be unmarked from there.
    const row = listing.rows.get(path) ?? (viewed ? undefined : rowOf({ path, new: await listing.unchanged(path) }));
    if (!row) throw new Failure("not-found", `${path} has no changes in this scope, so it cannot be marked viewed`);
    if ((viewed || block) && stamp !== undefined && stamp !== row.stamp) throw changedMeanwhile(path);
    const blocks = await blocksOf(scope, row);
    const chosen = new Set(block ? await this.blocksMeant(scope, row, blocks, request) : blocks);
    await this.write([scope], async (look) => {
      const before = this.marks.viewedBlocks(row, blocks);
      const marked = blocks.map((each, at) => (chosen.has(each) ? viewed : before[at] === true));
      const shown = blocks.filter((_, at) => marked[at]);
      const whole = viewed && shown.length === blocks.length;
      const change = changeOf(this.core.worktree.source.disk, row);
      if (movesLastLook(scope)) {
        if (!viewed) await look.remove(row, listing.rows.has(path));
        if (viewed || shown.length > 0)
          await look.add(row, shown, { whole, sinceBranchPoint: scope.from.kind === "commit" });
      }
      return () => {
        const { records } = this.marks;
        for (const [at, key] of blockKeys(blocks).entries()) records.setBlock(path, key, marked[at] === true);
        const changedLines = blocks.flatMap(({ lines }) => lines).filter(({ kind }) => kind !== "context").length;
        if (whole) records.add(change, "marked", changedLines);
        else if (!viewed) records.remove(change);
        if (!viewed && !listing.rows.has(path)) records.removeBlocks(path);
        if (whole || !viewed) this.marked.emit({ scope: request.scope, row, isViewed: whole });
        return movesLastLook(scope);
      };
    });
    this.core.worktree.changed.emit({ paths: row.oldPath ? [path, row.oldPath] : [path] });
  }

  /** Counts the whole working tree as seen. */
  async lookAtAll(approves: boolean): Promise<void> {
    const { worktree } = this.core;
    await worktree.refresh();
    const { rows } = (await this.open({ kind: "worktree" })).listing;
    await this.checkpoints.copyAll(
      (content, review) => {
        this.checkpoints.records.replace(review, "look", content);
        for (const { path, old } of rows.values())
          this.marks.records.add(changeOf(worktree.source.disk, { path, old, new: content.files.get(path) }), "shown");
        if (approves) this.marks.records.addApproval(true);
      },
      { keepsBase: true },
    );
    this.marks.changed();
    worktree.changed.emit({});
  }

  /** Counts these files as seen, unless they have changed since they were on screen. */
  async lookAt(files: ShownFile[], approves: boolean): Promise<void> {
    await this.core.worktree.refresh();
    const shown = await this.stillAsShown(files);
    await this.write(
      shown.map(({ scope }) => scope),
      async (look) => {
        for (const { scope, row } of shown.filter(({ scope }) => movesLastLook(scope))) {
          const how = { whole: true, sinceBranchPoint: scope.from.kind === "commit" };
          await look.add(row, await blocksOf(scope, row), how).catch(nothingIfGone);
        }
        return () => {
          const { records } = this.marks;
          for (const { row } of shown)
            records.add(changeOf(this.core.worktree.source.disk, row), approves ? "approved" : "shown");
          if (approves) records.addApproval(false);
          return true;
        };
      },
    );
    this.core.worktree.changed.emit({});
  }

  /** How many of a scope's files the person has neither marked nor had on screen as they are now. */
  async unseenIn(scope: Scope, files: ShownFile[]): Promise<number> {
    await this.core.worktree.refresh();
    const { disk } = this.core.worktree.source;
    const rows = [...(await this.open(scope)).listing.rows.values()];
    const shown = new Set(files.map(({ path, stamp }) => `${stamp} ${path}`));
    await this.marks.learn(rows);
    const wasShown = (row: Row): boolean =>
      shown.has(`${row.stamp} ${row.path}`) ||
      (this.marks.records.has(row.path, "shown") && this.marks.records.leadsTo(changeOf(disk, row), "shown"));
    return rows.filter((row) => !this.marks.isViewed(row) && !wasShown(row)).length;
  }

  private async open(scope: Scope): Promise<OpenScope> {
    const open = await this.scopes.open(scope);
    await open.listing.findRenames();
    return open;
  }

  private async stillAsShown(files: ShownFile[]): Promise<{ scope: OpenScope; row: Row }[]> {
    const shown = [];
    for (const file of files) {
      const scope = await this.open(file.scope).catch(nothingIfGone);
      const row = scope?.listing.rows.get(file.path);
      if (scope && row?.stamp === file.stamp) shown.push({ scope, row });
    }
    return shown;
  }

  private async blocksMeant(scope: OpenScope, row: Row, blocks: Block[], request: Request): Promise<Block[]> {
    const { block = 1, ignoreWhitespace } = request;
    const onScreen = ignoreWhitespace ? await blocksOf(scope, row, true) : blocks;
    const shown = onScreen[block - 1];
    if (!shown)
      throw new Failure(
        "invalid",
        `${row.path} has ${plural(onScreen.length, "diff block")}, so there is no block ${block}`,
      );
    const meant = ignoreWhitespace ? blocks.filter((each) => liesWithin(each, shown)) : [shown];
    if (meant.length > 0) return meant;
    throw new Failure("conflict", "that diff block goes on in changes of whitespace; show those, or mark the file");
  }

  /** A first look starts where the diff on screen does, so that its commits are not taken as seen. */
  private async firstLook(scopes: OpenScope[], head: string | undefined): Promise<CheckpointContent> {
    let base = head;
    for (const id of new Set(scopes.filter(movesLastLook).map(({ from }) => from.kind === "commit" && from.id))) {
      if (id && base) base = (await this.core.worktree.source.lookups.mergeBase(id, base).catch(nothingIfGone)) ?? base;
    }
    return { base, files: new Map() };
  }

  /** `prepare` edits the last look, and returns what stores the rest and says whether the look has moved. */
  private write(scopes: OpenScope[], prepare: (look: LastLook) => Promise<() => boolean>): Promise<void> {
    const { store, worktree } = this.core;
    return this.checkpoints.withCopies(async (copies) => {
      const { review, head } = await worktree.position();
      const start = (await this.checkpoints.toBuildOn("look", copies)) ?? (await this.firstLook(scopes, head));
      const look = new LastLook(worktree.source, copies, this.marks.records, start);
      const commit = await prepare(look);
      if (worktree.review !== review) throw new Failure("conflict", "the branch has changed meanwhile; look again");
      store.transaction(() => {
        if (commit()) this.checkpoints.records.replace(review, "look", look);
        for (const step of look.steps) this.marks.records.add(step, "shown");
      });
      this.marks.changed();
      await this.checkpoints.keepBase(look);
    });
  }
}
