import type { Database } from "bun:sqlite";
import type { Stats } from "node:fs";
import { basename } from "node:path";
import { nothingIfGone } from "../../../shared/errors.ts";
import { LruCache } from "../../../shared/lru-cache.ts";
import type { FileEntry } from "../../../shared/protocol/index.ts";
import type { VersionedText } from "../../files/texts.ts";
import { attempt } from "../../log.ts";
import { weightBetween } from "../anchor/fingerprint.ts";
import { ALIKE, isLookalike, likeness, sharedWeight } from "../anchor/likeness.ts";
import { type Candidate, successorAmong } from "../anchor/successor.ts";
import { type CachedReader, WORKTREE } from "./cached-reader.ts";
import type { FingerprintCache } from "./fingerprint-cache.ts";
import type { MoveTracker } from "./move-tracker.ts";
import { CLOCK_SLACK_MS, isNew, type Trail } from "./trail.ts";

export interface StartedTrail {
  id: string;
  save(): void;
}

const MOST_PAIRS = 200;
const MOST_CANDIDATES = 200;
/** Below this likeness to the text on record, the record is renewed. */
const DRIFTED = 0.9;

/** Survives `mv`. The inode's number alone would not do, as the next new file reuses it. */
function identityOf(stat?: Stats): string | undefined {
  return stat?.birthtimeMs ? `${stat.ino} ${stat.birthtimeMs}` : undefined;
}

/** Follows commented files through renames, also those that git does not know of. */
export class RenameTracker {
  /** One save asks for the same pair several times. */
  private readonly likenesses = new LruCache<number>(MOST_PAIRS);

  constructor(
    private readonly db: Database,
    private readonly fingerprints: FingerprintCache,
    readonly moves: MoveTracker,
  ) {}

  async start(reader: CachedReader, path: string): Promise<StartedTrail> {
    const [files, text] = await Promise.all([reader.files(WORKTREE), reader.working(path)]);
    const listing = reader.once("listing", () => {
      const paths = JSON.stringify([...files.values()].filter(isNew).map((file) => file.path));
      return { id: Bun.hash(paths).toString(36), paths };
    });
    const baseline = await reader.once("baseline", () => this.moves.recordBaseline(reader, path));
    const identity = identityOf(reader.stat(path));
    // Another file may take the name later, with the same text or with none.
    const id = `${identity ?? ""} ${text?.version ?? ""} ${path}`;
    const trail: Trail = {
      origin: path,
      at: path,
      before: files.get(path)?.oldPath,
      head: reader.position.head,
      startedAt: Date.now(),
      listing: listing.id,
      baseline: baseline.id,
      identity,
      version: text?.version,
      seen: text?.version,
    };
    const save = (): void => {
      reader.once(listing, () =>
        this.db.run("INSERT OR IGNORE INTO listings VALUES (?, ?)", [listing.id, listing.paths]),
      );
      reader.once(baseline, baseline.save);
      reader.once(`saved ${id}`, () => this.write(id, trail, text));
    };
    return { id, save };
  }

  lastKnownPath(id: string): string {
    return this.read(id).at;
  }

  /** The trail, with `at` as the file's name now, or its last one if it is gone. */
  follow(reader: CachedReader, id: string): Promise<Trail> {
    return reader.once(`trail ${id}`, async () => {
      const trail = this.read(id);
      const at = await this.find(reader, trail);
      const text = await reader.working(at);
      const drifted =
        text !== undefined &&
        text.text !== "" &&
        this.likeness(trail.seen, text) < DRIFTED &&
        (identityOf(reader.stat(at)) === trail.identity || this.grewFrom(trail.seen, text));
      if (at !== trail.at || (drifted && text.version !== trail.seen)) {
        attempt(() => this.write(id, { ...trail, at, seen: text?.version ?? trail.seen }, text));
      }
      return { ...trail, at };
    });
  }

  private async find(reader: CachedReader, trail: Trail): Promise<string> {
    // The first name comes first: an editor's save may pass through a backup name, and leave the backup there.
    const present = [...new Set([trail.origin, trail.at])].filter((path) => reader.stat(path));
    for (const path of present) {
      if (this.likenessToTrail(trail, await reader.working(path)) >= ALIKE) return path;
    }
    const rewritten = present.at(-1);
    if (rewritten === undefined) return successorAmong(await this.candidates(reader, trail)) ?? trail.at;
    // Another file may have taken the name. Likeness cannot tell that from a rewrite beside a copy.
    const isIt = (path: string): boolean =>
      trail.identity !== undefined && identityOf(reader.stat(path)) === trail.identity;
    if (isIt(rewritten)) return rewritten;
    return (await this.newFiles(reader, trail)).find((file) => isIt(file.path))?.path ?? rewritten;
  }

