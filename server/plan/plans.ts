import { agentLabel } from "../../shared/plan/labels.ts";
import type {
  Plan,
  PlanRemark,
  PlanRevision,
  PlanSummary,
  Result,
  SurfaceKind,
  ValidParams,
} from "../../shared/protocol/index.ts";
import type { SettledPlan } from "../../shared/sessions/gate-files.ts";
import type { Core } from "../core.ts";
import { logFault } from "../log.ts";
import type { Checkpoints } from "../review/checkpoints/checkpoints.ts";
import type { Diffs } from "../review/diff/diffs.ts";
import type { Call } from "../rpc/handlers.ts";
import type { Session } from "../session/rows.ts";
import type { Sessions } from "../session/sessions.ts";
import { Signal } from "../signal.ts";
import { waitUntil } from "../wait-until.ts";
import { Approvals } from "./approvals.ts";
import { forAnotherSession, type GatedPlan } from "./gate.ts";
import { carriedBy, type NewComment, type PlanEvent, type Revision, resumes, step } from "./machine.ts";
import { cleanMarkdown, cleanTitle, titleOf } from "./markdown.ts";
import { historyOf, planOf } from "./presentation.ts";
import { gatedPlan, type PlanHead, PlanRecords, planId, summaryOf } from "./records.ts";
import { revisedFromCommandLine } from "./resubmission.ts";
import { exitAgentFor, switchableByDefault } from "./settings.ts";

const PLACE_WORDS: Record<SurfaceKind, string> = { terminal: "the terminal", vscode: "VS Code", editor: "an editor" };

function newComment(given: string | PlanRemark): NewComment {
  const remark = typeof given === "string" ? { body: given } : given;
  return { ...remark, id: crypto.randomUUID().slice(0, 8), body: cleanMarkdown(remark.body) };
}

/** The worktree's plans: it finds the plan that a request is about, steps its state machine and tells the clients. */
export class Plans {
  readonly changed = new Signal<PlanSummary>();
  /** A plan became this session's. Listeners run inside the transaction. */
  readonly takenUp = new Signal<Session>();
  /** A decision reached a session of this agent. */
  readonly delivered = new Signal<string>();
  readonly records: PlanRecords;
  readonly approvals: Approvals;

  constructor(
    private readonly core: Core,
    diffs: Diffs,
    checkpoints: Checkpoints,
    private readonly sessions: Sessions,
  ) {
    this.records = new PlanRecords(core.store.db);
    this.approvals = new Approvals(core, diffs, checkpoints, this.records);
  }

  async submit(params: ValidParams<"plan/submit">, call: Call): Promise<Result<"plan/submit">> {
    const markdown = cleanMarkdown(params.markdown);
    const title = cleanTitle(params.title ?? "") || undefined;
    const agent = params.session?.agent;
    const mode = this.modeOf(params.session && this.sessions.find(params.session)?.key);
    const [exitAgent, review] = await Promise.all([exitAgentFor(agent, mode), this.review({ live: false })]);
    const session = params.session && this.sessions.enter(params.session, "tool");
    const { number, resumed } = this.core.store.writeOnce(call.writeId, () => {
      const earlier = this.resumable(session, { title, markdown });
      const text = { title: title ?? titleOf(markdown), markdown };
      const revised = session ? this.revisable(session) : revisedFromCommandLine(this.records, text, params.revises);
      const number = earlier?.number ?? revised ?? this.records.create(session?.key ?? null);
      if (!earlier) {
        const switchable = params.switchable ?? switchableByDefault(agent);
        this.apply(number, { kind: "submit", ...text, exitAgent, switchable, submittedAt: Date.now() });
        this.records.listOn(review, number);
        if (session) this.sessions.rows.update(session, { released: 0 });
      }
      if (session) this.takeUp(number, session);
      return { number, resumed: earlier !== undefined };
    });
    this.announce(number);
    return { plan: await this.get(planId(number)), resumed, surfaces: this.core.peers.surfaces().length };
  }

  async wait({ id, timeoutMs, session: ref }: ValidParams<"plan/wait">, call: Call): Promise<Plan> {
    this.sessions.check();
    const session = ref && this.sessions.enterToWait(ref);
    const head = this.records.headById(id);
    if (head.session !== null && !head.live && head.deliveredWith === null) this.adoptOrphan(head, session);
    const isOwn = this.isFor(head.number, session);
    const isOver = (): boolean => this.records.head(head.number).state !== "pending";
    const waiting = waitUntil(isOver, this.changed, timeoutMs, call.signal);
    await this.sessions.whileWaiting(isOwn ? session : undefined, "plan", waiting);
    const plan = await this.get(id);
    return isOwn ? plan : { ...plan, ofAnotherSession: true, instruction: plan.instruction && forAnotherSession(plan) };
  }

