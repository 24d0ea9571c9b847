import { Failure } from "../../../shared/errors.ts";
import { SerialQueue } from "../../../shared/serial-queue.ts";
import type { Core } from "../../core.ts";
import { logFault } from "../../log.ts";
import { Signal } from "../../signal.ts";
import type {
  CheckpointContent,
  CheckpointState,
  FileCopies,
  ReviewChange,
  ScopeResolvers,
} from "../../sources/common/source.ts";
import { HEAD, WORKING_TREE } from "../../sources/common/source.ts";
import type { CheckpointLabel } from "./records.ts";
import { CheckpointRecords } from "./records.ts";

/** Takes checkpoints of the working tree, and turns them into states that can be compared with any other. */
export class Checkpoints {
  readonly records: CheckpointRecords;
  /** Copies were made, so older ones may have lost their use. */
  readonly taken = new Signal();
  readonly scopes: ScopeResolvers = {
    "since-look": async () => ({
      from: (await this.labelled("look")) ?? HEAD,
      to: WORKING_TREE,
      label: "Since my last look",
    }),
    "since-plan": async () => {
      const from = await this.labelled("plan");
      if (from) return { from, to: WORKING_TREE, label: "Since the plan was approved" };
      throw new Failure(
        "not-found",
        "no plan has been approved on this branch in the last 30 days; choose another scope",
      );
    },
    round: async () => {
      const from = await this.labelled("round");
      if (from) return { from, to: WORKING_TREE, label: "Since the review was sent" };
      throw new Failure("not-found", "this review has not been sent yet, or not in the last 30 days");
    },
  };
  /** Whatever else refers to copies. It is pruned with the checkpoints. */
  readonly otherUsers: { forgetOlderThan(time: number): void; copiesInUse(): string[] }[] = [];
  /** Keeps pruning from deleting a copy whose checkpoint is not yet written. */
  private readonly writes = new SerialQueue();

  constructor(private readonly core: Pick<Core, "store" | "worktree">) {
    this.records = new CheckpointRecords(core.store);
    core.worktree.reviewChanged.listen((change) => this.carry(change));
  }

  /** Nothing once the checkpoint is pruned, or its commit is gone. */
  state(id: number): Promise<CheckpointState | undefined> {
    return this.ifUsable(this.records.read(id));
  }

  /** Records the whole working tree, and returns the checkpoint's id. It is kept for 30 days, with or without a label. */
  take(label?: CheckpointLabel): Promise<number> {
    return this.copyAll(
      (content, review) => {
        const id = this.records.add(content);
        if (label) this.records.setLabel(review, label, id);
        return id;
      },
      { keepsBase: label !== undefined },
    ).then((id) => {
      if (label) this.core.worktree.changed.emit({});
      return id;
    });
  }

  /** Copies the whole working tree, and runs `commit` in a transaction, to store it. */
  async copyAll<T>(commit: (content: CheckpointContent, review: string) => T, { keepsBase = false } = {}): Promise<T> {
    const { store, worktree } = this.core;
    await worktree.position();
    const result = await this.withCopies(async (copies) => {
      const content = await copies.copyAll();
      if (keepsBase) await this.keepBase(content);
      return store.transaction(() => commit(content, worktree.review));
    });
    this.taken.emit();
    return result;
  }

  /** Lends the means to copy files. A checkpoint must refer to each copy by the time `use` returns. */
  withCopies<T>(use: (copies: FileCopies) => Promise<T>): Promise<T> {
    return this.writes.run(() => use(this.core.worktree.source.copies));
  }

  /** Makes a checkpoint outlast an amend and `git gc`. */
  async keepBase({ base }: CheckpointContent): Promise<void> {
    if (base) await this.core.worktree.source.copies.bases?.keep(base);
  }

  /** A label's checkpoint as diffs start from it, with copies of all its files, to make the next one from. */
  async toBuildOn(label: CheckpointLabel, copies: FileCopies): Promise<CheckpointContent | undefined> {
    const state = await this.labelled(label);
    if (state?.replayed) for (const file of state.files.values()) if (file) await copies.copy(file);
    return state;
  }

  pruneCopies(): Promise<void> {
    return this.withCopies(async (copies) => {
      const others = this.otherUsers.flatMap((user) => user.copiesInUse());
      copies.prune(this.records.copiesInUse().union(new Set(others)));
      copies.bases?.prune(this.records.labelledBases());
    });
  }

  private async labelled(label: CheckpointLabel): Promise<CheckpointState | undefined> {
    const { review, source } = this.core.worktree;
    const state = await this.ifUsable(this.records.labelled(review, label));
    // Showing the base's changes too is better than showing none.
    return state && { ...((await source.copies.bases?.withBase(state).catch(logFault)) ?? state), label };
  }

  private async ifUsable(state: CheckpointState | undefined): Promise<CheckpointState | undefined> {
    return state?.base && !(await this.core.worktree.source.copies.hasCommit(state.base)) ? undefined : state;
  }

  /** Work that goes on in another branch is still done under its plan, and in its round. */
  private carry({ from, to, carriedPaths, created, whole }: ReviewChange): void {
    if (!(whole || created || carriedPaths.length > 0)) return;
    for (const label of ["plan", "round"] as const) {
      const checkpoint = this.records.labelled(from, label);
      if (checkpoint && !this.records.labelled(to, label))
        this.core.store.transaction(() => this.records.setLabel(to, label, checkpoint.id));
    }
  }
}
