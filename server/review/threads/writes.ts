import { DEFAULT_CONFIG, loadConfig } from "../../../shared/config/load.ts";
import { Failure } from "../../../shared/errors.ts";
import type {
  Author,
  Draft,
  Imported,
  Place,
  Result,
  Scope,
  Thread,
  Timing,
  ValidParams,
} from "../../../shared/protocol/index.ts";
import { pullOf } from "../../../shared/sides.ts";
import { canHandOver, isOpen } from "../../../shared/thread-state.ts";
import type { Core } from "../../core.ts";
import { logFault } from "../../log.ts";
import type { Call } from "../../rpc/handlers.ts";
import type { Peer } from "../../rpc/peers.ts";
import { Signal } from "../../signal.ts";
import type { Anchor } from "./anchor.ts";
import type { Anchoring, TakenAnchor } from "./anchoring.ts";
import { answerTo } from "./audience.ts";
import type { CachedReader } from "./cached-reader.ts";
import type { Begun } from "./drafts.ts";
import { reviewOfPull } from "./forge-links.ts";
import type { MessageRecord } from "./records.ts";
import { type NewMessage, type Records, threadId, unknownComment } from "./records.ts";
import { RemovalNotice } from "./removal-notice.ts";
import type { Threads } from "./threads.ts";

const byPerson = ({ author }: { author: Author }): boolean => author.kind === "user";

function reviewFor(scope: Scope | undefined, current: string): string {
  const pull = pullOf(scope);
  return pull ? reviewOfPull(pull) : current;
}

/** The person may bring in anyone's words; an agent only its own. */
function importedMessages(comment: Imported, importer: Author): NewMessage[] {
  return [comment, ...(comment.replies ?? [])].map(({ body, author = importer, createdAt }) => {
    if (author.kind === "colleague")
      throw new Failure("invalid", "a colleague's words come in through `lookover pr`; leave that comment out");
    if (importer.kind === "user") return { body, author, createdAt };
    if (author.kind === "user")
      throw new Failure("forbidden", "an agent cannot write as the person; leave `author` out");
    return { body, author: importer, createdAt };
  });
}

/** Everything that changes threads, with who may do what. Each write is committed once, however often it is retried. */
export class Writes {
  /** Just before the transaction of a write that may hold the person's words. */
  readonly aboutToWrite = new Signal();
  /** The person wrote in this thread. Listeners run inside that write's transaction. */
  readonly personWrote = new Signal<number>();
  private readonly notice: RemovalNotice;

  constructor(
    private readonly core: Core,
    private readonly threads: Threads,
    private readonly records: Records,
    private readonly anchoring: Anchoring,
  ) {
    this.notice = new RemovalNotice(core);
  }

  async add({ place, draft, body, when }: ValidParams<"thread/add">, call: Call): Promise<Thread> {
    const route = await this.router(when, call);
    const prepare = async (): Promise<TakenAnchor & { review: string }> => {
      const reader = await this.freshReader();
      const { review } = reader.position;
      const begun = draft && byPerson(call.peer) ? this.threads.drafts.begun(draft) : undefined;
      if (begun) return { anchor: begun.anchor, save: () => {}, review: await this.reviewOfDraft(begun, review, call) };
      if (place) return { ...(await this.anchoring.take(reader, place)), review };
      throw draft
        ? new Failure("not-found", "that draft was sent or discarded already; start the comment again")
        : new Failure("invalid", "a comment needs a place; give `place` or `draft`");
    };
    const number = await this.core.store.prepareAndWriteOnce(call.writeId, prepare, ({ anchor, save, review }) => {
      save();
      this.useUp(draft, call);
      return route(this.start(review, anchor, [{ body, author: call.peer.author }]));
    });
    return this.publish(number, call);
  }

  async import(comments: Imported[], { writeId, peer }: Call): Promise<Result<"thread/import">> {
    const route = await this.router(undefined, { peer });
    const prepare = async () => {
      const reader = await this.freshReader();
      const taken: (TakenAnchor & { messages: NewMessage[]; resolved?: boolean })[] = [];
      for (const comment of comments) {
        try {
          const messages = importedMessages(comment, peer.author);
          taken.push({
            ...(await this.anchoring.takeImported(reader, comment)),
            messages,
            resolved: comment.resolved,
          });
        } catch (error) {
          if (!(error instanceof Failure)) throw error;
          throw new Failure(
            error.kind,
            `nothing was imported, because of comment ${taken.length + 1}: ${error.message}`,
          );
        }
      }
      return { taken, review: reader.position.review };
    };
    const ids = await this.core.store.prepareAndWriteOnce(writeId, prepare, ({ taken, review }) =>
      taken.map(({ anchor, save, messages, resolved }) => {
        save();
        return threadId(route(this.start(review, anchor, messages, resolved)));
      }),
    );
    this.threads.changed.emit({});
    return { ids };
  }

