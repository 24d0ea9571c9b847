import { KEPT_MS } from "../../../shared/limits.ts";
import type { ValidParams } from "../../../shared/protocol/index.ts";
import { SerialQueue } from "../../../shared/serial-queue.ts";
import { markUsed } from "../../../shared/sessions/used-repositories.ts";
import type { Core } from "../../core.ts";
import { attempt } from "../../log.ts";
import type { Checkpoints } from "../../review/checkpoints/checkpoints.ts";
import type { Session } from "../../session/rows.ts";
import type { Sessions } from "../../session/sessions.ts";
import { Signal } from "../../signal.ts";
import { Moments } from "./moments.ts";
import { type TurnRow, TurnRows } from "./rows.ts";

/** A stop that the server hears of later than this may have been followed by the person's edits. */
const STOP_IS_FRESH_MS = 10_000;

/** Copies the working tree when a session's record shows that a turn began or ended. */
export class TurnRecorder {
  readonly rows: TurnRows;
  readonly moments: Moments;
  /** A turn began or ended. */
  readonly changed = new Signal();
  private readonly queue = new SerialQueue();

  constructor(
    private readonly core: Core,
    private readonly checkpoints: Checkpoints,
    private readonly sessions: Sessions,
  ) {
    this.rows = new TurnRows(core.store.db);
    this.moments = new Moments(core.store.db);
    checkpoints.otherUsers.push({
      forgetOlderThan: (time) => this.forget(time),
      copiesInUse: () => this.moments.copiesInUse(),
    });
    attempt(() => core.store.transaction(() => this.forget(Date.now() - KEPT_MS)));
    sessions.changed.listen((session) => sessions.isHere(session) || this.endFinished());
    core.peers.beganListening.listen((peer) => peer.author.kind === "user" && markUsed(core.places.root));
  }

  /** `gaveUp` aborts when the hook stops waiting, after which the agent may edit at any time. */
  record({ session: ref, prompt = "" }: ValidParams<"turn/record">, gaveUp: AbortSignal): Promise<void> {
    return this.queue.run(async () => {
      const session = this.sessions.find(ref);
      const mark = session && this.markOf(session);
      const running = this.rows.running();
      const own = running.find((turn) => turn.session === session?.key);
      if (!session || !mark || own?.mark === mark) return this.endAll(running);
      const number = await this.atNewMoment((moment) => {
        // A waking can be reported twice: once by the waiter, and once as a prompt.
        if (own?.prompt === "" && own.startMoment === moment) {
          this.rows.rename(own, mark, prompt);
          return own.number;
        }
        for (const turn of running) if (this.isFinished(turn)) this.end(turn, moment);
        const others = this.rows.running();
        const started = this.rows.start(session.key, mark, prompt, moment);
        if (gaveUp.aborted) this.rows.doubt(started, "late-start");
        for (const other of others) for (const each of [other.number, started]) this.rows.doubt(each, "shared");
        return started;
      });
      this.tell(number);
    });
  }

  /** Ends the turns whose sessions have stopped, exited or moved away without a word to this server. */
  endFinished(): Promise<void> {
    return this.queue.run(() => this.endAll(this.rows.running()));
  }

  /** Whether a session that has had a turn here is still there, and so may have another. */
  expectsMore(): boolean {
    this.sessions.check();
    return this.sessions.here().some(({ key }) => this.rows.anyOf(key));
  }

  private async endAll(running: TurnRow[]): Promise<void> {
    const finished = running.filter((turn) => this.isFinished(turn));
    if (finished.length === 0) return;
    await this.atNewMoment((moment) => {
      for (const turn of finished) this.end(turn, moment);
    });
    for (const { number } of finished) this.tell(number);
  }

  /** Names the turn that a session is in here. Nothing if it is in none. */
  private markOf(session: Session): string | undefined {
    const record = this.sessions.recordOf(session);
    if (!record || record.state === "idle" || !this.sessions.isHere(session)) return undefined;
    return `${record.startedAt} ${record.turns}`;
  }

  private isFinished(turn: TurnRow): boolean {
    const session = this.sessions.rows.byKey(turn.session);
    return !session || this.markOf(session) !== turn.mark;
  }

  private end(turn: TurnRow, moment: number): void {
    const record = this.sessions.recordOf({ key: turn.session });
    const leftJustNow =
      record &&
      (record.state === "idle" || record.root !== this.core.places.root) &&
      Date.now() - record.workedAt < STOP_IS_FRESH_MS;
    this.rows.end(turn, moment);
    if (!leftJustNow && moment !== turn.startMoment) this.rows.doubt(turn.number, "unseen-stop");
  }

  private async atNewMoment<T>(write: (moment: number) => T): Promise<T> {
    await this.core.worktree.position();
    return this.checkpoints.withCopies(async (copies) => {
      const content = await copies.copyAll();
      return this.core.store.transaction(() => write(this.moments.add(content)));
    });
  }

  private tell(number: number): void {
    this.changed.emit();
    this.core.peers.broadcast("turn/changed", { number });
  }

  private forget(time: number): void {
    this.moments.forgetBefore(this.rows.forgetOlderThan(time));
  }
}
