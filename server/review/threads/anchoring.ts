import { Failure, nothingIfGone } from "../../../shared/errors.ts";
import type { Imported, Place } from "../../../shared/protocol/index.ts";
import { endsInWorkingTree, otherSide, pullOf, versionOf } from "../../../shared/sides.ts";
import { type Lines, plural } from "../../../shared/text/lines.ts";
import type { VersionedText } from "../../files/texts.ts";
import { locate } from "../anchor/locate.ts";
import { matchLines } from "../anchor/match.ts";
import { findQuote, quotable } from "../anchor/quote.ts";
import { type Anchor, quoteOf } from "./anchor.ts";
import { type CachedReader, WORKTREE } from "./cached-reader.ts";
import type { FingerprintCache } from "./fingerprint-cache.ts";
import type { RenameTracker } from "./rename-tracker.ts";

export interface TakenAnchor {
  anchor: Anchor;
  /** Stores what the anchor refers to. Call it in the transaction that stores the anchor. */
  save(): void;
}

interface Code {
  text: VersionedText;
  range: Lines;
}

/** A comment on a diff block is anchored to the block's changed lines, on the side that has some. */
async function blockAsLines(reader: CachedReader, place: Place, index: number): Promise<Place> {
  const { scope, path, ignoreWhitespace, stamp } = place;
  const request = { scope, path, ignoreWhitespace, live: true, force: true };
  const diff = await reader.once(`blocks ${JSON.stringify(request)}`, () => reader.diffs.file(request));
  const otherText = place.version && ![diff.oldVersion, diff.newVersion].includes(place.version);
  if (otherText || (stamp && stamp !== diff.stamp)) {
    throw new Failure("conflict", `${path} has changed since that diff block was shown; choose the block again`);
  }
  const block = diff.blocks[index - 1];
  if (!block) {
    throw new Failure(
      "invalid",
      `${path} has ${plural(diff.blocks.length, "diff block")}, so there is no block ${index}`,
    );
  }
  const changed = {
    new: block.lines.flatMap((line) => (line.kind === "added" ? (line.newLine ?? []) : [])),
    old: block.lines.flatMap((line) => (line.kind === "removed" ? (line.oldLine ?? []) : [])),
  };
  const side = changed[place.side].length > 0 ? place.side : otherSide(place.side);
  return { ...place, side, version: versionOf(diff, side), line: changed[side][0], endLine: changed[side].at(-1) };
}

/** A renamed file goes by its new name, on either side. */
async function nameInScope(reader: CachedReader, { scope, path }: Place): Promise<string> {
  const files = await reader.files(scope);
  if (files.has(path) || reader.stat(path)?.isDirectory() === false) return path;
  const renamed = [...files.values()].find((file) => file.oldPath === path);
  if (renamed) return renamed.path;
  if (!reader.stat(path) && !endsInWorkingTree(scope) && (await reader.side(scope, path, "new"))) return path;
  throw new Failure("not-found", `${path} is not a file in this worktree; check the path`);
}

function textOf(reader: CachedReader, { scope, path, side }: Place): Promise<VersionedText | undefined> {
  return side === "new" && endsInWorkingTree(scope) ? reader.working(path) : reader.side(scope, path, side);
}

async function codeAt(reader: CachedReader, place: Place, line: number): Promise<Code> {
  const { path, side, version, endLine = line } = place;
  if (endLine < line) throw new Failure("invalid", `the range ${line}-${endLine} ends before it starts; turn it round`);
  // Read in any case: after a restart, that is how the server comes to know the version again.
  const current = await textOf(reader, place);
  const text = version && version !== current?.version ? reader.diffs.texts.get(version) : current;
  if (!text) {
    const fix = side === "new" && !reader.stat(path) ? "the old side" : "the whole file";
    throw new Failure("invalid", `${path} has no text on the ${side} side; comment on ${fix} instead`);
  }
  const count = reader.lines(text).length;
  if (endLine > count) {
    const has = `${plural(count, "line")}${side === "old" ? " on the old side" : ""}`;
    throw new Failure("invalid", `line ${endLine} is past the end of ${path}, which has ${has}`);
  }
  return { text, range: { line, endLine } };
}

/** Turns places into anchors. */
export class Anchoring {
  constructor(
    private readonly fingerprints: FingerprintCache,
    private readonly renames: RenameTracker,
  ) {}

