// Takes a pull request's threads in, and knows again what was posted from here.

import { nothingIfGone } from "../../shared/errors.ts";
import { keyFor, keysIn, withoutMarks } from "../../shared/forge/marks.ts";
import type { ForgeThread, PullRequest, Scope, ValidParams } from "../../shared/protocol/index.ts";
import type { Core } from "../core.ts";
import { quotable } from "../review/anchor/quote.ts";
import type { TakenAnchor } from "../review/threads/anchoring.ts";
import { type CachedReader, WORKTREE } from "../review/threads/cached-reader.ts";
import type { LinkedMessage } from "../review/threads/forge-links.ts";
import { reviewOfPull } from "../review/threads/forge-links.ts";
import type { Threads } from "../review/threads/threads.ts";

/** Stands for the forge's id of a comment that was posted as part of a review's summary. */
const IN_SUMMARY = "summary";

export const markKeyOf = (url: string, { id, createdAt }: { id: string; createdAt: string }): string =>
  keyFor(url, id, createdAt);

type Request = ValidParams<"pull/load">;

export class Importer {
  constructor(
    private readonly core: Core,
    private readonly threads: Threads,
  ) {}

  /** Returns how many comments and replies are new. */
  async import(request: Request): Promise<number> {
    const { url } = request.pull;
    const { links } = this.threads;
    await this.threads.refresh();
    const reader = await this.threads.read();
    const current = reader.position.review;
    this.core.store.transaction(() => this.recognise(request, current));
    const known = new Map(links.threadsOf(url).map((thread) => [thread.forgeId, thread]));
    // Once its threads are on this work, later ones join them.
    const isHere = request.toWorkingTree || [...known.values()].some(({ review }) => review === current);
    const review = isHere ? current : reviewOfPull(url);
    const anchors = new Map<string, TakenAnchor>();
    for (const thread of request.threads) {
      const stored = known.get(thread.id);
      if (!stored || (request.toWorkingTree && stored.review !== current))
        anchors.set(thread.id, await this.anchor(reader, request.pull, thread, isHere));
    }
    return this.core.store.transaction(() => {
      const before = new Map(links.messagesFor(url, current).map((message) => [message.forgeId, message]));
      let added = 0;
      for (const thread of request.threads) {
        const taken = anchors.get(thread.id);
        const stored = known.get(thread.id);
        taken?.save();
        if (stored && taken) links.reanchor(stored.number, review, taken.anchor);
        const number = stored?.number ?? this.threads.records.start(review, (taken as TakenAnchor).anchor, []);
        links.linkThread(number, url, thread.id);
        links.noteResolved(number, thread.resolved);
        added += this.addComments(number, thread, before);
        known.delete(thread.id);
      }
      // What is left was deleted on the forge. It stays here, but nothing can be posted to it.
      for (const { number, forgeId } of known.values()) if (forgeId) links.linkThread(number, url, null);
      return added;
    });
  }

  /** Only in the person's own comments, since anybody can copy a mark. */
  private recognise({ pull: { url }, threads, ownReviews }: Request, review: string): void {
    const { links } = this.threads;
    const unposted = links.messagesFor(url, review).filter(({ forgeId }) => forgeId === null);
    const byKey = new Map(unposted.map((message) => [markKeyOf(url, message), message]));
    const ours = (body: string): LinkedMessage[] => keysIn(body).flatMap((key) => byKey.get(key) ?? []);
    for (const message of ownReviews.flatMap(ours)) {
      links.linkMessage(message, IN_SUMMARY);
      links.linkThread(message.thread, url, null);
    }
    for (const thread of threads) {
      for (const [at, { id, body, isOwn }] of thread.comments.entries()) {
        for (const message of isOwn ? ours(body) : []) {
          links.linkMessage(message, id);
          if (at === 0) links.linkThread(message.thread, url, thread.id);
        }
      }
    }
  }

  private addComments(number: number, { comments }: ForgeThread, known: Map<string | null, LinkedMessage>): number {
    const { records, links } = this.threads;
    let added = 0;
    for (const comment of comments) {
      const body = withoutMarks(comment.body);
      const stored = known.get(comment.id);
      // The person handed over the earlier wording, and not this one.
      if (stored?.kind === "colleague" && records.reword(stored.id, body))
        links.keepFromAgents(stored.id, { forForge: false });
      if (stored) continue;
      const id = records.reply(number, {
        body,
        author: { kind: "colleague", name: comment.author },
        createdAt: comment.createdAt,
      });
      links.linkMessage({ id, thread: number }, comment.id);
      links.keepFromAgents(id, { forForge: false });
      added++;
    }
    return added;
  }

  /** On the code at a head that the forge names, if that reads as the forge quotes it. Otherwise stale, with that quote. */
  private async anchor(
    reader: CachedReader,
    pull: PullRequest,
    thread: ForgeThread,
    isHere: boolean,
  ): Promise<TakenAnchor> {
    const { path, side, quote } = thread;
    const scope: Scope = isHere && side === "new" ? WORKTREE : { kind: "pull-request", url: pull.url };
    for (const { commit, ...range } of thread.places) {
      const diff: Scope =
        commit === pull.head
          ? { kind: "pull-request", url: pull.url }
          : { kind: "commit", revision: `${pull.base}...${commit}` };
      const text = await reader.side(diff, path, side).catch(nothingIfGone);
      const last = text && reader.lines(text)[range.endLine - 1];
      if (text && last !== undefined && (quote.at(-1) ?? last).trim() === last.trim())
        return this.threads.anchoring.takePulled(reader, { scope, path, side }, { text, range });
    }
    const taken = await this.threads.anchoring.takePulled(reader, { scope, path, side });
    const isWholeFile = thread.places.length === 0 && quote.length === 0;
    return isWholeFile ? taken : { ...taken, anchor: { ...taken.anchor, quote: quote.map(quotable), lost: "removed" } };
  }
}
