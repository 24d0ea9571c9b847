// Plans in the database.
import type { Database } from "bun:sqlite";
import { Failure } from "../../shared/errors.ts";
import type { PlanState, PlanSummary } from "../../shared/protocol/index.ts";
import type { Changed } from "./coverage.ts";
import type { GatedPlan } from "./gate.ts";
import { holdsEdits, isDecided, type Revision } from "./machine.ts";

/** A plan at its latest revision, without its texts: cheap enough for every hook. */
export interface PlanHead {
  number: number;
  session: number | null;
  agent: string | null;
  /** Its session has not ended. */
  live: 0 | 1;
  /** Somebody with no session took up the wait after its session ended. */
  awaited: 0 | 1;
  checkpoint: "due" | "taken" | "failed" | null;
  approvedHead: string | null;
  revision: number;
  state: PlanState;
  title: string;
  released: 0 | 1;
  /** The person refused an earlier revision, and has not released the gate since. */
  refusedBefore: 0 | 1;
  deliveredWith: number | null;
  submittedAt: number;
  decidedAt: number | null;
  decidedIn: string | null;
}

/** A plan that counts against the diff, as it stood at the latest approval, where "since the plan" starts. */
export interface PlanInForce {
  number: number;
  /** What changed between its own approval and that one. */
  changed: Changed[];
  /** Plans that were in force beside it and no longer are. Some of its changes may be their work. */
  overlapped: number[];
}

type RevisionRow = {
  [K in keyof Revision]-?: K extends "comments"
    ? string
    : Revision[K] extends boolean
      ? number
      : undefined extends Revision[K]
        ? NonNullable<Revision[K]> | null
        : Revision[K];
};

const HEADS = `
  SELECT p.number, p.session, p.awaited, p.checkpoint, p.approved_head AS approvedHead, s.agent,
    s.key IS NOT NULL AND s.ended_at IS NULL AS live, r.revision, r.state, r.title, r.released,
    r.delivered_with AS deliveredWith, r.submitted_at AS submittedAt, r.decided_at AS decidedAt,
    r.decided_in AS decidedIn,
    (SELECT state != 'approved' AND NOT released FROM plan_revisions
      WHERE plan = p.number AND revision < r.revision AND (released OR decided_at IS NOT NULL)
      ORDER BY revision DESC LIMIT 1) IS 1 AS refusedBefore
  FROM plans p LEFT JOIN sessions s ON s.key = p.session
  JOIN plan_revisions r ON r.plan = p.number
    AND r.revision = (SELECT max(revision) FROM plan_revisions WHERE plan = p.number)`;

const inReview = (as: "listed" | "baseline"): string =>
  `p.number IN (SELECT plan FROM review_plans WHERE review = ? AND ${as})`;

export const planId = (number: number): string => `p${number}`;

export function gatedPlan({ number, title, revision, state, released, refusedBefore }: PlanHead): GatedPlan {
  return { id: planId(number), title, revision, state, released: released === 1, refusedBefore: refusedBefore === 1 };
}

export const holdsGate = (head: PlanHead): boolean => head.live === 1 && holdsEdits(gatedPlan(head));

export function summaryOf(head: PlanHead): PlanSummary {
  return {
    id: planId(head.number),
    title: head.title,
    state: head.state,
    revision: head.revision,
    agent: head.agent ?? undefined,
    popsUp: head.state === "pending" && (head.session === null || head.live === 1 || head.awaited === 1),
    holdsGate: holdsGate(head),
    submittedAt: new Date(head.submittedAt).toISOString(),
    decidedAt: head.decidedAt === null ? undefined : new Date(head.decidedAt).toISOString(),
    decidedIn: head.decidedIn ?? undefined,
    delivered: isDecided(head.state) && head.deliveredWith !== null,
  };
}

export class PlanRecords {
  constructor(private readonly db: Database) {}

  head(number: number): PlanHead {
    const [head] = this.heads("p.number = ?", number);
    if (!head) throw missing(planId(number));
    return head;
  }

  headById(id: string): PlanHead {
    const digits = /^p([1-9]\d{0,14})$/.exec(id)?.[1];
    if (!digits) throw missing(id);
    return this.head(Number(digits));
  }

  visibleOn(review: string): PlanHead[] {
    return this.heads(`${inReview("listed")} OR r.state = 'pending' OR live`, review);
  }

  listedOn(review: string): PlanHead[] {
    return this.heads(inReview("listed"), review);
  }

  /** Whether the plan is one of the review's, and none of the others was approved after it. */
  isLatestApproval(review: string, { number, decidedAt }: PlanHead): boolean {
    const query = `SELECT 1 FROM review_plans WHERE review = ?1 AND plan = ?3 AND listed AND NOT EXISTS (
      SELECT 1 FROM plan_revisions r CROSS JOIN review_plans l ON l.review = ?1 AND l.plan = r.plan
      WHERE state = 'approved' AND (decided_at, r.plan) > (?2, ?3) AND l.listed)`;
    return this.db.query(query).get(review, decidedAt ?? 0, number) !== null;
  }

  baselineOf(review: string): PlanHead | undefined {
    return this.heads(inReview("baseline"), review)[0];
  }

