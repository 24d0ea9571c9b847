import { messageOf } from "../../shared/errors.ts";
import type { SentReview, ValidParams } from "../../shared/protocol/index.ts";
import type { Core } from "../core.ts";
import { logFault } from "../log.ts";
import { saveLongText } from "../prompt/long-text.ts";
import { bytesOf, clip, inertLine, quoted } from "../prompt/prompt-text.ts";
import type { ViewedMarks } from "../review/viewed/viewed-marks.ts";
import type { Call } from "../rpc/handlers.ts";
import type { Session } from "../session/sessions.ts";
import { Signal } from "../signal.ts";

export interface Verdict {
  number: number;
  verdict: SentReview["verdict"];
  summary: string;
  sentAt: number;
}

const VERDICTS = "SELECT number, verdict, summary, sent_at AS sentAt FROM sent_reviews";

const WORDS: Record<SentReview["verdict"], string> = {
  approve: "The user sent the review and approves the changes. That is about the code: it decides no plan.",
  "request-changes": "The user sent the review and requests changes. The open comments say which.",
};

export const sentReviewOf = ({ number, verdict, summary, sentAt }: Verdict): SentReview => ({
  id: `r${number}`,
  verdict,
  summary,
  sentAt: new Date(sentAt).toISOString(),
});

/** The reviews that the person has sent. */
export class Verdicts {
  readonly sent = new Signal<SentReview>();

  constructor(
    private readonly core: Core,
    private readonly viewed: ViewedMarks,
  ) {}

  /** The look comes first: the agent starts to edit as soon as it hears. */
  async send({ verdict, summary }: ValidParams<"verdict/send">, { writeId }: Call): Promise<SentReview> {
    const { store, peers } = this.core;
    const review = await store.prepareAndWriteOnce(
      writeId,
      () => this.look(),
      () => {
        const sentAt = Date.now();
        const insert = "INSERT INTO sent_reviews (verdict, summary, sent_at) VALUES (?, ?, ?)";
        const number = Number(store.db.run(insert, [verdict, summary, sentAt]).lastInsertRowid);
        return sentReviewOf({ number, verdict, summary, sentAt });
      },
    );
    this.sent.emit(review);
    peers.broadcast("verdict/sent", { review });
    return review;
  }

  /** Oldest first. A caller with no session is given those that nobody has had. */
  untoldTo(session: Session | undefined): Verdict[] {
    const { db } = this.core.store;
    if (!session) return db.query<Verdict, []>(`${VERDICTS} WHERE NOT delivered ORDER BY number`).all();
    return db.query<Verdict, [number]>(`${VERDICTS} WHERE number > ? ORDER BY number`).all(session.toldReview);
  }

  markDelivered(upTo: number): void {
    this.core.store.db.run("UPDATE sent_reviews SET delivered = 1 WHERE number <= ? AND NOT delivered", [upTo]);
  }

  /** What an agent is told of one, within `maxBytes`. */
  words({ number, verdict, summary }: Verdict, maxBytes: number): string {
    const start = WORDS[verdict];
    if (summary.trim() === "") return start;
    const whole = `${start} The user's summary:\n${quoted(summary)}`;
    if (bytesOf(whole) <= maxBytes) return whole;
    const file = saveLongText(this.core.places.stateDir, `review-${number}`, summary);
    const where = file ? `The whole is in ${inertLine(file, 400)}.` : "The rest could not be saved; ask the user.";
    return clip(`${start} The user's summary is cut below. ${where}\n${quoted(summary)}`, maxBytes);
  }

  private async look(): Promise<void> {
    try {
      await this.viewed.recordLook();
    } catch (error) {
      logFault(error);
      const text = `The review is sent, but "since my last look" was not moved: ${messageOf(error)}`;
      this.core.peers.broadcast("notice/show", { text });
    }
  }
}
