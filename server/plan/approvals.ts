import { Failure, messageOf } from "../../shared/errors.ts";
import type { PlanCoverage } from "../../shared/protocol/index.ts";
import type { Core } from "../core.ts";
import { logFault } from "../log.ts";
import type { BranchChange, Diffs } from "../review/diff/diffs.ts";
import { holdAgainst } from "./coverage.ts";
import type { Revision } from "./machine.ts";
import { type Name, namesIn } from "./names.ts";
import { type PlanHead, type PlanRecords, planId } from "./records.ts";

const byApproval = (a: PlanHead, b: PlanHead): number => (a.decidedAt ?? 0) - (b.decidedAt ?? 0);

function unlessPruned(error: unknown): undefined {
  if (!(error instanceof Failure)) throw error;
}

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

  async coverage({ live }: { live: boolean }): Promise<PlanCoverage | undefined> {
    if (!live) await this.diffs.refresh();
    await this.settled();
    const { branch, head } = await this.diffs.position();
    const plan = this.latestOn(branch);
    if (plan?.checkpoint !== "taken") return undefined;
    const changed = await this.diffs.files({ kind: "since-plan" }).catch(unlessPruned);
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
