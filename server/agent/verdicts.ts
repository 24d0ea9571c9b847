import type { Database } from "bun:sqlite";
import type { SentReview } from "../../shared/protocol/index.ts";
import { saveLongText } from "../prompt/long-text.ts";
import { bytesOf, clip, inertLine, quoted } from "../prompt/prompt-text.ts";
import type { Session } from "../session/rows.ts";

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

/** What an agent is told of a sent review, within `maxBytes`. */
export function verdictWords({ number, verdict, summary }: Verdict, maxBytes: number, stateDir: string): string {
  const start = WORDS[verdict];
  if (summary.trim() === "") return start;
  const whole = `${start} The user's summary:\n${quoted(summary)}`;
  if (bytesOf(whole) <= maxBytes) return whole;
  const file = saveLongText(stateDir, `review-${number}`, summary);
  const where = file ? `The whole is in ${inertLine(file, 400)}.` : "The rest could not be saved; ask the user.";
  return clip(`${start} The user's summary is cut below. ${where}\n${quoted(summary)}`, maxBytes);
}

/** The stored reviews that the person has sent, and the sessions that each is for. Lists are oldest first. */
export class Verdicts {
  constructor(private readonly db: Database) {}

  add(verdict: Verdict["verdict"], summary: string, to: readonly Session[]): Verdict {
    const sentAt = Date.now();
    const insert = "INSERT INTO sent_reviews (verdict, summary, sent_at) VALUES (?, ?, ?)";
    const number = Number(this.db.run(insert, [verdict, summary, sentAt]).lastInsertRowid);
    for (const { key } of to) this.db.run("INSERT INTO review_addressees VALUES (?, ?, 0)", [number, key]);
    return { number, verdict, summary, sentAt };
  }

  /** Those that nobody has had. */
  undelivered(): Verdict[] {
    return this.db.query<Verdict, []>(`${VERDICTS} WHERE NOT delivered ORDER BY number`).all();
  }

  owedTo({ key }: Session): Verdict[] {
    const owed = "SELECT review FROM review_addressees WHERE session = ? AND NOT delivered";
    return this.db.query<Verdict, [number]>(`${VERDICTS} WHERE number IN (${owed}) ORDER BY number`).all(key);
  }

  addresseesOf({ number }: Verdict): number[] {
    const query = "SELECT session FROM review_addressees WHERE review = ?";
    return this.db
      .query<{ session: number }, [number]>(query)
      .all(number)
      .map(({ session }) => session);
  }

  markDelivered(review: number, session: Session | undefined): void {
    this.db.run("UPDATE sent_reviews SET delivered = 1 WHERE number = ?", [review]);
    if (!session) return;
    const update = "UPDATE review_addressees SET delivered = 1 WHERE review = ? AND session = ?";
    const wasForIt = this.db.run(update, [review, session.key]).changes > 0;
    // It took the review over from a session that had ended, which must not get it too if it is resumed.
    if (!wasForIt) this.db.run("DELETE FROM review_addressees WHERE review = ?", [review]);
  }

  takeBack(review: number, { key }: Session): void {
    this.db.run("UPDATE review_addressees SET delivered = 0 WHERE review = ? AND session = ?", [review, key]);
    const anotherHasIt = "EXISTS (SELECT 1 FROM review_addressees WHERE review = ?1 AND delivered)";
    this.db.run(`UPDATE sent_reviews SET delivered = ${anotherHasIt} WHERE number = ?1`, [review]);
  }
}
