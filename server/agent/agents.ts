import type { Core } from "../core.ts";
import type { Plans } from "../plan/plans.ts";
import type { Diffs } from "../review/diff/diffs.ts";
import type { Threads } from "../review/threads/threads.ts";
import type { Views } from "../view/views.ts";

export class Agents {
  constructor(_core: Core, _diffs: Diffs, _threads: Threads, _views: Views, _plans: Plans) {}
}
