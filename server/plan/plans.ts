import { agentLabel } from "../../shared/plan/labels.ts";
import type {
  HeldSession,
  Plan,
  PlanRemark,
  PlanRevision,
  PlanSummary,
  Result,
  SessionRef,
  SurfaceKind,
  ValidParams,
} from "../../shared/protocol/index.ts";
import type { Core } from "../core.ts";
import { logFault } from "../log.ts";
import type { Checkpoints } from "../review/checkpoints/checkpoints.ts";
import type { Diffs } from "../review/diff/diffs.ts";
import type { Call } from "../rpc/handlers.ts";
import { type Session, Sessions } from "../session/sessions.ts";
import { Signal } from "../signal.ts";
import { waitUntil } from "../wait-until.ts";
import { Approvals } from "./approvals.ts";
import { denial, type GatedPlan, type Standing } from "./gate.ts";
import { carriedBy, type NewComment, type PlanEvent, type Revision, resumes, step } from "./machine.ts";
import { cleanMarkdown, cleanTitle, titleOf } from "./markdown.ts";
import { historyOf, planOf } from "./presentation.ts";
import { holdsGate, type PlanHead, PlanRecords, planId, summaryOf } from "./records.ts";
import { revisedFromCommandLine } from "./resubmission.ts";
import { exitAgentFor, type PlanRequirement, planRequirement, switchableByDefault } from "./settings.ts";

const EXIT_CHECK_MS = 2000;

const PLACE_WORDS: Record<SurfaceKind, string> = { terminal: "the terminal", vscode: "VS Code", editor: "an editor" };

function newComment(given: string | PlanRemark): NewComment {
  const remark = typeof given === "string" ? { body: given } : given;
  return { ...remark, id: crypto.randomUUID().slice(0, 8), body: cleanMarkdown(remark.body) };
}

const gated = (head: PlanHead): GatedPlan => ({ ...head, id: planId(head.number), released: head.released === 1 });

/** The worktree's plans: it finds the plan that a request is about, steps its state machine and tells the clients. */
export class Plans {
  readonly changed = new Signal<PlanSummary>();
  readonly sessions: Sessions;
  readonly records: PlanRecords;
  readonly approvals: Approvals;
  private exitCheck: Timer | undefined;

  constructor(
    private readonly core: Core,
    diffs: Diffs,
    checkpoints: Checkpoints,
  ) {
    this.sessions = new Sessions(core.store);
    this.records = new PlanRecords(core.store.db);
    this.approvals = new Approvals(core, diffs, checkpoints, this.records);
    this.sessions.changed.listen(({ plan }) => (plan === null ? this.gateChanged() : this.announce(plan)));
    this.watchForExits();
  }

  async submit(params: ValidParams<"plan/submit">, call: Call): Promise<Result<"plan/submit">> {
    const markdown = cleanMarkdown(params.markdown);
    const title = cleanTitle(params.title ?? "") || undefined;
    const agent = params.session?.agent;
    const [exitAgent, branch] = await Promise.all([exitAgentFor(agent), this.branch({ live: false })]);
    const session = params.session && this.sessions.enter(params.session, "tool");
    const { number, resumed } = this.core.store.writeOnce(call.writeId, () => {
      const earlier = this.resumable(session, { title, markdown });
      const text = { title: title ?? titleOf(markdown), markdown };
      const revised = session ? this.revisable(session) : revisedFromCommandLine(this.records, text, params.revises);
      const number = earlier?.number ?? revised ?? this.records.create(session?.key ?? null);
      if (!earlier) {
        const switchable = params.switchable ?? switchableByDefault(agent);
        this.apply(number, { kind: "submit", ...text, exitAgent, switchable, submittedAt: Date.now() });
        this.records.listOn(branch, number);
        if (session) this.sessions.update(session, { released: 0 });
      }
      if (session) this.takeUp(number, session);
      return { number, resumed: earlier !== undefined };
    });
    this.announce(number);
    return { plan: await this.get(planId(number)), resumed, surfaces: this.core.peers.surfaces().length };
  }

  async wait({ id, timeoutMs, session }: ValidParams<"plan/wait">, call: Call): Promise<Plan> {
    this.sessions.endExited();
    const head = this.records.headById(id);
    if (head.session !== null && !head.live && head.deliveredWith === null) this.adoptOrphan(head, session);
    await waitUntil(() => this.records.head(head.number).state !== "pending", this.changed, timeoutMs, call.signal);
    return this.get(id);
  }

  async get(id: string): Promise<Plan> {
    await this.approvals.settled();
    this.sessions.endExited();
    const head = this.records.headById(id);
    return planOf(head, this.records.revisions(head.number), this.core.places.stateDir);
  }

  async list(options: { live: boolean }): Promise<PlanSummary[]> {
    const branch = await this.branch(options);
    await this.approvals.settled();
    this.sessions.endExited();
    return this.records.visibleOn(branch).map(summaryOf);
  }

  history(id: string): PlanRevision[] {
    return historyOf(this.records.revisions(this.records.headById(id).number));
  }

