import type { Core } from "../core.ts";
import { Checkpoints } from "./checkpoints/checkpoints.ts";
import { Diffs } from "./diff/diffs.ts";
import { Pruning } from "./pruning.ts";
import { Scopes } from "./scopes/scopes.ts";
import { ViewedMarks } from "./viewed/viewed-marks.ts";
import { Viewing } from "./viewed/viewing.ts";

/** The parts of the review that deal with changed files, wired together. */
export class Changes {
  readonly checkpoints: Checkpoints;
  readonly scopes: Scopes;
  readonly viewed: ViewedMarks;
  readonly viewing: Viewing;
  readonly diffs: Diffs;
  private readonly pruning: Pruning;

  constructor(core: Core) {
    this.checkpoints = new Checkpoints(core);
    this.scopes = new Scopes(core.worktree);
    this.scopes.offer(this.checkpoints.scopes);
    this.viewed = new ViewedMarks(core, this.checkpoints);
    this.viewing = new Viewing(core, this.scopes, this.checkpoints, this.viewed);
    this.diffs = new Diffs(core, this.scopes, this.viewed);
    this.pruning = new Pruning(core, this.checkpoints, this.viewed);
  }

  close(): void {
    this.pruning.close();
  }
}
