import type { Database } from "bun:sqlite";
import { nothingIfGone } from "../../../shared/errors.ts";
import { LruCache } from "../../../shared/lru-cache.ts";
import type { FileEntry, Scope } from "../../../shared/protocol/index.ts";
import type { Lines } from "../../../shared/text/lines.ts";
import type { VersionedText } from "../../files/texts.ts";
import { type Fingerprint, fingerprintOf } from "../anchor/fingerprint.ts";
import { isLookalike } from "../anchor/likeness.ts";
import { type Arrival, clearestOf, Departure, type Destination } from "../anchor/moves.ts";
import { emptyMatch } from "../anchor/pairing.ts";
import { type CachedReader, stampOf, WORKTREE } from "./cached-reader.ts";
import type { FingerprintCache } from "./fingerprint-cache.ts";
import { CLOCK_SLACK_MS, isNew, type Trail } from "./trail.ts";

/** Of the other changed files, so many and so much is read when a comment is written. */
const MOST_RECORDED = 100;
const MOST_RECORDED_BYTES = 1024 * 1024;
const MOST_SEARCHED = 200;
const MOST_CACHED_LINES = 500_000;
const NOTHING = fingerprintOf([]);

/** The versions of the changed files when a comment was written. Null for a file that was not read. */
type Baseline = Record<string, string | null>;

export interface Moved extends Arrival {
  path: string;
  text: VersionedText;
}

/** The commented code, and its own file's text now. */
export interface Sought {
  lines: Lines & { version: string };
  quote: string[];
  trail: Trail;
  own?: VersionedText;
}

/** Code mostly moves to a file nearby. */
function nearestFirst(paths: Iterable<string>, origin: string): string[] {
  const common = (path: string): number => {
    let length = 0;
    while (length < path.length && path[length] === origin[length]) length++;
    return length;
  };
  return [...paths]
    .map((path) => ({ path, near: common(path) }))
    .sort((a, b) => b.near - a.near)
    .map(({ path }) => path);
}

/** Follows commented code into another file. */
export class MoveTracker {
  private readonly destinations = new LruCache<{ found?: Destination }>(MOST_CACHED_LINES);

  constructor(
    private readonly db: Database,
    private readonly fingerprints: FingerprintCache,
  ) {}

  /** Notes what the changed files hold, so that a twin which is there already is never taken for moved code. */
  async recordBaseline(reader: CachedReader, origin: string): Promise<{ id: string; save(): void }> {
    const baseline: Baseline = Object.create(null);
    const texts: VersionedText[] = [];
    let room = MOST_RECORDED_BYTES;
    for (const path of nearestFirst((await reader.files(WORKTREE)).keys(), origin)) {
      const size = texts.length < MOST_RECORDED ? reader.stat(path)?.size : undefined;
      const text = size !== undefined && size <= room ? await reader.working(path).catch(() => undefined) : undefined;
      baseline[path] = text?.version ?? null;
      if (!text) continue;
      texts.push(text);
      room -= text.text.length;
    }
    const json = JSON.stringify(baseline);
    const id = Bun.hash(json).toString(36);
    const save = (): void => {
      this.db.run("INSERT OR IGNORE INTO baselines VALUES (?, ?)", [id, json]);
      for (const { version, text } of texts) this.fingerprints.store(version, text);
    };
    return { id, save };
  }

  /** Whether the code has left its file in a piece that could turn up in another. */
  isMissing(reader: CachedReader, sought: Sought): boolean {
    const canTell = sought.trail.baseline !== undefined && !this.fingerprints.of(sought.lines.version).literal;
    return canTell && this.departure(reader, sought).includes(sought.lines);
  }

