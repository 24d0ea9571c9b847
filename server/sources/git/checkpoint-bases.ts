import { setTimeout as delay } from "node:timers/promises";
import { LruCache } from "../../../shared/lru-cache.ts";
import type { Stretch } from "../../git/brought-in.ts";
import { broughtIn } from "../../git/brought-in.ts";
import { isKept, keepCommit, pruneKeptCommits, reviveCommit } from "../../git/kept-commits.ts";
import { replay } from "../../git/replay.ts";
import { findCommit, isAncestor } from "../../git/revisions.ts";
import { logFault } from "../../log.ts";
import { once } from "../common/once.ts";
import type { CheckpointBases, CheckpointContent, CheckpointState } from "../common/source.ts";
import type { Backend } from "./backend.ts";
import type { LiveStatus } from "./live-status.ts";

/** Packing the first commit of a large repository takes longer, and goes on without the caller. */
const WAIT_FOR_KEEPING_MS = 500;

export class GitCheckpointBases implements CheckpointBases {
  private readonly known = new LruCache<Promise<unknown>>(24);
  private readonly keeping = new LruCache<Promise<unknown>>(8);
  /** The contents that a replay made, which no stored checkpoint refers to. */
  private readonly merged = new Set<string>();
  private replaying = 0;

  constructor(
    private readonly status: LiveStatus,
    private readonly backend: Backend,
  ) {}

  async keep(commit: string): Promise<void> {
    const { git, position } = this.status;
    if (isKept(git, commit)) return;
    const pack = async (): Promise<void> => keepCommit(git, commit, await this.backend.base.commit(position));
    const packing = once(this.keeping, commit, pack).catch(logFault);
    await Promise.race([packing, delay(WAIT_FOR_KEEPING_MS, undefined, { ref: false })]);
  }

  async isReadable(commit: string): Promise<boolean> {
    const { git, position } = this.status;
    if (commit === position.head) return true;
    return once(this.known, `readable ${commit} ${position.head}`, async () => {
      if (await isAncestor(git, commit, position.head)) return true;
      await reviveCommit(git, commit).catch(logFault);
      return (await findCommit(git, commit)) !== undefined;
    });
  }

  async withBase(state: CheckpointState): Promise<CheckpointState> {
    const { git, position } = this.status;
    const [{ head }, { base: start }] = [position, state];
    const heads = head ? [head, ...this.backend.base.beingMerged()] : [];
    if (!head || !start || (start === head && heads.length === 1)) return state;
    const stretches = await once(this.known, `stretches ${start} ${heads} ${position.branch}`, async () => {
      const base = await this.backend.base.commit(position);
      if (!base) return [];
      return broughtIn(git, { base, start, heads }, (commits) => this.backend.base.ownAmong(commits, position, start));
    });
    if (stretches.length === 0) return state;
    const replayed = `${heads} ${stretches.map(({ to }) => to)}`;
    return once(this.known, `replayed ${state.id} ${replayed}`, async () => ({
      ...state,
      ...(await this.replay(state, stretches, head)),
      replayed,
    }));
  }

  rebased(commit: string, from: string, onto: string): Promise<CheckpointContent> {
    const stretches = from === onto ? [] : [{ from, to: onto }];
    return once(this.known, `rebased ${commit} ${from} ${onto}`, () =>
      this.replay({ base: commit, files: new Map() }, stretches, onto),
    );
  }

  private async replay(start: CheckpointContent, stretches: Stretch[], head: string): Promise<CheckpointContent> {
    this.replaying++;
    const { base, files } = await replay(this.status.git, start, stretches, head).finally(() => this.replaying--);
    for (const file of files.values()) if (file) this.merged.add(file.oid);
    return { base, files };
  }

  /** Nothing while a replay is under way, since its contents are not known yet. */
  contentsInUse(): ReadonlySet<string> | undefined {
    return this.replaying > 0 ? undefined : this.merged;
  }

  prune(wanted: ReadonlySet<string>): void {
    pruneKeptCommits(this.status.git, wanted);
    this.keeping.clear();
  }
}
