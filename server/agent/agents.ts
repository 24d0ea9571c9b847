import { LIMITS } from "../../shared/limits.ts";
import type { Result, SessionRef, ValidParams } from "../../shared/protocol/index.ts";
import { within } from "../../shared/within.ts";
import type { Core } from "../core.ts";
import { logFault } from "../log.ts";
import { planStamp } from "../plan/gate.ts";
import type { Gatekeeper } from "../plan/gatekeeper.ts";
import { planRequirement } from "../plan/settings.ts";
import { bytesOf } from "../prompt/prompt-text.ts";
import type { Rounds } from "../reading/round/rounds.ts";
import { forAgents } from "../review/threads/audience.ts";
import { unknownComment } from "../review/threads/records.ts";
import type { Viewing } from "../review/viewed/viewing.ts";
import type { Call } from "../rpc/handlers.ts";
import type { Session } from "../session/rows.ts";
import type { Sessions } from "../session/sessions.ts";
import { waitUntil } from "../wait-until.ts";
import { Briefings, COMPACTED, type Told, wordingsOf } from "./briefings.ts";
import { Dispatcher } from "./dispatcher.ts";
import { isEmpty, Mailbox, type Reach, type Receipt } from "./mailbox.ts";
import { clearQuiet, markQuietIfSo } from "./quiet.ts";
import { Sending } from "./sending.ts";
import type { Reviewed } from "./survey.ts";
import { threadPage } from "./thread-pages.ts";
import { messagesOf } from "./thread-text.ts";
import { sentReviewOf, type Verdict } from "./verdicts.ts";

/** Placing the comments for a denial's news may take long, and the gate does not wait for that. */
const DENIAL_NEWS_SECONDS = 1;

type Handover = Result<"context/get">;

interface Parts extends Reviewed {
  sessions: Sessions;
  gatekeeper: Gatekeeper;
  viewing: Viewing;
  rounds: Rounds;
}

/** What agents are told, and when. */
export class Agents {
  readonly mailbox: Mailbox;
  readonly dispatcher: Dispatcher;
  readonly sending: Sending;
  private readonly briefings: Briefings;

  constructor(
    private readonly core: Core,
    private readonly parts: Parts,
  ) {
    const { viewing, threads, sessions, plans } = parts;
    this.mailbox = new Mailbox(core, sessions, threads, plans);
    this.dispatcher = new Dispatcher(core, sessions, threads, plans, this.mailbox);
    this.sending = new Sending(core, viewing, threads, parts.rounds, sessions, this.mailbox, this.dispatcher);
    this.briefings = new Briefings(parts, sessions, this.mailbox);
    clearQuiet(core);
  }

  close(): void {
    this.dispatcher.close();
    markQuietIfSo(this.core);
  }

  context({ session, maxBytes }: ValidParams<"context/get">): Promise<Handover> {
    return this.briefings.build(this.caller(session), { maxBytes, detail: "full", reach: "orphaned" });
  }

  async threadList({ session: ref, id, path, staleOnly, page }: ValidParams<"context/threads">): Promise<Handover> {
    const session = this.caller(ref);
    await this.parts.threads.refresh();
    const listed = forAgents(await this.parts.threads.list({ path, includeArchived: id !== undefined }));
    const threads = listed.filter((thread) => {
      if (id !== undefined) return messagesOf(thread).some((message) => message.id === id);
      return !staleOnly || thread.stale;
    });
    if (id !== undefined && threads.length === 0) throw unknownComment(id);
    const { text, messageIds } = threadPage(threads, page);
    if (session) this.parts.threads.listedTo(session.agent, threads);
    const wordings = session ? wordingsOf(this.mailbox.newsFor(session, "orphaned"), messageIds) : [];
    return { text, receipt: JSON.stringify({ session: session?.key, wordings } satisfies Receipt) };
  }

