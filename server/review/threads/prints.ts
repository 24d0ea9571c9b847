import type { Database } from "bun:sqlite";
import { splitLines } from "../../../shared/text/lines.ts";
import { decodeFingerprint, encodeFingerprint, type Fingerprint, fingerprintOf } from "../anchor/fingerprint.ts";
import { type Match, matchLines } from "../anchor/match.ts";
import type { Texts } from "../diff/texts.ts";

const MOST_LINES = 500_000;

/** Remembers the latest results, up to a total number of lines. */
class Recent<T> {
  private readonly values = new Map<string, T>();
  private lines = 0;

  constructor(private readonly linesOf: (value: T) => number) {}

  get(key: string, make: () => T): T {
    const value = this.values.get(key) ?? make();
    if (!this.values.delete(key)) this.lines += this.linesOf(value) + 1;
    this.values.set(key, value);
    for (const [oldest, oldestValue] of this.values) {
      if (this.lines <= MOST_LINES || oldest === key) break;
      this.values.delete(oldest);
      this.lines -= this.linesOf(oldestValue) + 1;
    }
    return value;
  }
}

/** The fingerprints of versions, stored or lately shown, and the matches between them. */
export class Prints {
  private readonly prints = new Recent<Fingerprint>((print) => print.hashes.length);
  private readonly matches = new Recent<Match>((match) => match.forward.length + match.backward.length);

  constructor(
    private readonly db: Database,
    private readonly texts: Texts,
  ) {}

  /** Give the text where it is at hand: the server remembers texts only for a while. */
  of(version: string, text?: string): Fingerprint {
    return this.prints.get(version, () => {
      const query = "SELECT lines FROM fingerprints WHERE version = ?";
      const stored = this.db.query<{ lines: Uint8Array }, [string]>(query).get(version);
      return stored ? decodeFingerprint(stored.lines) : fingerprintOf(splitLines(text ?? this.texts.get(version).text));
    });
  }

  match(from: string, to: string, toText?: string): Match {
    return this.matches.get(`${from} ${to}`, () => matchLines(this.of(from), this.of(to, toText)));
  }

  store(version: string, text: string): void {
    if (this.db.query("SELECT 1 FROM fingerprints WHERE version = ?").get(version)) return;
    this.db.run("INSERT INTO fingerprints VALUES (?, ?)", [version, encodeFingerprint(this.of(version, text))]);
  }
}
