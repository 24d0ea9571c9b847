import { Failure, nothingIfGone } from "../../../shared/errors.ts";
import type { Scope, Stats, Turn } from "../../../shared/protocol/index.ts";
import { coalesced } from "../../../shared/serial-queue.ts";
import type { Core } from "../../core.ts";
import { type StoredFile, stampOf } from "../../files/content.ts";
import type { Diffs } from "../../review/diff/diffs.ts";
import { entryOf, type Listing, statsOf } from "../../sources/common/rows.ts";
import { type CheckpointState, type ResolvedScope, WORKING_TREE } from "../../sources/common/source.ts";
import type { TurnRecorder } from "./recorder.ts";
import type { TurnRow } from "./rows.ts";
import { caveatOf, titleOf, turnLabel } from "./words.ts";

type States = Pick<ResolvedScope, "from" | "to">;

const NO_CHANGES: Stats = { files: 0, additions: 0, deletions: 0 };

/** The recorded turns, as a list and as scopes. */
export class Turns {
  /** Stores the files and totals of the turns that have ended. No hook waits for it. */
  readonly countEnded = coalesced(async () => {
    for (const turn of this.recorder.rows.uncounted()) {
      const listing = turn.startMoment === turn.endMoment ? undefined : await this.listingOf(turn).catch(nothingIfGone);
      const rows = [...(listing?.rows.values() ?? [])];
      this.core.store.transaction(() => this.recorder.rows.setFiles(turn, rows, statsOf(rows.map(entryOf))));
    }
  });
  /** Whether a client has opened a scope whose meaning changes when a turn begins or ends. */
  private isFollowed = false;

  constructor(
    private readonly core: Core,
    diffs: Diffs,
    readonly recorder: TurnRecorder,
  ) {
    diffs.scopes.offer({ turn: (scope) => this.resolve(scope) });
    recorder.changed.listen(() => {
      if (this.isFollowed) diffs.tellClients();
      this.isFollowed = false;
      return this.countEnded();
    });
  }

  async list(last?: number): Promise<Turn[]> {
    await this.settle();
    if (this.recorder.rows.running().length > 0) await this.core.worktree.refresh();
    return Promise.all(this.recorder.rows.latest(last).map((turn) => this.present(turn)));
  }

  /** Afterwards, each turn is really running or has its files stored. */
  async settle(): Promise<void> {
    await this.recorder.endFinished().catch(nothingIfGone);
    await this.countEnded();
  }

  async listingOf(turn: TurnRow): Promise<Listing> {
    const { from, to } = await this.statesOf(turn);
    const listing = await this.core.worktree.source.changes(from, to);
    await listing.count();
    return listing;
  }

  private async present(turn: TurnRow): Promise<Turn> {
    const { number, sessionId, agent, prompt, startedAt, endedAt, stats } = turn;
    const live = stats === null ? await this.listingOf(turn).catch(nothingIfGone) : undefined;
    return {
      ...{ number, session: sessionId, agent, prompt, title: titleOf(turn), caveat: caveatOf(turn) },
      startedAt: new Date(startedAt).toISOString(),
      endedAt: endedAt === null ? undefined : new Date(endedAt).toISOString(),
      stats: stats ? JSON.parse(stats) : live ? statsOf([...live.rows.values()].map(entryOf)) : NO_CHANGES,
      scope: { kind: "turn", number },
    };
  }

  private async resolve({ number, through }: Scope & { kind: "turn" }): Promise<ResolvedScope> {
    const { rows } = this.recorder;
    const [latest] = rows.latest(1);
    this.isFollowed ||= !latest;
    if (!latest) {
      const when = "Lookover records an agent's turns from its next prompt on, unless recordTurns is false";
      throw new Failure("not-found", `no turn is recorded in this worktree; ${when}`);
    }
    const [start, end] = [number ?? latest.number, through ?? number ?? latest.number];
    if (end < start) throw new Failure("invalid", `turns ${start}..${end} end before they start; turn them round`);
    const run = rows.between(start, end);
    const [first, last] = [run[0], run.at(-1)];
    if (first?.number !== start || last?.number !== end) {
      const missing = first?.number === start ? end : start;
      const cause = missing > latest.number ? `the last is ${latest.number}` : "turns are kept for 30 days";
      throw new Failure("not-found", `there is no turn ${missing}: ${cause}; \`lookover turns\` lists them`);
    }
    this.isFollowed ||= number === undefined || run.some(({ endedAt }) => endedAt === null);
    if (first === last)
      return { ...(await this.statesOf(first)), label: turnLabel(first), pinned: { kind: "turn", number: start } };
    const { exact, ...states } = await this.statesOfRun(first, run);
    const note = exact ? "" : " (may hold edits made between them)";
    return { ...states, label: `Turns ${start}–${end}${note}: ${titleOf(first)}` };
  }

  private async statesOf(turn: TurnRow): Promise<States> {
    const from = await this.stateAt(turn.startMoment);
    if (turn.endMoment !== null) return { from, to: await this.stateAt(turn.endMoment) };
    return { from: { ...from, label: `running turn of ${turn.session}` }, to: WORKING_TREE };
  }

  /** Only the files that the turns touched, so that what the person did to others in between is left out. */
  private async statesOfRun(first: TurnRow, run: TurnRow[]): Promise<States & { exact: boolean }> {
    const start = await this.stateAt(first.startMoment);
    if (run.some(({ endedAt }) => endedAt === null)) {
      const exact = run.every((turn, at) => at === 0 || turn.startMoment === run[at - 1]?.endMoment);
      return { from: start, to: WORKING_TREE, exact };
    }
    await this.countEnded();
    const last = run.at(-1)?.number ?? first.number;
    const [before, after] = [new Map<string, StoredFile | undefined>(), new Map<string, StoredFile | undefined>()];
    let exact = run.every(({ doubt }) => doubt === null);
    const step = (path: string, old: StoredFile | undefined, now: StoredFile | undefined): void => {
      if (!before.has(path)) before.set(path, old);
      else if (stampOf(after.get(path)) !== stampOf(old)) exact = false;
      after.set(path, now);
    };
    for (const { path, oldPath, old, new: now } of this.recorder.rows.filesBetween(first.number, last)) {
      if (oldPath) step(oldPath, old, undefined);
      step(path, oldPath ? undefined : old, now);
    }
    const edited = (name: string, files: typeof before): CheckpointState<string> => ({
      ...start,
      id: `${name} turns ${first.number} ${last}`,
      files: new Map([...start.files, ...files]),
    });
    return { from: edited("before", before), to: edited("after", after), exact };
  }

  private async stateAt(moment: number): Promise<CheckpointState<string>> {
    const state = this.recorder.moments.state(moment);
    if (!state.base || (await this.core.worktree.source.copies.hasCommit(state.base))) return state;
    throw new Failure("not-found", "git has pruned the commit that this turn worked on; choose a later turn");
  }
}