  async reply({ id, body, draft, when }: ValidParams<"thread/reply">, call: Call): Promise<Thread> {
    const route = await this.router(when, call);
    return this.change(id, call, (number) => {
      if (!byPerson(call.peer)) this.threads.recordAnswer(call.peer.author.name, number);
      else this.readAll(number);
      route(number, this.records.reply(number, { body, author: call.peer.author }));
      this.useUp(draft, call);
    });
  }

  async edit({ id, body, draft, when }: ValidParams<"thread/edit">, call: Call): Promise<Thread> {
    const route = await this.router(when, call);
    return this.change(id, call, (number) => {
      const { kind, name } = this.records.message(id);
      if (!byPerson(call.peer) && (kind === "user" || name !== call.peer.author.name)) {
        throw new Failure(
          "forbidden",
          `an agent can reword only its own comments, and ${id} is not; reply to it instead`,
        );
      }
      this.refusePosted(id);
      this.records.reword(id, body);
      // Words to an agent stay that, and words for the pull request stay those.
      if (when || !this.threads.links.thread(number)?.pull) route(number, id);
      this.useUp(draft, call);
    });
  }

  deliver({ id, when }: ValidParams<"thread/deliver">, call: Call): Promise<Thread> {
    this.aboutToWrite.emit();
    return this.change(id, call, (number) => {
      this.share(number);
      if (this.threads.deliveries.setTiming(number, when) === 0) {
        throw new Failure("conflict", `the agent has had all that you wrote in ${threadId(number)}; reply to say more`);
      }
      this.personWrote.emit(number);
    });
  }

  async handOver({ ids, when }: ValidParams<"pull/handOver">, { writeId }: Call): Promise<Result<"pull/handOver">> {
    const prepare = async (): Promise<number[]> => {
      await this.threads.refresh();
      const open = (await this.threads.list()).filter((thread) => isOpen(thread) && canHandOver(thread));
      this.aboutToWrite.emit();
      return (ids ?? open.map(({ id }) => id)).map((id) => this.records.message(id).thread);
    };
    const count = await this.core.store.prepareAndWriteOnce(writeId, prepare, (numbers) => {
      for (const number of numbers) {
        this.share(number);
        this.threads.deliveries.setTiming(number, when);
        this.personWrote.emit(number);
      }
      return numbers.length;
    });
    this.threads.changed.emit({});
    return { count };
  }

  resolve({ id, resolved }: ValidParams<"thread/resolve">, call: Call): Promise<Thread> {
    return this.change(id, call, (number) => {
      if (byPerson(call.peer)) this.readAll(number);
      this.records.resolve(number, resolved, call.peer.author);
    });
  }

  delete(id: string, { writeId, peer }: Call): void {
    this.core.store.writeOnce(writeId, () => {
      const message = this.messageFor(peer, id);
      this.refusePosted(id);
      const { thread, ordinal } = message;
      const { undelivered } = (ordinal === 0 && this.records.threads([thread])[0]) || message;
      if (undelivered && !byPerson(peer)) {
        throw new Failure(
          "forbidden",
          `${id} holds words of the person that no agent has been given; read the review first`,
        );
      }
      const messages = this.records.messages([thread]).get(thread) ?? [];
      this.notice.note(
        peer.author,
        messages.filter((one) => ordinal === 0 || one.id === id),
      );
      if (ordinal === 0) this.records.removeThreads([thread], peer.author);
      else this.records.removeReply(id, peer.author);
      return null;
    });
    this.threads.changed.emit({});
    this.notice.announce();
  }

  async clear({ path, staleOnly }: ValidParams<"thread/clear">, call: Call): Promise<Result<"thread/clear">> {
    const { author } = call.peer;
    const prepare = async (): Promise<Thread[]> => {
      await this.threads.refresh();
      return (await this.threads.list({ path })).filter(
        (thread) => (thread.stale || !staleOnly) && !thread.pullRequest,
      );
    };
    const result = await this.core.store.prepareAndWriteOnce(call.writeId, prepare, (chosen) => {
      const sparing = staleOnly || author.kind === "agent";
      const cleared = chosen.filter((thread) => thread.delivered || !sparing);
      const numbers = cleared.map((thread) => this.records.message(thread.id).thread);
      if (numbers.length > 0) this.records.removeThreads(numbers, author);
      this.notice.note(
        author,
        cleared.flatMap((thread) => [thread, ...thread.replies]),
      );
      return { count: cleared.length, spared: chosen.length - cleared.length };
    });
    this.threads.changed.emit({});
    this.notice.announce();
    return result;
  }

