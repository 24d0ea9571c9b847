// What is kept of one file's diff for flags, moves and the round's account. Pure.
import type { Block } from "../../shared/protocol/index.ts";
import { blocksOf, parseHunks } from "../sources/common/blocks.ts";
import type { Row } from "../sources/common/rows.ts";
import { type FileFlags, flagsInFile } from "./flags/flags.ts";
import { changesIn } from "./lines/changes.ts";
import { digestOf, type FileDigest } from "./lines/digest.ts";

export type ExaminedFile = FileDigest & FileFlags;

type Named = Pick<Row, "path" | "oldPath" | "stamp">;

export interface FileHunks extends Named {
  hunks: string;
}

export const examineBlocks = (file: Named, blocks: Block[]): ExaminedFile => ({
  ...digestOf(file, changesIn(blocks)),
  ...flagsInFile(file, blocks),
});

export const examineHunks = (file: FileHunks): ExaminedFile => examineBlocks(file, blocksOf(parseHunks(file.hunks)));