  /** Whoever else waits on a session's plan, the person included, has not told that session anything. */
  acknowledge({ id, revision, session: ref }: ValidParams<"plan/delivered">, { peer }: Call): void {
    const head = this.records.headById(id);
    const byOwner = peer.author.kind === "agent" && this.isFor(head.number, ref && this.sessions.enter(ref, "tool"));
    if (head.session === null || byOwner) this.markDelivered(head.number, revision);
  }

  async get(id: string): Promise<Plan> {
    await this.approvals.settled();
    this.sessions.check();
    const head = this.records.headById(id);
    return planOf(head, this.records.revisions(head.number), this.core.places.stateDir);
  }

  async list(options: { live: boolean }): Promise<PlanSummary[]> {
    const review = await this.review(options);
    await this.approvals.settled();
    this.sessions.check();
    return this.records.visibleOn(review).map(summaryOf);
  }

  history(id: string): PlanRevision[] {
    return historyOf(this.records.revisions(this.records.headById(id).number));
  }

  comment({ id, revision, ...remark }: ValidParams<"plan/comment">, call: Call): Promise<Plan> {
    return this.change(id, { kind: "comment", revision, comment: newComment(remark) }, call);
  }

  async decide({ id, markdown, comments, reason, ...rest }: ValidParams<"plan/decide">, call: Call): Promise<Plan> {
    const { agent, session } = this.records.headById(id);
    const exitAgent = await exitAgentFor(agent, this.modeOf(session));
    const decision = {
      ...rest,
      markdown: markdown && cleanMarkdown(markdown),
      reason: reason && cleanMarkdown(reason),
      comments: comments.map(newComment),
      exitAgent,
      decidedAt: Date.now(),
      decidedIn: call.peer.surface ? PLACE_WORDS[call.peer.surface] : "the command line",
    };
    return this.change(id, { kind: "decide", ...decision }, call);
  }

  async change(id: string, event: PlanEvent, { writeId }: Pick<Call, "writeId">): Promise<Plan> {
    const { number } = this.records.headById(id);
    this.core.store.writeOnce(writeId, () => this.apply(number, event));
    await this.approvals.takeCheckpoints();
    this.announce(number);
    return this.get(id);
  }

  markDelivered(number: number, revision: number): void {
    if (!this.core.store.transaction(() => this.apply(number, { kind: "deliver", revision }))) return;
    this.announce(number);
    const { agent } = this.records.head(number);
    if (agent !== null) this.delivered.emit(agent);
  }

  takeBack(number: number, revision: number): void {
    if (this.core.store.transaction(() => this.apply(number, { kind: "take-back", revision }))) this.announce(number);
  }

  /** Whether the person changed an approved plan, or commented on it. */
  wasAmended({ id, state }: GatedPlan): boolean {
    const last = state === "approved" ? this.records.revisions(this.records.headById(id).number).at(-1) : undefined;
    return last !== undefined && (last.editedMarkdown !== undefined || last.comments.length > 0);
  }

  async approveInAgent(params: ValidParams<"session/approvedInAgent">, call: Call): Promise<boolean> {
    const { markdown, whilePending = false, afterClearing } = params;
    const session = this.sessions.enter(params.session, "hook");
    const plan = afterClearing ? this.planBeforeClearing(session, markdown) : session.plan;
    if (plan === null) return false;
    const recorded = this.core.store.writeOnce(call.writeId, () => {
      if (afterClearing) this.takeUp(plan, session);
      const decidedIn = `${agentLabel(session.agent)}'s own prompt`;
      const text = afterClearing ? undefined : markdown && cleanMarkdown(markdown);
      if (
        !this.apply(plan, { kind: "approve-in-agent", markdown: text, whilePending, decidedAt: Date.now(), decidedIn })
      )
        return false;
      // The agent knows of the approval. It is left to be told only for the sake of comments that go with it.
      const revisions = this.records.revisions(plan);
      const silent = revisions.at(-1)?.comments.length === 0 && carriedBy(revisions, revisions.length).length === 0;
      if (silent) this.apply(plan, { kind: "deliver", revision: revisions.length });
      return true;
    });
    await this.approvals.takeCheckpoints();
    this.announce(plan);
    return recorded;
  }

  /** Lists the plan that a session brings from another worktree, so that its gate and its approval go on here. */
  adopt(session: Session, settled: SettledPlan): void {
    const number = this.core.store.transaction(() => {
      const known = this.records.submittedBy(session.key, settled.submittedAt);
      const number = known?.number ?? this.records.create(session.key);
      if (!known) this.records.save(number, { ...settled, revision: 1, comments: [], deliveredWith: 1 });
      else if (settled.released) this.apply(number, { kind: "release" });
      if (!known && settled.state === "approved") this.records.setCheckpoint(number, "due");
      this.takeUp(number, session);
      return number;
    });
    void this.approvals.takeCheckpoints().then(() => this.announce(number));
  }

