import { Failure } from "../../../shared/errors.ts";
import { describeBytes, LIMITS } from "../../../shared/limits.ts";
import { LruCache } from "../../../shared/lru-cache.ts";
import type { Block } from "../../../shared/protocol/index.ts";
import type { Counts } from "../../git/changes.ts";
import { looksBinary, readFromDisk, readStart, statWithin } from "../../git/disk.ts";
import { type Git, TooMuchOutput } from "../../git/git.ts";
import { hunksBetween, hunksToDisk } from "../../git/hunks.ts";
import { isRegular, MODES } from "../../git/modes.ts";
import { readBlob } from "../../git/objects.ts";
import { applyHunks, blocksOf, parseHunks, partialText, withoutMark } from "./blocks.ts";
import { isOnDisk } from "./dirty-files.ts";
import { type Content, isSubmodule, NO_LINES, type Row } from "./rows.ts";
import { type VersionedText, versioned } from "./texts.ts";

const MIB = 1024 * 1024;
/** Roughly what a line adds to its text, in memory and in a message. */
const LINE_BYTES = 72;
const ENTRY_BYTES = 512;
const NOTHING = Buffer.alloc(0);

/** A row's blocks, and the very texts that they were made from. */
export interface LoadedDiff {
  blocks: Block[];
  hunks: string;
  /** Nothing if the diff was too large to count. */
  counts?: Counts;
  old?: VersionedText;
  new?: VersionedText;
  tooLarge?: boolean;
}

export interface LoadOptions {
  force?: boolean;
  ignoreWhitespace?: boolean;
}

const textIn = (bytes: Buffer | undefined): VersionedText | undefined =>
  bytes && !looksBinary(bytes) ? versioned(withoutMark(bytes.toString())) : undefined;

export function countsOf(blocks: Block[]): Counts {
  const counts = { ...NO_LINES };
  for (const { lines } of blocks) {
    for (const { kind } of lines) {
      if (kind === "added") counts.additions++;
      else if (kind === "removed") counts.deletions++;
    }
  }
  return counts;
}

export function weightOf({ blocks, hunks }: LoadedDiff): number {
  return blocks.reduce((bytes, block) => bytes + block.lines.length * LINE_BYTES, hunks.length);
}

export function tooLargeToShow(path: string): Failure {
  const limit = describeBytes(LIMITS.messageBytes);
  return new Failure(
    "limit",
    `${path} is too large to show: it is over the limit of ${limit} for one answer; read it with git`,
  );
}

/** Reads and compares the two sides of rows. */
export class Contents {
  private readonly blobs = new LruCache<Buffer>(8 * MIB);
  private readonly diffs = new LruCache<{ stamp: string; diff: LoadedDiff }>(16 * MIB);
  private readonly loading = new Map<string, Promise<LoadedDiff>>();

  constructor(private readonly git: Git) {}

  forget(): void {
    this.diffs.clear();
  }

  /** Nothing for what is binary, too large, a submodule or gone. */
  async text(content: Content | undefined): Promise<VersionedText | undefined> {
    return textIn(await this.bytes(content));
  }

  /** Keeps one diff for a file and its old side, so that saves do not pile up. */
  load(row: Row, options: LoadOptions = {}): Promise<LoadedDiff> {
    const key = [row.path, row.old?.oid, isOnDisk(row.new), !options.force, !options.ignoreWhitespace].join("\0");
    const kept = this.diffs.get(key);
    if (kept?.stamp === row.stamp) return Promise.resolve(kept.diff);
    const loading =
      this.loading.get(key + row.stamp) ??
      (options.ignoreWhitespace ? this.withoutWhitespace(row, options) : this.compare(row, options))
        .then((diff) => {
          const weight = weightOf(diff) + (diff.old?.text.length ?? 0) + (diff.new?.text.length ?? 0) + ENTRY_BYTES;
          return this.diffs.set(key, { stamp: row.stamp, diff }, weight).diff;
        })
        .finally(() => this.loading.delete(key + row.stamp));
    this.loading.set(key + row.stamp, loading);
    return loading;
  }

  private async bytes(content: Content | undefined): Promise<Buffer | undefined> {
    if (!content || content.mode === MODES.submodule) return undefined;
    if (isOnDisk(content)) return readFromDisk(this.git.root, content);
    const bytes = this.blobs.get(content.oid) ?? (await readBlob(this.git, content.oid));
    return bytes && this.blobs.set(content.oid, bytes, bytes.length + ENTRY_BYTES);
  }

