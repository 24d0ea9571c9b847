// Sessions in the database. A row outlives its session, so that one that is resumed finds its plan and its deliveries.
import type { Database } from "bun:sqlite";
import type { SessionName } from "../../shared/sessions/files.ts";

export interface Session {
  key: number;
  agent: string;
  /** The agent's own name for it. Missing while only its tools have called. */
  id: string | null;
  pid: number | null;
  processStart: string | null;
  /** Its hooks have reported, so the gate can stop it. */
  hooked: 0 | 1;
  /** The start of the record that it was last seen with. Missing if it never had one. */
  startedAt: number | null;
  endedAt: number | null;
  title: string;
  /** The plan it submitted last. */
  plan: number | null;
  /** The person let it edit without the plan that `requirePlan` asks for. */
  released: 0 | 1;
  /** The state of its plan when it was last told. */
  toldPlan: string;
  /** A digest of the review as it was last told. Empty while its history holds no whole context. */
  toldOverview: string;
  /** What it was last woken for, so that nothing wakes it twice. */
  wokenFor: string;
}

const COLUMNS = {
  key: "key",
  agent: "agent",
  id: "id",
  pid: "pid",
  processStart: "process_start",
  hooked: "hooked",
  startedAt: "started_at",
  endedAt: "ended_at",
  title: "title",
  plan: "plan",
  released: "released",
  toldPlan: "told_plan",
  toldOverview: "told_overview",
  wokenFor: "woken_for",
} satisfies Record<keyof Session, string>;

const SESSIONS = `SELECT ${Object.entries(COLUMNS).map(([field, column]) => `${column} AS ${field}`)} FROM sessions`;

export const nameOf = ({ agent, id }: Session): SessionName | undefined => (id === null ? undefined : { agent, id });

export class SessionRows {
  constructor(private readonly db: Database) {}

  /** Newest first. */
  live(): Session[] {
    return this.where("ended_at IS NULL ORDER BY key DESC");
  }

  /** Those that have a plan, and are live or ended after `since`. */
  withPlans(since: number): Session[] {
    return this.where("plan IS NOT NULL AND coalesce(ended_at, ?1) >= ?1", since);
  }

  byKey(key: number): Session | undefined {
    return this.where("key = ?", key)[0];
  }

  named({ agent, id }: SessionName): Session | undefined {
    return this.where("agent = ? AND id = ?", agent, id)[0];
  }

  create(agent: string): Session {
    const { lastInsertRowid } = this.db.run("INSERT INTO sessions (agent) VALUES (?)", [agent]);
    return this.byKey(Number(lastInsertRowid)) as Session;
  }

  /** It writes only what changed. */
  update(session: Session, changes: Partial<Session>): Session {
    const fields = (Object.keys(changes) as (keyof Session)[]).filter((field) => changes[field] !== session[field]);
    if (fields.length === 0) return session;
    const updated = { ...session, ...changes };
    this.db.run(`UPDATE sessions SET ${fields.map((field) => `${COLUMNS[field]} = ?`)} WHERE key = ?`, [
      ...fields.map((field) => updated[field]),
      session.key,
    ]);
    return updated;
  }

  /** A release ends with the session, and so does an approval, unless the agent has yet to hear of it. */
  end(session: Session): Session {
    const approvalIsSpent = this.db
      .query("SELECT 1 FROM plan_revisions WHERE plan = ? AND state = 'approved' AND delivered_with IS NOT NULL")
      .get(session.plan);
    return this.update(session, { endedAt: Date.now(), released: 0, plan: approvalIsSpent ? null : session.plan });
  }

  private where(condition: string, ...values: (string | number)[]): Session[] {
    return this.db.query<Session, typeof values>(`${SESSIONS} WHERE ${condition}`).all(...values);
  }
}