  /** Those that the same text may resume, for this agent or, with none, for the command line. */
  pending(): PlanHead[] {
    return this.heads("p.number IN (SELECT plan FROM plan_revisions WHERE state = 'pending') AND r.state = 'pending'");
  }

  undeliveredOf(agent: string | null): PlanHead[] {
    return this.heads("s.agent IS ? AND r.delivered_with IS NULL", agent);
  }

  /** The newest plan from the command line that has this title. */
  titledWithoutSession(title: string): PlanHead | undefined {
    return this.heads("p.session IS NULL AND r.title = ?", title).at(-1);
  }

  submittedBy(session: number, submittedAt: number): PlanHead | undefined {
    return this.heads("p.session = ? AND r.submitted_at = ?", session, submittedAt)[0];
  }

  /** The latest plans of the sessions that one process has run, ended ones included. */
  ofProcess({ pid, processStart }: { pid: number | null; processStart: string | null }): PlanHead[] {
    return this.heads("s.pid = ? AND s.process_start = ? AND s.plan = p.number", pid, processStart);
  }

  awaitingCheckpoint(): PlanHead[] {
    return this.heads("p.checkpoint = 'due'");
  }

  /** For each of a session's plans, the latest revision with a decision that it has not been told. */
  undeliveredDecisions(session: number): { number: number; revision: number }[] {
    return this.db
      .query<{ number: number; revision: number }, [number]>(
        `SELECT p.number, max(r.revision) AS revision FROM plans p JOIN plan_revisions r ON r.plan = p.number
         WHERE p.session = ? AND r.delivered_with IS NULL AND r.decided_at IS NOT NULL GROUP BY p.number`,
      )
      .all(session);
  }

  create(session: number | null): number {
    return Number(this.db.run("INSERT INTO plans (session) VALUES (?)", [session]).lastInsertRowid);
  }

  setSession(number: number, session: number): void {
    this.db.run("UPDATE plans SET session = ?, awaited = 0 WHERE number = ?", [session, number]);
  }

  setAwaited(number: number): void {
    this.db.run("UPDATE plans SET awaited = 1 WHERE number = ?", [number]);
  }

  listOn(review: string, number: number): void {
    this.db.run("INSERT INTO review_plans VALUES (?, ?, 1, 0) ON CONFLICT DO UPDATE SET listed = 1", [review, number]);
  }

  setBaseline(review: string, number: number): void {
    this.db.run("INSERT OR IGNORE INTO review_plans VALUES (?, ?, 0, 0)", [review, number]);
    this.db.run("UPDATE review_plans SET baseline = (plan = ?) WHERE review = ?", [number, review]);
  }

  setCheckpoint(number: number, checkpoint: NonNullable<PlanHead["checkpoint"]>, commit?: string): void {
    this.db.run("UPDATE plans SET checkpoint = ?, approved_head = ? WHERE number = ?", [
      checkpoint,
      commit ?? null,
      number,
    ]);
  }

  /** The plans of other sessions that were still in force at this one's approval, oldest first. */
  earlierOf(number: number): PlanInForce[] {
    const row = this.db.query<{ earlier: string }, [number]>("SELECT earlier FROM plans WHERE number = ?").get(number);
    return JSON.parse(row?.earlier ?? "[]");
  }

  setEarlier(number: number, earlier: PlanInForce[]): void {
    this.db.run("UPDATE plans SET earlier = ? WHERE number = ?", [JSON.stringify(earlier), number]);
  }

  revisions(number: number): Revision[] {
    const rows = this.db
      .query<RevisionRow, [number]>(
        `SELECT revision, state, released, delivered_with AS deliveredWith, submitted_at AS submittedAt,
           decided_at AS decidedAt, decided_in AS decidedIn, title, exit_agent AS exitAgent, switchable, reason,
           comments, markdown, edited_markdown AS editedMarkdown
         FROM plan_revisions WHERE plan = ? ORDER BY revision`,
      )
      .all(number);
    return rows.map((row) => ({
      ...row,
      released: row.released === 1,
      switchable: row.switchable === 1,
      comments: JSON.parse(row.comments),
      deliveredWith: row.deliveredWith ?? undefined,
      decidedAt: row.decidedAt ?? undefined,
      decidedIn: row.decidedIn ?? undefined,
      reason: row.reason ?? undefined,
      editedMarkdown: row.editedMarkdown ?? undefined,
    }));
  }

  save(number: number, revision: Revision): void {
    this.db.run("INSERT OR REPLACE INTO plan_revisions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", [
      number,
      revision.revision,
      revision.state,
      revision.released,
      revision.deliveredWith ?? null,
      revision.submittedAt,
      revision.decidedAt ?? null,
      revision.decidedIn ?? null,
      revision.title,
      revision.exitAgent,
      revision.switchable,
      revision.reason ?? null,
      JSON.stringify(revision.comments),
      revision.markdown,
      revision.editedMarkdown ?? null,
    ]);
  }

  private heads(where: string, ...values: (string | number | null)[]): PlanHead[] {
    return this.db.query<PlanHead, typeof values>(`${HEADS} WHERE ${where} ORDER BY p.number`).all(...values);
  }
}

function missing(id: string): Failure {
  return new Failure("not-found", `there is no plan ${id}; \`lookover plan list\` shows the ids`);
}
