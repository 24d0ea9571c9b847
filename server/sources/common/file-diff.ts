import { Failure } from "../../../shared/errors.ts";
import { describeBytes, LIMITS } from "../../../shared/limits.ts";
import type { Block } from "../../../shared/protocol/index.ts";
import type { Counts } from "../../files/content.ts";
import { looksBinary } from "../../files/disk.ts";
import type { VersionedText } from "../../files/texts.ts";
import { versioned } from "../../files/texts.ts";
import { withoutBom } from "./blocks.ts";
import { NO_LINES } from "./rows.ts";

/** Roughly what a line adds to its text, in memory and in a message. */
const LINE_BYTES = 72;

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
  /** Load it even past the limit for one patch. */
  force?: boolean;
  ignoreWhitespace?: boolean;
}

/** Nothing for binary bytes. */
export const textIn = (bytes: Buffer | undefined): VersionedText | undefined =>
  bytes && !looksBinary(bytes) ? versioned(withoutBom(bytes.toString())) : undefined;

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

export function estimatedBytes({ blocks, hunks }: LoadedDiff): number {
  return blocks.reduce((bytes, block) => bytes + block.lines.length * LINE_BYTES, hunks.length);
}

export function tooLargeToShow(path: string): Failure {
  const limit = describeBytes(LIMITS.messageBytes);
  return new Failure(
    "limit",
    `${path} is too large to show: it is over the limit of ${limit} for one answer; read it with git`,
  );
}

export const mostPatchBytes = ({ force }: LoadOptions): number => (force ? LIMITS.messageBytes : LIMITS.patchBytes);