  /** The files that have appeared since the trail began, committed or not. */
  private async newFiles(reader: CachedReader, trail: Trail): Promise<FileEntry[]> {
    const listed = this.db.query<{ paths: string }, [string]>("SELECT paths FROM listings WHERE id = ?");
    const alreadyNew = reader.once(
      `alreadyNew ${trail.listing}`,
      () => new Set<string>(JSON.parse(listed.get(trail.listing)?.paths ?? "[]")),
    );
    const committed =
      (await reader.committedSince(trail.head)) ??
      (await reader.files({ kind: "commit", revision: "HEAD" }).catch(nothingIfGone));
    const files = [...(await reader.files(WORKTREE)).values(), ...(committed?.values() ?? [])];
    return files.filter((file) => isNew(file) && !alreadyNew.has(file.path));
  }

  private async candidates(reader: CachedReader, trail: Trail): Promise<Candidate[]> {
    const newFiles = await this.newFiles(reader, trail);
    // A set visits what is added to it on the way, which follows a chain of renames.
    const names = new Set([trail.at, trail.origin, trail.before ?? trail.origin]);
    for (const name of names) for (const file of newFiles) if (file.oldPath === name) names.add(file.path);
    const clues = [...new Set([...names, ...newFiles.map((file) => file.path)])].flatMap((path) => {
      const stat = reader.stat(path);
      if (!stat) return [];
      const sameFile = trail.identity !== undefined && identityOf(stat) === trail.identity;
      const older = stat.birthtimeMs > 0 && stat.birthtimeMs < trail.startedAt - CLOCK_SLACK_MS;
      if (older && !sameFile) return [];
      return [{ path, sameFile, paired: names.has(path), sameName: basename(path) === basename(trail.at) }];
    });
    const hinted = clues.filter((clue) => clue.sameFile || clue.paired || clue.sameName);
    const candidates: Candidate[] = [];
    for (const clue of clues.length > MOST_CANDIDATES ? hinted.slice(0, MOST_CANDIDATES) : clues) {
      const text = await reader.working(clue.path);
      const weight = text ? weightBetween(this.fingerprints.of(text.version, text.text)) : 0;
      const isOther = (version?: string): boolean =>
        Boolean(
          text &&
            version &&
            isLookalike({ path: trail.at, print: this.fingerprints.of(version) }, clue.path, reader.lines(text)),
        );
      candidates.push({
        ...clue,
        likeness: this.likenessToTrail(trail, text),
        weight,
        isLookalike: () => isOther(trail.seen),
      });
    }
    return candidates;
  }

  /** A file that has nothing of the old text may have only taken its name, a moment before git reports the rename. */
  private grewFrom(version: string | undefined, text: VersionedText): boolean {
    if (!version) return true;
    const [old, now] = this.fingerprints.pair(version, text.version, text.text);
    return sharedWeight(old, now) >= ALIKE * Math.min(weightBetween(old), weightBetween(now));
  }

  private likenessToTrail(trail: Trail, text?: VersionedText): number {
    return Math.max(this.likeness(trail.version, text), this.likeness(trail.seen, text));
  }

  private likeness(version: string | undefined, text?: VersionedText): number {
    if (!version || !text) return 0;
    if (version === text.version) return 1;
    const key = `${version} ${text.version}`;
    const known = this.likenesses.get(key);
    return known ?? this.likenesses.set(key, likeness(...this.fingerprints.pair(version, text.version, text.text)));
  }

  private read(id: string): Trail {
    const row = this.db.query<{ trail: string }, [string]>("SELECT trail FROM trails WHERE id = ?").get(id);
    if (!row) throw new Error(`no trail is stored for ${id}`);
    return JSON.parse(row.trail);
  }

  private write(id: string, trail: Trail, text?: VersionedText): void {
    if (text) this.fingerprints.store(text.version, text.text);
    this.db.run("INSERT OR REPLACE INTO trails VALUES (?, ?)", [id, JSON.stringify(trail)]);
  }
}
