import * as z from "zod";
import { pathsBetween } from "../../git/changes.ts";
import type { Git } from "../../git/git.ts";
import { branchMadeAt, findCommit } from "../../git/revisions.ts";
import type { Store } from "../../store/store.ts";
import type { WorkingTree } from "./working-tree.ts";

export interface BranchChange {
  from: string;
  to: string;
  /** Files whose uncommitted work came along. */
  carriedPaths: string[];
  /** The branch was just made from the other, or is at the same commit, so it continues the same work. */
  created: boolean;
}

const FACT = "last-position";
const Seen = z.object({ branch: z.string(), head: z.string().optional(), dirty: z.array(z.string()), at: z.number() });
type Seen = z.infer<typeof Seen>;

const toTheSecond = (time: number): number => time - (time % 1000);

async function changedPaths(git: Git, from: string | undefined, to: string | undefined): Promise<string[]> {
  return (await pathsBetween(git, from, to)).map(({ path }) => path);
}

/** What a stash made since that time holds. */
async function stashedSince(git: Git, time: number): Promise<string[]> {
  const output = await git.line(["rev-list", "-1", "--timestamp", "--parents", "refs/stash", "--"], { accept: [128] });
  const [seconds, stash, base, , untracked] = output.split(" ");
  if (!stash || Number(seconds) * 1000 < toTheSecond(time)) return [];
  return [...(await changedPaths(git, base, stash)), ...(await changedPaths(git, undefined, untracked))];
}

/** Notices a change of branch, also one made while the server was down, and works out what came along. */
export class Branches {
  private seen: Seen | undefined;
  private membership = -1;

  constructor(
    private readonly store: Store,
    private readonly tree: WorkingTree,
  ) {
    this.seen = store.fact(FACT, Seen);
  }

  /** Several git commands may have run since the last check, so this goes by their results. */
  async change(): Promise<BranchChange | undefined> {
    const { seen, tree } = this;
    const { git, position } = tree;
    if (!seen || seen.branch === position.branch) return undefined;
    const [oldHead, oldTip, madeAt, stashed] = await Promise.all([
      seen.head && findCommit(git, seen.head),
      findCommit(git, `refs/heads/${seen.branch}`),
      branchMadeAt(git, position.branch),
      stashedSince(git, seen.at),
    ]);
    const left = oldTip ?? oldHead;
    const madeSince = madeAt !== undefined && madeAt >= toTheSecond(seen.at);
    const descends = !left || (await git.line(["merge-base", left, position.head ?? left], { accept: [1] })) === left;
    const created = position.head === left || (madeSince && descends);
    const leftBehind = new Set([...stashed, ...(await changedPaths(git, oldHead, left))]);
    const committedHere = new Set(created ? await changedPaths(git, left, position.head) : []);
    const carriedPaths = seen.dirty.filter(
      (path) => !leftBehind.has(path) && (tree.dirty.all.has(path) || committedHere.has(path)),
    );
    return { from: seen.branch, to: position.branch, carriedPaths, created };
  }

  remember(): void {
    const { position, dirty } = this.tree;
    const samePlace = this.seen?.branch === position.branch && this.seen.head === position.head;
    if (samePlace && this.membership === dirty.membership) return;
    this.membership = dirty.membership;
    if (samePlace && this.seen?.dirty.length === dirty.all.size && this.seen.dirty.every((path) => dirty.all.has(path)))
      return;
    this.seen = { ...position, dirty: [...dirty.all.keys()], at: Date.now() };
    this.store.setFact(FACT, this.seen);
  }
}