  /** The session has a later plan in another worktree, so nobody waits for this one's decision. */
  letGo(session: Session): void {
    const { plan } = session;
    if (plan === null) return;
    this.core.store.transaction(() => {
      this.apply(plan, { kind: "withdraw" });
      this.apply(plan, { kind: "release" });
      this.sessions.rows.update(session, { plan: null });
    });
    this.announce(plan);
  }

  planOfSession({ plan }: Session): GatedPlan | undefined {
    return plan === null ? undefined : gatedPlan(this.records.head(plan));
  }

  /** For a reader that has no session. */
  async latestPlan(): Promise<GatedPlan | undefined> {
    const head = this.records.visibleOn(await this.review({ live: true })).at(-1);
    return head && gatedPlan(head);
  }

  /** Where git fails, the review last seen will do: a plan must not depend on it. */
  async review({ live }: { live: boolean }): Promise<string> {
    if (!live) await this.core.worktree.refresh().catch(logFault);
    return (await this.core.worktree.position()).review;
  }

  announce(number: number): void {
    const plan = summaryOf(this.records.head(number));
    this.changed.emit(plan);
    this.core.peers.broadcast("plan/changed", { plan });
    this.core.peers.broadcast("gate/changed", {});
  }

  /** Returns whether anything changed. Call it inside a transaction. */
  apply(number: number, event: PlanEvent): boolean {
    const before = this.records.revisions(number);
    const written = step(before, event).filter((revision, index) => revision !== before[index]);
    for (const revision of written) this.records.save(number, revision);
    if (written.at(-1)?.state === "approved" && before.at(-1)?.state !== "approved") {
      this.records.setCheckpoint(number, "due");
    }
    return written.length > 0;
  }

  /** The session's own plan, or one left by an earlier run of the same agent, whose review this text goes on with. */
  private resumable(session: Session | undefined, again: { title?: string; markdown: string }): PlanHead | undefined {
    const isOurs = (head: PlanHead): boolean => {
      if (!session || head.number === session.plan) return true;
      if (head.session === null || head.session === session.key) return false;
      return this.revisable(session) === undefined && !head.live;
    };
    return this.records
      .undeliveredOf(session?.agent ?? null)
      .findLast((head) => isOurs(head) && resumes(this.records.revisions(head.number).at(-1) as Revision, again));
  }

  private revisable(session: Session | undefined): number | undefined {
    if (!session?.plan) return undefined;
    return this.records.head(session.plan).state === "approved" ? undefined : session.plan;
  }

  /** A caller that names no session is taken at its word, and a plan with no live session is anybody's. */
  private isFor(number: number, session: Session | undefined): boolean {
    const head = this.records.head(number);
    return session === undefined || head.session === session.key || !head.live;
  }

  /** The permission mode that a session had before it began to plan. */
  private modeOf(key: number | null | undefined): string | undefined {
    return key ? this.sessions.recordOf({ key })?.mode : undefined;
  }

  /** An approval that clears the context ends the session, and its process starts another with the plan as its prompt. */
  private planBeforeClearing(session: Session, prompt = ""): number | null {
    const text = cleanMarkdown(prompt);
    const found = this.records.ofProcess(session).findLast(({ number, state }) => {
      const { markdown, editedMarkdown } = this.records.revisions(number).at(-1) as Revision;
      return ["pending", "withdrawn", "approved"].includes(state) && text.includes((editedMarkdown ?? markdown).trim());
    });
    return found?.number ?? null;
  }

  private takeUp(number: number, session: Session): void {
    const { rows } = this.sessions;
    const owner = this.records.head(number).session;
    const before = owner !== null && owner !== session.key && rows.byKey(owner);
    if (before && before.plan === number) this.sessions.changed.emit(rows.update(before, { plan: null }));
    this.records.setSession(number, session.key);
    this.takenUp.emit(rows.update(rows.byKey(session.key) ?? session, { plan: number }));
  }

  /** Waiting on the plan of a session that has ended makes it the waiter's, unless that has another under review. */
  private adoptOrphan(head: PlanHead, session: Session | undefined): void {
    if (session && (this.revisable(session) ?? head.number) === head.number) {
      this.core.store.transaction(() => this.takeUp(head.number, session));
    } else if (head.awaited) return;
    else this.records.setAwaited(head.number);
    this.announce(head.number);
  }
}
