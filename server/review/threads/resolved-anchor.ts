import { nothingIfGone } from "../../../shared/errors.ts";
import type { StaleReason } from "../../../shared/protocol/index.ts";
import { showsWorkInProgress, sidesOf } from "../../../shared/sides.ts";
import type { Lines } from "../../../shared/text/lines.ts";
import type { VersionedText } from "../../files/texts.ts";
import { type Location, locate } from "../anchor/locate.ts";
import { surroundingsOf } from "../anchor/quote.ts";
import { type Anchor, quoteOf } from "./anchor.ts";
import { type CachedReader, WORKTREE } from "./cached-reader.ts";
import type { FingerprintCache } from "./fingerprint-cache.ts";
import type { RenameTracker } from "./rename-tracker.ts";

/** Where an anchor is now, and what has become of its code. Always derived. */
export interface ResolvedAnchor {
  path: string;
  range?: Lines;
  staleReason?: StaleReason;
  now?: string[];
  surroundings?: string;
  committed: boolean;
}

export interface AnchorContext {
  reader: CachedReader;
  fingerprints: FingerprintCache;
  renames: RenameTracker;
}

/** Where an anchor's lines are in a text. Nothing for a whole file, or without a text. */
export function locateIn(
  fingerprints: FingerprintCache,
  anchor: Anchor,
  text?: VersionedText,
  lines?: string[],
): Location | undefined {
  if (!anchor.lines || !text) return undefined;
  const match = fingerprints.match(anchor.lines.version, text.version, text.text);
  const location = locate(match, anchor.lines, lines && { quote: anchor.quote, lines });
  if (!anchor.lost) return location;
  return { ...location, state: anchor.lost === "edited" && location.state !== "removed" ? "edited" : "removed" };
}

/** The text that decides whether an anchor is stale, and the file's name there. */
async function referenceText(
  { reader, renames }: AnchorContext,
  anchor: Anchor,
): Promise<{ path: string; text?: VersionedText }> {
  const { scope, side, pinned } = anchor;
  const unchanging = !showsWorkInProgress(scope) && (pinned || side === "old");
  const path = unchanging ? anchor.path : await renames.follow(reader, anchor.trail);
  if (!anchor.lines) return { path };
  if (side === "new" && !pinned) return { path, text: await reader.working(path) };
  const inScope = (name: string) => reader.side(scope, name, side).catch(nothingIfGone);
  return { path, text: (await inScope(path)) ?? (await inScope(anchor.path)) };
}

/** Whether commits have changed its file since the anchor was taken. */
async function differsInHead({ worktree, position }: CachedReader, anchor: Anchor, path: string): Promise<boolean> {
  if (anchor.head === position.head) return false;
  if ((await worktree.blobInHead(anchor.path)) !== anchor.blob) return true;
  return path !== anchor.path && (await worktree.blobInHead(path)) !== undefined;
}

async function hasLeftDiff(reader: CachedReader, anchor: Anchor, path: string): Promise<boolean> {
  if (anchor.outside || (await reader.files(WORKTREE)).has(path)) return false;
  // A look or an approval empties these scopes with nothing done to the file.
  const startMoves = sidesOf(anchor.scope).old === "checkpoint";
  if (startMoves && anchor.clean && !(await differsInHead(reader, anchor, path))) return false;
  const own = await reader.files(anchor.scope).catch(nothingIfGone);
  return !own?.has(path) && !own?.has(anchor.path);
}

/** A commit has changed its file since, and did not leave its code behind as uncommitted work. */
async function wasCommitted(context: AnchorContext, anchor: Anchor, path: string, live: boolean): Promise<boolean> {
  const { reader, fingerprints } = context;
  if (!showsWorkInProgress(anchor.scope)) return false;
  if (!(await differsInHead(reader, anchor, path))) return false;
  if (!live || !(await reader.files(WORKTREE)).has(path)) return true;
  return (
    anchor.side === "new" && locateIn(fingerprints, anchor, await reader.side(WORKTREE, path, "old"))?.state === "live"
  );
}

export async function resolveAnchor(context: AnchorContext, anchor: Anchor): Promise<ResolvedAnchor> {
  const { reader, fingerprints } = context;
  const { path, text } = await referenceText(context, anchor);
  const lines = text ? reader.lines(text) : [];
  const location = locateIn(fingerprints, anchor, text, lines);
  const fileIsThere = anchor.absent || reader.stat(path) !== undefined;
  const state = location?.state ?? (anchor.lines || anchor.lost || !fileIsThere ? "removed" : "live");
  const leftDiff = anchor.lost === "left-diff" || (await hasLeftDiff(reader, anchor, path));
  const range = location ?? anchor.lines;
  return {
    path,
    range: range && { line: range.line, endLine: range.endLine },
    staleReason: leftDiff ? "left-diff" : state === "live" ? undefined : state,
    now: location?.state === "edited" ? quoteOf(lines, location) : undefined,
    surroundings:
      text && location?.state === "live"
        ? surroundingsOf(fingerprints.of(text.version, text.text), location)
        : undefined,
    committed: await wasCommitted(context, anchor, path, state === "live"),
  };
}
