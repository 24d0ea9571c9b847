import { LruCache } from "../../../shared/lru-cache.ts";
import type { StoredFile } from "../../files/content.ts";
import { stampOf } from "../../files/content.ts";
import { pathsBetween, stagedChanges } from "../../git/changes.ts";
import { fileInIndex, filesInTree } from "../../git/revisions.ts";
import { changesBetweenTrees } from "../../git/trees.ts";
import { once } from "../common/once.ts";
import type { Listing } from "../common/rows.ts";
import { fixedListing, rowOf } from "../common/rows.ts";
import type { CheckpointContent, CheckpointState, State } from "../common/source.ts";
import type { Baseline, ListingHost } from "./live-listing.ts";
import { LiveListing } from "./live-listing.ts";
import type { LiveStatus } from "./live-status.ts";

const AT_HEAD: Baseline = new Map();

type Committed = Map<string, { old?: StoredFile; head?: StoredFile }>;

/** Compares any two states of a git repository, and keeps the few listings that are in use. */
export class Listings {
  private readonly live = new LruCache<LiveListing>(12);
  /** What follows from ids alone, and so is never out of date. */
  private readonly derived = new LruCache<Promise<unknown>>(24);
  private readonly baselines = new LruCache<Promise<unknown>>(4);

  constructor(
    private readonly status: LiveStatus,
    private readonly host: ListingHost,
  ) {}

  invalidate(paths: string[]): void {
    for (const listing of this.live.values()) listing.invalidate(paths);
  }

  clear(): void {
    for (const cache of [this.live, this.derived, this.baselines]) cache.clear();
  }

  between(from: State, to: State): Promise<Listing> {
    if (to.kind === "working-tree") return this.toWorkingTree(from);
    if (from.kind === "head" && to.kind === "index") return this.staged();
    const { git } = this.status;
    const [before, after] = [this.stored(from), this.stored(to)];
    return once(this.derived, `between ${before.key} ${after.key}`, async () =>
      fixedListing((await changesBetweenTrees(git, before, after)).map(rowOf), async (path) =>
        after.files.has(path) ? after.files.get(path) : (await filesInTree(git, after.base, [path])).get(path),
      ),
    );
  }

  /** A commit is a checkpoint in which no file differs. */
  private stored(state: State): CheckpointContent & { key: string } {
    if (state.kind === "checkpoint") return { ...state, key: `checkpoint ${state.id} ${state.replayed}` };
    if (state.kind !== "head" && state.kind !== "commit") throw new Error(`git cannot compare a ${state.kind} there`);
    const base = state.kind === "head" ? this.status.position.head : state.id;
    return { base, files: new Map(), key: `commit ${base}` };
  }

  private toWorkingTree(from: State): Promise<LiveListing> {
    if (from.kind === "index") return this.against("index", async () => "index");
    if (from.kind === "checkpoint")
      return this.against(`checkpoint ${from.label ?? from.id}`, () => this.baselineOf(from), true);
    const { base, key } = this.stored(from);
    if (from.kind === "head" || base === this.status.position.head) return this.against("head", async () => AT_HEAD);
    return this.against(key, () => this.committedSince(base));
  }

  /** A baseline is relative to HEAD, so it is taken again if HEAD moves meanwhile. */
  private async against(key: string, baselineNow: () => Promise<Baseline>, isCheckpoint = false): Promise<LiveListing> {
    for (;;) {
      const { head } = this.status.position;
      const baseline = await baselineNow();
      if (head !== this.status.position.head) continue;
      const listing = this.live.get(key) ?? this.live.set(key, new LiveListing(this.host, isCheckpoint));
      listing.update(baseline);
      return listing;
    }
  }

  private committedSince(commit: string | undefined): Promise<Committed> {
    const { git, position } = this.status;
    return once(this.derived, `since ${commit} ${position.head}`, async () => {
      const changes = await pathsBetween(git, commit, position.head);
      return new Map(changes.map((change) => [change.path, { old: change.old, head: change.new }]));
    });
  }

  private baselineOf({ id, base, files, replayed }: CheckpointState<number | string>): Promise<Baseline> {
    const { git, dirty, position } = this.status;
    return once(this.baselines, `${id} ${replayed} ${position.head}`, async () => {
      const inHead = new Map([...files.keys()].map((path) => [path, dirty.all.get(path)?.head]));
      const clean = [...files.keys()].filter((path) => !dirty.all.has(path));
      const baseline = new Map(await this.committedSince(base));
      const unknown = clean.filter((path) => !baseline.has(path));
      for (const [path, file] of await filesInTree(git, position.head, unknown)) inHead.set(path, file);
      for (const [path, old] of files) baseline.set(path, { old, head: baseline.get(path)?.head ?? inHead.get(path) });
      return baseline;
    });
  }

  private staged(): Promise<Listing> {
    const { git, position, dirty } = this.status;
    let state = "";
    for (const [path, { head, index, conflicted }] of dirty.all) {
      if (conflicted || head?.oid !== index?.oid || head?.mode !== index?.mode)
        state += `${path}\0${stampOf(index)}${conflicted}`;
    }
    return once(this.derived, `staged ${position.head} ${Bun.hash(state)}`, async () => {
      const changes = await stagedChanges(git, position.head ?? git.emptyTree);
      const rows = changes.map((change) => rowOf(change.conflicted ? { ...change, new: change.old } : change));
      return fixedListing(rows, (path) => fileInIndex(git, path));
    });
  }
}
