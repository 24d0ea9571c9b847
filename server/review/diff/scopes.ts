import { Failure } from "../../../shared/errors.ts";
import { LruCache } from "../../../shared/lru-cache.ts";
import type { Scope } from "../../../shared/protocol/index.ts";
import { changesBetween, pathsBetween, stagedChanges } from "../../git/changes.ts";
import type { Stored } from "../../git/objects.ts";
import { branchPoint, fileInIndex, filesInTree, findCommit, resolveRange, wholeTree } from "../../git/revisions.ts";
import type { Store } from "../../store/store.ts";
import type { Checkpoint, CheckpointKind, Checkpoints } from "./checkpoints.ts";
import { stampOf } from "./dirty-files.ts";
import { type Baseline, type ListingHost, LiveListing } from "./live-listing.ts";
import { fixedListing, type Listing, rowOf } from "./rows.ts";
import { versioned } from "./texts.ts";
import type { Findings, WorkingTree } from "./working-tree.ts";

const AT_HEAD: Baseline = new Map();

export interface OpenScope {
  listing: Listing;
  label: string;
}

type Committed = Map<string, { old?: Stored; head?: Stored }>;

/** Turns a scope into its listing, and keeps the few that are in use. */
export class Scopes {
  private readonly live = new LruCache<LiveListing>(12);
  refsWereRead = false;
  /** What names meant when they were last resolved. */
  private readonly names = new LruCache<Promise<unknown>>(32);
  /** What follows from ids alone. */
  private readonly derived = new LruCache<Promise<unknown>>(24);
  private readonly headTree = new LruCache<Promise<unknown>>(1);
  private sinceCheckpoint = new Map<CheckpointKind, { key: string; baseline: Promise<Baseline | undefined> }>();

  constructor(
    private readonly store: Store,
    private readonly tree: WorkingTree,
    private readonly checkpoints: Checkpoints,
    private readonly host: ListingHost,
  ) {}

  invalidate({ paths, moved }: Findings): void {
    for (const listing of this.live.values()) listing.invalidate(paths);
    if (moved) this.forgetNames();
  }

  forgetNames(): void {
    this.names.clear();
  }

  forget(): void {
    for (const cache of [this.live, this.names, this.derived, this.sinceCheckpoint]) cache.clear();
  }

  /** As of the last check of git. */
  async open(scope: Scope): Promise<OpenScope> {
    const { git } = this.tree;
    switch (scope.kind) {
      case "worktree":
        return { label: "Working tree", listing: await this.against("HEAD", async () => AT_HEAD) };
      case "unstaged":
        return { label: "Unstaged changes", listing: await this.against("index", async () => "index") };
      case "staged":
        return { label: "Staged changes", listing: await this.staged() };
      case "branch": {
        const { head, branch } = this.tree.position;
        if (!head)
          throw new Failure(
            "not-found",
            "this branch has no commits yet, so it has no base; review the working tree instead",
          );
        const { base, commit } = await this.named(`base ${scope.base ?? ""}`, () =>
          branchPoint(git, branch, scope.base),
        );
        return { label: `Branch against ${base}`, listing: await this.since(commit) };
      }
      case "commit": {
        const { from, to, subject } = await this.range(scope.revision);
        const listing = await once(this.derived, `range ${from} ${to}`, async () =>
          fixedListing((await changesBetween(git, from, to)).map(rowOf), async (path) =>
            (await filesInTree(git, to, [path])).get(path),
          ),
        );
        const shortened = scope.revision.replace(/\b([0-9a-f]{7})[0-9a-f]{33,}/g, "$1");
        return {
          listing,
          label: subject === undefined ? `Commits ${shortened}` : `Commit ${to.slice(0, 7)} ${subject}`.trimEnd(),
        };
      }
      case "patch":
        return { label: `Patch ${scope.name}`, listing: await this.patch(scope.id) };
      case "since-look":
        return {
          label: "Since my last look",
          listing: await this.against("look", async () => (await this.checkpoint("look")) ?? AT_HEAD),
        };
      case "since-plan":
        return { label: "Since the plan was approved", listing: await this.against("plan", () => this.approval()) };
    }
  }

  /** One listing of HEAD answers for every file that `git status` does not. */
  async inHead(path: string): Promise<Stored | undefined> {
    const { git, position, dirty } = this.tree;
    const { head } = position;
    if (!head || dirty.all.has(path)) return dirty.all.get(path)?.head;
    return (await once(this.headTree, head, () => wholeTree(git, head))).get(path);
  }

  private named<T>(key: string, resolve: () => Promise<T>): Promise<T> {
    this.refsWereRead = true;
    return once(this.names, key, resolve);
  }

