import type { Client } from "../../shared/client/client.ts";
import type {
  Draft,
  FileEntry,
  Pathspec,
  PlanCoverage,
  Scope,
  Selection,
  Snapshot,
  Stats,
  Thread,
} from "../../shared/protocol/index.ts";
import { ReadingAids } from "../../shared/reading/aids.ts";
import { statsOf, type TreeRow, treeRows } from "../../shared/reading/file-tree.ts";
import { Narrowing } from "../../shared/reading/narrowing.ts";
import { ShownFiles } from "../../shared/reading/shown-files.ts";
import { coalesced } from "../../shared/serial-queue.ts";
import { isDetour, isOneCommit, pullOf } from "../../shared/sides.ts";
import { hasUnread, isOpen, openCounts } from "../../shared/thread-state.ts";
import { Agents } from "./agents.ts";
import { FileLoader } from "./file-loader.ts";
import { UnreadMarks } from "./unread.ts";

export type PlanMark = "planned" | "unplanned" | "unsure";

export const sameScope = (one: Scope, other: Scope): boolean => Bun.deepEquals(one, other);

/** This view's copy of what the server knows. */
export class Review {
  snapshot: Snapshot | undefined;
  /** This branch's threads, without the archive. */
  threads: Thread[] = [];
  drafts: Draft[] = [];
  coverage: PlanCoverage | null = null;
  /** The stream's files: the scope's, then those without changes that hold a comment or that the person opened. */
  entries: FileEntry[] = [];
  /** The scope's files that are not among `entries`, since they are filtered out or folded. */
  hidden: Stats = statsOf([]);
  viewedCount = 0;
  openThreads = new Map<string, number>();
  planMarks = new Map<string, PlanMark>();
  readonly files: FileLoader;
  readonly agents: Agents;
  readonly aids: ReadingAids;
  readonly unread: UnreadMarks;
  /** The last scope that was more than one commit or one turn: the work whose commits are stepped through. */
  wholeScope: Scope = { kind: "worktree" };
  readonly narrowing = new Narrowing();
  readonly shown = new ShownFiles();
  /** `entries`, and the files in folded folders. */
  private filtered: FileEntry[] = [];
  private builtTree: TreeRow[] | undefined;
  private positions = new Map<string, number>();
  private visited: string | undefined;

  constructor(
    private readonly client: Client,
    public scope: Scope,
    /** The paths given on the command line. They narrow every scope. */
    public pathspec?: Pathspec,
  ) {
    this.files = new FileLoader(client);
    this.agents = new Agents(client);
    this.aids = new ReadingAids(client);
    this.unread = new UnreadMarks(client);
    this.enter(scope);
  }

  get tree(): TreeRow[] {
    this.builtTree ??= treeRows(this.filtered, this.narrowing.foldedFolders);
    return this.builtTree;
  }

  readonly loadSnapshot = coalesced(async () => {
    const { scope } = this;
    const snapshot = await this.client.request("review/snapshot", { scope, pathspec: this.pathspec, live: true });
    if (scope !== this.scope) return;
    this.snapshot = snapshot;
    this.list();
  });

  readonly loadThreads = coalesced(async () => {
    [this.threads, this.drafts] = await Promise.all([
      this.client.request("thread/list", { scope: this.scope, live: true }),
      this.client.request("draft/list", {}),
    ]);
    this.openThreads = openCounts(this.threads);
    this.list();
  });

  readonly loadCoverage = coalesced(async () => {
    this.coverage = await this.client.request("plan/coverage", { live: true });
    const marked = (paths: string[] | undefined, mark: PlanMark) => (paths ?? []).map((path) => [path, mark] as const);
    this.planMarks = new Map([
      ...marked(this.coverage?.namedAndChanged, "planned"),
      ...marked(this.coverage?.changedNotNamed, "unplanned"),
      ...marked(this.coverage?.unsure, "unsure"),
    ]);
  });

  /** Loads the list and the file to show. Returns where the person last was, if that is in this scope. */
  async start(): Promise<Selection | undefined> {
    const { snapshot, selection, first } = await this.client.request("view/open", {
      scope: this.scope,
      pathspec: this.pathspec,
    });
    this.snapshot ??= snapshot;
    this.list();
    if (first && this.snapshot === snapshot) this.files.keep(this.scope, first);
    return selection;
  }

  async setScope(scope: Scope): Promise<void> {
    this.snapshot = await this.client.request("review/snapshot", { scope, pathspec: this.pathspec, live: true });
    const hasOtherThreads = pullOf(scope) !== pullOf(this.scope);
    this.enter(scope);
    this.visited = undefined;
    this.list();
    if (hasOtherThreads) await this.loadThreads();
  }

  narrow(change: (narrowing: Narrowing) => void): void {
    change(this.narrowing);
    this.visited = undefined;
    this.list();
  }

  /** Lists a file that is hidden or has no changes, until another such file is visited. */
  visit(path: string): void {
    if (this.entry(path)) return;
    this.visited = path;
    this.list();
  }

  /** A file's place in `entries`, or -1. */
  indexOf(path: string | undefined): number {
    return this.positions.get(path ?? "") ?? -1;
  }

  entry(path: string | undefined): FileEntry | undefined {
    return this.entries[this.indexOf(path)];
  }

  beside(path: string, step: 1 | -1): FileEntry | undefined {
    return this.positions.has(path) ? this.entries[this.indexOf(path) + step] : undefined;
  }

  private enter(scope: Scope): void {
    this.scope = scope;
    if (!isDetour(scope) && !isOneCommit(scope)) this.wholeScope = scope;
    this.aids.clear();
  }

  private list(): void {
    if (!this.snapshot) return;
    const { narrowing, visited } = this;
    const changed = this.snapshot.files;
    const open = this.threads.filter(
      (thread) =>
        (isOpen(thread) || hasUnread(thread)) && (thread.scope.kind === this.scope.kind || thread.pullRequest),
    );
    const drafted = this.drafts.map((draft) => draft.place?.path);
    const others = new Set([
      ...open.map(({ path }) => path),
      ...(this.scope.kind === "worktree" ? drafted : []),
      visited,
    ]);
    for (const { path } of changed) others.delete(path);
    const all = [
      ...changed,
      ...[...others]
        .flatMap((path) => path ?? [])
        .sort()
        .map(unchanged),
    ];
    this.filtered = narrowing.filter(all, new Set([...this.threads.map(({ path }) => path), ...drafted]), visited);
    this.entries = narrowing.foldedFolders.size
      ? this.filtered.filter(({ path }) => path === visited || !narrowing.isFolded(path))
      : this.filtered;
    this.positions = new Map(this.entries.map((file, index) => [file.path, index]));
    this.hidden = statsOf(this.entries === all ? [] : changed.filter(({ path }) => !this.positions.has(path)));
    this.builtTree = undefined;
    this.viewedCount = changed.filter((file) => file.viewed).length;
  }
}

function unchanged(path: string): FileEntry {
  return { path, status: "unchanged", additions: 0, deletions: 0, binary: false, stamp: "" };
}
