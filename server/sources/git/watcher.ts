import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { codeOf } from "../../../shared/errors.ts";
import type { FolderWatch, FolderWatches } from "../../../shared/system/folder-watches.ts";
import { folderWatches } from "../../../shared/system/folder-watches.ts";
import { isReachable, statOf } from "../../files/disk.ts";
import { isWithin } from "../../files/names.ts";
import { logFault } from "../../log.ts";

const POLL_MS = 2000;
const FOLDERS_AT_ONCE = 32;

/** An event only says what is worth checking: it may be missed, or nothing may have changed. */
export interface WatchListener {
  /** Without a path, anything may have changed. */
  touched(path?: string): void;
  refsMoved(): void;
  isIgnored(path: string): boolean;
}

/** Listens to each folder of the worktree that is not ignored, and to the repository's own. */
export class Watcher {
  private readonly folders = new Map<string, FolderWatch>();
  private readonly metadataFolders = new Map<string, FolderWatch>();
  /** Submodules and nested repositories, which are not entered. */
  private readonly repositories = new Set<string>();
  private readonly watches: FolderWatches;
  private poll: Timer | undefined;
  private closed = false;

  constructor(
    private readonly root: string,
    readonly listener: WatchListener,
  ) {
    this.watches = folderWatches(root, (error) => this.pollAfter(error));
  }

  /** Watches the folders at and under these paths. Returns those that were not watched before. */
  async watchUnder(paths: string[]): Promise<string[]> {
    const { root } = this;
    const added: string[] = [];
    const waiting = paths.filter(
      (path) => path === "" || (statOf(root, path)?.isDirectory() && isReachable(root, path)),
    );
    const visit = async (folder: string): Promise<void> => {
      if (this.listener.isIgnored(folder)) return;
      if (this.watchFolder(folder)) added.push(folder);
      const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => []);
      if (folder !== "" && entries.some(({ name }) => name === ".git")) return void this.repositories.add(folder);
      this.repositories.delete(folder);
      for (const entry of entries)
        if (entry.isDirectory() && entry.name !== ".git") waiting.push(join(folder, entry.name));
    };
    while (waiting.length > 0 && !this.poll && !this.closed)
      await Promise.all(waiting.splice(-FOLDERS_AT_ONCE).map(visit));
    return added;
  }

  /** Stops watching these folders and those under them. */
  release(paths: Iterable<string>): void {
    const watched = new Set([...paths].filter((path) => this.folders.has(path)));
    if (watched.size === 0) return;
    for (const [folder, watcher] of this.folders) {
      if (!isWithin(folder, watched)) continue;
      watcher.close();
      this.folders.delete(folder);
    }
  }

  close(): void {
    this.closed = true;
    clearInterval(this.poll);
    for (const watcher of [...this.folders.values(), ...this.metadataFolders.values()]) watcher.close();
    this.watches.close();
  }

  private watchFolder(folder: string): boolean {
    if (this.folders.has(folder)) return false;
    const watcher = this.open(join(this.root, folder), (name, renamed) => {
      if (name === ".git" || this.repositories.has(folder)) return this.listener.touched(folder || undefined);
      const path = join(folder, name);
      // A folder made again under the same name needs a new watch.
      if (renamed) this.release([path]);
      this.listener.touched(path);
    });
    if (watcher) this.folders.set(folder, watcher);
    return watcher !== undefined;
  }

  /** Watches a folder of refs, and those under it. */
  async watchRefs(dir: string): Promise<void> {
    this.watchMetadata(dir, (name) => {
      if (statOf(dir, name)?.isDirectory())
        this.watchRefs(join(dir, name)).then(() => this.listener.refsMoved(), logFault);
      else this.unwatchMetadata(join(dir, name));
      this.listener.refsMoved();
    });
    const entries = await readdir(dir, { withFileTypes: true }).catch(() => []);
    for (const entry of entries) if (entry.isDirectory()) await this.watchRefs(join(dir, entry.name));
  }

  /** Watches one of the repository's own folders. Lock files are ignored. */
  watchMetadata(dir: string, onEvent: (name: string) => void): void {
    this.unwatchMetadata(dir);
    const watcher = this.open(dir, (name) => name.endsWith(".lock") || onEvent(name));
    if (watcher) this.metadataFolders.set(dir, watcher);
  }

  private unwatchMetadata(dir: string): void {
    this.metadataFolders.get(dir)?.close();
    this.metadataFolders.delete(dir);
  }

  private open(dir: string, onEvent: (name: string, renamed: boolean) => void): FolderWatch | undefined {
    if (this.closed) return undefined;
    try {
      return this.watches.add(dir, (name, isRename) => (name ? onEvent(name, isRename) : this.listener.touched()));
    } catch (error) {
      this.pollAfter(error);
      return undefined;
    }
  }

  private pollAfter(error: unknown): void {
    if (["ENOENT", "ENOTDIR", "EACCES"].includes(codeOf(error) ?? "") || this.poll) return;
    logFault(error);
    this.poll = setInterval(() => this.listener.touched(), POLL_MS).unref();
  }
}
