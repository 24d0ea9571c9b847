import { type FSWatcher, mkdirSync, watch } from "node:fs";
import { Failure } from "../../shared/errors.ts";
import type { SessionRef } from "../../shared/protocol/index.ts";
import { sessionsDir } from "../../shared/sessions/files.ts";
import {
  endRecord,
  liveRecords,
  PRESENT_AFTER_CALL_MS,
  recordAbove,
  report,
  type SessionRecord,
  type Step,
} from "../../shared/sessions/records.ts";
import { runningProcess, sameOrWrapper } from "../../shared/system/processes.ts";
import type { Core } from "../core.ts";
import { attempt, logFault } from "../log.ts";
import { Signal } from "../signal.ts";
import { nameOf, type Session, SessionRows } from "./rows.ts";

/** No event tells of a process's exit. Requests check for themselves, so the timer is only for surfaces. */
const EXIT_CHECK_MS = 2000;
/** Hooks of every worktree write to the watched folder, in bursts. */
const SETTLE_MS = 10;
/** A wait comes in rounds, and its answer is acknowledged just after it. Between those it still counts as going on. */
const WAIT_LINGERS_MS = 1000;

/**
 * The agent sessions that this worktree knows, kept in step with the records that their hooks write. One ends on its
 * end event or its process's exit, and may come back.
 */
export class Sessions {
  /** A session's hooks first reported, or it ended, came back, arrived or moved away. */
  readonly changed = new Signal<Session>();
  /** A session that had ended came back. */
  readonly resumed = new Signal<Session>();
  /** The records were read again, or a wait began or ended. */
  readonly checked = new Signal();
  readonly rows: SessionRows;
  /** By session, the one active last first. */
  private records = new Map<number, SessionRecord>();
  private readonly waits = new Set<{ key: number; what: "plan" | "review" }>();
  private watcher: FSWatcher | undefined;
  private nextCheck: Timer | undefined;
  private closed = false;

  constructor(private readonly core: Pick<Core, "store" | "places" | "peers">) {
    this.rows = new SessionRows(core.store.db);
    core.peers.beganListening.listen((peer) => peer.surface && this.checkIn(0));
    attempt(() => {
      mkdirSync(sessionsDir(), { recursive: true, mode: 0o700 });
      this.watcher = watch(sessionsDir(), () => this.checkIn(SETTLE_MS)).on("error", logFault);
    });
  }

  close(): void {
    this.closed = true;
    this.watcher?.close();
    clearTimeout(this.nextCheck);
  }

  /** The live sessions that work in this worktree, the one that worked last first. */
  here(): Session[] {
    const workedAt = (session: Session): number => this.recordOf(session)?.workedAt ?? 0;
    const sessions = this.rows.live().filter((session) => this.isHere(session) && this.isPresent(session));
    return sessions.sort((a, b) => workedAt(b) - workedAt(a));
  }

  isHere(session: Session): boolean {
    const { root } = this.core.places;
    return session.endedAt === null && (this.recordOf(session)?.root ?? root) === root;
  }

  recordOf({ key }: Pick<Session, "key">): SessionRecord | undefined {
    return this.records.get(key);
  }

  /** The session that a call belongs to, started or revived if need be. */
  enter(ref: SessionRef, from: "hook" | "tool", step?: Step): Session {
    const known = this.find(ref) ?? this.rows.create(ref.agent);
    // The last call of a process can arrive after its exit, and must not bring its session back.
    if (known.endedAt !== null && known.pid !== null && known.pid === ref.pid && !runningProcess(known.pid))
      return known;
    // A call that names no session does not say which process that session is.
    const pid = ref.id !== undefined || known.pid === null ? ref.pid : undefined;
    const start = pid === undefined || (pid === known.pid && known.endedAt === null) ? undefined : runningProcess(pid);
    const session = this.rows.update(known, {
      id: ref.id ?? known.id,
      hooked: from === "hook" ? 1 : known.hooked,
      endedAt: null,
      ...(known.endedAt !== null && { startedAt: null, pid: null, processStart: null }),
      ...(start && { pid, processStart: start.start }),
    });
    const kept = this.keepRecord(session, step);
    if (known.endedAt !== null) this.resumed.emit(kept);
    if (kept.hooked !== known.hooked || known.endedAt !== null) this.changed.emit(kept);
    return this.rows.byKey(kept.key) ?? kept;
  }

  /** The same for a wait. One that outlives its session, as after `/clear`, must not bring that back. */
  enterToWait(ref: SessionRef): Session {
    const known = this.find(ref);
    if (known?.hooked && known.endedAt !== null) throw new Failure("conflict", "this agent session has ended");
    return this.enter(ref, "tool");
  }