  async event({ session: ref, event, maxBytes }: ValidParams<"session/event">): Promise<Result<"session/event">> {
    const { sessions, plans } = this.parts;
    if (event === "end") {
      const ending = sessions.find(ref);
      if (ending) sessions.end(ending);
      return {};
    }
    // Comments follow a switch of branch that was made while no server ran.
    await this.core.worktree.position();
    let session = sessions.enter(ref, "hook", event);
    // No model reads anything before a prompt, and the prompt brings the context.
    if (event === "start") return {};
    if (event === "stop" || event === "prompt") this.briefings.endTurn(session);
    if (event === "compacted") session = sessions.rows.update(session, { toldPlan: COMPACTED, toldOverview: "" });

    const isMidTurn = event === "tool-done" || event === "stop";
    const reach: Reach = isMidTurn ? "unaddressed" : "orphaned";
    const hasNews = !isEmpty(this.mailbox.newsFor(session, reach));
    const onlyNews = async (): Promise<Partial<Told>> => (hasNews ? this.news(session, maxBytes, reach) : {});
    if (event === "stop" || !sessions.isHere(session)) return onlyNews();
    if (!hasNews && !this.somebodyReviews() && !this.briefings.hasReminders(session)) return {};
    if (event === "request") return this.briefings.build(session, { maxBytes, reach, detail: "brief", fleeting: true });
    const lacksContext = session.toldPlan === COMPACTED || (!isMidTurn && session.toldOverview === "");
    if (lacksContext) return this.briefings.build(session, { maxBytes, reach, detail: "brief" });
    if (event === "prompt") {
      return (await this.briefings.buildIfNew(session, { maxBytes, reach, detail: "update" })) ?? {};
    }
    const planMoved = session.toldPlan !== planStamp(plans.planOfSession(session));
    return planMoved ? this.briefings.build(session, { maxBytes, reach, detail: "news" }) : onlyNews();
  }

  async checkGate({ session: ref, ...use }: ValidParams<"gate/check">): Promise<Result<"gate/check">> {
    const { sessions, gatekeeper, plans } = this.parts;
    const requirement = await planRequirement(this.core.store);
    const session = sessions.enter(ref, "hook", "tool");
    const reason = gatekeeper.denial(session, requirement, use);
    if (reason === undefined) {
      // The first edit after an approval must not get into its checkpoint.
      await plans.approvals.settled();
      return { allowed: true };
    }
    if (isEmpty(this.mailbox.newsFor(session, "unaddressed"))) return { allowed: false, reason };
    // No hook follows a denied call, so the news goes with the denial. News that is late waits for the next hook.
    const gathering = this.news(session, LIMITS.contextBytes - bytesOf(reason) - 1, "unaddressed").catch(logFault);
    const news = await within(DENIAL_NEWS_SECONDS, gathering).catch(() => undefined);
    return { allowed: false, reason: news?.text ? `${reason}\n${news.text}` : reason, receipt: news?.receipt };
  }

  async awaitVerdict(
    { session: ref, timeoutMs }: ValidParams<"verdict/wait">,
    call: Call,
  ): Promise<Result<"verdict/wait">> {
    const { sessions } = this.parts;
    const session = ref && sessions.enterToWait(ref);
    const latest = (): Verdict | undefined => {
      const now = session && sessions.rows.byKey(session.key);
      return (now ? this.mailbox.newsFor(now, "orphaned") : this.mailbox.unheard()).verdicts.at(-1);
    };
    const waiting = waitUntil(() => latest() !== undefined, this.sending.sent, timeoutMs, call.signal);
    await sessions.whileWaiting(session, "review", waiting);
    const verdict = latest();
    if (!verdict) return null;
    const how = { maxBytes: LIMITS.contextBytes, detail: "brief", reach: "orphaned" } as const;
    const { text, receipt } = await this.briefings.build(session, how);
    return { review: sentReviewOf(verdict), text, receipt };
  }

  private caller(ref: SessionRef | undefined): Session | undefined {
    return ref && this.parts.sessions.enter(ref, "tool");
  }

  private somebodyReviews(): boolean {
    return this.core.peers.surfaces().length > 0 || this.parts.threads.anyOpen();
  }

  private async news(session: Session, maxBytes: number, reach: Reach): Promise<Partial<Told>> {
    return (await this.briefings.buildIfNew(session, { maxBytes, reach, detail: "news" })) ?? {};
  }
}
