// A throwaway index lets `git diff-files` compare any blobs with the working tree, under the repository's own
// attributes and filters, at a cost that follows the files asked about. It is written here (gitformat-index(5),
// version 3) because `update-index` would double the processes of a save, and takes no new files from its input.
import { writeFileSync } from "node:fs";
import type { StoredFile } from "../files/content.ts";
import { MODES } from "../files/modes.ts";
import { sortByPath } from "../files/names.ts";
import type { Git, RunOptions } from "./git.ts";

export interface IndexEntry {
  path: string;
  /** What the working file is compared with. Nothing for a new file. */
  old?: StoredFile;
}

const MODE_AT = 24;
const OID_AT = 40;
const LONGEST_NAME = 0xfff;
const EXTENDED = 0x4000;
const INTENT_TO_ADD = 0x2000;

/** Times and size stay zero, so git always reads the working file. */
function encodeEntry({ path, old }: IndexEntry, emptyBlob: string): Buffer {
  const flagsAt = OID_AT + emptyBlob.length / 2;
  const nameAt = flagsAt + (old ? 2 : 4);
  const nameBytes = Buffer.byteLength(path);
  const entry = Buffer.alloc((nameAt + nameBytes + 8) & ~7);
  entry.writeUInt32BE(Number.parseInt(old?.mode ?? MODES.file, 8), MODE_AT);
  entry.write(old?.oid ?? emptyBlob, OID_AT, "hex");
  entry.writeUInt16BE(Math.min(nameBytes, LONGEST_NAME) | (old ? 0 : EXTENDED), flagsAt);
  if (!old) entry.writeUInt16BE(INTENT_TO_ADD, flagsAt + 2);
  entry.write(path, nameAt);
  return entry;
}

/** Lends the options under which git takes these entries for its index. */
export function withIndex<T>(git: Git, entries: IndexEntry[], use: (options: RunOptions) => Promise<T>): Promise<T> {
  const header = Buffer.alloc(12, "DIRC");
  header.writeUInt32BE(3, 4);
  header.writeUInt32BE(entries.length, 8);
  const emptyBlob = git.objectId("blob", new Uint8Array());
  const body = Buffer.concat([header, ...sortByPath([...entries]).map((entry) => encodeEntry(entry, emptyBlob))]);
  return git.withScratchFile((file) => {
    writeFileSync(file, Buffer.concat([body, Bun.CryptoHasher.hash(git.algorithm, body)]));
    return use({ env: { GIT_INDEX_FILE: file }, config: { "index.sparse": "false" } });
  });
}
