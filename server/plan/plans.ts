import type { PlanSummary } from "../../shared/protocol/index.ts";
import type { Core } from "../core.ts";
import type { Diffs } from "../review/diff/diffs.ts";
import { Signal } from "../signal.ts";

export class Plans {
  readonly changed = new Signal<PlanSummary>();

  constructor(_core: Core, _diffs: Diffs) {}
}
