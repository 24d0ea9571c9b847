import type { PlanCoverage, Scope, Snapshot, Thread } from "../../shared/protocol/index.ts";

export class Review {
  snapshot: Snapshot | undefined;
  /** This branch's threads, without the archive. */
  threads: Thread[] = [];
  coverage: PlanCoverage | null = null;

  constructor(public scope: Scope) {}
}