  async find(reader: CachedReader, sought: Sought): Promise<Moved | undefined> {
    const { lines, quote, trail, own } = sought;
    const key = `${lines.version} ${own?.version} ${trail.startedAt} ${trail.at}`;
    const arrivals: Moved[] = [];
    for (const [path, found] of await reader.once(`destinations ${key}`, () => this.search(reader, sought, key))) {
      const text = await reader.working(path);
      const arrival =
        text && this.departure(reader, sought).arrival(lines, found, { quote, lines: reader.lines(text) });
      if (text && arrival) arrivals.push({ ...arrival, path, text });
    }
    return clearestOf(arrivals);
  }

  private departure(reader: CachedReader, { lines: { version }, own }: Sought): Departure {
    return reader.once(`departure ${version} ${own?.version}`, () => {
      const { fingerprints } = this;
      return new Departure(
        own ? fingerprints.match(version, own.version, own.text) : emptyMatch(fingerprints.of(version), NOTHING),
      );
    });
  }

  /** The files that were written since the comment, and have some of what left its file. */
  private async search(reader: CachedReader, sought: Sought, key: string): Promise<Map<string, Destination>> {
    const { trail } = sought;
    const changed = new Set([
      ...(await reader.files(WORKTREE)).keys(),
      ...((await reader.committedSince(trail.head))?.keys() ?? []),
    ]);
    const written = [...changed].filter(
      (path) => path !== trail.at && (reader.stat(path)?.ctimeMs ?? 0) >= trail.startedAt - CLOCK_SLACK_MS,
    );
    const destinations = new Map<string, Destination>();
    for (const path of nearestFirst(written, trail.at).slice(0, MOST_SEARCHED)) {
      const name = `${key} ${stampOf(reader.stat(path))} ${path}`;
      const { found } = this.destinations.get(name) ?? { found: await this.examine(reader, sought, path) };
      this.destinations.set(name, { found }, found ? found.match.forward.length + found.match.backward.length : 20);
      if (found) destinations.set(path, found);
    }
    return destinations;
  }

  private async examine(reader: CachedReader, sought: Sought, path: string): Promise<Destination | undefined> {
    const { trail, lines, own } = sought;
    const text = await reader.working(path).catch(() => undefined);
    if (!text) return undefined;
    const now = this.fingerprints.of(text.version, text.text);
    const found = await this.departure(reader, sought).destination(now, () => this.before(reader, trail, path));
    if (!found || own) return found;
    return isLookalike({ path: trail.at, print: this.fingerprints.of(lines.version) }, path, reader.lines(text))
      ? undefined
      : found;
  }

  /** What a file held when the trail began. Nothing if that is not known. */
  private async before(reader: CachedReader, trail: Trail, path: string): Promise<Fingerprint | undefined> {
    const committed = await reader.committedSince(trail.head);
    const entry: FileEntry | undefined = committed?.get(path) ?? (await reader.files(WORKTREE)).get(path);
    const former =
      entry?.oldPath && ![trail.origin, trail.at, trail.before].includes(entry.oldPath) ? entry.oldPath : undefined;
    const baseline = reader.once(`baseline ${trail.baseline}`, () => this.read(trail.baseline));
    const version = baseline.get(baseline.has(path) ? path : (former ?? path));
    if (version !== undefined) return version === null ? undefined : this.fingerprints.of(version);
    if (entry && isNew(entry) && !former) {
      const born = reader.stat(path)?.birthtimeMs ?? 0;
      return born > 0 && born < trail.startedAt - CLOCK_SLACK_MS ? undefined : NOTHING;
    }
    if (!committed) return undefined;
    const since: Scope = { kind: "commit", revision: `${trail.head}..${reader.position.head}` };
    const text = await reader.side(committed.has(path) ? since : WORKTREE, path, "old").catch(nothingIfGone);
    return text && this.fingerprints.of(text.version, text.text);
  }

  private read(id = ""): Map<string, string | null> {
    const row = this.db.query<{ versions: string }, [string]>("SELECT versions FROM baselines WHERE id = ?").get(id);
    if (!row) throw new Error(`no baseline is stored for ${id}`);
    return new Map(Object.entries<string | null>(JSON.parse(row.versions)));
  }
}
