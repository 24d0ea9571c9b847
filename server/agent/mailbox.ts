import * as z from "zod";
import { Failure } from "../../shared/errors.ts";
import type { Thread } from "../../shared/protocol/index.ts";
import type { Core } from "../core.ts";
import type { Plans } from "../plan/plans.ts";
import { instructionWithin, toldAbout } from "../plan/presentation.ts";
import type { Recipient, Unheard } from "../review/threads/deliveries.ts";
import { threadNumber } from "../review/threads/records.ts";
import type { Threads } from "../review/threads/threads.ts";
import type { Session } from "../session/rows.ts";
import type { Sessions } from "../session/sessions.ts";
import { Signal } from "../signal.ts";
import { Addressees, type Claim, claimOf } from "./addressees.ts";
import type { Announcement } from "./context.ts";
import type { Sent } from "./delivery-words.ts";
import { type Verdict, Verdicts, verdictWords } from "./verdicts.ts";

/** What a text holds. The client keeps it and hands it back, so it outlasts a restart of the server. */
const Receipt = z.object({
  session: z.int().optional(),
  wordings: z.array(z.object({ messageId: z.string(), revision: z.int() })),
  decisions: z.array(z.object({ number: z.int(), revision: z.int() })).default([]),
  reviews: z.array(z.int()).default([]),
  planStamp: z.string().optional(),
  overview: z.string().optional(),
});
export type Receipt = z.input<typeof Receipt>;

/** What a reader has not been told. */
export interface News {
  /** By message id. */
  wordings: Map<string, Unheard>;
  decisions: { number: number; revision: number }[];
  verdicts: Verdict[];
}

export interface UrgentNews {
  of(session: Session): News;
  /** What no session here will get before its next prompt. */
  unclaimed(here: readonly Session[]): News;
}

/** What a reader gets besides its own: what is for anyone, or also what an ended session never got. */
export type Reach = "unaddressed" | "orphaned";

const CLAIMS: Record<Reach, Claim[]> = {
  unaddressed: ["unaddressed"],
  orphaned: ["unaddressed", "orphaned"],
};

export const isEmpty = (news: News): boolean =>
  news.wordings.size === 0 && news.decisions.length === 0 && news.verdicts.length === 0;

const recipientOf = ({ key, agent }: Session): Recipient => ({ key: String(key), agent });

function parsed(receipt: string): z.output<typeof Receipt> {
  try {
    return Receipt.parse(JSON.parse(receipt));
  } catch {
    throw new Failure("invalid", "that is not a receipt; pass back the one that came with the text");
  }
}

/** What each session has yet to hear. It asks only the database, so every hook can afford it. */
export class Mailbox {
  /** A text reached an agent. `what` is the thing in it that the person sent, if there was one. */
  readonly delivered = new Signal<{ agent?: string; what?: Sent }>();
  /** A text did not reach this session's model after all. */
  readonly takenBack = new Signal<Session>();
  readonly addressees: Addressees;
  readonly verdicts: Verdicts;

  constructor(
    private readonly core: Core,
    private readonly sessions: Sessions,
    private readonly threads: Threads,
    private readonly plans: Plans,
  ) {
    this.addressees = new Addressees(core.store.db, sessions, threads);
    this.verdicts = new Verdicts(core.store.db);
  }

  /** A session that has moved away gets only its plans' decisions: this review's ids mean nothing where it is now. */
  newsFor(session: Session, reach: Reach): News {
    const decisions = this.plans.records.undeliveredDecisions(session.key);
    if (!this.sessions.isHere(session)) return { wordings: new Map(), decisions, verdicts: [] };
    const here = this.sessions.here();
    const wordings = this.threads.unheardBy(recipientOf(session)).filter(({ thread, undelivered }) => {
      const claim = claimOf(this.addressees.of(thread), session, here);
      return claim === "mine" || (undelivered && CLAIMS[reach].includes(claim));
    });
    const takenOver = this.verdicts
      .undelivered()
      .filter((verdict) => CLAIMS[reach].includes(claimOf(this.verdicts.addresseesOf(verdict), session, here)));
    const verdicts = [...this.verdicts.owedTo(session), ...takenOver].sort((a, b) => a.number - b.number);
    return { wordings: new Map(wordings.map((one) => [one.messageId, one])), decisions, verdicts };
  }

