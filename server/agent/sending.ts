import { messageOf, nothingIfGone } from "../../shared/errors.ts";
import type { Result, SentReview, ValidParams } from "../../shared/protocol/index.ts";
import type { Core } from "../core.ts";
import { logFault } from "../log.ts";
import type { Rounds } from "../reading/round/rounds.ts";
import type { Threads } from "../review/threads/threads.ts";
import type { Viewing } from "../review/viewed/viewing.ts";
import type { Call } from "../rpc/handlers.ts";
import type { Session } from "../session/rows.ts";
import type { Sessions } from "../session/sessions.ts";
import { Signal } from "../signal.ts";
import type { Dispatcher } from "./dispatcher.ts";
import type { Mailbox } from "./mailbox.ts";
import { sentReviewOf } from "./verdicts.ts";

/** The ids of half-typed comments, replies and rewordings. The summary and a plan's drafts are not left behind. */
const COMMENT_DRAFT = /^(comment|reply|edit):/;

type OnScreen = ValidParams<"verdict/preview">;

/** The person's sending of the review, with its open and held comments, to the sessions that they choose. */
export class Sending {
  readonly sent = new Signal<SentReview>();

  constructor(
    private readonly core: Core,
    private readonly viewing: Viewing,
    private readonly threads: Threads,
    private readonly rounds: Rounds,
    private readonly sessions: Sessions,
    private readonly mailbox: Mailbox,
    private readonly dispatcher: Dispatcher,
  ) {}

  async preview(onScreen: OnScreen): Promise<Result<"verdict/preview">> {
    const drafts = (await this.threads.listDrafts()).filter(({ id, text }) => COMMENT_DRAFT.test(id) && text.trim());
    this.sessions.check();
    const current = this.threads.currentThreads();
    const [suggested] = this.suggested();
    return {
      sessions: this.dispatcher.list().sessions,
      to: suggested && this.dispatcher.idOf(suggested),
      threads: current.length,
      held: current.filter((thread) => this.threads.deliveries.isHeld(thread)).length,
      drafts,
      unseen: await this.unseen(onScreen),
    };
  }

  /** The look comes first: the agent starts to edit as soon as it hears. */
  async send(
    { verdict, summary, to, ...onScreen }: ValidParams<"verdict/send">,
    call: Call,
  ): Promise<Result<"verdict/send">> {
    const { store, peers } = this.core;
    let unseen: number | undefined;
    let beginRound: ((review: SentReview) => void) | undefined;
    const prepare = async (): Promise<Session[]> => {
      this.sessions.check();
      // A name that is wrong is refused before anything moves.
      const chosen = to === undefined ? undefined : this.dispatcher.named(to);
      unseen = await this.unseen(onScreen);
      await this.look(onScreen, verdict === "approve");
      beginRound = await this.rounds.prepare(verdict).catch((error) => void logFault(error));
      return chosen ?? this.suggested();
    };
    const { to: ids, ...review } = await store.prepareAndWriteOnce(call.writeId, prepare, (chosen) => {
      for (const thread of this.threads.currentThreads()) {
        this.threads.deliveries.releaseHeld(thread);
        this.mailbox.addressees.set(thread, chosen);
      }
      const stored = this.mailbox.verdicts.add(verdict, summary, chosen);
      beginRound?.(sentReviewOf(stored));
      return { ...sentReviewOf(stored), to: chosen.map((session) => this.dispatcher.idOf(session)) };
    });
    this.threads.changed.emit({});
    this.core.worktree.changed.emit({});
    this.sent.emit(review);
    peers.broadcast("verdict/sent", { review });
    return { ...review, to: ids, delivery: this.dispatcher.list().delivery, unseen };
  }

  private suggested(): Session[] {
    const session = this.mailbox.addressees.suggestedFor(this.threads.currentThreads());
    return session ? [session] : [];
  }

  private async unseen({ shown, scope }: OnScreen): Promise<number | undefined> {
    return shown && this.viewing.unseenIn(scope, shown).catch(nothingIfGone);
  }

  private async look({ shown }: OnScreen, approves: boolean): Promise<void> {
    try {
      await (shown ? this.viewing.lookAt(shown, approves) : this.viewing.lookAtAll(approves));
    } catch (error) {
      logFault(error);
      const text = `The review is sent, but "since my last look" was not moved: ${messageOf(error)}`;
      this.core.peers.broadcast("notice/show", { text });
    }
  }
}
