import type { FileEntry } from "../../../shared/protocol/index.ts";

/** What is known of a commented file, by which it is recognised under another name. */
export interface Trail {
  /** Its name when it was commented, and where it was seen last. */
  origin: string;
  at: string;
  /** Its name in HEAD at the time, if that was another. */
  before?: string;
  head?: string;
  startedAt: number;
  /** The id of a stored list of the files that were already new when it was commented. None can be its new name. */
  listing: string;
  /** The id of the stored versions of the files that were changed then. Format 1 has none. */
  baseline?: string;
  identity?: string;
  /** The versions of its text when it was commented, and when it last differed much from the one on record. */
  version?: string;
  seen?: string;
}

/** File times come from a coarser clock than ours. */
export const CLOCK_SLACK_MS = 50;

export const isNew = (file: FileEntry): boolean => ["added", "untracked", "renamed"].includes(file.status);
