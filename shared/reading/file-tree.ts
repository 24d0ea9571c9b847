import type { FileEntry, Stats } from "../protocol/index.ts";

export interface TreeRow {
  /** A folder's ends in a slash. */
  path: string;
  /** The path from the folder above. */
  name: string;
  depth: number;
  /** The file, or all files under the folder. */
  files: FileEntry[];
  kind: "file" | "folder" | "folded";
}

export function statsOf(files: readonly FileEntry[]): Stats {
  const sum = (field: "additions" | "deletions"): number => files.reduce((total, file) => total + file[field], 0);
  return { files: files.length, additions: sum("additions"), deletions: sum("deletions") };
}

/** The folder of `path` that lies directly inside `parent`, or nothing if the file itself does. */
const folderIn = (parent: string, path: string): string => path.slice(0, path.indexOf("/", parent.length) + 1);

/** Files in the stream's order as the rows of a tree. A folder that holds only one thing shares that thing's row. */
export function treeRows(all: readonly FileEntry[], folded: ReadonlySet<string>): TreeRow[] {
  const rows: TreeRow[] = [];
  const add = (siblings: readonly FileEntry[], parent: string, depth: number): void => {
    for (let from = 0, to = 1; from < siblings.length; from = to++) {
      const first = siblings[from]?.path ?? "";
      let folder = folderIn(parent, first);
      while (folder && siblings[to]?.path.startsWith(folder)) to++;
      const files = siblings.slice(from, to);
      while (folder && !folded.has(folder)) {
        const inner = folderIn(folder, first);
        if (!inner || !files.every(({ path }) => path.startsWith(inner))) break;
        folder = inner;
      }
      const kind = folded.has(folder) ? "folded" : files.length > 1 ? "folder" : "file";
      const path = kind === "file" ? first : folder;
      rows.push({ path, name: path.slice(parent.length), depth, files, kind });
      if (kind === "folder") add(files, folder, depth + 1);
    }
  };
  add(all, "", 0);
  return rows;
}

/** The row of a file or a folder, or else of the folded folder that it is in. -1 if there is neither. */
export function treeIndexOf(rows: readonly TreeRow[], wanted: string | undefined): number {
  return rows.findIndex(({ path, kind }) => path === wanted || (kind === "folded" && wanted?.startsWith(path)));
}
