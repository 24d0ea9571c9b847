import { messageOf } from "../../shared/errors.ts";
import type { Core } from "../core.ts";
import { logFault } from "../log.ts";
import type { BranchChange, Diffs } from "../review/diff/diffs.ts";
import { type PlanHead, type PlanRecords, planId } from "./records.ts";

const byApproval = (a: PlanHead, b: PlanHead): number => (a.decidedAt ?? 0) - (b.decidedAt ?? 0);

/**
 * Ties approvals to the working tree. An approval is stored first, as due a checkpoint, so that neither a failure of
 * git nor a crash loses it; whatever would tell an agent of it waits for `settled`.
 */
export class Approvals {
  private taking: Promise<void> = Promise.resolve();

  constructor(
    private readonly core: Core,
    private readonly diffs: Diffs,
    private readonly records: PlanRecords,
  ) {
    diffs.branchChanged.listen((change) => this.carry(change));
    void this.takeCheckpoints();
  }

  async settled(): Promise<void> {
    for (let awaited: Promise<void> | undefined; awaited !== this.taking; ) {
      awaited = this.taking;
      await awaited;
    }
  }

  takeCheckpoints(): Promise<void> {
    this.taking = this.taking.then(() => this.takeDue()).catch(logFault);
    return this.taking;
  }

  /** The plan that "since the plan" starts at on this branch. */
  latestOn(branch: string): PlanHead | undefined {
    const approved = this.records.visibleOn(branch).filter(({ state }) => state === "approved");
    return approved
      .filter((head) => head.branch === branch)
      .sort(byApproval)
      .at(-1);
  }

  private async takeDue(): Promise<void> {
    for (const { number } of this.records.awaitingCheckpoint()) {
      try {
        await this.diffs.recordApproval();
        const { head, branch } = await this.diffs.position();
        this.core.store.transaction(() => {
          this.records.setCheckpoint(number, "taken", head);
          this.records.setBranch(number, branch);
        });
      } catch (error) {
        logFault(error);
        this.records.setCheckpoint(number, "failed");
        const text = `Plan ${planId(number)} is approved, but changes since then cannot be shown: ${messageOf(error)}`;
        this.core.peers.broadcast("notice/show", { text });
      }
    }
  }

  /** Uncommitted work takes along the plan it was done under, and those proposed since. */
  private carry({ from, to, carriedPaths }: BranchChange): void {
    if (carriedPaths.length === 0) return;
    const first = this.latestOn(from)?.number ?? 0;
    const carried = this.records.visibleOn(from).filter((head) => head.branch === from && head.number >= first);
    this.core.store.transaction(() => {
      for (const { number } of carried) this.records.setBranch(number, to);
    });
  }
}
