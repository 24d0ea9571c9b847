// Which review a file in an editor belongs to.

import { readFileSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { rootAround, rootFile, worktreesDir } from "./places.ts";
import { realPath } from "./system/system.ts";

/** Resolves symlinks in the part of a path that exists, since an editor may hold a file that is not saved yet. */
export function realPathOf(file: string): string {
  try {
    return realPath(file);
  } catch {
    return file === dirname(file) ? file : join(realPathOf(dirname(file)), basename(file));
  }
}

/** The real path behind a `file:` URI. Nothing for any other. */
export function fileOf(uri: string): string | undefined {
  try {
    return realPathOf(fileURLToPath(uri));
  } catch {
    return undefined;
  }
}

/** Holds the drafts and plans that the server gives an editor to open. */
export function editorDir(stateDir: string): string {
  return join(stateDir, "editor");
}

/** The worktree of a file, or of one of the server's own documents. */
export function rootOfFile(file: string): string | undefined {
  const worktrees = realPathOf(worktreesDir());
  const [key = ".."] = relative(worktrees, file).split(sep);
  try {
    if (key !== "..") return readFileSync(rootFile(join(worktrees, key)), "utf8");
    for (let dir = dirname(file); dir !== dirname(dir); dir = dirname(dir)) {
      const root = rootAround(dir);
      if (root) return root;
    }
  } catch {
    // A folder that cannot be read is in no review.
  }
  return undefined;
}
