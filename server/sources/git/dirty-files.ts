import { describeBytes, LIMITS } from "../../../shared/limits.ts";
import type { StoredFile } from "../../files/content.ts";
import { isOnDisk, stampOf } from "../../files/content.ts";
import type { DiskFile } from "../../files/disk.ts";
import { isReachable, looksBinary, readStart, statFile } from "../../files/disk.ts";
import { MODES } from "../../files/modes.ts";
import { isWithin } from "../../files/names.ts";
import type { Git } from "../../git/git.ts";
import type { Status, TrackedStatus } from "../../git/status.ts";
import { withoutCrowdedFolders } from "./crowded-folders.ts";

/** A file that may not be the same in HEAD, the index and the working tree. */
export interface DirtyFile {
  head?: StoredFile;
  index?: StoredFile;
  /** A file outside a sparse checkout has the index's content. */
  work?: DiskFile | StoredFile;
  untracked?: boolean;
  conflicted?: boolean;
  /** The blob from which git found the working file to differ, which spares reading it. */
  differsFrom?: string;
  /** Why it is left out of the review. */
  skipped?: string;
}

function isSame(a: DirtyFile, b: DirtyFile): boolean {
  return (
    (a.work === b.work || stampOf(a.work) === stampOf(b.work)) &&
    stampOf(a.head) === stampOf(b.head) &&
    stampOf(a.index) === stampOf(b.index) &&
    a.untracked === b.untracked &&
    a.conflicted === b.conflicted &&
    a.skipped === b.skipped
  );
}

/** What `git status` lists, kept current file by file. */
export class DirtyFiles {
  readonly all = new Map<string, DirtyFile>();
  readonly skipped = new Map<string, string>();
  /** Untracked files past the limit. */
  unlisted = 0;
  /** Grows when a path is added to `all` or removed from it. */
  pathsRevision = 0;
  private untrackedBytes: number = LIMITS.untrackedFileBytes;

  constructor(private readonly git: Git) {}

  /** Whether a status of some paths alone could no longer tell which files are past the limit. */
  get overLimit(): boolean {
    return this.unlisted > 0 || this.all.size > LIMITS.untrackedFiles;
  }

  /** Takes in a status of everything, or of what is within `places`. Returns the paths that changed. */
  applyStatus(status: Status, untrackedBytes: number, places?: ReadonlySet<string>): string[] {
    const limitMoved = untrackedBytes !== this.untrackedBytes;
    this.untrackedBytes = untrackedBytes;
    const found = new Map<string, DirtyFile>();
    for (const entry of status.tracked) found.set(entry.path, this.tracked(entry));
    const untracked = withoutCrowdedFolders(status.untracked, LIMITS.untrackedFiles);
    for (const [folder, count] of untracked.folders)
      found.set(`${folder}/`, {
        untracked: true,
        skipped: `${count.toLocaleString("en")} untracked files; ignore or add them`,
      });
    for (const listed of untracked.listed) {
      const path = listed.replace(/\/$/, "");
      const head = found.get(path)?.head;
      const file = listed === path ? this.untracked(path, head, limitMoved) : undefined;
      if (file) found.set(path, file);
      else if (listed !== path && !head) found.set(path, { untracked: true, skipped: "a nested repository" });
    }
    this.unlisted = status.untracked.length - untracked.listed.length;
    const gone = [...this.all.keys()].filter((path) => !found.has(path) && (!places || isWithin(path, places)));
    return [...gone, ...found.keys()].filter((path) => this.set(path, found.get(path)));
  }

  /** Follows a save to a listed file without asking git. Returns whether it changed, or nothing if git must be asked. */
  followSave(path: string): boolean | undefined {
    const file = this.all.get(path);
    if (!file || !isOnDisk(file.work) || !isReachable(this.git.root, path)) return undefined;
    const work = statFile(this.git, path, file.work.mode, file.work);
    if (work?.diskMode !== file.work.diskMode) return undefined;
    if (work === file.work) return false;
    const skipped = file.untracked && !file.head ? this.reasonToSkip(work) : undefined;
    return this.set(path, { ...file, work, skipped, differsFrom: undefined });
  }

  private set(path: string, file: DirtyFile | undefined): boolean {
    const earlier = this.all.get(path);
    if (file) this.all.set(path, file);
    else this.all.delete(path);
    if (file?.skipped) this.skipped.set(path, file.skipped);
    else this.skipped.delete(path);
    if (earlier && file) return !isSame(earlier, file);
    this.pathsRevision++;
    return true;
  }

  private statAgain(path: string, mode?: string): DiskFile | undefined {
    const earlier = this.all.get(path)?.work;
    return statFile(this.git, path, mode, isOnDisk(earlier) ? earlier : undefined);
  }

  private tracked({ path, head, index, workMode, edited, conflicted, submodule }: TrackedStatus): DirtyFile {
    if (path.includes("\ufffd") && !this.statAgain(path)) return { skipped: "its name is not valid UTF-8" };
    const file = {
      head,
      index,
      conflicted,
      differsFrom: edited ? (workMode === index?.mode ? index?.oid : undefined) : undefined,
    };
    if (!edited && head?.oid !== index?.oid) file.differsFrom = head?.oid;
    if (!workMode) return file;
    if (workMode !== MODES.submodule)
      return { ...file, work: this.statAgain(path, workMode) ?? (edited ? undefined : index) };
    if (!edited) return { ...file, work: index };
    const stamp = submodule ?? "";
    return { ...file, work: { path, mode: workMode, diskMode: workMode, size: 0, stamp, id: stamp, racy: false } };
  }

  private untracked(path: string, head: StoredFile | undefined, limitMoved: boolean): DirtyFile | undefined {
    const earlier = this.all.get(path);
    const work = this.statAgain(path);
    if (!work) return path.includes("\ufffd") ? { untracked: true, skipped: "its name is not valid UTF-8" } : undefined;
    if (head) return { head, work, untracked: true };
    const known = earlier?.untracked && !earlier.head && earlier.work === work && !limitMoved;
    return known ? earlier : { work, untracked: true, skipped: this.reasonToSkip(work) };
  }

  private reasonToSkip({ path, mode, size }: DiskFile): string | undefined {
    if (mode === MODES.symlink) return undefined;
    if (size > this.untrackedBytes) {
      return `too large: ${describeBytes(size)}, over the limit of ${describeBytes(this.untrackedBytes)}`;
    }
    const start = readStart(this.git.root, path, LIMITS.binarySniffBytes);
    if (!start) return "cannot be read";
    return looksBinary(start) ? "binary" : undefined;
  }
}