  async undo(scope: Scope | undefined, { writeId, peer }: Call): Promise<Result<"thread/undo">> {
    const count = await this.core.store.prepareAndWriteOnce(
      writeId,
      () => this.freshReader(),
      ({ position }) => {
        if (byPerson(peer)) this.notice.forget();
        return this.records.restore(reviewFor(scope, position.review), peer.author);
      },
    );
    this.threads.changed.emit({});
    return { count };
  }

  openDraft(place: Place, { writeId }: Call): Promise<Draft> {
    const prepare = async (): Promise<TakenAnchor & Begun> => {
      const reader = await this.freshReader();
      return { ...(await this.anchoring.take(reader, place)), review: reader.position.review };
    };
    return this.core.store.prepareAndWriteOnce(writeId, prepare, ({ anchor, save, review }) => {
      save();
      return this.threads.drafts.open({ anchor, review });
    });
  }

  /** The branch may be switched during the typing. The comment then stays with its code. */
  private async reviewOfDraft({ anchor, review }: Begun, current: string, { peer }: Call): Promise<string> {
    const left = review && review !== current ? this.core.worktree.reviews.byId(review) : undefined;
    if (!left || (await this.threads.isLiveHere(anchor))) return current;
    peer.send("notice/show", {
      text: `That comment stays with ${left.name}, where its code is; see \`lookover reviews\``,
    });
    return left.id;
  }

  private async freshReader(): Promise<CachedReader> {
    await this.threads.refresh();
    return this.threads.read();
  }

  /** Returns what settles when, and to whom, the person's new words in a thread go. Call that in the transaction. */
  private async router(
    when: Timing | undefined,
    { peer }: Pick<Call, "peer">,
  ): Promise<(thread: number, message?: string) => number> {
    if (!byPerson(peer)) return (thread) => thread;
    const { deliver } = await loadConfig().catch(() => DEFAULT_CONFIG);
    const { deliveries } = this.threads;
    this.aboutToWrite.emit();
    return (thread, message = threadId(thread)) => {
      const link = this.threads.links.thread(thread);
      // In a pull request's thread the person speaks to their colleagues, unless they say when the agent is to have it.
      if (link?.pull && (!when || link.review === reviewOfPull(link.pull))) {
        this.threads.links.keepFromAgents(message, { forForge: true });
        return thread;
      }
      this.share(thread);
      deliveries.setTiming(thread, when ?? (deliveries.isHeld(thread) ? "on-send" : deliver));
      this.personWrote.emit(thread);
      return thread;
    };
  }

  private async change(id: string, call: Call, commit: (number: number) => void): Promise<Thread> {
    const changed = this.core.store.writeOnce(call.writeId, () => {
      const number = this.messageFor(call.peer, id).thread;
      commit(number);
      return number;
    });
    // The write is stored, so a failure of git must not make the client send it again.
    await this.threads.refresh().catch(logFault);
    return this.publish(changed, call);
  }

  private async publish(number: number, { peer }: Call): Promise<Thread> {
    const thread = await this.threads.get(number);
    this.threads.changed.emit({ paths: [thread.path] });
    return answerTo(peer, thread);
  }

  private start(review: string, anchor: Anchor, messages: NewMessage[], resolved?: boolean): number {
    const number = this.records.start(reviewFor(anchor.scope, review), anchor, messages, resolved);
    const pull = pullOf(anchor.scope);
    if (pull) this.threads.links.linkThread(number, pull, null);
    return number;
  }

  /** To an agent, what has not been handed over does not exist. */
  private messageFor(peer: Peer, id: string): MessageRecord {
    const message = this.records.message(id);
    if (!byPerson(peer) && [id, threadId(message.thread)].some((each) => this.threads.links.isUnshared(each)))
      throw unknownComment(id);
    return message;
  }

  private refusePosted(id: string): void {
    if (this.threads.links.isPosted(id))
      throw new Failure(
        "conflict",
        `${id} is on the pull request, so change it there; here you can reply, or resolve it`,
      );
  }

  private share(thread: number): void {
    const link = this.threads.links.thread(thread);
    if (!link?.pull) return;
    if (link.review !== this.core.worktree.review)
      throw new Failure(
        "conflict",
        "this thread is not on the working tree; check its branch out, and run `lookover pr pull`",
      );
    this.threads.links.share(thread);
  }

  /** Somebody who answers or settles a thread is done with what it held. */
  private readAll(thread: number): void {
    this.records.markRead((this.records.messages([thread]).get(thread) ?? []).map(({ id }) => id));
  }

  private useUp(draft: string | undefined, { peer }: Call): void {
    if (byPerson(peer)) this.threads.drafts.discard(draft);
  }
}
