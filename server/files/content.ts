import type { DiskFile } from "./disk.ts";
import { MODES } from "./modes.ts";

/** A file whose content cannot change, named by an object id. */
export interface StoredFile {
  mode: string;
  oid: string;
}

export function storedOrAbsent(mode: string | undefined, oid: string | undefined): StoredFile | undefined {
  return mode && oid && mode !== MODES.absent && /[^0]/.test(oid) ? { mode, oid } : undefined;
}

/** One side of a file. */
export type Content = DiskFile | StoredFile;

export const isOnDisk = (content: Content | undefined): content is DiskFile =>
  content !== undefined && "stamp" in content;

/** Changes whenever the content may have. */
export const stampOf = (content: Content | undefined): string =>
  content ? content.mode + (isOnDisk(content) ? content.stamp : content.oid) : "";

export interface Counts {
  additions: number;
  deletions: number;
  binary: boolean;
}