  /** What nobody has had, for a reader that has no session. */
  unheard(): News {
    const wordings = new Map(this.threads.unheardBy().map((one) => [one.messageId, one]));
    return { wordings, decisions: [], verdicts: this.verdicts.undelivered() };
  }

  /** What is worth starting a turn for, as it stands now. Each thread is read once, however many sessions are asked about. */
  urgent(): UrgentNews {
    const sentNow = this.threads.unheardBy().filter(({ timing }) => timing === "now");
    const addressed = sentNow.map((wording) => ({ wording, to: this.addressees.of(wording.thread) }));
    const wordingsIf = (test: (addressees: number[]) => boolean): News["wordings"] =>
      new Map(addressed.filter(({ to }) => test(to)).map(({ wording }) => [wording.messageId, wording]));
    return {
      of: (session) => {
        const isHere = this.sessions.isHere(session);
        return {
          wordings: wordingsIf((to) => isHere && to.includes(session.key)),
          decisions: this.plans.records.undeliveredDecisions(session.key),
          verdicts: isHere ? this.verdicts.owedTo(session).sort((a, b) => a.number - b.number) : [],
        };
      },
      unclaimed: (here) => {
        const isFree = (addressees: number[]): boolean => claimOf(addressees, undefined, here) !== "another's";
        const verdicts = this.verdicts.undelivered().filter((verdict) => isFree(this.verdicts.addresseesOf(verdict)));
        return { wordings: wordingsIf(isFree), decisions: [], verdicts };
      },
    };
  }

  isAnothers(thread: Thread, session: Session): boolean {
    return claimOf(this.addressees.of(threadNumber(thread.id)), session, this.sessions.here()) === "another's";
  }

  /** The decisions, then the sent reviews. */
  announcements({ decisions, verdicts }: News, session: Session | undefined): Announcement[] {
    const { stateDir } = this.core.places;
    const ofDecisions = decisions.map(({ number, revision }): Announcement => {
      const revisions = this.plans.records.revisions(number);
      const superseded = revision < revisions.length || (session?.plan ?? number) !== number;
      const told = toldAbout(number, revisions, revision, superseded);
      return (maxBytes) => instructionWithin(told, maxBytes, stateDir);
    });
    return [...ofDecisions, ...verdicts.map((each) => (maxBytes: number) => verdictWords(each, maxBytes, stateDir))];
  }

  markDelivered(receipt: string): void {
    const { session: key, wordings, decisions, reviews, planStamp, overview } = parsed(receipt);
    const { rows } = this.sessions;
    const session = key === undefined ? undefined : rows.byKey(key);
    const sentNow = this.threads.unheardBy().filter(({ timing }) => timing === "now");
    const holdsSentNow = sentNow.some((one) => wordings.some(({ messageId }) => messageId === one.messageId));
    this.core.store.transaction(() => {
      for (const review of reviews) this.verdicts.markDelivered(review, session);
      if (!session) return;
      for (const thread of this.threads.markDelivered(recipientOf(session), wordings)) {
        this.addressees.claim(thread, session);
      }
      rows.update(session, { toldPlan: planStamp ?? session.toldPlan, toldOverview: overview ?? session.toldOverview });
    });
    for (const { number, revision } of decisions) this.plans.markDelivered(number, revision);
    const what = reviews.length > 0 ? "the review" : holdsSentNow ? "the comment" : undefined;
    this.delivered.emit({ agent: session?.agent, what });
  }

  takeBack(receipt: string): void {
    const { session: key, wordings, decisions, reviews } = parsed(receipt);
    const session = key === undefined ? undefined : this.sessions.rows.byKey(key);
    if (!session) return;
    this.core.store.transaction(() => {
      for (const review of reviews) this.verdicts.takeBack(review, session);
      for (const wording of wordings) this.threads.deliveries.forget(recipientOf(session), wording);
    });
    for (const { number, revision } of decisions) this.plans.takeBack(number, revision);
    this.takenBack.emit(session);
    this.threads.changed.emit({});
  }
}