  private async withoutWhitespace(row: Row, { force }: LoadOptions): Promise<LoadedDiff> {
    const whole = await this.load(row, { force });
    if (!whole.old || !whole.new || whole.blocks.length === 0) return whole;
    if (row.hunks !== undefined)
      return {
        ...whole,
        blocks: whole.blocks.filter(changesMoreThanWhitespace).map((block, at) => ({ ...block, index: at + 1 })),
      };
    const hunks = await hunksBetween(this.git, whole.old.text, whole.new.text, {
      mostBytes: Infinity,
      ignoreWhitespace: true,
    });
    return { ...whole, hunks, blocks: blocksOf(parseHunks(hunks)) };
  }

  private async compare(row: Row, { force }: LoadOptions): Promise<LoadedDiff> {
    const mostBytes = force ? LIMITS.messageBytes : LIMITS.patchBytes;
    if (row.hunks !== undefined) return fromPatch(row, row.hunks, mostBytes);
    if (isSubmodule(row)) return { blocks: [], hunks: "" };
    try {
      return (await this.throughGitsFilters(row, mostBytes)) ?? (await this.byteForByte(row, mostBytes));
    } catch (error) {
      if (!(error instanceof TooMuchOutput)) throw error;
      if (force) throw tooLargeToShow(row.path);
      return { blocks: [], hunks: "", tooLarge: true, old: await this.text(row.old), new: await this.text(row.new) };
    }
  }

  /** The new text is made from the patch, not read again, so the two agree even if the file is saved meanwhile. */
  private async throughGitsFilters({ path, old, new: now }: Row, mostBytes: number): Promise<LoadedDiff | undefined> {
    if (!old || !isOnDisk(now) || !isRegular(old.mode) || !isRegular(now.diskMode)) return undefined;
    if (now.size > LIMITS.messageBytes) return undefined;
    const [before, hunks] = await Promise.all([this.bytes(old), hunksToDisk(this.git, old, path, mostBytes)]);
    if (!before || hunks === undefined) return undefined;
    const parsed = parseHunks(hunks);
    const oldText = before.toString();
    const newText = applyHunks(oldText, parsed);
    if (newText === undefined) return undefined;
    const blocks = blocksOf(parsed);
    return {
      blocks,
      hunks,
      counts: countsOf(blocks),
      old: versioned(withoutMark(oldText)),
      new: versioned(withoutMark(newText)),
    };
  }

  private async byteForByte(row: Row, mostBytes: number): Promise<LoadedDiff> {
    const [before, after] = await Promise.all([this.bytes(row.old), this.bytes(row.new)]);
    const { root } = this.git;
    const unread = isOnDisk(row.new) && !after && statWithin(root, row.path)?.isFile();
    const start = unread ? readStart(root, row.path, LIMITS.binarySniffBytes) : after;
    if ([before, start].some((bytes) => bytes && looksBinary(bytes))) {
      return { blocks: [], hunks: "", counts: { ...NO_LINES, binary: true } };
    }
    const huge = isOnDisk(row.new) ? row.new.size > LIMITS.messageBytes : row.new && !after;
    if (huge || (row.old && !before)) throw new TooMuchOutput();
    if (unread && !start) {
      throw new Failure("forbidden", `cannot read ${row.path}; check its permissions`);
    }
    const hunks = await hunksBetween(this.git, before ?? NOTHING, after ?? NOTHING, { mostBytes });
    const blocks = blocksOf(parseHunks(hunks));
    return { blocks, hunks, counts: countsOf(blocks), old: textIn(before), new: textIn(after) };
  }
}

function changesMoreThanWhitespace({ lines }: Block): boolean {
  const side = (other: string): string =>
    lines.flatMap(({ kind, text }) => (kind === other ? [] : text.replace(/\s/g, ""))).join("\n");
  return side("added") !== side("removed");
}

function fromPatch(row: Row, hunks: string, mostBytes: number): LoadedDiff {
  const { counts } = row;
  if (counts?.binary) return { blocks: [], hunks: "", counts };
  const blocks = blocksOf(parseHunks(hunks));
  const texts = {
    old: row.old && versioned(partialText(blocks, "oldLine")),
    new: row.new && versioned(partialText(blocks, "newLine")),
  };
  const tooLarge = Buffer.byteLength(hunks) > mostBytes;
  return tooLarge ? { blocks: [], hunks: "", counts, tooLarge, ...texts } : { blocks, hunks, counts, ...texts };
}
