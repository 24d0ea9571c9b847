import { LIMITS } from "../../shared/limits.ts";
import type { Result, SessionRef, ValidParams } from "../../shared/protocol/index.ts";
import type { Core } from "../core.ts";
import { logFault } from "../log.ts";
import { denial, planStamp, planState } from "../plan/gate.ts";
import type { Plans } from "../plan/plans.ts";
import { planRequirement } from "../plan/settings.ts";
import { bytesOf } from "../prompt/prompt-text.ts";
import type { Diffs } from "../review/diff/diffs.ts";
import { unknownComment } from "../review/threads/records.ts";
import type { Threads } from "../review/threads/threads.ts";
import type { ViewedMarks } from "../review/viewed/viewed-marks.ts";
import type { Call } from "../rpc/handlers.ts";
import type { Session } from "../session/sessions.ts";
import type { Views } from "../view/views.ts";
import { waitUntil } from "../wait-until.ts";
import { type Announcement, buildContext } from "./context.ts";
import { Inbox, isEmpty, type News, type Receipt } from "./inbox.ts";
import { clearQuiet, markQuietIfSo } from "./quiet.ts";
import { type Sources, survey } from "./survey.ts";
import { threadPage } from "./thread-pages.ts";
import { messagesOf } from "./thread-text.ts";
import { sentReviewOf, type Verdict, Verdicts } from "./verdicts.ts";

/** Stands where a session's plan stamp is kept, while its history holds no block. */
const COMPACTED = "compacted";

type Handover = Result<"context/get">;
type Told = Handover & Pick<Result<"session/event">, "approvedExitAgent">;

interface Telling {
  maxBytes: number;
  newsOnly?: boolean;
  /** The agent does not store it, so a decision is repeated until its turn ends. */
  fleeting?: boolean;
}

const wordingsOf = (news: News, ids: string[]): Receipt["wordings"] => ids.flatMap((id) => news.wordings.get(id) ?? []);

/** What agents are told, and when. */
export class Agents {
  readonly verdicts: Verdicts;
  readonly inbox: Inbox;
  private readonly sources: Sources;
  /** By session, and within one by what they announce. */
  private readonly toldThisTurn = new Map<number, Map<string, Announcement>>();

  constructor(
    private readonly core: Core,
    diffs: Diffs,
    viewed: ViewedMarks,
    private readonly threads: Threads,
    views: Views,
    readonly plans: Plans,
  ) {
    this.sources = { diffs, threads, views, plans };
    this.verdicts = new Verdicts(core, viewed);
    this.inbox = new Inbox(core, threads, plans, this.verdicts);
    plans.sessions.changed.listen(({ key }) => this.toldThisTurn.delete(key));
    clearQuiet(core);
  }

  close(): void {
    markQuietIfSo(this.core);
  }

  context({ session, maxBytes }: ValidParams<"context/get">): Promise<Handover> {
    return this.tell(this.caller(session), { maxBytes });
  }

  async threadList({ session: ref, id, path, staleOnly, page }: ValidParams<"context/threads">): Promise<Handover> {
    const session = this.caller(ref);
    await this.threads.refresh();
    const listed = await this.threads.list({ path, includeArchived: true });
    const news = this.inbox.newsFor(session);
    const threads = listed.filter((thread) => {
      if (id !== undefined) return messagesOf(thread).some((message) => message.id === id);
      return (!thread.archived || !thread.delivered) && (!staleOnly || thread.stale);
    });
    if (id !== undefined && threads.length === 0) throw unknownComment(id);
    const { text, messageIds } = threadPage(threads, page);
    const receipt: Receipt = { session: session?.key, wordings: wordingsOf(news, messageIds) };
    return { text, receipt: JSON.stringify(receipt) };
  }

  async event({ session: ref, event, maxBytes }: ValidParams<"session/event">): Promise<Result<"session/event">> {
    const { sessions } = this.plans;
    if (event === "end") {
      const ending = sessions.find(ref);
      if (ending) sessions.end(ending);
      return {};
    }
    // Comments follow a switch of branch that was made while no server ran.
    await this.core.worktree.position();
    const session = sessions.enter(ref, "hook");
    // No model reads anything before a prompt, and the prompt brings the context.
    if (event === "start") return {};
    if (event === "stop" || event === "prompt") this.toldThisTurn.delete(session.key);
    if (event === "compacted") sessions.update(session, { toldPlan: COMPACTED });
    const hasNews = !isEmpty(this.inbox.newsFor(session));
    if (event === "stop") return hasNews ? this.tellNews(session, maxBytes) : {};
    if (!hasNews && !this.somebodyReviews() && !this.toldThisTurn.get(session.key)?.size) return {};
    if (event !== "tool-done" || session.toldPlan === COMPACTED) {
      return this.tell(session, { maxBytes, fleeting: event === "request" });
    }
    if (session.toldPlan !== planStamp(this.plans.planOfSession(session))) {
      return this.tell(session, { maxBytes, newsOnly: true });
    }
    return hasNews ? this.tellNews(session, maxBytes) : {};
  }

