import { Failure } from "../../../shared/errors.ts";

/** An immutable text, named by its content hash. */
export interface VersionedText {
  version: string;
  text: string;
}

const MOST_CHARACTERS = 32 * 1024 * 1024;

/** The texts that clients were shown lately. */
export class Texts {
  private readonly recent = new Map<string, string>();
  private characters = 0;

  put(text: string): VersionedText {
    const version = Bun.CryptoHasher.hash("sha256", text, "hex").slice(0, 32);
    if (!this.recent.delete(version)) this.characters += text.length;
    this.recent.set(version, text);
    for (const [oldest, oldestText] of this.recent) {
      if (this.characters <= MOST_CHARACTERS || oldest === version) break;
      this.recent.delete(oldest);
      this.characters -= oldestText.length;
    }
    return { version, text };
  }

  find(version: string): VersionedText | undefined {
    const text = this.recent.get(version);
    if (text === undefined) return undefined;
    this.recent.delete(version);
    this.recent.set(version, text);
    return { version, text };
  }

  get(version: string): VersionedText {
    const found = this.find(version);
    if (!found)
      throw new Failure("not-found", "the server no longer has that version of the file; reload and try again");
    return found;
  }
}
