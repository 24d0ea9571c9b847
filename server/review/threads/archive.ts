import { LruCache } from "../../../shared/lru-cache.ts";
import { plural } from "../../../shared/text/lines.ts";
import type { Core } from "../../core.ts";
import { attempt } from "../../log.ts";
import type { ViewedMarks } from "../viewed/viewed-marks.ts";
import type { Records, ThreadRecord } from "./records.ts";
import type { ResolvedAnchor } from "./resolved-anchor.ts";

const MOST_INDEXED_LINES = 200_000;

/** Those of some lines, given without their indentation, that one text has more often than the other. */
function differingLines(
  one: readonly string[],
  other: readonly string[],
  among: ReadonlyMap<string, unknown>,
): string[] {
  const surplus = new Map<string, number>();
  const count = (lines: readonly string[], step: number): void => {
    for (const whole of lines) {
      const line = whole.trim();
      if (among.has(line)) surplus.set(line, (surplus.get(line) ?? 0) + step);
    }
  };
  count(one, 1);
  count(other, -1);
  return [...surplus].flatMap(([line, more]) => (more === 0 ? [] : line));
}

/** Puts finished threads away. Only a new word in one, or reopening it, brings it back. */
export class Archive {
  /** For each file that was asked about: its archived threads, by the lines that they quote. */
  private readonly quoting = new LruCache<Map<string, number[]>>(MOST_INDEXED_LINES);

  constructor(
    private readonly core: Pick<Core, "store" | "peers" | "worktree">,
    private readonly records: Records,
    private readonly viewed: ViewedMarks,
  ) {
    core.worktree.reviewChanged.listen(() => this.quoting.clear());
  }

  /** Notes which of these threads' code is committed, and archives the finished ones. Returns those. */
  update(threads: ReadonlyMap<number, ResolvedAnchor>): number[] {
    const changes = this.records.threads([...threads.keys()]).flatMap((record) => {
      const { path, committed } = threads.get(record.number) as ResolvedAnchor;
      const committedAt = committed ? (record.committedAt ?? Date.now()) : null;
      const archived = +(committedAt !== null && this.isFinished(record, path, committedAt));
      return archived || committedAt !== record.committedAt ? [{ ...record, archived, committedAt, path }] : [];
    });
    const file = (): void =>
      this.core.store.transaction(() => {
        for (const change of changes) this.records.file(change, change.path);
      });
    if (changes.length === 0 || !attempt(file)) return [];
    const archived = changes.filter((change) => change.archived);
    for (const { path } of archived) this.quoting.delete(`${this.core.worktree.review} ${path}`);
    const open = archived.filter(({ resolved }) => !resolved).length;
    if (open > 0) this.core.peers.tellPerson(`${plural(open, "open comment")} on committed code went to the archive`);
    return archived.map(({ number }) => number);
  }

  has(path: string): boolean {
    return this.byQuotedLine(path).size > 0;
  }

  /** The archived threads that a diff between these texts of a file may hold the code of. */
  onLinesThatDiffer(path: string, oldLines: readonly string[] = [], newLines: readonly string[] = []): number[] {
    const byLine = this.byQuotedLine(path);
    const numbers = differingLines(oldLines, newLines, byLine).flatMap((line) => byLine.get(line) ?? []);
    return this.records.archivedAmong(this.core.worktree.review, numbers);
  }

  private isFinished(record: ThreadRecord, path: string, committedAt: number): boolean {
    if (record.undelivered || record.openOnForge) return false;
    if (record.resolved && !record.resolvedByAgent) return true;
    const since = Math.max(committedAt, record.touchedAt);
    return this.viewed.seenSince(path, since) || (record.resolved === 1 && this.viewed.approvedSince(since));
  }

  private byQuotedLine(path: string): Map<string, number[]> {
    const { review } = this.core.worktree;
    const known = this.quoting.get(`${review} ${path}`);
    if (known) return known;
    const byLine = new Map<string, number[]>();
    for (const { number, line } of this.records.archivedLines(review, path)) {
      // A brace or a blank line differs in most diffs, and says nothing of a thread.
      if (/[\p{L}\p{N}]/u.test(line)) byLine.getOrInsert(line.trim(), []).push(number);
    }
    return this.quoting.set(`${review} ${path}`, byLine, byLine.size + 1);
  }
}
