import { nothingIfGone } from "../../shared/errors.ts";
import { ringBell, SUMMARY_FORMAT, Summary, summaryFile } from "../../shared/inbox/summary.ts";
import { coalesced } from "../../shared/serial-queue.ts";
import { readJson, sessionKey, writeJson } from "../../shared/sessions/files.ts";
import type { Core } from "../core.ts";
import { attempt, logFault } from "../log.ts";
import type { Plans } from "../plan/plans.ts";
import { planId, summaryOf } from "../plan/records.ts";
import type { Turns } from "../reading/turns/turns.ts";
import type { Diffs } from "../review/diff/diffs.ts";
import type { Threads } from "../review/threads/threads.ts";
import type { Sessions } from "../session/sessions.ts";
import { DETACHED } from "../sources/common/source.ts";

/** Counting the unviewed files waits for a pause in the saves. */
const PAUSE_MS = 300;

interface Parts {
  diffs: Diffs;
  threads: Threads;
  plans: Plans;
  sessions: Sessions;
  turns: Turns;
}

/** Keeps this worktree's summary on disk. Plans and replies are in it before their writes are acknowledged. */
export class Summaries {
  private unviewed: Summary["unviewed"];
  private written = "";
  private timer: Timer | undefined;

  constructor(
    private readonly core: Core,
    private readonly parts: Parts,
  ) {
    const { threads, plans, sessions, turns } = parts;
    this.unviewed = readJson(summaryFile(core.places.stateDir), Summary)?.unviewed;
    for (const signal of [threads.changed, plans.changed, sessions.changed]) signal.listen(() => this.write());
    for (const signal of [core.worktree.changed, turns.recorder.changed]) signal.listen(() => this.countSoon());
    this.write();
    this.countSoon();
  }

  /** For a write that changes what is viewed or sent. A failure of git must not fail that write. */
  readonly count = coalesced(async () => {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.unviewed = await this.countUnviewed().catch((error) => void logFault(error));
    this.write();
  });

  close(): void {
    clearTimeout(this.timer);
  }

  private countSoon(): void {
    this.timer ??= setTimeout(this.count, PAUSE_MS).unref();
  }

  private async countUnviewed(): Promise<Summary["unviewed"]> {
    const unviewedIn = async (kind: "worktree" | "turn"): Promise<{ all: number; files: number }> => {
      const files = [...((await this.parts.diffs.files({ kind }).catch(nothingIfGone))?.values() ?? [])];
      return { all: files.length, files: files.filter(({ viewed }) => !viewed).length };
    };
    const { all, files } = await unviewedIn("worktree");
    const [turn] = this.parts.turns.recorder.rows.latest(1);
    // With an unchanged HEAD, an empty working tree means that the turn was undone, and not that it was committed.
    const mayBeCommitted =
      all === 0 &&
      turn &&
      this.parts.turns.recorder.moments.state(turn.startMoment).base !== this.core.worktree.source.position.head;
    return mayBeCommitted ? { files: (await unviewedIn("turn")).files, scope: "turn" } : { files, scope: "worktree" };
  }

  private write(): void {
    attempt(() => {
      const summary = this.gather();
      const text = JSON.stringify(summary);
      if (text === this.written) return;
      writeJson(summaryFile(this.core.places.stateDir), summary);
      this.written = text;
      ringBell();
    });
  }

  private gather(): Summary {
    const { threads, plans, sessions } = this.parts;
    const { position } = this.core.worktree.source;
    const waiting = plans.records.pending().filter((head) => summaryOf(head).popsUp);
    const sent = this.core.store.db
      .query<{ at: number }, []>("SELECT sent_at AS at FROM sent_reviews ORDER BY number DESC LIMIT 1")
      .get();
    return {
      format: SUMMARY_FORMAT,
      branch: position.name ?? (position.branch === DETACHED ? undefined : position.branch),
      plans: waiting
        .sort((a, b) => a.submittedAt - b.submittedAt)
        .map(({ number, title, agent, session, live, submittedAt }) => {
          const record = session !== null && live ? sessions.recordOf({ key: session }) : undefined;
          return {
            id: planId(number),
            title,
            agent: agent ?? undefined,
            session: record && sessionKey(record),
            submittedAt,
          };
        }),
      unread: threads.unread(),
      unviewed: this.unviewed,
      sentAt: sent?.at ?? 0,
    };
  }
}
