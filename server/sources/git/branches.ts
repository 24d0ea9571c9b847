import { basename } from "node:path";
import * as z from "zod";
import { pathsBetween } from "../../git/changes.ts";
import type { Git } from "../../git/git.ts";
import { branchMadeAt, findCommit, listStashes } from "../../git/revisions.ts";
import type { Store } from "../../store/store.ts";
import type { BranchChange } from "../common/source.ts";
import { DETACHED } from "../common/source.ts";
import type { LiveStatus } from "./live-status.ts";

const FACT = "last-position";
const LastPosition = z.object({
  branch: z.string(),
  head: z.string().optional(),
  dirty: z.array(z.string()),
  at: z.number(),
  /** Work that was stashed before a change of branch, and may yet be popped on the new one. */
  parked: z.object({ from: z.string(), stash: z.string(), paths: z.array(z.string()) }).optional(),
});
type LastPosition = z.infer<typeof LastPosition>;

const toTheSecond = (time: number): number => time - (time % 1000);

async function changedPaths(git: Git, from: string | undefined, to: string | undefined): Promise<string[]> {
  return (await pathsBetween(git, from, to)).map(({ path }) => path);
}

/** Notices a change of branch, also one made while the server was down, and works out what came along. */
export class BranchTracker {
  private seen: LastPosition | undefined;
  private parked: LastPosition["parked"];
  private pathsRevision = -1;

  constructor(
    private readonly store: Store,
    private readonly status: LiveStatus,
  ) {
    this.seen = store.fact(FACT, LastPosition);
    this.parked = this.seen?.parked;
  }

  /** `moved`: refs may have changed since the last call. */
  async changes(moved: boolean): Promise<BranchChange[]> {
    const { seen, parked, status } = this;
    const popped =
      parked && (moved || this.pathsRevision !== status.dirty.pathsRevision) ? await this.popped(parked) : [];
    return seen && seen.branch !== status.position.branch ? [await this.switched(seen), ...popped] : popped;
  }

  /** A stash that is popped on another branch carries its work there, some time after the switch. */
  private async popped({ from, stash, paths }: NonNullable<LastPosition["parked"]>): Promise<BranchChange[]> {
    const { git, position, dirty } = this.status;
    if ((await listStashes(git)).some(({ commit }) => commit === stash)) return [];
    this.parked = undefined;
    const carriedPaths = paths.filter((path) => dirty.all.has(path));
    return from === position.branch || carriedPaths.length === 0
      ? []
      : [{ from, to: position.branch, carriedPaths, created: false }];
  }

  /** Several git commands may have run since the last check, so this goes by their results. */
  private async switched(seen: LastPosition): Promise<BranchChange> {
    const { status } = this;
    const { git, position } = status;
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
      (path) => !leftBehind.has(path) && (status.dirty.all.has(path) || committedHere.has(path)),
    );
    const renamed = created && !oldTip && ![seen.branch, position.branch].includes(DETACHED);
    return { from: seen.branch, to: position.branch, carriedPaths, created, renamed };
  }

  remember(): void {
    const { position, dirty } = this.status;
    const samePlace =
      this.seen?.branch === position.branch && this.seen.head === position.head && this.seen.parked === this.parked;
    if (samePlace && this.pathsRevision === dirty.pathsRevision) return;
    this.pathsRevision = dirty.pathsRevision;
    if (samePlace && this.seen?.dirty.length === dirty.all.size && this.seen.dirty.every((path) => dirty.all.has(path)))
      return;
    this.seen = { ...position, dirty: [...dirty.all.keys()], at: Date.now(), parked: this.parked };
    this.store.setFact(FACT, this.seen);
  }
}
