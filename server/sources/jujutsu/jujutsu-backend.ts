import { dirname, join } from "node:path";
import { nothingIfGone } from "../../../shared/errors.ts";
import type { StoredFile } from "../../files/content.ts";
import { statOf } from "../../files/disk.ts";
import { isWithin } from "../../files/names.ts";
import { Git } from "../../git/git.ts";
import { filesInTree, findCommit } from "../../git/revisions.ts";
import type { Status } from "../../git/status.ts";
import { branchBehindDetachedHead, readStatus } from "../../git/status.ts";
import type { ReviewRecords } from "../../store/reviews.ts";
import type { Position, ReviewTracker, ScopeResolvers } from "../common/source.ts";
import { DETACHED, HEAD, WORKING_TREE } from "../common/source.ts";
import type { Backend, BackendHost, BaseOfWork } from "../git/backend.ts";
import { gitBackend } from "../git/git-backend.ts";
import type { Watcher } from "../git/watcher.ts";
import { ChangeTracker } from "./change-tracker.ts";
import type { JjCommit } from "./jj.ts";
import { Jj, JjFailure } from "./jj.ts";
import type { Layout } from "./layout.ts";
import { checkedOutOperation, latestOperation, readLayout } from "./layout.ts";
import { PlainCommits } from "./plain-commits.ts";
import type { RevsetContext } from "./revsets.ts";
import { baseCommits, resolveBranch, resolveRevset, shortChange } from "./revsets.ts";
import { ShadowRepository } from "./shadow.ts";

/** What the files on disk were checked out from. */
interface Checkout {
  /** Changes whenever the rest may have. */
  stamp: string;
  workingCopy: JjCommit;
  name: string;
  gitHead?: string;
  conflicted: Map<string, StoredFile>;
}

/** Asks jj for ids, once for each operation, and git for everything else. A save runs no jj. */
export class JujutsuBackend implements Backend {
  readonly description = "a Jujutsu workspace";
  readonly git: Git;
  private readonly layout: Layout;
  private readonly shadow: ShadowRepository;
  private readonly commits: PlainCommits;
  private readonly store: Git;
  private checkout: Checkout | undefined;
  private reviews: ReviewRecords | undefined;
  readonly base: BaseOfWork = {
    commit: async () => (await baseCommits(this.context(), undefined).catch(nothingIfGone))?.ids[0],
    beingMerged: () => [],
    ownAmong: async (commits) => {
      const changes = this.reviews?.latestChanges(this.reviews.current.id) ?? [];
      const own = await this.context().jj.commits(
        ["none()", ...changes.map((change) => `change_id(${change})`)].join("|"),
      );
      return own.map(({ id }) => id).filter((id) => commits.has(id));
    },
  };

  constructor(
    private readonly program: string,
    root: string,
    stateDir: string,
  ) {
    this.layout = readLayout(root);
    this.shadow = new ShadowRepository(this.layout, stateDir);
    this.git = this.shadow.git;
    this.commits = new PlainCommits(this.shadow);
    this.store = new Git(root, join(stateDir, "jujutsu"), this.layout.colocated ? undefined : this.layout.store);
  }

  scopes({ named }: BackendHost): ScopeResolvers {
    return {
      worktree: () => {
        const { workingCopy, gitHead } = this.context();
        const merged = gitHead ? 1 : workingCopy.parents.length;
        return {
          from: HEAD,
          to: WORKING_TREE,
          label: `Working copy${merged > 1 ? `, against its ${merged} parents merged` : ""}`,
        };
      },
      branch: ({ base }) => named(`base ${base ?? ""}`, () => resolveBranch(this.context(), base)),
      commit: ({ revision }) => named(`revset ${revision}`, () => resolveRevset(this.context(), revision)),
    };
  }

  async status(paths?: string[]): Promise<Status> {
    const { conflicted } = await this.followCheckout();
    if (!paths) this.shadow.copyExcludes();
    const status = await readStatus(this.git, paths);
    const asked = paths && new Set(paths);
    for (const [path, file] of conflicted) {
      const listed = status.tracked.find((entry) => entry.path === path);
      if (listed) listed.conflicted = true;
      else if (!asked || isWithin(path, asked))
        status.tracked.push({ path, head: file, index: file, workMode: file.mode, edited: false, conflicted: true });
    }
    return { ...status, untracked: this.withNestedWorkspacesFolded(status.untracked) };
  }

