import type { Selection } from "../../shared/protocol/index.ts";
import type { Core } from "../core.ts";
import type { Diffs } from "../review/diff/diffs.ts";

export class Views {
  constructor(_core: Core, _diffs: Diffs) {}

  /** The selection of the view used last, followed to where its code is now. */
  async selection(): Promise<Selection | undefined> {
    return undefined;
  }

  save(): void {}
}
