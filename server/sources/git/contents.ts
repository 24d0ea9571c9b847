import { Failure } from "../../../shared/errors.ts";
import { LIMITS } from "../../../shared/limits.ts";
import { LruCache } from "../../../shared/lru-cache.ts";
import type { Content } from "../../files/content.ts";
import { isOnDisk } from "../../files/content.ts";
import { looksBinary, readFromDisk, readStart, statWithin } from "../../files/disk.ts";
import { isRegular, MODES } from "../../files/modes.ts";
import { versioned } from "../../files/texts.ts";
import { type Git, TooMuchOutput } from "../../git/git.ts";
import { hunksToDisk } from "../../git/hunks.ts";
import { readBlob } from "../../git/objects.ts";
import { applyHunks, blocksOf, parseHunks, withoutBom } from "../common/blocks.ts";
import { BINARY_DIFF, compareBytes, wholeFileDiffs } from "../common/compare-bytes.ts";
import type { DiffCache } from "../common/diff-cache.ts";
import type { LoadedDiff, LoadOptions } from "../common/file-diff.ts";
import { countsOf, mostPatchBytes } from "../common/file-diff.ts";
import type { Row } from "../common/rows.ts";
import { isSubmodule } from "../common/rows.ts";

const MOST_BLOB_BYTES = 8 * 1024 * 1024;
const ENTRY_BYTES = 512;

/** Reads and compares the two sides of rows, from git's objects and from the disk. */
export class Contents {
  readonly diffs: DiffCache;
  private readonly blobs = new LruCache<Buffer>(MOST_BLOB_BYTES);

  constructor(private readonly git: Git) {
    this.diffs = wholeFileDiffs(
      git,
      (content) => this.bytes(content),
      (row, options) => this.compare(row, options),
    );
  }

  /** Nothing for what is too large, a submodule or gone. */
  async bytes(content: Content | undefined): Promise<Buffer | undefined> {
    if (!content || content.mode === MODES.submodule) return undefined;
    if (isOnDisk(content)) return readFromDisk(this.git.root, content);
    const bytes = this.blobs.get(content.oid) ?? (await readBlob(this.git, content.oid));
    return bytes && this.blobs.set(content.oid, bytes, bytes.length + ENTRY_BYTES);
  }

  private async compare(row: Row, options: LoadOptions): Promise<LoadedDiff> {
    if (isSubmodule(row)) return { blocks: [], hunks: "" };
    return (await this.throughGitsFilters(row, mostPatchBytes(options))) ?? this.byteForByte(row, options);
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
      old: versioned(withoutBom(oldText)),
      new: versioned(withoutBom(newText)),
    };
  }

  private async byteForByte(row: Row, options: LoadOptions): Promise<LoadedDiff> {
    const [before, after] = await Promise.all([this.bytes(row.old), this.bytes(row.new)]);
    const { root } = this.git;
    const unread = isOnDisk(row.new) && !after && statWithin(root, row.path)?.isFile();
    const start = unread ? readStart(root, row.path, LIMITS.binarySniffBytes) : after;
    if ([before, start].some((bytes) => bytes && looksBinary(bytes))) return BINARY_DIFF;
    const huge = isOnDisk(row.new) ? row.new.size > LIMITS.messageBytes : row.new && !after;
    if (huge || (row.old && !before)) throw new TooMuchOutput();
    if (unread && !start) throw new Failure("forbidden", `cannot read ${row.path}; check its permissions`);
    return compareBytes(this.git, before, after, options);
  }
}