  /** The session that a call belongs to, without starting or reviving one. */
  find({ agent, id, pid }: SessionRef): Session | undefined {
    this.check();
    if (id !== undefined) return this.rows.named({ agent, id }) ?? this.unnamed(agent, pid);
    const record = pid === undefined ? undefined : recordAbove(agent, pid);
    if (record) return this.rows.named(record) ?? this.rows.update(this.rows.create(agent), { id: record.id });
    const unseen = this.rows.live().filter((each) => this.isHere(each) && !this.isPresent(each));
    const candidates = [...this.here(), ...unseen].filter((each) => each.agent === agent);
    if (pid === undefined) return candidates[0];
    // An unnamed session of another process is another copy of the agent.
    return (
      candidates.find((each) => each.pid !== null && sameOrWrapper(pid, each.pid)) ??
      candidates.find((each) => each.pid === null || each.id !== null)
    );
  }

  end(session: Session): void {
    const name = nameOf(session);
    if (name) endRecord(name);
    if (session.endedAt === null) this.changed.emit(this.rows.end(session));
  }

  /** Notes that a session waits in one of our calls, so that nothing else need wake it. */
  async whileWaiting<T>(session: Session | undefined, what: "plan" | "review", wait: Promise<T>): Promise<T> {
    if (!session) return wait;
    const entry = { key: session.key, what };
    this.waits.add(entry);
    this.checked.emit();
    return wait.finally(() => {
      setTimeout(() => this.waits.delete(entry) && this.checkIn(0), WAIT_LINGERS_MS).unref();
    });
  }

  waitsFor({ key }: Session, what: "plan" | "review"): boolean {
    return [...this.waits].some((wait) => wait.key === key && wait.what === what);
  }

  /** Brings the rows in line with the records and the running processes. A full disk must not fail the caller's read. */
  check(): void {
    if (this.closed) return;
    attempt(() => {
      const { changed, resumed } = this.core.store.transaction(() => this.readRecords());
      for (const session of resumed) this.resumed.emit(session);
      for (const session of changed) this.changed.emit(session);
    });
    this.checked.emit();
    clearTimeout(this.nextCheck);
    this.nextCheck = undefined;
    if (this.core.peers.surfaces().length > 0 && this.rows.live().length > 0) this.checkIn(EXIT_CHECK_MS);
  }

  private isPresent(session: Session): boolean {
    if (session.hooked || session.pid !== null || [...this.waits].some(({ key }) => key === session.key)) return true;
    return Date.now() - (this.recordOf(session)?.activeAt ?? 0) < PRESENT_AFTER_CALL_MS;
  }

  private checkIn(ms: number): void {
    clearTimeout(this.nextCheck);
    this.nextCheck = setTimeout(() => this.check(), ms).unref();
  }

  private readRecords(): { changed: Session[]; resumed: Session[] } {
    const { root } = this.core.places;
    const [changed, resumed]: [Session[], Session[]] = [[], []];
    const earlier = this.records;
    this.records = new Map();
    for (const record of liveRecords()) {
      const { agent, id, pid, processStart, startedAt } = record;
      let before = this.rows.named(record);
      if (!before && record.root !== root) continue;
      before ??= this.unnamed(agent, pid) ?? this.rows.create(agent);
      // It ended and was resumed since the last check.
      if (before.endedAt === null && (before.startedAt ?? startedAt) !== startedAt) before = this.rows.end(before);
      const session = this.rows.update(before, {
        ...{ id, pid: pid ?? null, processStart: processStart ?? null, startedAt, endedAt: null },
        hooked: record.keptByServer ? before.hooked : 1,
        title: before.title || record.title,
      });
      this.records.set(session.key, record);
      if (before.endedAt !== null) resumed.push(session);
      const moved = earlier.get(session.key)?.root !== record.root;
      if (moved || before.endedAt !== null || before.hooked !== session.hooked) changed.push(session);
    }
    for (const session of this.rows.live().filter(({ key }) => !this.records.has(key))) {
      const exited = session.pid !== null && runningProcess(session.pid)?.start !== session.processStart;
      if (session.startedAt !== null || exited) changed.push(this.rows.end(session));
    }
    return { changed, resumed };
  }

  /** A session whose tools called before anything gave its id. */
  private unnamed(agent: string, pid: number | undefined): Session | undefined {
    const isOurs = (other: number | null): boolean => pid === undefined || other === null || sameOrWrapper(pid, other);
    return this.rows.live().find((each) => each.agent === agent && each.id === null && isOurs(each.pid));
  }

  /** A client with no hooks of ours writes no record, so the server does that for it. */
  private keepRecord(session: Session, step: Step | undefined): Session {
    const name = nameOf(session);
    const known = this.recordOf(session);
    if (!name || (known && !known.keptByServer)) return session;
    attempt(() => {
      const { root } = known ?? this.core.places;
      const record = report({ ...name, root, pid: session.pid ?? undefined, step, keptByServer: true });
      this.records.set(session.key, record);
    });
    return this.rows.update(session, { startedAt: this.recordOf(session)?.startedAt ?? null });
  }
}
