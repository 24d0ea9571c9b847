import { type FSWatcher, watch } from "node:fs";
import { basename, dirname, join } from "node:path";
import { SYSTEM } from "./system.ts";

/** Without a name, anything in the folder may have changed. */
export type FolderListener = (name: string | undefined, isRename: boolean) => void;

export interface FolderWatch {
  close(): void;
}

/** Tells of changes to the entries of single folders. */
export interface FolderWatches {
  /** Throws if the folder cannot be watched. */
  add(folder: string, listener: FolderListener): FolderWatch;
  /** Frees what is left once every watch is closed. */
  close(): void;
}

/** Linux: a recursive watch would enter the folders that git ignores too. */
function eachFolder(onError: (error: unknown) => void): FolderWatches {
  return {
    add: (folder, listener) =>
      watch(folder, { persistent: false }, (kind, name) => listener(name || undefined, kind === "rename")).on(
        "error",
        onError,
      ),
    close: () => {},
  };
}

/** macOS: one watch for the root, and one for each folder outside it. Their events are handed to the folders' listeners. */
class WholeTrees implements FolderWatches {
  private readonly trees = new Map<string, FSWatcher>();
  private readonly byFolder = new Map<string, Set<FolderListener>>();

  constructor(
    private readonly root: string,
    private readonly onError: (error: unknown) => void,
  ) {}

  add(folder: string, listener: FolderListener): FolderWatch {
    const tree = [this.root, ...this.trees.keys()].find((each) => `${folder}/`.startsWith(`${each}/`)) ?? folder;
    if (!this.trees.has(tree)) this.trees.set(tree, this.watchTree(tree));
    const listeners = this.byFolder.get(folder) ?? new Set();
    this.byFolder.set(folder, listeners.add(listener));
    return { close: () => listeners.delete(listener) && listeners.size === 0 && this.byFolder.delete(folder) };
  }

  close(): void {
    for (const watcher of this.trees.values()) watcher.close();
  }

  private watchTree(tree: string): FSWatcher {
    return watch(tree, { recursive: true, persistent: false }, (kind, name) => {
      const folder = name ? dirname(join(tree, name)) : tree;
      for (const listener of [...(this.byFolder.get(folder) ?? [])])
        listener(name ? basename(name) : undefined, kind === "rename");
    }).on("error", this.onError);
  }
}

export function folderWatches(root: string, onError: (error: unknown) => void): FolderWatches {
  return SYSTEM.watchesTrees ? new WholeTrees(root, onError) : eachFolder(onError);
}
