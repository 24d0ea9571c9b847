import type { Block } from "../../../shared/protocol/index.ts";
import type { Core } from "../../core.ts";
import { logFault } from "../../log.ts";
import type { Row } from "../../sources/common/rows.ts";
import type { ReviewChange } from "../../sources/common/source.ts";
import type { Checkpoints } from "../checkpoints/checkpoints.ts";
import { blockKeys } from "./blocks.ts";
import { changeOf } from "./last-look.ts";
import { forgetViewedBefore, ViewedRecords } from "./records.ts";

/** Answers for one review, kept until a mark changes. */
interface Answers {
  records: ViewedRecords;
  isEmpty: boolean;
  /** For each file that has marks: whether it is viewed, by its row's stamp. `false` for one that has none. */
  files: Map<string, Map<string, { viewed: boolean; blocksCompared?: boolean }> | false>;
}

/** A file is in a few scopes at most, and each save gives it another stamp. */
const MOST_STAMPS = 8;

/** Says which changes the person has marked viewed. A mark covers what was shown, in whichever scope that turns up. */
export class ViewedMarks {
  /** Grows when an answer may have changed. */
  revision = 0;
  private kept: Answers | undefined;

  constructor(
    private readonly core: Pick<Core, "store" | "worktree">,
    private readonly checkpoints: Checkpoints,
  ) {
    core.worktree.reviewChanged.listen((change) => this.carry(change));
  }

  /** The current review's. Call `changed` after writing to them. */
  get records(): ViewedRecords {
    return this.answers().records;
  }

  changed(): void {
    this.kept = undefined;
    this.revision++;
  }

  isViewed(row: Row): boolean {
    return this.answerFor(row)?.viewed ?? false;
  }

  hasBlocks(path: string): boolean {
    return this.records.hasBlocks(path);
  }

  /** For each block of a row's diff. A file whose blocks have all been viewed is viewed from then on. */
  viewedBlocks(row: Row, blocks: readonly Block[]): boolean[] {
    const answer = this.answerFor(row);
    if (answer?.viewed || !this.records.hasBlocks(row.path)) return blocks.map(() => answer?.viewed ?? false);
    const viewed = blockKeys(blocks).map((key) => this.records.hasBlock(row.path, key));
    const onlyLines = row.old?.mode === row.new?.mode && !row.oldPath;
    if (answer && onlyLines && viewed.length > 0 && viewed.every(Boolean)) {
      answer.viewed = true;
      this.revision++;
    }
    return viewed;
  }

  /** Finds the files whose marked changes now start from other content, as after a rebase. The rows must be counted. */
  async learn(rows: Iterable<Row>): Promise<void> {
    if (this.answers().isEmpty) return;
    const { source } = this.core.worktree;
    for (const row of [...rows]) {
      const answer = this.answerFor(row);
      if (!answer || answer.viewed || answer.blocksCompared || !row.counts || row.hunks !== undefined) continue;
      const [mark, change] = [this.records.latestMark(row.path), changeOf(source.disk, row)];
      const couldBeIt =
        mark?.content === change.content || mark?.changedLines === row.counts.additions + row.counts.deletions;
      if (couldBeIt && mark?.before !== change.before)
        this.viewedBlocks(row, (await source.diff(row).catch(logFault))?.blocks ?? []);
      answer.blocksCompared = couldBeIt;
    }
  }

  /** Whether the person has marked this file viewed, or approved it, since the given time. */
  seenSince(path: string, time: number): boolean {
    return this.records.acceptedSince(path, time);
  }

  approvedSince(time: number): boolean {
    return this.records.approvedSince(time);
  }

  forgetOlderThan(time: number): void {
    forgetViewedBefore(this.core.store.db, time);
    this.changed();
  }

  private answers(): Answers {
    const { review } = this.core.worktree;
    if (this.kept?.records.review !== review) {
      const records = new ViewedRecords(this.core.store.db, review);
      this.kept = { records, isEmpty: records.isEmpty(), files: new Map() };
    }
    return this.kept;
  }

  private answerFor(row: Row): { viewed: boolean; blocksCompared?: boolean } | undefined {
    const { records, isEmpty, files } = this.answers();
    const byStamp = !isEmpty && files.getOrInsertComputed(row.path, (path) => records.has(path, "marked") && new Map());
    if (!byStamp) return undefined;
    if (byStamp.size >= MOST_STAMPS && !byStamp.has(row.stamp)) byStamp.clear();
    return byStamp.getOrInsertComputed(row.stamp, () => ({
      viewed: records.leadsTo(changeOf(this.core.worktree.source.disk, row), "marked"),
    }));
  }

  /** A new branch starts with all that its parent had. Another takes only what was seen of the work that came along. */
  private carry({ from, to, carriedPaths, created, whole }: ReviewChange): void {
    const { records } = this.checkpoints;
    const carried = new Set(carriedPaths);
    const [look, own] = [records.labelled(from, "look"), records.labelled(to, "look")];
    const files = [...(look?.files ?? [])].filter(([path]) => carried.has(path));
    if (look && (created || whole) && !own) records.setLabel(to, "look", look.id);
    else if (files.length > 0) {
      const base = own ? own.base : this.core.worktree.source.position.head;
      records.replace(to, "look", { base, files: new Map([...(own?.files ?? []), ...files]) });
    }
    new ViewedRecords(this.core.store.db, to).copyFrom(from, created || whole ? undefined : carriedPaths);
    this.changed();
  }
}
