import type { Database } from "bun:sqlite";
import type { Stats } from "node:fs";
import { basename } from "node:path";
import { nothingIfGone } from "../../../shared/errors.ts";
import type { FileEntry } from "../../../shared/protocol/index.ts";
import { attempt } from "../../log.ts";
import { likeness } from "../anchor/fingerprint.ts";
import { ALIKE, type Candidate, successorAmong } from "../anchor/successor.ts";
import type { VersionedText } from "../diff/texts.ts";
import type { Prints } from "./prints.ts";
import { type Reading, WORKTREE } from "./reading.ts";

/** What is known of a commented file, by which it is recognised under another name. */
interface Trail {
  /** Its name when it was commented, and where it was seen last. */
  origin: string;
  at: string;
  /** Its name in HEAD at the time, if that was another. */
  before?: string;
  head?: string;
  startedAt: number;
  /** Names the list of the new files that stood beside it, and so are not it. */
  listing: string;
  identity?: string;
  /** Its text when it was commented, and more or less its latest. */
  version?: string;
  seen?: string;
}

export interface StartedTrail {
  id: string;
  save(): void;
}

const MOST_CANDIDATES = 200;
/** Below this likeness to the text on record, the record is renewed. */
const DRIFTED = 0.9;
/** File times come from a coarser clock than ours. */
const CLOCK_SLACK_MS = 50;

const isNew = (file: FileEntry): boolean => ["added", "untracked", "renamed"].includes(file.status);

/** Survives `mv`. The inode's number alone would not do, as the next new file reuses it. */
function identityOf(stat?: Stats): string | undefined {
  return stat?.birthtimeMs ? `${stat.ino} ${stat.birthtimeMs}` : undefined;
}

/** Follows commented files through renames, also those that git does not know of. */
export class Trails {
  constructor(
    private readonly db: Database,
    private readonly prints: Prints,
  ) {}

  async start(reading: Reading, path: string): Promise<StartedTrail> {
    const [files, text] = await Promise.all([reading.files(WORKTREE), reading.working(path)]);
    const listing = reading.once("listing", () => {
      const paths = JSON.stringify([...files.values()].filter(isNew).map((file) => file.path));
      return { id: Bun.hash(paths).toString(36), paths };
    });
    const identity = identityOf(reading.stat(path));
    // Another file may take the name later, with the same text or with none.
    const id = `${identity ?? ""} ${text?.version ?? ""} ${path}`;
    const trail: Trail = {
      origin: path,
      at: path,
      before: files.get(path)?.oldPath,
      head: reading.position.head,
      startedAt: Date.now(),
      listing: listing.id,
      identity,
      version: text?.version,
      seen: text?.version,
    };
    const save = (): void => {
      reading.once(listing, () =>
        this.db.run("INSERT OR IGNORE INTO listings VALUES (?, ?)", [listing.id, listing.paths]),
      );
      reading.once(`saved ${id}`, () => this.write(id, trail, text));
    };
    return { id, save };
  }

  lastKnownPath(id: string): string {
    return this.read(id).at;
  }

  /** The file's name now, or its last one if it is gone. */
  follow(reading: Reading, id: string): Promise<string> {
    return reading.once(`trail ${id}`, async () => {
      const trail = this.read(id);
      const at = await this.find(reading, trail);
      const text = await reading.working(at);
      const drifted = text !== undefined && text.text !== "" && this.likeness(trail.seen, text) < DRIFTED;
      if (at !== trail.at || (drifted && text.version !== trail.seen)) {
        attempt(() => this.write(id, { ...trail, at, seen: text?.version ?? trail.seen }, text));
      }
      return at;
    });
  }

  private async find(reading: Reading, trail: Trail): Promise<string> {
    // The first name comes first: an editor's save may pass through a backup name, and leave the backup there.
    const present = [...new Set([trail.origin, trail.at])].filter((path) => reading.stat(path));
    for (const path of present) {
      if (this.likenessToTrail(trail, await reading.working(path)) >= ALIKE) return path;
    }
    const rewritten = present.at(-1);
    if (rewritten === undefined) return successorAmong(await this.candidates(reading, trail)) ?? trail.at;
    // Another file may have taken the name. Likeness cannot tell that from a rewrite beside a copy.
    const isIt = (path: string): boolean =>
      trail.identity !== undefined && identityOf(reading.stat(path)) === trail.identity;
    if (isIt(rewritten)) return rewritten;
    return (await this.newcomers(reading, trail)).find((file) => isIt(file.path))?.path ?? rewritten;
  }

  /** The files that have appeared since the trail began, committed or not. */
  private async newcomers(reading: Reading, trail: Trail): Promise<FileEntry[]> {
    const listed = this.db.query<{ paths: string }, [string]>("SELECT paths FROM listings WHERE id = ?");
    const bystanders = reading.once(
      `bystanders ${trail.listing}`,
      () => new Set<string>(JSON.parse(listed.get(trail.listing)?.paths ?? "[]")),
    );
    const committed =
      (await reading.committedSince(trail.head)) ??
      (await reading.files({ kind: "commit", revision: "HEAD" }).catch(nothingIfGone));
    const files = [...(await reading.files(WORKTREE)).values(), ...(committed?.values() ?? [])];
    return files.filter((file) => isNew(file) && !bystanders.has(file.path));
  }

  private async candidates(reading: Reading, trail: Trail): Promise<Candidate[]> {
    const newcomers = await this.newcomers(reading, trail);
    // A set visits what is added to it on the way, which follows a chain of renames.
    const names = new Set([trail.at, trail.origin, trail.before ?? trail.origin]);
    for (const name of names) for (const file of newcomers) if (file.oldPath === name) names.add(file.path);
    const clues = [...new Set([...names, ...newcomers.map((file) => file.path)])].flatMap((path) => {
      const stat = reading.stat(path);
      if (!stat) return [];
      const sameFile = trail.identity !== undefined && identityOf(stat) === trail.identity;
      const older = stat.birthtimeMs > 0 && stat.birthtimeMs < trail.startedAt - CLOCK_SLACK_MS;
      if (older && !sameFile) return [];
      return [{ path, sameFile, paired: names.has(path), sameName: basename(path) === basename(trail.at) }];
    });
    const hinted = clues.filter((clue) => clue.sameFile || clue.paired || clue.sameName);
    const candidates: Candidate[] = [];
    for (const clue of clues.length > MOST_CANDIDATES ? hinted.slice(0, MOST_CANDIDATES) : clues) {
      const text = await reading.working(clue.path);
      const weight = text ? this.prints.of(text.version, text.text).weights.reduce((sum, one) => sum + one, 0) : 0;
      candidates.push({ ...clue, likeness: this.likenessToTrail(trail, text), weight });
    }
    return candidates;
  }

  private likenessToTrail(trail: Trail, text?: VersionedText): number {
    return Math.max(this.likeness(trail.version, text), this.likeness(trail.seen, text));
  }

  private likeness(version: string | undefined, text?: VersionedText): number {
    if (!version || !text) return 0;
    return version === text.version ? 1 : likeness(this.prints.of(version), this.prints.of(text.version, text.text));
  }

  private read(id: string): Trail {
    const row = this.db.query<{ trail: string }, [string]>("SELECT trail FROM trails WHERE id = ?").get(id);
    if (!row) throw new Error(`no trail is stored for ${id}`);
    return JSON.parse(row.trail);
  }

  private write(id: string, trail: Trail, text?: VersionedText): void {
    if (text) this.prints.store(text.version, text.text);
    this.db.run("INSERT OR REPLACE INTO trails VALUES (?, ?)", [id, JSON.stringify(trail)]);
  }
}