  async take(reader: CachedReader, given: Place): Promise<TakenAnchor> {
    if (given.line === undefined && given.endLine !== undefined) {
      throw new Failure("invalid", "a range needs its first line; give `line` with `endLine`");
    }
    let place = { ...given, path: await nameInScope(reader, given) };
    if (place.block && !place.line) place = await blockAsLines(reader, place, place.block);
    return this.anchorOn(reader, place, place.line ? await codeAt(reader, place, place.line) : undefined);
  }

  /** An exported comment goes on its quoted code, wherever that is now. Without the code it comes in stale. */
  async takeImported(reader: CachedReader, comment: Imported): Promise<TakenAnchor> {
    const { quote, line, surroundings, stale, staleReason } = comment;
    if (!quote) return this.take(reader, comment);
    const scope = (await reader.files(comment.scope).catch(nothingIfGone)) ? comment.scope : WORKTREE;
    const place = { ...comment, scope };
    const inWorkingTree = place.side === "new" && !place.pinned;
    const text = await (inWorkingTree ? reader.working(place.path) : textOf(reader, place));
    const lines = text ? reader.lines(text) : [];
    if (text && line && quote.length > 0 && (!stale || surroundings)) {
      const shortened = reader.once(`quotable ${text.version}`, () => lines.map(quotable));
      // A live comment whose code was reformatted was exported with both wordings.
      const range = findQuote(shortened, { quote: (!stale && comment.now) || quote, line, surroundings });
      if (range) return this.anchorOn(reader, place, { text, range });
    }
    const near = Math.min(line ?? 0, lines.length);
    const range = { line: near, endLine: Math.max(near, Math.min(comment.endLine ?? near, lines.length)) };
    const taken = await this.anchorOn(reader, place, text && near > 0 ? { text, range } : undefined);
    if (quote.length === 0 && !(stale && taken.anchor.absent)) return taken;
    const replaced = staleReason === "edited" && Bun.deepEquals(comment.now, taken.anchor.quote);
    const lost = replaced ? "edited" : staleReason === "left-diff" ? staleReason : "removed";
    return { ...taken, anchor: { ...taken.anchor, quote: quote.map(quotable), lost } };
  }

  /** A pull request's thread is about committed code, so no commit can take its file out of a diff. */
  async takePulled(reader: CachedReader, place: Place, code?: Code): Promise<TakenAnchor> {
    const taken = await this.anchorOn(reader, place, code);
    return { ...taken, anchor: { ...taken.anchor, outside: true } };
  }

  private async anchorOn(reader: CachedReader, place: Place, code?: Code): Promise<TakenAnchor> {
    const { path, side, block } = place;
    const scope = await reader.once(`pinned ${JSON.stringify(place.scope)}`, () =>
      reader.diffs.scopes.pin(place.scope),
    );
    const trail = await reader.once(`start ${path}`, () => this.renames.start(reader, path));
    const anchor: Anchor = {
      path,
      side,
      block,
      scope,
      head: reader.position.head,
      blob: await reader.worktree.blobInHead(path),
      clean: !(await reader.files(WORKTREE)).has(path),
      trail: trail.id,
      lines: code && { ...code.range, version: code.text.version },
      quote: code ? quoteOf(reader.lines(code.text), code.range) : [],
      outside: !(await reader.files(place.scope)).has(path),
      absent: reader.stat(path) ? undefined : true,
    };
    if (pullOf(scope)) anchor.pinned = side === "new" || undefined;
    else if (side === "new" && !endsInWorkingTree(scope)) {
      if (code ? !(await this.isInWorkingTree(reader, path, code)) : anchor.absent) anchor.pinned = true;
    }
    const save = (): void => {
      trail.save();
      if (code) this.fingerprints.store(code.text.version, code.text.text);
    };
    return { anchor, save };
  }

  private async isInWorkingTree(reader: CachedReader, path: string, { text, range }: Code): Promise<boolean> {
    const working = await reader.working(path);
    if (!working) return false;
    const match = reader.once(`match ${text.version} ${working.version}`, () =>
      matchLines(this.fingerprints.of(text.version, text.text), this.fingerprints.of(working.version, working.text)),
    );
    return locate(match, range).state === "live";
  }
}
