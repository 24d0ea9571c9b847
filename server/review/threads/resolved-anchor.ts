import { nothingIfGone } from "../../../shared/errors.ts";
import { LruCache } from "../../../shared/lru-cache.ts";
import type { StaleReason } from "../../../shared/protocol/index.ts";
import { showsWorkInProgress, sidesOf } from "../../../shared/sides.ts";
import type { Lines } from "../../../shared/text/lines.ts";
import type { VersionedText } from "../../files/texts.ts";
import { logFault } from "../../log.ts";
import { type Location, locate, locateUntouched } from "../anchor/locate.ts";
import { surroundingsOf } from "../anchor/quote.ts";
import { type Anchor, quoteOf } from "./anchor.ts";
import { type CachedReader, WORKTREE } from "./cached-reader.ts";
import type { FingerprintCache } from "./fingerprint-cache.ts";
import type { RenameTracker } from "./rename-tracker.ts";
import type { Trail } from "./trail.ts";

/** Where an anchor is now, and what has become of its code. Always derived. */
export interface ResolvedAnchor {
  path: string;
  range?: Lines;
  staleReason?: StaleReason;
  now?: string[];
  surroundings?: string;
  committed: boolean;
  /** Its code has left its file, so a change to any file may concern it. */
  departed?: true;
  /** For code that is in another file now: an anchor on it there, and that file's text. */
  arrived?: { anchor: Anchor; text: VersionedText };
  /** It could not be placed this time, and counts as stale. */
  failed?: true;
}

export interface AnchorContext {
  reader: CachedReader;
  fingerprints: FingerprintCache;
  renames: RenameTracker;
}

/** The last few texts' answers for each anchor: every drawing of a file asks again, and a large file's matches are not all kept. */
const located = new WeakMap<Anchor, LruCache<Location>>();
const MOST_LOCATED = 4;

/** Where an anchor's lines are in a text. Nothing for a whole file, or without a text. */
export function locateIn(
  fingerprints: FingerprintCache,
  anchor: Anchor,
  text?: VersionedText,
  lines: string[] = [],
): Location | undefined {
  if (!anchor.lines || !text) return undefined;
  const known = located.getOrInsertComputed(anchor, () => new LruCache(MOST_LOCATED));
  const [{ version }, wording] = [anchor.lines, { quote: anchor.quote, lines }];
  const location =
    known.get(text.version) ??
    locateUntouched(fingerprints.unchanged(version, text.version, text.text), anchor.lines, wording) ??
    locate(fingerprints.match(version, text.version, text.text), anchor.lines, wording);
  known.set(text.version, location);
  if (!anchor.lost) return location;
  return { ...location, state: anchor.lost === "edited" && location.state !== "removed" ? "edited" : "removed" };
}

/** The text that decides whether an anchor is stale, and the file's name there. */
async function referenceText(
  { reader, renames }: AnchorContext,
  anchor: Anchor,
): Promise<{ path: string; text?: VersionedText; trail?: Trail }> {
  const { scope, side, pinned } = anchor;
  const unchanging = !showsWorkInProgress(scope) && (pinned || side === "old");
  const trail = unchanging ? undefined : await renames.follow(reader, anchor.trail);
  const path = trail?.at ?? anchor.path;
  if (!anchor.lines) return { path };
  if (side === "new" && !pinned) return { path, text: await reader.working(path), trail };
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
  const inHead = anchor.side === "new" ? await reader.side(WORKTREE, path, "old") : undefined;
  return locateIn(fingerprints, anchor, inHead, inHead && reader.lines(inHead))?.state === "live";
}

interface Whereabouts extends Pick<ResolvedAnchor, "path" | "departed" | "arrived"> {
  lines: string[];
  location?: Location;
}

/** Looks in the anchor's own file, and then, if its code has left that, in the others. */
async function search(context: AnchorContext, anchor: Anchor): Promise<Whereabouts> {
  const { reader, fingerprints, renames } = context;
  const { path, text, trail } = await referenceText(context, anchor);
  const lines = text ? reader.lines(text) : [];
  const here = { path, lines, location: locateIn(fingerprints, anchor, text, lines) };
  if (here.location?.state === "live" || !anchor.lines || anchor.lost || !trail) return here;
  const sought = { lines: anchor.lines, quote: anchor.quote, trail, own: text };
  if (!renames.moves.isMissing(reader, sought)) return here;
  const moved = await renames.moves.find(reader, sought);
  if (!moved) return { ...here, departed: true };
  const { line, endLine, state } = moved.location;
  const there: Anchor = {
    ...anchor,
    lines: { line, endLine, version: moved.text.version },
    quote: quoteOf(reader.lines(moved.text), moved.location),
    lost: state === "live" ? undefined : state,
  };
  const arrived = { anchor: there, text: moved.text };
  return { path: moved.path, lines: reader.lines(moved.text), location: moved.location, departed: true, arrived };
}

/** The anchor by which a thread's code is found in the texts of the file that it is in now. */
export function anchorInItsFile(
  fingerprints: FingerprintCache,
  anchor: Anchor,
  arrived: ResolvedAnchor["arrived"],
): Anchor {
  // That version's fingerprint is not stored, so it is brought to hand.
  if (arrived) fingerprints.of(arrived.text.version, arrived.text.text);
  return arrived?.anchor ?? anchor;
}

async function resolve(context: AnchorContext, anchor: Anchor): Promise<ResolvedAnchor> {
  const { reader, fingerprints } = context;
  const { path, lines, location, departed, arrived } = await search(context, anchor);
  const fileIsThere = anchor.absent || anchor.pinned || reader.stat(path) !== undefined;
  const state = location?.state ?? (anchor.lines || anchor.lost || !fileIsThere ? "removed" : "live");
  const leftDiff = anchor.lost === "left-diff" || (await hasLeftDiff(reader, anchor, path));
  const range = location ?? anchor.lines;
  return {
    path,
    range: range && { line: range.line, endLine: range.endLine },
    staleReason: leftDiff ? "left-diff" : state === "live" ? undefined : state,
    now:
      location?.state === "edited" || (location?.state === "live" && location.reformatted)
        ? quoteOf(lines, location)
        : undefined,
    surroundings: location?.state === "live" ? surroundingsOf(lines, location) : undefined,
    committed: await wasCommitted(context, anchorInItsFile(fingerprints, anchor, arrived), path, state === "live"),
    departed,
    arrived,
  };
}

/** An anchor that cannot be placed is stale where it was written, and does not take the other threads with it. */
export function resolveAnchor(context: AnchorContext, anchor: Anchor): Promise<ResolvedAnchor> {
  return resolve(context, anchor).catch((error: unknown) => {
    logFault(error);
    const range = anchor.lines && { line: anchor.lines.line, endLine: anchor.lines.endLine };
    return { path: anchor.path, range, staleReason: "removed", committed: false, failed: true };
  });
}
