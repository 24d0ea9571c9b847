import type { Database } from "bun:sqlite";
import { LruCache } from "../../../shared/lru-cache.ts";
import { splitLines } from "../../../shared/text/lines.ts";
import type { Texts } from "../../files/texts.ts";
import { decodeFingerprint, encodeFingerprint, type Fingerprint, fingerprintOf } from "../anchor/fingerprint.ts";
import { type Match, matchLines } from "../anchor/match.ts";

const MOST_LINES = 500_000;

/** The fingerprints of versions, stored or lately shown, and the matches between them. */
export class FingerprintCache {
  private readonly fingerprints = new LruCache<Fingerprint>(MOST_LINES);
  private readonly matches = new LruCache<Match>(MOST_LINES);

  constructor(
    private readonly db: Database,
    private readonly texts: Texts,
  ) {}

  /** Give the text where it is at hand: the server remembers texts only for a while. */
  of(version: string, text?: string): Fingerprint {
    const known = this.fingerprints.get(version);
    if (known) return known;
    const query = "SELECT lines FROM fingerprints WHERE version = ?";
    const stored = this.db.query<{ lines: Uint8Array }, [string]>(query).get(version);
    const fingerprint = stored
      ? decodeFingerprint(stored.lines)
      : fingerprintOf(splitLines(text ?? this.texts.get(version).text));
    return this.fingerprints.set(version, fingerprint, fingerprint.hashes.length + 1);
  }

  match(from: string, to: string, toText?: string): Match {
    const key = `${from} ${to}`;
    const match = this.matches.get(key) ?? matchLines(this.of(from), this.of(to, toText));
    return this.matches.set(key, match, match.forward.length + match.backward.length);
  }

  store(version: string, text: string): void {
    if (this.db.query("SELECT 1 FROM fingerprints WHERE version = ?").get(version)) return;
    this.db.run("INSERT INTO fingerprints VALUES (?, ?)", [version, encodeFingerprint(this.of(version, text))]);
  }
}
