import { nothingIfGone } from "../../shared/errors.ts";
import { Version } from "../../shared/protocol/common.ts";
import type { FileDiff, Result, ValidParams } from "../../shared/protocol/index.ts";
import { Selection } from "../../shared/protocol/view.ts";
import { coalesced } from "../../shared/serial-queue.ts";
import { versionOf } from "../../shared/sides.ts";
import type { Core } from "../core.ts";
import { attempt } from "../log.ts";
import { followLines } from "../review/anchor/follow.ts";
import type { Diffs } from "../review/diff/diffs.ts";
import type { Peer } from "../rpc/peers.ts";
import { blockAround, destination } from "./navigation.ts";

const FACT = "selection";
/** A held key moves the cursor many times a second, and each write waits for the disk. */
const SAVE_AFTER_MS = 250;

const Chosen = Selection.extend({ version: Version.optional() });
type Chosen = ValidParams<"view/select">;

/** The review's selection: that of the view used last. */
export class Views {
  private chosen: Chosen | undefined;
  private saveTimer: Timer | undefined;

  constructor(
    private readonly core: Core,
    private readonly diffs: Diffs,
  ) {
    this.chosen = core.store.fact(FACT, Chosen);
    core.peers.left.listen(() => this.save());
    core.worktree.changed.listen(({ paths }) => {
      if (this.chosen && paths?.includes(this.chosen.path) && this.surfaces().length > 0) void this.loadAhead();
    });
  }

  select(chosen: Chosen, peer: Peer): void {
    peer.usedAt = Date.now();
    this.remember(chosen);
  }

  /** The selection, followed to where its code is now. Nothing if its file or its scope is gone. */
  async selection({ live }: { live: boolean }): Promise<Selection | undefined> {
    const { chosen } = this;
    if (!chosen) return undefined;
    const diff = await this.diffs.file({ scope: chosen.scope, path: chosen.path, live }).catch(nothingIfGone);
    return diff && this.followed(chosen, diff);
  }

  async navigate(target: ValidParams<"view/navigate">): Promise<Result<"view/navigate">> {
    await this.core.worktree.refresh();
    const selection = await destination(this.diffs, await this.selection({ live: true }), target);
    const diff = await this.diffs.file({ scope: selection.scope, path: selection.path, live: true });
    const surfaces = this.surfaces();
    if (surfaces.some((surface) => surface.typing)) return { selection, moved: false };
    this.remember({ ...selection, version: versionOf(diff, selection.side) });
    this.save();
    surfaces[0]?.send("view/reveal", { selection });
    return { selection, moved: true };
  }

  surfaces(): Peer[] {
    return this.core.peers.surfaces();
  }

  /** Writes the selection now, if it has moved. */
  save(): void {
    const { chosen } = this;
    if (!this.saveTimer || !chosen) return;
    clearTimeout(this.saveTimer);
    this.saveTimer = undefined;
    attempt(() => this.core.store.setFact(FACT, chosen));
  }

  /** A surface is about to ask for the saved file's diff, so git makes it while the list is counted. A fault shows then. */
  private readonly loadAhead = coalesced(async () => {
    const { chosen } = this;
    if (chosen) await this.diffs.file({ scope: chosen.scope, path: chosen.path, live: true }).catch(() => {});
  });

  private remember(chosen: Chosen): void {
    this.chosen = chosen;
    this.saveTimer ??= setTimeout(() => this.save(), SAVE_AFTER_MS);
  }

  private followed({ version, ...selection }: Chosen, diff: FileDiff): Selection {
    const { scope, path, side, line, endLine } = selection;
    if (line === undefined) return selection;
    const now = versionOf(diff, side);
    let lines: (number | undefined)[] = [line, endLine];
    if (version !== undefined && version !== now) {
      const [from, to] = [version, now].map((named) =>
        named === undefined ? undefined : this.diffs.texts.find(named),
      );
      // Without both texts, as after a restart, the line's number could name other code.
      if (!from || !to) return { scope, path };
      lines = followLines(from.text, to.text, endLine === undefined ? [line] : [line, endLine]).map(
        (found) => found.line,
      );
    }
    const [first = line, last] = lines;
    const block = blockAround(diff, first, side)?.index;
    return {
      scope,
      path,
      side: side ?? "new",
      line: first,
      endLine: last !== undefined && last > first ? last : undefined,
      block,
    };
  }
}
