// What the person can ask of a pull request, the same from every surface. Only this uses the network.

import type { Client } from "../client/client.ts";
import { Failure } from "../errors.ts";
import type { Forge } from "../forge/forge.ts";
import { GitHub } from "../forge/github/github.ts";
import { keyFor, keysIn, withMark } from "../forge/marks.ts";
import type { Outgoing, PullRequest } from "../protocol/index.ts";
import { plural } from "../text/lines.ts";
import { CommitFetcher } from "./fetching.ts";
import { whileAlonePosting } from "./posting-lock.ts";
import type { Loaded, PostChoice, PostPreview } from "./preview.ts";
import { refuseVerdict } from "./preview.ts";

export class PullRequests {
  readonly forge: Forge;

  constructor(private readonly client: Client) {
    this.forge = new GitHub(client.places.root);
  }

  /** Fails where the branch has none. */
  async require(name?: string): Promise<string> {
    const url = await this.forge.find(name);
    if (url) return url;
    throw new Failure("not-found", "this branch has no pull request; give its number, or open one with `gh pr create`");
  }

  async load(url: string, { toWorkingTree = false } = {}): Promise<Loaded> {
    const state = await this.forge.read(url);
    const { pull, threads, ownReviews } = state;
    // The server makes the state folder, and may move one here.
    await this.client.connect();
    const earlierHeads = threads
      .filter(({ places }) => places[0]?.commit !== pull.head)
      .flatMap(({ places }) => places.map(({ commit }) => commit));
    await new CommitFetcher(this.client.places).fetch(
      this.forge.cloneSource(url),
      [pull.head, pull.base],
      earlierHeads,
    );
    const loaded = await this.client.request("pull/load", { pull, threads, ownReviews, toWorkingTree });
    return { ...state, ...loaded };
  }

  /** The one that a push is for, where the person names none: the one with something to post, or else the latest. */
  async toPush(): Promise<string> {
    const known = await this.client.request("pull/list", {});
    const waiting = known.filter(({ hasUnposted }) => hasUnposted);
    if (waiting.length > 1) {
      const numbers = waiting.map(({ pull }) => pull.number).join(" and ");
      throw new Failure(
        "invalid",
        `pull requests ${numbers} each have something to post; name one with --pr, or open it`,
      );
    }
    return (waiting[0] ?? known[0])?.pull.url ?? this.require();
  }

  async preview(url: string): Promise<PostPreview> {
    const { pull, headMoved } = await this.loadToPost(url);
    // Its own author has made those commits, and expects them.
    if (headMoved && !pull.isOwn) throw moved(pull);
    const ranges = await this.forge.diffRanges(url);
    const items = await this.client.request("pull/outgoing", { url, ranges });
    return { pull, items, ranges, verdicts: pull.isOwn ? ["comment"] : ["comment", "approve", "request-changes"] };
  }

  /** Returns what it did, in a sentence. Whatever an earlier try has posted is left out. */
  post(preview: PostPreview, choice: PostChoice): Promise<string> {
    const { url, head, number } = preview.pull;
    refuseVerdict(preview, choice.verdict);
    return whileAlonePosting(this.client.places.stateDir, async (write) => {
      const { pull, ownReviews } = await this.loadToPost(url);
      if (pull.head !== head) throw moved(pull);
      const items = stillToPost(
        choice.items,
        await this.client.request("pull/outgoing", { url, ranges: preview.ranges }),
      );
      const review = reviewOf(choice, items, { head, ownReviews });
      if (review) await write((onWriter) => this.forge.postReview(pull, review, onWriter));
      for (const { kind, forgeThread = "", body } of items) {
        if (kind === "reply") await write((onWriter) => this.forge.reply(url, forgeThread, body, onWriter));
        if (kind === "resolve" || kind === "reopen") await this.forge.setResolved(url, forgeThread, kind === "resolve");
      }
      if (!review && items.length === 0) return `Pull request #${number} has all of this already.`;
      await this.client.request("pull/look", { shown: choice.shown ?? [] });
      const done = `Posted ${countsOf(items, review !== undefined)} to pull request #${number}.`;
      // Reading back is what marks them as posted here.
      return this.load(url).then(
        () => done,
        () => `${done} They show as posted once it is loaded again.`,
      );
    });
  }

  private async loadToPost(url: string): Promise<Loaded> {
    const loaded = await this.load(url);
    if (!loaded.hasPendingReview) return loaded;
    throw new Failure("conflict", `you have a pending review on ${url}; submit or discard it there, and push again`);
  }
}

const moved = ({ number }: PullRequest): Failure =>
  new Failure("conflict", `pull request #${number} has new commits, which are loaded now; read them, and push again`);

/** Nothing is posted in other words, or at another place, than the person was shown. */
function stillToPost(chosen: Outgoing[], current: Outgoing[]): Outgoing[] {
  return chosen.filter((item) => {
    const now = current.find(({ id }) => id === item.id);
    if (now && (now.body !== item.body || now.label !== item.label))
      throw new Failure("conflict", `${item.id} has changed since it was shown; look again`);
    return now !== undefined;
  });
}

function reviewOf(
  { verdict, summary }: PostChoice,
  items: Outgoing[],
  { head, ownReviews }: { head: string; ownReviews: string[] },
) {
  const comments = items.filter(({ kind }) => kind === "comment");
  const inSummary = items.filter(({ kind }) => kind === "in-summary").map(({ body }) => body);
  // A verdict is about one head, so the same one can be given again after new commits.
  const key = keyFor(verdict, summary.trim(), verdict === "comment" ? "" : head);
  const isSaid = keysIn(ownReviews.findLast((body) => keysIn(body).length > 0) ?? "").includes(key);
  const saysNothing = isSaid || (verdict === "comment" && summary.trim() === "");
  if (saysNothing && comments.length + inSummary.length === 0) return undefined;
  const body = withMark(
    [...(saysNothing ? [] : [summary.trim()]), ...inSummary].filter(Boolean).join("\n\n---\n\n"),
    key,
  );
  return { verdict: isSaid ? "comment" : verdict, body, comments } as const;
}

function countsOf(items: Outgoing[], hasReview: boolean): string {
  const count = (...kinds: Outgoing["kind"][]): number => items.filter(({ kind }) => kinds.includes(kind)).length;
  const [comments, replies, states] = [count("comment", "in-summary"), count("reply"), count("resolve", "reopen")];
  const parts = [
    hasReview && `a review${comments ? ` with ${plural(comments, "comment")}` : ""}`,
    replies && plural(replies, "reply", "replies"),
    states && plural(states, "resolution"),
  ];
  return parts.filter(Boolean).join(", ");
}