  async checkGate({ session: ref, ...use }: ValidParams<"gate/check">): Promise<Result<"gate/check">> {
    const requirement = await planRequirement(this.core.store);
    const session = this.plans.sessions.enter(ref, "hook");
    const reason = denial(this.plans.standing(session, requirement), use);
    if (reason === undefined) {
      // The first edit after an approval must not get into its checkpoint.
      await this.plans.approvals.settled();
      return { allowed: true };
    }
    if (isEmpty(this.inbox.newsFor(session))) return { allowed: false, reason };
    // No hook follows a denied call, so the news goes with the denial.
    const news = await this.tellNews(session, LIMITS.contextBytes - bytesOf(reason) - 1).catch(logFault);
    return { allowed: false, reason: news?.text ? `${reason}\n${news.text}` : reason, receipt: news?.receipt };
  }

  async awaitVerdict(
    { session: ref, timeoutMs }: ValidParams<"verdict/wait">,
    call: Call,
  ): Promise<Result<"verdict/wait">> {
    const session = this.caller(ref);
    const latest = (): Verdict | undefined => this.verdicts.untoldTo(this.current(session)).at(-1);
    await waitUntil(() => latest() !== undefined, this.verdicts.sent, timeoutMs, call.signal);
    const verdict = latest();
    if (!verdict) return null;
    const { text, receipt } = await this.tell(session, { maxBytes: LIMITS.contextBytes });
    return { review: sentReviewOf(verdict), text, receipt };
  }

  private caller(ref: SessionRef | undefined): Session | undefined {
    return ref && this.plans.sessions.enter(ref, "tool");
  }

  private current(session: Session | undefined): Session | undefined {
    return session && this.plans.sessions.byKey(session.key);
  }

  private somebodyReviews(): boolean {
    return this.core.peers.surfaces().length > 0 || this.threads.anyOpen();
  }

  /** Nothing if the check of git took the news away, as a switch of branch does. */
  private async tellNews(session: Session, maxBytes: number): Promise<Partial<Told>> {
    const { told, holdsNews } = await this.build(session, { maxBytes, newsOnly: true });
    return holdsNews ? told : {};
  }

  private async tell(session: Session | undefined, telling: Telling): Promise<Told> {
    return (await this.build(session, telling)).told;
  }

  private async build(caller: Session | undefined, telling: Telling): Promise<{ told: Told; holdsNews: boolean }> {
    const { maxBytes, newsOnly = false, fleeting = false } = telling;
    const state = await survey(this.sources, newsOnly);
    const session = this.current(caller);
    const plan = session ? this.plans.planOfSession(session) : await this.plans.latestPlan();
    const news = this.inbox.newsFor(session);
    const unsent = state.threads.flatMap(messagesOf).filter((m) => m.author.kind === "user" && !m.deliveredTo.length);
    const announcements = this.inbox.announcements(news, session);
    const { text, messageIds, announced } = buildContext(
      {
        ...state,
        unheard: session ? news.wordings : new Set(unsent.map(({ id }) => id)),
        planState: plan && planState(plan),
        announcements,
        reminders: session && fleeting ? this.remind(session, news, announcements) : [],
        newsOnly,
      },
      maxBytes,
    );
    const receipt: Receipt = {
      session: session?.key,
      wordings: wordingsOf(news, messageIds),
      decisions: news.decisions.slice(0, announced),
      review: news.verdicts[announced - news.decisions.length - 1]?.number,
      planStamp: newsOnly && session?.toldPlan === COMPACTED ? undefined : planStamp(plan),
    };
    const ofOwnPlan = receipt.decisions?.find(({ number }) => number === session?.plan);
    const approval = ofOwnPlan && plan?.state === "approved" && this.plans.records.revisions(ofOwnPlan.number).at(-1);
    await this.plans.approvals.settled();
    return {
      told: { text, receipt: JSON.stringify(receipt), approvedExitAgent: approval ? approval.exitAgent : undefined },
      holdsNews: messageIds.length + announced > 0,
    };
  }

  /** Keeps the latest decision and the latest sent review for the session's turn, and returns those still current. */
  private remind(session: Session, news: News, announcements: Announcement[]): Announcement[] {
    const stamp = planStamp(this.plans.planOfSession(session));
    const before = [...(this.toldThisTurn.get(session.key) ?? [])].filter(([about]) =>
      about === "review" ? news.verdicts.length === 0 : about === stamp && news.decisions.length === 0,
    );
    const now = announcements.map((each, index) => [index < news.decisions.length ? stamp : "review", each] as const);
    this.toldThisTurn.set(session.key, new Map([...before, ...now]));
    return before.map(([, each]) => each);
  }
}
