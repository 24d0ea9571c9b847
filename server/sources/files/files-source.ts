import { Failure } from "../../../shared/errors.ts";
import { describeBytes, LIMITS } from "../../../shared/limits.ts";
import type { Scope, ValidParams } from "../../../shared/protocol/index.ts";
import type { Content } from "../../files/content.ts";
import { isOnDisk } from "../../files/content.ts";
import type { Git } from "../../git/git.ts";
import { BINARY_DIFF, compareBytes, wholeFileDiffs } from "../common/compare-bytes.ts";
import type { DiffCache } from "../common/diff-cache.ts";
import type { LoadedDiff, LoadOptions } from "../common/file-diff.ts";
import type { Listing, Row } from "../common/rows.ts";
import type { ScopeResolvers, Source, SourceListener, State } from "../common/source.ts";
import { loadedStates } from "../common/source.ts";
import { Comparison } from "./comparison.ts";
import { ComparisonRecords } from "./records.ts";

/** Every command checks every open comparison, so one that nobody asks about is closed. */
const UNUSED_MS = 10 * 60 * 1000;

/** Plain files and folders, anywhere on disk, that clients asked to compare. */
export class FilesSource implements Source {
  readonly scopes: ScopeResolvers = { compare: ({ id, name }) => ({ ...loadedStates(id), label: `Compare ${name}` }) };
  readonly records: ComparisonRecords;
  private readonly open = new Map<string, Comparison>();
  private readonly diffs: DiffCache;
  private listener: SourceListener | undefined;

  constructor(
    private readonly git: Git,
    stateDir: string,
  ) {
    this.records = new ComparisonRecords(stateDir);
    this.diffs = wholeFileDiffs(
      git,
      (content) => this.read(content),
      (row, options) => this.compare(row, options),
    );
  }

  /** Returns the comparison's scope, unless it is refused. */
  async load(request: ValidParams<"compare/load">): Promise<Scope> {
    const id = await this.records.add(request);
    await this.open.get(id)?.refresh();
    await this.changes(loadedStates(id).from).catch((error: unknown) => {
      this.forget(id);
      throw error;
    });
    return { kind: "compare", id, name: request.name };
  }

  async changes(from: State): Promise<Listing> {
    if (from.kind !== "loaded") throw new Error(`a comparison has no ${from.kind}`);
    const comparison =
      this.open.get(from.id) ??
      new Comparison(this.records.get(from.id), this.git, async (findings) => this.listener?.found(findings));
    this.open.set(from.id, comparison);
    comparison.usedAt = Date.now();
    return comparison.listing;
  }

  diff(row: Row, options?: LoadOptions): Promise<LoadedDiff> {
    return this.diffs.load(row, options);
  }

  async read(content: Content | undefined): Promise<Buffer | undefined> {
    if (!content || isOnDisk(content)) return undefined;
    return this.open
      .values()
      .map((comparison) => comparison.bytes(content.oid))
      .find(Boolean);
  }

  watch(listener: SourceListener): void {
    this.listener = listener;
  }

  async refresh(): Promise<void> {
    const unused = [...this.open].filter(([, { usedAt }]) => Date.now() - usedAt > UNUSED_MS);
    for (const [id] of unused) this.forget(id);
    // Whoever still shows one of those asks again, which opens it again.
    if (unused.length > 0) await this.listener?.found({ paths: [], moved: true });
    await Promise.all([...this.open.values()].map((comparison) => comparison.refresh()));
  }

  close(): void {
    for (const id of this.open.keys()) this.forget(id);
  }

  private forget(id: string): void {
    this.open.get(id)?.close();
    this.open.delete(id);
  }

  private async compare(row: Row, options: LoadOptions): Promise<LoadedDiff> {
    if (row.counts?.binary) return BINARY_DIFF;
    const [before, after] = await Promise.all([this.read(row.old), this.read(row.new)]);
    if ((row.old && !before) || (row.new && !after)) {
      const causes = `was just saved, is not readable, or is over ${describeBytes(LIMITS.messageBytes)}`;
      throw new Failure("unavailable", `cannot show ${row.path}: it ${causes}`);
    }
    return compareBytes(this.git, before, after, options);
  }
}
