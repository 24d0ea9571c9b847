import { Failure } from "../../shared/errors.ts";
import type { AgentSession, Delivery, Result } from "../../shared/protocol/index.ts";
import { cancelWake, isBeingWoken, requestWake, wakeState } from "../../shared/sessions/wake.ts";
import type { Core } from "../core.ts";
import { attempt } from "../log.ts";
import type { Plans } from "../plan/plans.ts";
import type { Threads } from "../review/threads/threads.ts";
import { nameOf, type Session } from "../session/rows.ts";
import type { Sessions } from "../session/sessions.ts";
import { delivered, type Outstanding, type Sent, worstDelivery } from "./delivery-words.ts";
import type { Mailbox, News } from "./mailbox.ts";

const SETTLE_MS = 5;

/** Something that starts a turn in an idle session. A plain comment does not. */
interface Urgent {
  id: string;
  what: Sent;
}

function urgentIn({ verdicts, decisions, wordings }: News): Urgent[] {
  return [
    ...verdicts.map(({ number }): Urgent => ({ id: `r${number}`, what: "the review" })),
    ...decisions.map(({ number, revision }): Urgent => ({ id: `p${number}/${revision}`, what: "the decision" })),
    ...[...wordings.values()].map(
      ({ messageId, revision }): Urgent => ({ id: `${messageId}/${revision}`, what: "the comment" }),
    ),
  ];
}

const idsOf = (urgent: readonly Urgent[]): string => urgent.map(({ id }) => id).join(" ");

/** Wakes the sessions that the person has sent something to, and tells surfaces who is there and how far that got. */
export class Dispatcher {
  private announced = "";
  private nextUpdate: Timer | undefined;
  private lastDelivered: Delivery | undefined;

  constructor(
    private readonly core: Core,
    private readonly sessions: Sessions,
    threads: Threads,
    private readonly plans: Plans,
    private readonly mailbox: Mailbox,
  ) {
    // What the person sends has its wake file before it is acknowledged. Sessions are checked several times a request.
    for (const signal of [threads.changed, plans.changed]) signal.listen(() => this.update());
    sessions.checked.listen(() => this.updateSoon());
    mailbox.delivered.listen(({ agent, what }) => {
      if (what) this.lastDelivered = delivered(agent, what);
      this.update();
    });
    plans.delivered.listen((agent) => mailbox.delivered.emit({ agent, what: "the decision" }));
    // Resuming a session must not start work by itself: what it missed comes with its first prompt.
    sessions.resumed.listen((session) => this.leaveForNextPrompt(session));
    // Waking it again would repeat a failing request for ever.
    mailbox.takenBack.listen((session) => {
      const name = nameOf(session);
      if (name) cancelWake(name);
      this.leaveForNextPrompt(session);
    });
  }

  list(): Result<"session/list"> {
    const news = this.mailbox.urgent();
    const here = this.sessions.here();
    const outstanding = here.flatMap((session): Outstanding[] => {
      const [first] = urgentIn(news.of(session));
      if (!first) return [];
      const [described, record] = [this.describe(session, here), this.sessions.recordOf(session)];
      const isWoken = described.state === "idle" && record !== undefined && isBeingWoken(record);
      return [{ what: first.what, session: described, isOnItsWay: isWoken || this.isListening(session, first) }];
    });
    const [unclaimed] = urgentIn(news.unclaimed(here));
    if (unclaimed) outstanding.push({ what: unclaimed.what });
    if (outstanding.length > 0) this.lastDelivered = undefined;
    return {
      sessions: here.map((session) => this.describe(session, here)),
      delivery: worstDelivery(outstanding) ?? this.lastDelivered,
    };
  }

  /** Two agents may give their sessions the same id. */
  idOf(session: Session, here = this.sessions.here()): string {
    if (session.id === null) return `${session.agent}:${session.key}`;
    const isShared = here.some(({ key, id }) => key !== session.key && id === session.id);
    return isShared ? `${session.agent}:${session.id}` : session.id;
  }

  /** The sessions that the person means by a name. */
  named(name: string): Session[] {
    const here = this.sessions.here();
    if (name === "all") return here;
    const tests: ((session: Session) => boolean)[] = [
      (session) => this.idOf(session, here) === name || `${session.agent}:${session.id}` === name,
      (session) => session.agent === name,
      (session) => session.id?.startsWith(name) ?? false,
    ];
    const matches = tests.map((test) => here.filter(test)).find((found) => found.length > 0) ?? [];
    if (matches.length === 1) return matches;
    const cause = matches.length > 0 ? `${name} could mean ${matches.length} sessions` : `no session here is ${name}`;
    throw new Failure(matches.length > 0 ? "invalid" : "not-found", `${cause}; \`lookover agents\` lists their ids`);
  }

  close(): void {
    clearTimeout(this.nextUpdate);
  }

  private leaveForNextPrompt(session: Session): void {
    this.sessions.rows.update(session, { wokenFor: idsOf(this.urgentFor(session)) });
  }

  private update(): void {
    this.wakeThoseDue();
    this.updateSoon();
  }

  private updateSoon(): void {
    this.nextUpdate ??= setTimeout(() => {
      this.nextUpdate = undefined;
      attempt(() => {
        this.wakeThoseDue();
        this.announce();
      });
    }, SETTLE_MS).unref();
  }

  private wakeThoseDue(): void {
    const news = this.mailbox.urgent();
    for (const session of this.sessions.rows.live()) attempt(() => this.wakeIfDue(session, urgentIn(news.of(session))));
  }

  private announce(): void {
    const list = this.list();
    const text = JSON.stringify(list);
    if (text !== this.announced) this.core.peers.broadcast("session/changed", list);
    this.announced = text;
  }

  private urgentFor(session: Session): Urgent[] {
    return urgentIn(this.mailbox.urgent().of(session));
  }

  private isListening(session: Session, { what }: Urgent): boolean {
    if (what === "the comment") return false;
    return this.sessions.waitsFor(session, what === "the review" ? "review" : "plan");
  }

  /** The file comes first: after a crash between the two, a second file is better than none. */
  private wakeIfDue(session: Session, urgent: Urgent[]): void {
    const name = nameOf(session);
    if (!name) return;
    const wokenFor = session.wokenFor.split(" ");
    if (urgent.length === 0 && session.wokenFor !== "") cancelWake(name);
    else if (urgent.some((each) => !wokenFor.includes(each.id) && !this.isListening(session, each))) requestWake(name);
    else return;
    this.sessions.rows.update(session, { wokenFor: idsOf(urgent) });
  }

  private describe(session: Session, here: Session[]): AgentSession {
    const record = this.sessions.recordOf(session);
    const waitsForReview = this.sessions.waitsFor(session, "review") && this.urgentFor(session).length === 0;
    const waits = waitsForReview || this.plans.planOfSession(session)?.state === "pending";
    return {
      id: this.idOf(session, here),
      agent: session.agent,
      title: session.title,
      state: waits ? "waiting" : (record?.state ?? "idle"),
      canWake: record !== undefined && wakeState(record) !== "none",
    };
  }
}
