import { messageOf, nothingIfGone } from "../../shared/errors.ts";
import type { PlanCoverage } from "../../shared/protocol/index.ts";
import type { Core } from "../core.ts";
import { logFault } from "../log.ts";
import type { BranchChange, Diffs } from "../review/diff/diffs.ts";
import { holdAgainst } from "./coverage.ts";
import type { Revision } from "./machine.ts";
import { type Name, namesIn } from "./names.ts";
import { type PlanHead, type PlanRecords, planId } from "./records.ts";

const byApproval = (a: PlanHead, b: PlanHead): number => (a.decidedAt ?? 0) - (b.decidedAt ?? 0);

/**
 * Ties approvals to the working tree. An approval is stored first, as due a checkpoint, so that neither a failure of
 * git nor a crash loses it; whatever would tell an agent of it waits for `settled`.
 */
export class Approvals {
  private taking: Promise<void> = Promise.resolve();
  /** The plan held against the diff last. Files made or removed after it was read show up as changed. */
  private read: { number: number; names: Name[]; files: string[] } | undefined;

  constructor(
    private readonly core: Core,
    private readonly diffs: Diffs,
    private readonly records: PlanRecords,
  ) {
    diffs.branchChanged.listen((change) => void this.inTurn(() => this.carry(change)));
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
    if (!live) await this.diffs.refresh();
    await this.settled();
    const { branch, head } = await this.diffs.position();
    const plan = this.records.baselineOf(branch);
    const latest = this.records
      .listedOn(branch)
      .filter(({ state }) => state === "approved")
      .sort(byApproval)
      .at(-1);
    // A later approval whose checkpoint is not this branch's leaves nothing to hold a plan against.
    if (!plan || plan.number !== latest?.number) return undefined;
    const changed = await this.diffs.files({ kind: "since-plan" }).catch(nothingIfGone);
    if (!changed) return undefined;
    if (this.read?.number !== plan.number) {
      const { markdown, editedMarkdown } = this.records.revisions(plan.number).at(-1) as Revision;
      const names = namesIn(editedMarkdown ?? markdown, this.core.places.root);
      this.read = { number: plan.number, names, files: await this.diffs.allPaths() };
    }
    return {
      planId: planId(plan.number),
      title: plan.title,
      headMoved: (head ?? null) !== plan.approvedHead,
      ...holdAgainst(this.read.names, this.read.files, [...changed.values()]),
    };
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    this.taking = this.taking.then(work).catch(logFault);
    return this.taking;
  }

  private async takeDue(): Promise<void> {
    for (const { number } of this.records.awaitingCheckpoint()) {
      try {
        await this.diffs.recordApproval();
        const { head, branch } = await this.diffs.position();
        this.core.store.transaction(() => {
          this.records.setCheckpoint(number, "taken", head);
          this.records.listOn(branch, number);
          this.records.setBaseline(branch, number);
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
   * Work that goes on in another branch takes along the plan it is done under, and those proposed since. A branch
   * made after that work was committed and its agent left starts with no plan.
   */
  private async carry({ from, to, carriedPaths, created, renamed }: BranchChange): Promise<void> {
    const { head } = await this.diffs.position();
    const { records } = this;
    const baseline = records.baselineOf(from);
    const underWay = (plan: PlanHead): boolean => plan.live === 1 || plan.approvedHead === head;
    const carried = records
      .listedOn(from)
      .filter((plan) => renamed || plan.number >= (baseline?.number ?? 0))
      .filter((plan) => renamed || carriedPaths.length > 0 || (created && underWay(plan)));
    this.core.store.transaction(() => {
      for (const { number } of carried) records.listOn(to, number);
      if (baseline && (created || carriedPaths.length > 0) && !records.baselineOf(to))
        records.setBaseline(to, baseline.number);
    });
  }
}