  comment({ id, revision, ...remark }: ValidParams<"plan/comment">, call: Call): Promise<Plan> {
    return this.change(id, { kind: "comment", revision, comment: newComment(remark) }, call);
  }

  async decide({ id, markdown, comments, reason, ...rest }: ValidParams<"plan/decide">, call: Call): Promise<Plan> {
    const exitAgent = await exitAgentFor(this.records.headById(id).agent);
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
    if (this.core.store.transaction(() => this.apply(number, { kind: "deliver", revision }))) this.announce(number);
  }

  async approveInAgent(ref: SessionRef, call: Call): Promise<boolean> {
    const { plan } = this.sessions.enter(ref, "hook");
    if (plan === null) return false;
    const recorded = this.core.store.writeOnce(call.writeId, () => {
      const decidedIn = `${agentLabel(ref.agent)}'s own prompt`;
      if (!this.apply(plan, { kind: "approve-in-agent", decidedAt: Date.now(), decidedIn })) return false;
      // The agent knows of the approval. It is left to be told only for the sake of comments that go with it.
      const revisions = this.records.revisions(plan);
      const silent = revisions.at(-1)?.comments.length === 0 && carriedBy(revisions, revisions.length).length === 0;
      if (silent) this.apply(plan, { kind: "deliver", revision: revisions.length });
      return true;
    });
    await this.approvals.takeCheckpoints();
    if (recorded) this.announce(plan);
    return recorded;
  }

  standing(session: Session, requirement: PlanRequirement): Standing {
    return { plan: this.planOfSession(session), released: session.released === 1, requirement };
  }

  planOfSession({ plan }: Session): GatedPlan | undefined {
    return plan === null ? undefined : gated(this.records.head(plan));
  }

  /** For a reader that has no session. */
  async latestPlan(): Promise<GatedPlan | undefined> {
    const head = this.records.visibleOn(await this.branch({ live: true })).at(-1);
    return head && gated(head);
  }

  async held(): Promise<HeldSession[]> {
    return (await this.heldSessions()).map(({ agent, plan }) => ({
      agent,
      planId: plan !== null && holdsGate(this.records.head(plan)) ? planId(plan) : undefined,
    }));
  }

  async release(id: string | undefined, call: Call): Promise<number> {
    const only = id === undefined ? undefined : this.records.headById(id).number;
    const sessions = (await this.heldSessions()).filter(({ plan }) => only === undefined || plan === only);
    const released = this.core.store.writeOnce(call.writeId, () => {
      for (const session of sessions) {
        this.sessions.update(session, { released: 1 });
        if (session.plan !== null) this.apply(session.plan, { kind: "release" });
      }
      return sessions.length;
    });
    for (const { plan } of sessions) if (plan !== null) this.announce(plan);
    this.gateChanged();
    return released;
  }

  /** Where git fails, the branch last seen will do: a plan's review must not depend on it. */
  async branch({ live }: { live: boolean }): Promise<string> {
    if (!live) await this.core.worktree.refresh().catch(logFault);
    return (await this.core.worktree.position()).branch;
  }

  private async heldSessions(): Promise<Session[]> {
    const requirement = await planRequirement(this.core.store);
    this.sessions.endExited();
    return this.sessions.live().filter((session) => {
      const applies = session.hooked ? requirement : { required: false };
      return denial(this.standing(session, applies), { tool: "edit" }) !== undefined;
    });
  }

  /** Returns whether anything changed. Call it inside a transaction. */
  private apply(number: number, event: PlanEvent): boolean {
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

  private takeUp(number: number, session: Session): void {
    const owner = this.records.head(number).session;
    const before = owner !== null && owner !== session.key && this.sessions.byKey(owner);
    if (before && before.plan === number) this.sessions.update(before, { plan: null });
    this.records.setSession(number, session.key);
    this.sessions.update(session, { plan: number });
  }

  /** Waiting on the plan of a session that has ended makes it the waiter's, unless that has another under review. */
  private adoptOrphan(head: PlanHead, ref: SessionRef | undefined): void {
    const session = ref && this.sessions.enter(ref, "tool");
    if (session && (this.revisable(session) ?? head.number) === head.number) {
      this.core.store.transaction(() => this.takeUp(head.number, session));
    } else if (head.awaited) return;
    else this.records.setAwaited(head.number);
    this.announce(head.number);
  }

  private announce(number: number): void {
    const plan = summaryOf(this.records.head(number));
    this.changed.emit(plan);
    this.core.peers.broadcast("plan/changed", { plan });
    this.gateChanged();
  }

  private gateChanged(): void {
    this.core.peers.broadcast("gate/changed", {});
    this.watchForExits();
  }

  /** Requests check for exits themselves. The timer is for surfaces, and runs only while a plan holds a process. */
  private watchForExits(): void {
    clearTimeout(this.exitCheck);
    const holding = ({ pid, plan }: Session): boolean =>
      pid !== null && plan !== null && holdsGate(this.records.head(plan));
    if (!this.sessions.live().some(holding)) return;
    this.exitCheck = setTimeout(() => {
      this.sessions.endExited();
      this.watchForExits();
    }, EXIT_CHECK_MS).unref();
  }
}
