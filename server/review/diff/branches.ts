import { basename } from "node:path";
import * as z from "zod";
import { pathsBetween } from "../../git/changes.ts";
import type { Git } from "../../git/git.ts";
import { branchMadeAt, findCommit, listStashes } from "../../git/revisions.ts";
import { DETACHED } from "../../git/status.ts";
import type { Store } from "../../store/store.ts";
import type { WorkingTree } from "./working-tree.ts";

export interface BranchChange {
  from: string;
  to: string;
  /** Files whose uncommitted work came along. */
  carriedPaths: string[];
  /** The branch was just made from the other, or is at the same commit, so it continues the same work. */
  created: boolean;
  /** It also took the other's place, which is gone: all that belonged to that is now its own. */
  renamed?: boolean;
}

const FACT = "last-position";
const Seen = z.object({
  branch: z.string(),
  head: z.string().optional(),
  dirty: z.array(z.string()),
  at: z.number(),
  /** Work stashed on a branch that was then left. */
  parked: z.object({ from: z.string(), stash: z.string(), paths: z.array(z.string()) }).optional(),
});
type Seen = z.infer<typeof Seen>;

const toTheSecond = (time: number): number => time - (time % 1000);

async function changedPaths(git: Git, from: string | undefined, to: string | undefined): Promise<string[]> {
  return (await pathsBetween(git, from, to)).map(({ path }) => path);
}

/** Notices a change of branch, also one made while the server was down, and works out what came along. */
export class Branches {
  private seen: Seen | undefined;
  private parked: Seen["parked"];
  private membership = -1;

  constructor(
    private readonly store: Store,
    private readonly tree: WorkingTree,
  ) {
    this.seen = store.fact(FACT, Seen);
    this.parked = this.seen?.parked;
  }

  /** `moved`: refs may have changed since the last call. */
  async changes(moved: boolean): Promise<BranchChange[]> {
    const { seen, parked, tree } = this;
    const popped = parked && (moved || this.membership !== tree.dirty.membership) ? await this.popped(parked) : [];
    return seen && seen.branch !== tree.position.branch ? [await this.switched(seen), ...popped] : popped;
  }

  /** A stash that is popped on another branch carries its work there, some time after the switch. */
  private async popped({ from, stash, paths }: NonNullable<Seen["parked"]>): Promise<BranchChange[]> {
    const { git, position, dirty } = this.tree;
    if ((await listStashes(git)).some(({ commit }) => commit === stash)) return [];
    this.parked = undefined;
    const carriedPaths = paths.filter((path) => dirty.all.has(path));
    return from === position.branch || carriedPaths.length === 0
      ? []
      : [{ from, to: position.branch, carriedPaths, created: false }];
  }

  /** Several git commands may have run since the last check, so this goes by their results. */
  private async switched(seen: Seen): Promise<BranchChange> {
    const { tree } = this;
    const { git, position } = tree;
    const [oldHead, oldTip, madeAt, [stash]] = await Promise.all([
      seen.head && findCommit(git, seen.head),
      findCommit(git, `refs/heads/${seen.branch}`),
      branchMadeAt(git, position.branch),
      listStashes(git),
    ]);
    let stashed: string[] = [];
    // Before git 2.36, a stash names only the last part of its branch.
    if (stash && [seen.branch, basename(seen.branch)].includes(stash.branch ?? "")) {
      const paths = [
        ...(await changedPaths(git, stash.base, stash.commit)),
        ...(await changedPaths(git, undefined, stash.untracked)),
      ];
      this.parked = { from: seen.branch, stash: stash.commit, paths };
      if (stash.madeAt >= toTheSecond(seen.at)) stashed = paths;
    }
    const left = oldTip ?? oldHead;
    const madeSince = madeAt !== undefined && madeAt >= toTheSecond(seen.at);
    const descends = !left || (await git.line(["merge-base", left, position.head ?? left], { accept: [1] })) === left;
    const created = position.head === left || (madeSince && descends);
    const leftBehind = new Set([...stashed, ...(await changedPaths(git, oldHead, left))]);
    const committedHere = new Set(created ? await changedPaths(git, left, position.head) : []);
    const carriedPaths = seen.dirty.filter(
      (path) => !leftBehind.has(path) && (tree.dirty.all.has(path) || committedHere.has(path)),
    );
    const renamed = created && !oldTip && ![seen.branch, position.branch].includes(DETACHED);
    return { from: seen.branch, to: position.branch, carriedPaths, created, renamed };
  }

  remember(): void {
    const { position, dirty } = this.tree;
    const samePlace =
      this.seen?.branch === position.branch && this.seen.head === position.head && this.seen.parked === this.parked;
    if (samePlace && this.membership === dirty.membership) return;
    this.membership = dirty.membership;
    if (samePlace && this.seen?.dirty.length === dirty.all.size && this.seen.dirty.every((path) => dirty.all.has(path)))
      return;
    this.seen = { ...position, dirty: [...dirty.all.keys()], at: Date.now(), parked: this.parked };
    this.store.setFact(FACT, this.seen);
  }
}
