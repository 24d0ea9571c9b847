import type { Result, Thread } from "../../shared/protocol/index.ts";
import { isOpen } from "../../shared/thread-state.ts";
import { planStamp, planState } from "../plan/gate.ts";
import type { Session } from "../session/rows.ts";
import type { Sessions } from "../session/sessions.ts";
import { type Announcement, buildContext, type Detail, overviewStamp } from "./context.ts";
import type { Mailbox, News, Reach, Receipt } from "./mailbox.ts";
import { type Reviewed, survey } from "./survey.ts";
import { messagesOf } from "./thread-text.ts";

/** Stored in `toldPlan` after the agent compacts its history, so that the next hook sends the whole context again. */
export const COMPACTED = "compacted";

export type Told = Result<"context/get"> & Pick<Result<"session/event">, "approvedExitAgent">;

interface How {
  maxBytes: number;
  detail: Detail;
  reach: Reach;
  /** The agent does not store it, so a decision is repeated until its turn ends. */
  fleeting?: boolean;
}

export const wordingsOf = (news: News, ids: string[]): Receipt["wordings"] =>
  ids.flatMap((id) => news.wordings.get(id) ?? []).map(({ messageId, revision }) => ({ messageId, revision }));

/** Makes one reader's context block, with the receipt for what it holds. */
export class Briefings {
  /** By session, and within one by what they announce. */
  private readonly toldThisTurn = new Map<number, Map<string, Announcement>>();

  constructor(
    private readonly reviewed: Reviewed,
    private readonly sessions: Sessions,
    private readonly mailbox: Mailbox,
  ) {
    sessions.changed.listen((session) => this.endTurn(session));
  }

  endTurn({ key }: Session): void {
    this.toldThisTurn.delete(key);
  }

  hasReminders({ key }: Session): boolean {
    return (this.toldThisTurn.get(key)?.size ?? 0) > 0;
  }

  async build(session: Session | undefined, how: How): Promise<Told> {
    return (await this.compose(session, how)).told;
  }

  /** Nothing if the block would tell the session nothing, as when the check of git took the news to another branch. */
  async buildIfNew(session: Session, how: How): Promise<Told | undefined> {
    const { told, isNew } = await this.compose(session, how);
    return isNew ? told : undefined;
  }

  private async compose(caller: Session | undefined, how: How): Promise<{ told: Told; isNew: boolean }> {
    const { maxBytes, detail, reach, fleeting = false } = how;
    const { plans } = this.reviewed;
    const state = await survey(this.reviewed, detail, this.discussedBy(caller, how));
    const session = caller && this.sessions.rows.byKey(caller.key);
    const plan = session ? plans.planOfSession(session) : await plans.latestPlan();
    const news = session ? this.mailbox.newsFor(session, reach) : this.mailbox.unheard();
    const isAnothers = (thread: Thread): boolean => session !== undefined && this.mailbox.isAnothers(thread, session);
    const anothers = new Set(state.threads.filter((thread) => isOpen(thread) && isAnothers(thread)));
    const overview = {
      ...state,
      threads: state.threads.filter((thread) => !anothers.has(thread)),
      ofOthers: anothers.size,
      planState: plan && planState(plan, { wasAmended: plans.wasAmended(plan) }),
    };
    const announcements = this.mailbox.announcements(news, session);
    const reminders = session && fleeting ? this.remind(session, news, announcements) : [];
    const input = { ...overview, unheard: news.wordings, announcements, reminders, detail };
    const { text, messageIds, announced } = buildContext(input, maxBytes);
    const isWhole = detail === "full" || detail === "brief";
    const decisions = news.decisions.slice(0, announced);
    const receipt: Receipt = {
      session: session?.key,
      wordings: wordingsOf(news, messageIds),
      decisions,
      reviews: news.verdicts.slice(0, announced - decisions.length).map(({ number }) => number),
      // A history that lacks the whole context must go on saying so.
      ...((isWhole || session?.toldOverview) && { overview: overviewStamp(overview) }),
      ...((isWhole || session?.toldPlan !== COMPACTED) && { planStamp: planStamp(plan) }),
    };
    const ofOwnPlan = decisions.find(({ number }) => number === session?.plan);
    const approval = ofOwnPlan && plan?.state === "approved" && plans.records.revisions(ofOwnPlan.number).at(-1);
    await plans.approvals.settled();
    const overviewMoved = detail === "update" && receipt.overview !== session?.toldOverview;
    return {
      told: { text, receipt: JSON.stringify(receipt), approvedExitAgent: approval ? approval.exitAgent : undefined },
      isNew: messageIds.length + announced > 0 || overviewMoved,
    };
  }

  /** Which threads' files get their diff blocks summed up. */
  private discussedBy(session: Session | undefined, { detail, reach }: How): (thread: Thread) => boolean {
    if (!session) return () => true;
    if (detail !== "update") return (thread) => !this.mailbox.isAnothers(thread, session);
    const { wordings } = this.mailbox.newsFor(session, reach);
    return (thread) => messagesOf(thread).some(({ id }) => wordings.has(id));
  }

  /** Keeps the latest decision and the latest sent review for the session's turn, and returns those still current. */
  private remind(session: Session, news: News, announcements: Announcement[]): Announcement[] {
    const stamp = planStamp(this.reviewed.plans.planOfSession(session));
    const before = [...(this.toldThisTurn.get(session.key) ?? [])].filter(([about]) =>
      about === "review" ? news.verdicts.length === 0 : about === stamp && news.decisions.length === 0,
    );
    const now = announcements.map((each, index) => [index < news.decisions.length ? stamp : "review", each] as const);
    this.toldThisTurn.set(session.key, new Map([...before, ...now]));
    return before.map(([, each]) => each);
  }
}
