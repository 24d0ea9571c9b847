import type { Database } from "bun:sqlite";
import { LruCache } from "../../../shared/lru-cache.ts";
import { splitLines } from "../../../shared/text/lines.ts";
import type { Texts } from "../../files/texts.ts";
import { attempt } from "../../log.ts";
import {
  decodeFingerprint,
  encodeFingerprint,
  type Fingerprint,
  fingerprintAfter,
  fingerprintLike,
  fingerprintOf,
} from "../anchor/fingerprint.ts";
import { matchLines } from "../anchor/match.ts";
import type { Match } from "../anchor/pairing.ts";
import type { Region } from "../anchor/runs.ts";
import { unchangedStretches } from "../anchor/unchanged.ts";

const MOST_LINES = 1_500_000;
const MOST_PAIRS = 200;

/** The fingerprints of versions, stored or lately shown, and the matches between them. */
export class FingerprintCache {
  private readonly fingerprints = new LruCache<Fingerprint>(MOST_LINES);
  private readonly matches = new LruCache<Match>(MOST_LINES / 2);
  private readonly stretches = new LruCache<Region[]>(MOST_PAIRS);
  private last: { lines: string[]; print: Fingerprint } | undefined;

  constructor(
    private readonly db: Database,
    private readonly texts: Texts,
  ) {}

  /** Give the text where it is at hand: the server remembers texts only for a while. */
  of(version: string, text = this.texts.find(version)?.text): Fingerprint {
    let print = this.fingerprints.get(version) ?? this.stored(version);
    if (!print || (print.literal && text !== undefined)) {
      const fresh = this.take(splitLines(text ?? this.texts.get(version).text));
      // A fingerprint of format 1 is replaced as soon as its text is seen again.
      if (print) attempt(() => this.write(version, fresh));
      print = fresh;
    }
    return this.fingerprints.set(version, print, print.hashes.length + 1);
  }

  /** The fingerprints of two versions, of one kind. */
  pair(from: string, to: string, toText?: string): [Fingerprint, Fingerprint] {
    const [now, old] = [this.of(to, toText), this.of(from)];
    if (old.literal === now.literal) return [old, now];
    const key = `${old.literal} ${to}`;
    const like = this.fingerprints.get(key) ?? fingerprintLike(old, splitLines(toText ?? this.texts.get(to).text));
    return [old, this.fingerprints.set(key, like, like.hashes.length + 1)];
  }

  match(from: string, to: string, toText?: string): Match {
    const key = `${from} ${to}`;
    const match = this.matches.get(key) ?? matchLines(...this.pair(from, to, toText));
    return this.matches.set(key, match, match.forward.length + match.backward.length);
  }

  unchanged(from: string, to: string, toText?: string): Region[] {
    const key = `${from} ${to}`;
    return this.stretches.get(key) ?? this.stretches.set(key, unchangedStretches(...this.pair(from, to, toText)));
  }

  store(version: string, text: string): void {
    if (!this.db.query("SELECT 1 FROM fingerprints WHERE version = ?").get(version))
      this.write(version, this.of(version, text));
  }

  /** The next text is most often the same file after one more save. */
  private take(lines: string[]): Fingerprint {
    const print = this.last ? fingerprintAfter(this.last, lines) : fingerprintOf(lines);
    this.last = { lines, print };
    return print;
  }

  private stored(version: string): Fingerprint | undefined {
    const row = this.db
      .query<{ lines: Uint8Array }, [string]>("SELECT lines FROM fingerprints WHERE version = ?")
      .get(version);
    return row ? decodeFingerprint(row.lines) : undefined;
  }

  private write(version: string, print: Fingerprint): void {
    this.db.run("INSERT OR REPLACE INTO fingerprints VALUES (?, ?)", [version, encodeFingerprint(print)]);
  }
}
