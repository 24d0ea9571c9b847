import type { Client } from "../../shared/client/client.ts";
import { Failure, messageOf } from "../../shared/errors.ts";
import { LruCache } from "../../shared/lru-cache.ts";
import type { FileDiff, FileEntry, Result, Scope, Side } from "../../shared/protocol/index.ts";
import { splitLines } from "../../shared/text/lines.ts";

const TEXTS_KEPT = 16;

export type PlacedThread = Result<"thread/placements">[number];

/** One state of a file's diff. It never changes. */
export interface FileContent {
  diff: FileDiff;
  /** Each side's whole text, where the server has it. */
  texts: Partial<Record<Side, string[]>>;
  /** A generated file, whose diff was not asked for. */
  folded?: boolean;
  /** Why there is no diff. */
  error?: string;
}

export interface LoadedFile extends FileContent {
  threads: PlacedThread[];
}

/** Loads files one by one, and keeps those near the screen for as long as they are current. */
export class FileLoader {
  ignoreWhitespace = false;
  /** Generated and very large files that the person asked to see. */
  readonly unfolded = new Set<string>();
  private readonly contents = new Map<string, { key: string; content: Promise<FileContent> }>();
  private readonly placed = new Map<string, { of: FileContent; file: Promise<LoadedFile> }>();
  private readonly texts = new LruCache<string[]>(TEXTS_KEPT);

  constructor(private readonly client: Client) {}

  /** The same object is returned until the file or its threads change. A failure is in its `error`. */
  async load(scope: Scope, entry: FileEntry): Promise<LoadedFile> {
    const { path } = entry;
    const key = this.keyOf(scope, entry);
    if (this.contents.get(path)?.key !== key) this.contents.delete(path);
    const content = await this.contents.getOrInsertComputed(path, () => ({ key, content: this.content(scope, entry) }))
      .content;
    if (content.error) this.contents.delete(path);
    if (this.placed.get(path)?.of !== content) this.placed.delete(path);
    const placed = this.placed.getOrInsertComputed(path, () => ({
      of: content,
      file: this.withThreads(scope, content),
    }));
    return placed.file;
  }

  /** Caches the file that `view/open` returned, so that the first frame needs no second request. */
  keep(scope: Scope, { diff, texts, threads }: NonNullable<Result<"view/open">["first"]>): void {
    for (const { version, text } of texts) this.texts.set(version, splitLines(text));
    const loading = this.withTexts(diff).then((content) => {
      this.placed.set(diff.path, { of: content, file: Promise.resolve({ ...content, threads }) });
      return content;
    });
    this.contents.set(diff.path, { key: this.keyOf(scope, diff), content: loading });
  }

  diff(scope: Scope, path: string): Promise<FileDiff> {
    const { ignoreWhitespace } = this;
    const force = this.unfolded.has(path);
    return this.client.request("review/file", { scope, path, live: true, ignoreWhitespace, force });
  }

  forgetContents(paths: Iterable<string> = this.contents.keys()): void {
    for (const path of paths) this.contents.delete(path);
  }

  forgetThreads(paths: Iterable<string> = this.placed.keys()): void {
    for (const path of paths) this.placed.delete(path);
  }

  keepOnly(paths: ReadonlySet<string>): void {
    this.forgetContents(this.contents.keys().filter((path) => !paths.has(path)));
    this.forgetThreads(this.placed.keys().filter((path) => !paths.has(path)));
  }

  private keyOf(scope: Scope, { path, stamp, viewed = false }: FileEntry): string {
    return JSON.stringify([scope, stamp, viewed, this.ignoreWhitespace, this.unfolded.has(path)]);
  }

  private async content(scope: Scope, entry: FileEntry): Promise<FileContent> {
    const empty = { diff: { ...entry, blocks: [] }, texts: {} };
    if (entry.generated && !this.unfolded.has(entry.path)) return { ...empty, folded: true };
    try {
      return await this.withTexts(await this.diff(scope, entry.path));
    } catch (error) {
      const isElsewhere = entry.status === "unchanged" && error instanceof Failure && error.kind === "not-found";
      return { ...empty, error: isElsewhere ? "This scope does not have the file." : messageOf(error) };
    }
  }

  private async withTexts(diff: FileDiff): Promise<FileContent> {
    if (diff.tooLarge) return { diff, texts: {} };
    const [old, now] = await Promise.all([this.text(diff.oldVersion), this.text(diff.newVersion)]);
    return { diff, texts: { old, new: now } };
  }

  /** Without a whole text, such as one over the message limit, the diff blocks still show. */
  private async text(version: string | undefined): Promise<string[] | undefined> {
    if (version === undefined) return undefined;
    const kept = this.texts.get(version);
    if (kept) return kept;
    const found = await this.client.request("text/get", { version }).catch(() => undefined);
    return found && this.texts.set(version, splitLines(found.text));
  }

  private async withThreads(scope: Scope, content: FileContent): Promise<LoadedFile> {
    const { path, oldPath, oldVersion, newVersion } = content.diff;
    try {
      const threads = await this.client.request("thread/placements", { scope, path, oldPath, oldVersion, newVersion });
      return { ...content, threads };
    } catch (error) {
      // A server that has restarted no longer knows these versions: the next load names them again.
      this.contents.delete(path);
      this.placed.delete(path);
      return { ...content, threads: [], error: content.error ?? `Comments did not load: ${messageOf(error)}` };
    }
  }
}
