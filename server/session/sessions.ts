import type { SessionRef } from "../../shared/protocol/index.ts";
import { runningProcess, sameOrWrapper } from "../../shared/sessions/process.ts";
import { Signal } from "../signal.ts";
import type { Store } from "../store/store.ts";

export interface Session {
  key: number;
  agent: string;
  /** The agent's own name for it. Missing while only its tools have called. */
  id: string | null;
  pid: number | null;
  processStart: string | null;
  /** Its hooks have reported, so the gate can stop it. */
  hooked: 0 | 1;
  /** Higher for a session that called later. */
  turn: number;
  endedAt: number | null;
  /** The plan it submitted last. */
  plan: number | null;
  /** The person let it edit without the plan that `requirePlan` asks for. */
  released: 0 | 1;
  /** The state of its plan when it was last told. */
  toldPlan: string;
  /** The number of the last sent review that it was told. */
  toldReview: number;
}

const COLUMNS = {
  key: "key",
  agent: "agent",
  id: "id",
  pid: "pid",
  processStart: "process_start",
  hooked: "hooked",
  turn: "turn",
  endedAt: "ended_at",
  plan: "plan",
  released: "released",
  toldPlan: "told_plan",
  toldReview: "told_review",
} satisfies Record<keyof Session, string>;

const SESSIONS = `SELECT ${Object.entries(COLUMNS).map(([field, column]) => `${column} AS ${field}`)} FROM sessions`;

/** The agent sessions of this worktree. One ends on its end event or its process's exit, and may come back. */
export class Sessions {
  /** A session's hooks first reported, or it ended or came back. */
  readonly changed = new Signal<Session>();

  constructor(private readonly store: Store) {}

  /** The one that called last first. */
  live(): Session[] {
    return this.store.db.query<Session, []>(`${SESSIONS} WHERE ended_at IS NULL ORDER BY turn DESC`).all();
  }

  byKey(key: number): Session | undefined {
    return this.store.db.query<Session, [number]>(`${SESSIONS} WHERE key = ?`).get(key) ?? undefined;
  }

  /** The session that a call belongs to, started or revived if need be. It writes only if something changed. */
  enter(ref: SessionRef, from: "hook" | "tool"): Session {
    const known = this.find(ref) ?? this.create(ref.agent);
    const turn = this.live()[0]?.key === known.key ? known.turn : this.nextTurn();
    // A call that names no session is only guessed to be this one's, so it does not say which process that is.
    const pid = ref.id !== undefined || known.pid === null ? ref.pid : undefined;
    const start = pid === undefined || (pid === known.pid && known.endedAt === null) ? undefined : runningProcess(pid);
    const session = this.update(known, {
      id: ref.id ?? known.id,
      hooked: from === "hook" ? 1 : known.hooked,
      turn,
      endedAt: null,
      ...(start && { pid, processStart: start.start }),
    });
    if (session.hooked !== known.hooked || known.endedAt !== null) this.changed.emit(session);
    return session;
  }

  /** The same without starting or reviving one. */
  find(ref: SessionRef): Session | undefined {
    this.endExited();
    const { agent, id, pid } = ref;
    if (id !== undefined) {
      const named = this.store.db.query<Session, string[]>(`${SESSIONS} WHERE agent = ? AND id = ?`).get(agent, id);
      if (named) return named;
    }
    const candidates = this.live().filter((each) => each.agent === agent && (id === undefined || each.id === null));
    if (pid === undefined) return candidates[0];
    return (
      candidates.find((each) => each.pid === pid) ??
      candidates.find((each) => each.pid !== null && sameOrWrapper(pid, each.pid)) ??
      // An unnamed session of another process is another copy of the agent.
      candidates.find((each) => each.pid === null || each.id !== null)
    );
  }

  update(session: Session, changes: Partial<Session>): Session {
    const fields = (Object.keys(changes) as (keyof Session)[]).filter((field) => changes[field] !== session[field]);
    if (fields.length === 0) return session;
    const updated = { ...session, ...changes };
    this.store.db.run(`UPDATE sessions SET ${fields.map((field) => `${COLUMNS[field]} = ?`)} WHERE key = ?`, [
      ...fields.map((field) => updated[field]),
      session.key,
    ]);
    return updated;
  }

  /** A release ends with the session, and so does an approval, unless the agent has yet to hear of it. */
  end(session: Session): void {
    if (session.endedAt !== null) return;
    const spent = this.store.db
      .query("SELECT 1 FROM plan_revisions WHERE plan = ? AND state = 'approved' AND delivered_with IS NOT NULL")
      .get(session.plan);
    const plan = spent ? null : session.plan;
    this.changed.emit(this.update(session, { endedAt: Date.now(), pid: null, processStart: null, released: 0, plan }));
  }

  endExited(): void {
    for (const session of this.live()) {
      if (session.pid !== null && runningProcess(session.pid)?.start !== session.processStart) this.end(session);
    }
  }

  private nextTurn(): number {
    return (this.live()[0]?.turn ?? 0) + 1;
  }

  /** A new session is not told the reviews that were sent to earlier ones. */
  private create(agent: string): Session {
    const { lastInsertRowid } = this.store.db.run(
      `INSERT INTO sessions (agent, turn, told_review)
       SELECT ?, ?, coalesce(max(number), 0) FROM sent_reviews WHERE delivered`,
      [agent, this.nextTurn()],
    );
    return this.byKey(Number(lastInsertRowid)) as Session;
  }
}
