import { Failure } from "../../shared/errors.ts";
import { LruCache } from "../../shared/lru-cache.ts";

/** An immutable text, named by its content hash. */
export interface VersionedText {
  version: string;
  text: string;
}

const MOST_CHARACTERS = 32 * 1024 * 1024;
/** Every save makes a text, so their number is bounded as well as their size. */
const MOST_TEXTS = 1024;

export function versioned(text: string): VersionedText {
  return { version: Bun.CryptoHasher.hash("sha256", text, "hex").slice(0, 32), text };
}

/** The texts that clients were shown lately. */
export class Texts {
  private readonly recent = new LruCache<VersionedText>(MOST_CHARACTERS);

  put(text: string): VersionedText {
    return this.keep(versioned(text));
  }

  keep(text: VersionedText): VersionedText {
    return this.recent.set(text.version, text, Math.max(text.text.length, MOST_CHARACTERS / MOST_TEXTS));
  }

  find(version: string): VersionedText | undefined {
    return this.recent.get(version);
  }

  get(version: string): VersionedText {
    const found = this.find(version);
    if (!found)
      throw new Failure("not-found", "the server no longer has that version of the file; reload and try again");
    return found;
  }
}
