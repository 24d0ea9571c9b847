// One side of a comparison: a folder, a single file, or nothing.
import { createReadStream } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { codeOf, Failure } from "../../../shared/errors.ts";
import { LIMITS } from "../../../shared/limits.ts";
import type { StoredFile } from "../../files/content.ts";
import type { Disk, DiskFile } from "../../files/disk.ts";
import { contentId, readFromDisk, readStart, statFile, statOf } from "../../files/disk.ts";

export const NO_FILE = "/dev/null";

/** A repository's own records are nobody's work. */
export const isRepositoryFolder = (name: string): boolean => [".git", ".jj"].includes(name.toLowerCase());

/** Of a file that is too large to hold in memory. Nothing if it cannot be read. */
async function streamedId(file: string): Promise<string | undefined> {
  const hasher = new Bun.CryptoHasher("sha1");
  try {
    for await (const chunk of createReadStream(file)) hasher.update(chunk);
    return hasher.digest("hex");
  } catch {
    return undefined;
  }
}

export class Side {
  /** As the last scan found them, by their paths in the review. */
  files = new Map<string, DiskFile>();
  /** What the last scan could not read, each with the reason. */
  skipped = new Map<string, string>();
  private readonly disk: Disk;

  /** `onlyPath` is the path in the review of a side that is one file. */
  constructor(
    readonly location: string,
    private readonly onlyPath: string | undefined,
    objectId: Disk["objectId"],
  ) {
    this.disk = { root: onlyPath === undefined ? location : dirname(location), objectId };
  }

  /** The folder that holds its files. */
  get folder(): string {
    return this.disk.root;
  }

  /** Reads only the files that were written since the last scan. */
  async scan(): Promise<void> {
    if (this.location === NO_FILE) return;
    if (!statOf(dirname(this.location), basename(this.location)))
      throw new Failure("not-found", `${this.location} no longer exists; compare two that do`);
    const skipped = new Map<string, string>();
    const files = new Map<string, DiskFile>();
    const names = this.onlyPath === undefined ? await this.walk(skipped) : [basename(this.location)];
    for (const name of names) {
      const path = this.onlyPath ?? name;
      const file = statFile(this.disk, name, undefined, this.files.get(path));
      if (!file) continue;
      if (file.size > LIMITS.messageBytes && (file.id ?? file.stamp) === file.stamp)
        file.id = await streamedId(join(this.folder, name));
      contentId(this.disk, file);
      files.set(path, file);
      // Lets the server answer others during a long scan.
      if (files.size % 200 === 0) await new Promise(setImmediate);
    }
    Object.assign(this, { files, skipped });
  }

  content(path: string): StoredFile | undefined {
    const file = this.files.get(path);
    return file && { mode: file.mode, oid: contentId(this.disk, file) };
  }

  /** Nothing if the file is too large or unreadable, or has been saved since the scan. */
  bytes(file: DiskFile): Buffer | undefined {
    const bytes = readFromDisk(this.folder, file);
    return bytes && this.disk.objectId("blob", bytes) === file.id ? bytes : undefined;
  }

  /** Enough of a file to tell whether it is binary. */
  start(path: string): Buffer | undefined {
    const file = this.files.get(path);
    return file && readStart(this.folder, file.path, LIMITS.binarySniffBytes);
  }

  private async walk(skipped: Map<string, string>): Promise<string[]> {
    const names: string[] = [];
    const folders = [""];
    for (const folder of folders) {
      const entries = await readdir(join(this.folder, folder), { withFileTypes: true }).catch((error: unknown) => {
        if (codeOf(error) !== "ENOENT") skipped.set(folder || ".", "a folder that cannot be read");
        return [];
      });
      for (const entry of entries) {
        if (isRepositoryFolder(entry.name)) continue;
        const path = join(folder, entry.name);
        if (entry.name.includes("\ufffd") && !statOf(this.folder, path)) skipped.set(path, "its name is not UTF-8");
        else if (entry.isDirectory()) folders.push(path);
        else if (entry.isFile() || entry.isSymbolicLink()) names.push(path);
        else skipped.set(path, "not a regular file");
      }
      if (names.length > LIMITS.comparedFiles) {
        const limit = LIMITS.comparedFiles.toLocaleString("en");
        throw new Failure("limit", `${this.location} holds more than ${limit} files; compare smaller folders`);
      }
    }
    return names;
  }
}