  trackReviews(reviews: ReviewRecords): ReviewTracker {
    this.reviews = reviews;
    return new ChangeTracker(reviews, () => ({ ...this.context(), name: this.checkout?.name ?? "" }));
  }

  positionOf({ head }: Status): Position {
    return { head, branch: DETACHED, name: this.checkout?.name, change: this.checkout?.workingCopy.change };
  }

  async watch(watcher: Watcher): Promise<void> {
    const { listener } = watcher;
    watcher.watchMetadata(
      this.layout.workingCopy,
      (name) => ["checkout", "tree_state"].includes(name) && listener.touched(),
    );
    watcher.watchMetadata(this.layout.operationHeads, (name) => name !== "lock" && listener.refsMoved());
    if (this.layout.colocated) await gitBackend(this.store).watch(watcher);
  }

  private context(): RevsetContext {
    if (!this.checkout) throw new Error("a scope was resolved before the first status");
    const { workingCopy, gitHead } = this.checkout;
    return {
      jj: this.at(latestOperation(this.layout)),
      commits: this.commits,
      store: this.store,
      workingCopy,
      gitHead,
    };
  }

  private at(operation: string): Jj {
    return new Jj(this.program, this.layout.root, operation);
  }

  /** Brings the shadow repository up to the last jj command, or in a colocated repository the last git command. */
  private async followCheckout(): Promise<Checkout> {
    const { layout, store } = this;
    if (layout.colocated && !store.gitDir) await store.locate();
    const operation = checkedOutOperation(layout) ?? latestOperation(layout);
    const gitFiles = layout.colocated ? ["HEAD", "logs/HEAD", "index"] : [];
    // `jj sparse` changes the files on disk without an operation.
    const stats = [statOf(layout.workingCopy, "tree_state"), ...gitFiles.map((name) => statOf(store.gitDir, name))];
    const stamp = `${operation} ${stats.map((stat) => stat?.ctimeMs)}`;
    if (this.checkout?.stamp === stamp) return this.checkout;
    // `jj op abandon` may have removed the operation that the files come from.
    const checkout = (await this.read(operation).catch(nothingIfGone)) ?? (await this.read(latestOperation(layout)));
    this.checkout = { ...checkout, stamp };
    return this.checkout;
  }

  private async read(operation: string): Promise<Omit<Checkout, "stamp">> {
    const { shadow, commits } = this;
    const jj = this.at(operation);
    const [[workingCopy, ...parents], sparseFolders, headInGit] = await Promise.all([
      jj.commits("@ | @-"),
      jj.sparseFolders(),
      this.layout.colocated ? findCommit(this.store, "HEAD") : undefined,
    ]);
    if (!workingCopy) throw new JjFailure("this workspace has no working-copy commit");
    // After a `git commit` or `git checkout`, jj's next command will start a new change there.
    const gitHead = headInGit && !workingCopy.parents.includes(headInGit) ? headInGit : undefined;
    const snapshot = gitHead ?? (await commits.of(jj, workingCopy));
    const head = gitHead ?? (await commits.before(jj, workingCopy, parents));
    await shadow.setIndex(snapshot, sparseFolders);
    shadow.setHead(head);
    const conflicted = await filesInTree(this.git, snapshot, gitHead ? [] : await jj.conflictedPaths(workingCopy));
    const bookmark = [workingCopy, ...parents].flatMap(({ bookmarks }) => bookmarks)[0];
    const name = gitHead
      ? (branchBehindDetachedHead(this.store) ?? gitHead.slice(0, 7))
      : (bookmark ?? shortChange(workingCopy));
    return { workingCopy, name, gitHead, conflicted };
  }

  /** git knows a nested repository only by its `.git`. Like those, a nested workspace becomes one name with a slash. */
  private withNestedWorkspacesFolded(untracked: string[]): string[] {
    const known = new Map<string, string | undefined>([[".", undefined]]);
    const workspaceAround = (folder: string): string | undefined => {
      if (!known.has(folder))
        known.set(
          folder,
          workspaceAround(dirname(folder)) ?? (statOf(this.layout.root, `${folder}/.jj`) && `${folder}/`),
        );
      return known.get(folder);
    };
    return [...new Set(untracked.map((path) => workspaceAround(dirname(path)) ?? path))];
  }
}