  /** From a commit to the working tree. */
  private since(commit: string): Promise<LiveListing> {
    if (commit === this.tree.position.head) return this.against("HEAD", async () => AT_HEAD);
    return this.against(commit, () => this.committedSince(commit));
  }

  private hasCommit(commit: string): Promise<boolean> {
    const { git, position } = this.tree;
    return once(
      this.derived,
      `has ${commit}`,
      async () => commit === position.head || (await findCommit(git, commit)) !== undefined,
    );
  }

  async pin(scope: Scope): Promise<Scope> {
    if (scope.kind !== "commit") return scope;
    const { from, to, subject } = await this.range(scope.revision);
    return { kind: "commit", revision: subject === undefined ? `${from}..${to}` : to };
  }

  async keepPatch(text: string, name: string): Promise<Scope> {
    const id = versioned(text).version;
    await this.patch(id, text);
    this.store.db.run("INSERT INTO patches VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET at = excluded.at", [
      id,
      text,
      Date.now(),
    ]);
    return { kind: "patch", id, name };
  }

  private range(revision: string): ReturnType<typeof resolveRange> {
    return this.named(`range ${revision}`, () => resolveRange(this.tree.git, revision));
  }

  /** A baseline is relative to HEAD, so it is taken again if HEAD moves meanwhile. */
  private async against(key: string, baselineNow: () => Promise<Baseline>): Promise<LiveListing> {
    for (;;) {
      const { head } = this.tree.position;
      const baseline = await baselineNow();
      if (head !== this.tree.position.head) continue;
      const listing = this.live.get(key) ?? this.live.set(key, new LiveListing(this.host));
      listing.update(baseline);
      return listing;
    }
  }

  private committedSince(commit: string | undefined): Promise<Committed> {
    const { git, position } = this.tree;
    return once(this.derived, `since ${commit} ${position.head}`, async () => {
      const changes = await pathsBetween(git, commit, position.head);
      return new Map(changes.map((change) => [change.path, { old: change.old, head: change.new }]));
    });
  }

  private async approval(): Promise<Baseline> {
    const baseline = await this.checkpoint("plan");
    if (baseline) return baseline;
    throw new Failure(
      "not-found",
      "no plan has been approved on this branch in the last 30 days; choose another scope",
    );
  }

  private checkpoint(kind: CheckpointKind): Promise<Baseline | undefined> {
    const { head, branch } = this.tree.position;
    const key = `${branch} ${head} ${this.checkpoints.revision}`;
    const kept = this.sinceCheckpoint.get(kind);
    if (kept?.key === key) return kept.baseline;
    const baseline = this.baselineOf(this.checkpoints.read(branch, kind));
    this.sinceCheckpoint.set(kind, { key, baseline });
    baseline.catch(() => this.sinceCheckpoint.delete(kind));
    return baseline;
  }

  private async baselineOf(checkpoint: Checkpoint | undefined): Promise<Baseline | undefined> {
    // git may have collected a commit that a rebase left behind.
    if (!checkpoint || (checkpoint.base && !(await this.hasCommit(checkpoint.base)))) return undefined;
    const { git, dirty, position } = this.tree;
    const baseline = new Map(await this.committedSince(checkpoint.base));
    const unknown = [...checkpoint.files.keys()].filter((path) => !baseline.has(path) && !dirty.all.has(path));
    const inHead = new Map(
      [...checkpoint.files.keys()].map((path) => [path, (baseline.get(path) ?? dirty.all.get(path))?.head]),
    );
    for (const [path, file] of await filesInTree(git, position.head, unknown)) inHead.set(path, file);
    for (const [path, old] of checkpoint.files) baseline.set(path, { old, head: inHead.get(path) });
    return baseline;
  }

  private staged(): Promise<Listing> {
    const { git, position, dirty } = this.tree;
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

  private patch(id: string, given?: string): Promise<Listing> {
    return once(this.derived, `patch ${id}`, async () => {
      const text =
        given ?? this.store.db.query<{ text: string }, [string]>("SELECT text FROM patches WHERE id = ?").get(id)?.text;
      if (text === undefined)
        throw new Failure("not-found", "that patch is no longer kept; load it again with --patch-file");
      const { rowsOfPatch } = await import("./patch-text.ts");
      return fixedListing(rowsOfPatch(text), async () => undefined);
    });
  }
}

/** Shares one result for a key. A failure is not kept. */
function once<T>(cache: LruCache<Promise<unknown>>, key: string, make: () => Promise<T>): Promise<T> {
  const kept = cache.get(key);
  if (kept) return kept as Promise<T>;
  const made = make();
  cache.set(key, made);
  made.catch(() => cache.delete(key));
  return made;
}
