import * as z from "zod";
import { Failure } from "../../shared/errors.ts";
import type { Core } from "../core.ts";
import type { Plans } from "../plan/plans.ts";
import { instructionWithin, toldAbout } from "../plan/presentation.ts";
import type { Recipient, Threads, Wording } from "../review/threads/threads.ts";
import type { Session } from "../session/sessions.ts";
import type { Announcement } from "./context.ts";
import type { Verdict, Verdicts } from "./verdicts.ts";

/** What a text holds. The client keeps it and hands it back, so it outlasts a restart of the server. */
const Receipt = z.object({
  session: z.int().optional(),
  wordings: z.array(z.object({ messageId: z.string(), revision: z.int() })),
  decisions: z.array(z.object({ number: z.int(), revision: z.int() })).default([]),
  review: z.int().optional(),
  planStamp: z.string().optional(),
});
export type Receipt = z.input<typeof Receipt>;

/** What a reader has not been told. */
export interface News {
  wordings: Map<string, Wording>;
  decisions: { number: number; revision: number }[];
  verdicts: Verdict[];
}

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
export class Inbox {
  constructor(
    private readonly core: Core,
    private readonly threads: Threads,
    private readonly plans: Plans,
    private readonly verdicts: Verdicts,
  ) {}

  newsFor(session: Session | undefined): News {
    return {
      wordings: session ? this.threads.undeliveredTo(recipientOf(session)) : new Map(),
      decisions: session ? this.plans.records.undeliveredDecisions(session.key) : [],
      verdicts: this.verdicts.untoldTo(session),
    };
  }

  /** The decisions, then the sent reviews. */
  announcements({ decisions, verdicts }: News, session: Session | undefined): Announcement[] {
    const ofDecisions = decisions.map(({ number, revision }): Announcement => {
      const revisions = this.plans.records.revisions(number);
      const superseded = revision < revisions.length || (session?.plan ?? number) !== number;
      const told = toldAbout(number, revisions, revision, superseded);
      return (maxBytes) => instructionWithin(told, maxBytes, this.core.places.stateDir);
    });
    return [...ofDecisions, ...verdicts.map((each) => (maxBytes: number) => this.verdicts.words(each, maxBytes))];
  }

  markDelivered(receipt: string): void {
    const { session: key, wordings, decisions, review, planStamp } = parsed(receipt);
    const { sessions } = this.plans;
    const session = key === undefined ? undefined : sessions.byKey(key);
    if (session && wordings.length > 0) this.threads.markDelivered(recipientOf(session), wordings);
    for (const { number, revision } of decisions) this.plans.markDelivered(number, revision);
    this.core.store.transaction(() => {
      if (review !== undefined) this.verdicts.markDelivered(review);
      if (!session) return;
      const toldReview = Math.max(session.toldReview, review ?? 0);
      sessions.update(session, { toldReview, toldPlan: planStamp ?? session.toldPlan });
    });
  }
}
