import type { Scope, Side, StaleReason } from "../../../shared/protocol/index.ts";
import type { Lines } from "../../../shared/text/lines.ts";
import { quotable } from "../anchor/quote.ts";

/** What a comment was written about. It is stored once, and never changes. */
export interface Anchor {
  path: string;
  side: Side;
  /** Left out for a whole file. */
  lines?: Lines & { version: string };
  block?: number;
  quote: string[];
  scope: Scope;
  /** HEAD at the time. */
  head?: string;
  /** Its file's content in that commit. */
  blob?: string;
  /** Its file had no uncommitted changes. */
  clean?: boolean;
  /** The id of its file's trail: the record by which `RenameTracker` finds the file after renames. */
  trail: string;
  /** Its file was not in the scope's diff. */
  outside: boolean;
  /** Its code was in the scope's new side but not in the working tree, so it is followed in that scope. */
  pinned?: boolean;
  /** Its file was not in the working tree. */
  absent?: boolean;
  /** Imported without its code, so `lines` is only a place near it. */
  lost?: StaleReason;
}

export function quoteOf(lines: readonly string[], range: Lines): string[] {
  return lines.slice(range.line - 1, range.endLine).map(quotable);
}

/** A range as the protocol gives it: without `endLine` for one line. */
export function shownRange(range?: Lines): { line?: number; endLine?: number } {
  if (!range) return {};
  return range.endLine > range.line ? { line: range.line, endLine: range.endLine } : { line: range.line };
}
