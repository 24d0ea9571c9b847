import { nothingIfGone } from "../../../shared/errors.ts";
import type { Round, RoundChange, Scope, SentReview, Thread } from "../../../shared/protocol/index.ts";
import type { Core } from "../../core.ts";
import type { Checkpoints } from "../../review/checkpoints/checkpoints.ts";
import type { Diffs } from "../../review/diff/diffs.ts";
import { forPeer } from "../../review/threads/audience.ts";
import { threadNumber } from "../../review/threads/records.ts";
import type { Threads } from "../../review/threads/threads.ts";
import type { Peer } from "../../rpc/peers.ts";
import type { Row } from "../../sources/common/rows.ts";
import type { Examiner } from "../examiner.ts";
import { accountOfFile, accountOfThread, type Spot, summaryOf } from "./account.ts";

const ROUND: Scope = { kind: "round" };

/** A thread that went with the review, and its place then. */
type Sent = Pick<Thread, "id" | "path" | "line" | "endLine">;

/** Keeps what the working tree and the threads were when a review was sent, and accounts for what has happened since. */
export class Rounds {
  constructor(
    private readonly core: Core,
    private readonly checkpoints: Checkpoints,
    private readonly diffs: Diffs,
    private readonly threads: Threads,
    private readonly examiner: Examiner,
  ) {}

  /** Copies the working tree. Call what it returns in the transaction that sends the review. */
  async prepare(verdict: SentReview["verdict"]): Promise<(review: SentReview) => void> {
    const checkpoint = await this.checkpoints.copyAll((content) => this.checkpoints.records.add(content), {
      keepsBase: true,
    });
    // An approval asks nothing more about the comments that the agent has had.
    const unheard = new Set(this.threads.unheardBy().map(({ thread }) => thread));
    const isAsked = (thread: number): boolean =>
      verdict !== "approve" || unheard.has(thread) || this.threads.deliveries.isHeld(thread);
    const going = new Set(this.threads.currentThreads().filter(isAsked));
    const sent = (await this.threads.list())
      .filter(({ id }) => going.has(threadNumber(id)))
      .map(({ id, path, line, endLine }): Sent => ({ id, path, line, endLine }));
    return ({ sentAt }) => {
      this.checkpoints.records.setLabel(this.core.worktree.review, "round", checkpoint);
      this.core.store.db.run("INSERT INTO rounds VALUES (?, ?, ?, ?)", [
        checkpoint,
        verdict,
        sentAt,
        JSON.stringify(sent),
      ]);
    };
  }

  async account(live: boolean, reader: Peer): Promise<Round | null> {
    if (!live) await this.threads.refresh();
    await this.core.worktree.position();
    const stored = this.stored();
    if (!stored) return null;
    const { review, sent } = stored;
    const opened = await this.diffs.scopes.open(ROUND);
    const { files } = await this.examiner.examine(opened);
    const digests = new Map(files.map((file) => [file.path, file]));
    const all = await this.threadsOf(sent, review.sentAt);
    const threads = forPeer(reader, all);
    const atThread = new Map<string, RoundChange[]>();
    const unasked: RoundChange[] = [];
    for (const row of opened.listing.rows.values()) {
      for (const [change, ids] of accountOfFile(
        row.path,
        digests.get(row.path),
        await this.spotsIn(row, threads, sent),
      )) {
        if (ids.length === 0) unasked.push(change);
        for (const id of ids) atThread.getOrInsert(id, []).push(change);
      }
    }
    const accounts = threads.map((thread) =>
      accountOfThread(thread, atThread.get(thread.id) ?? [], review.sentAt, this.threads.resolvedByPerson(thread.id)),
    );
    return { review, scope: ROUND, summary: summaryOf(accounts, unasked), threads: accounts, unasked };
  }

  private stored(): { review: Round["review"]; sent: Map<string, Sent> } | undefined {
    const checkpoint = this.checkpoints.records.labelled(this.core.worktree.review, "round");
    const query = "SELECT verdict, sent_at AS sentAt, threads FROM rounds WHERE checkpoint = ?";
    const row =
      checkpoint && this.core.store.db.query<Round["review"] & { threads: string }, [number]>(query).get(checkpoint.id);
    if (!row) return undefined;
    const sent: Sent[] = JSON.parse(row.threads);
    return { review: { verdict: row.verdict, sentAt: row.sentAt }, sent: new Map(sent.map((each) => [each.id, each])) };
  }

  /** Those that were sent, archived or not, and those that the person wrote since and whose code has changed. */
  private async threadsOf(sent: Map<string, Sent>, sentAt: string): Promise<Thread[]> {
    const isLaterAndAnswered = ({ author, createdAt, staleReason }: Thread): boolean =>
      author.kind === "user" && createdAt >= sentAt && (staleReason === "edited" || staleReason === "removed");
    const listed = (await this.threads.list()).filter((thread) => sent.has(thread.id) || isLaterAndAnswered(thread));
    const found = new Set(listed.map(({ id }) => id));
    const archived = [...sent.keys()].filter((id) => !found.has(id));
    const others = await Promise.all(archived.map((id) => this.threads.get(threadNumber(id)).catch(nothingIfGone)));
    return [...listed, ...others.filter((thread) => thread !== undefined)];
  }

  /** A sent thread is looked for in the text that was sent, so what was done to its lines cannot mislead. */
  private async spotsIn({ path, oldPath }: Row, threads: Thread[], sent: Map<string, Sent>): Promise<Spot[]> {
    const here = threads.filter(({ id, path: now }) => [path, oldPath].includes(sent.get(id)?.path ?? now));
    if (here.length === 0) return [];
    const oldVersion = (await this.diffs.sideText(ROUND, path, "old"))?.version;
    const placed = await this.threads.placements({ path, oldPath, oldVersion, includeArchived: false });
    return here.map((thread) => {
      const then = sent.get(thread.id);
      const placement = then && placed.find((each) => each.thread.id === thread.id)?.placement;
      const place = placement?.line === undefined ? (then ?? thread) : placement;
      const lines = place.line === undefined ? undefined : { line: place.line, endLine: place.endLine ?? place.line };
      return { id: thread.id, side: then ? "old" : "new", lines };
    });
  }
}
