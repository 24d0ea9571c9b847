import { messageOf, nothingIfGone } from "../../shared/errors.ts";
import type { PlanCoverage } from "../../shared/protocol/index.ts";
import type { Core } from "../core.ts";
import { logFault } from "../log.ts";
import type { Checkpoints } from "../review/checkpoints/checkpoints.ts";
import type { Diffs } from "../review/diff/diffs.ts";
import type { ReviewChange } from "../sources/common/source.ts";
import { accumulated, holdAgainst, merged } from "./coverage.ts";
import type { Revision } from "./machine.ts";
import { type Name, namesIn } from "./names.ts";
import { type PlanHead, type PlanInForce, type PlanRecords, planId } from "./records.ts";

const MOST_OVERLAPPED = 8;

/**
 * Ties approvals to the working tree. An approval is stored first, as due a checkpoint, so that neither a failure of
 * git nor a crash loses it; whatever would tell an agent of it waits for `settled`.
 */
export class Approvals {
  private taking: Promise<void> = Promise.resolve();
  /** Read once for each approval. Files made or removed after that show up as changed. */
  private read: { number: number; names: Map<number, Name[]>; files: string[] } | undefined;

  constructor(
    private readonly core: Core,
    private readonly diffs: Diffs,
    private readonly checkpoints: Checkpoints,
    private readonly records: PlanRecords,
  ) {
    core.worktree.reviewChanged.listen((change) => void this.inTurn(() => this.carry(change)));
    void this.takeCheckpoints();
  }

  async settled(): Promise<void> {
    for (let awaited: Promise<void> | undefined; awaited !== this.taking; ) {
      awaited = this.taking;
      await awaited;
    }
  }

  takeCheckpoints(): Promise<void> {
    return this.inTurn(() => this.takeDue());
  }

  async coverage({ live }: { live: boolean }): Promise<PlanCoverage | undefined> {
    if (!live) await this.core.worktree.refresh();
    await this.settled();
    const { review, head } = await this.core.worktree.position();
    const plan = this.records.baselineOf(review);
    // A later approval whose checkpoint is not this review's leaves nothing to hold a plan against.
    if (!plan || !this.records.isLatestApproval(review, plan)) return undefined;
    const changed = await this.diffs.files({ kind: "since-plan" }).catch(nothingIfGone);
    if (!changed) return undefined;
    if (this.read?.number !== plan.number)
      this.read = { number: plan.number, names: new Map(), files: await this.core.worktree.allPaths() };
    const { names, files } = this.read;
    const namesOf = (number: number): Name[] => names.getOrInsertComputed(number, () => this.readNames(number));
    const inForce = this.inForce(plan);
    const lists = inForce.map(({ number, changed: before, overlapped }) => {
      const mentions = overlapped.flatMap(namesOf).map((name): Name => ({ ...name, intent: "mention" }));
      return holdAgainst([...namesOf(number), ...mentions], files, accumulated(before, changed.values()));
    });
    const others = inForce
      .slice(0, -1)
      .map(({ number }) => ({ planId: planId(number), title: this.records.head(number).title }));
    return {
      planId: planId(plan.number),
      title: plan.title,
      otherPlans: others.length > 0 ? others : undefined,
      headMoved: (head ?? null) !== plan.approvedHead,
      ...merged(lists),
    };
  }

  private readNames(number: number): Name[] {
    const { markdown, editedMarkdown } = this.records.revisions(number).at(-1) as Revision;
    return namesIn(editedMarkdown ?? markdown, this.core.places.root);
  }

  private inForce({ number }: PlanHead): PlanInForce[] {
    return [...this.records.earlierOf(number), { number, changed: [], overlapped: [] }];
  }

  /** The plans that stay in force after an approval: those of other sessions that have not ended. */
  private async continuingAfter(approved: PlanHead): Promise<PlanInForce[]> {
    const baseline = this.records.baselineOf((await this.core.worktree.position()).review);
    const before = baseline ? this.inForce(baseline) : [];
    const continuing = before.filter(({ number }) => {
      const { live, session } = this.records.head(number);
      return live === 1 && session !== approved.session;
    });
    if (continuing.length === 0) return [];
    await this.core.worktree.refresh();
    const since = await this.diffs.files({ kind: "since-plan" }).catch(nothingIfGone);
    const ended = before.filter((plan) => !continuing.includes(plan)).map(({ number }) => number);
    return continuing.map(({ number, changed, overlapped }) => ({
      number,
      changed: accumulated(changed, since?.values() ?? []),
      overlapped: [...overlapped, ...ended].slice(-MOST_OVERLAPPED),
    }));
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    this.taking = this.taking.then(work).catch(logFault);
    return this.taking;
  }

  private async takeDue(): Promise<void> {
    for (const plan of this.records.awaitingCheckpoint()) {
      const { number } = plan;
      try {
        const earlier = await this.continuingAfter(plan);
        await this.checkpoints.take("plan");
        const { head, review } = await this.core.worktree.position();
        this.core.store.transaction(() => {
          this.records.setCheckpoint(number, "taken", head);
          this.records.setEarlier(number, earlier);
          this.records.listOn(review, number);
          this.records.setBaseline(review, number);
        });
      } catch (error) {
        logFault(error);
        this.records.setCheckpoint(number, "failed");
        const text = `Plan ${planId(number)} is approved, but changes since then cannot be shown: ${messageOf(error)}`;
        this.core.peers.broadcast("notice/show", { text });
      }
    }
  }

  /**
   * Work that goes on in another branch takes along the plans it is done under, and those proposed since. A branch
   * made after that work was committed and its agent left starts with no plan.
   */
  private async carry({ from, to, carriedPaths, created, whole }: ReviewChange): Promise<void> {
    const { head } = await this.core.worktree.position();
    const { records } = this;
    const baseline = records.baselineOf(from);
    const underWay = (plan: PlanHead): boolean => plan.live === 1 || plan.approvedHead === head;
    const oldest = Math.min(...(baseline ? this.inForce(baseline).map(({ number }) => number) : [0]));
    const carried = records
      .listedOn(from)
      .filter((plan) => whole || plan.number >= oldest)
      .filter((plan) => whole || carriedPaths.length > 0 || (created && underWay(plan)));
    this.core.store.transaction(() => {
      for (const { number } of carried) records.listOn(to, number);
      if (baseline && (whole || created || carriedPaths.length > 0) && !records.baselineOf(to))
        records.setBaseline(to, baseline.number);
    });
  }
}
