import type { FileEntry } from "../protocol/index.ts";
import { searchPattern } from "../text/search.ts";

type PathTest = (path: string) => boolean;

/** A word is a part of a path. With a `*` it is a pattern for the whole path, or for its end from any folder on. */
function wordTest(word: string): PathTest {
  if (word.includes("*")) {
    const literal = word.replace(/[^\w*/]/g, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`);
    const glob = new RegExp(`(^|/)${literal.replace(/\*\*+\/?|\*/g, (stars) => (stars === "*" ? "[^/]*" : ".*"))}$`);
    return (path) => glob.test(path);
  }
  const pattern = searchPattern(word);
  return (path) => path.search(pattern) >= 0;
}

/** A path passes if it fits one of the plain words, and none of those that start with `!`. */
function pathTest(words: string): PathTest {
  const all = words.split(/\s+/).filter((word) => word && word !== "!");
  const wanted = all.filter((word) => word[0] !== "!").map(wordTest);
  const unwanted = all.filter((word) => word[0] === "!").map((word) => wordTest(word.slice(1)));
  return (path) => (!wanted.length || wanted.some((fits) => fits(path))) && !unwanted.some((fits) => fits(path));
}

/** Which files the person has left out of this view. */
export class Narrowing {
  words = "";
  onlyUnviewed = false;
  onlyWithThreads = false;
  /** Each ends in a slash. */
  readonly foldedFolders = new Set<string>();

  /** The filters that are on, in words. */
  get labels(): string[] {
    const labels = [this.words, this.onlyUnviewed && "unviewed", this.onlyWithThreads && "with threads"];
    return labels.filter((label): label is string => Boolean(label));
  }

  /** The files that pass the filters. `kept` passes whatever they say. */
  filter(files: FileEntry[], commented: ReadonlySet<string | undefined>, kept?: string): FileEntry[] {
    if (!this.labels.length) return files;
    const fits = pathTest(this.words);
    return files.filter(
      ({ path, viewed }) =>
        path === kept ||
        (fits(path) && !(this.onlyUnviewed && viewed) && (!this.onlyWithThreads || commented.has(path))),
    );
  }

  isFolded(path: string): boolean {
    return [...this.foldedFolders].some((folder) => path.startsWith(folder));
  }

  toggleFolder(folder: string): void {
    if (!this.foldedFolders.delete(folder)) this.foldedFolders.add(folder);
  }

  clear(): void {
    Object.assign(this, { words: "", onlyUnviewed: false, onlyWithThreads: false });
    this.foldedFolders.clear();
  }
}
