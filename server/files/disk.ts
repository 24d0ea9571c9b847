// Reads the working tree. Nothing here follows a symlink, opens a special file or enters `.git` or `.jj`.
import { closeSync, constants, fstatSync, lstatSync, openSync, readlinkSync, readSync, type Stats } from "node:fs";
import { join } from "node:path";
import { LIMITS } from "../../shared/limits.ts";
import { MODES } from "./modes.ts";

/** A second write within one tick of the file system's clock can leave size and times as they were. */
const CLOCK_TICK_MS = 25;

/** A worktree's folder, and the hash function that its repository names contents with. */
export interface Disk {
  readonly root: string;
  objectId(type: "blob", bytes: Uint8Array): string;
}

/** A working file, as the last `statFile` found it. */
export interface DiskFile {
  path: string;
  /** As git sees it, which under `core.fileMode=false` is not `diskMode`. */
  mode: string;
  diskMode: string;
  size: number;
  /** Changes whenever the content may have. */
  stamp: string;
  /** It was written within the last clock tick, so a second write might not change its stamp ("racily clean" in git). */
  racy: boolean;
  /** The id that its bytes have as a blob, once needed. */
  id?: string;
}

/** Whether the way to a path stays in the worktree. Paths that git has just listed need no such check. */
export function isReachable(root: string, path: string): boolean {
  const parts = path.split("/");
  if (parts.some((part) => ["", ".", "..", ".git", ".jj"].includes(part.toLowerCase()))) return false;
  // Not by comparing real paths: the disk may spell a folder in another case or Unicode form than git does.
  return parts.every((_, count) => count === 0 || statOf(root, parts.slice(0, count).join("/"))?.isDirectory());
}

export function statOf(root: string, path: string): Stats | undefined {
  try {
    return lstatSync(`${root}/${path}`, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The same for a path that git has not just listed. Nothing if it leads out of the worktree. */
export const statWithin = (root: string, path: string): Stats | undefined =>
  isReachable(root, path) ? statOf(root, path) : undefined;

export function modeOf(stat: Stats): string | undefined {
  if (stat.isFile()) return stat.mode & 0o100 ? MODES.executable : MODES.file;
  return stat.isSymbolicLink() ? MODES.symlink : undefined;
}

/** Describes a file or symlink. Returns `earlier` itself if nothing has changed since then. */
export function statFile(disk: Disk, path: string, gitMode?: string, earlier?: DiskFile): DiskFile | undefined {
  const stat = statOf(disk.root, path);
  const diskMode = stat && modeOf(stat);
  if (!stat || !diskMode) return undefined;
  const mode = gitMode ?? diskMode;
  const stamp = `${stat.size} ${stat.mtimeMs} ${stat.ctimeMs} ${stat.ino};`;
  const same = earlier?.mode === mode && earlier.stamp.startsWith(stamp) ? earlier : undefined;
  if (same && !same.racy) return same;
  const racy = Math.abs(Date.now() - stat.ctimeMs) < CLOCK_TICK_MS;
  const file: DiskFile = { path, mode, diskMode, size: stat.size, stamp, racy };
  if (racy || same) contentId(disk, file);
  if (!same) return file;
  if (same.id !== file.id) return { ...file, stamp: stamp + file.id };
  same.racy = racy;
  return same;
}

/** A file's first bytes. Nothing if it has gone, or cannot be read. */
export function readStart(root: string, path: string, mostBytes: number): Buffer | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(`${root}/${path}`, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const stat = fstatSync(descriptor);
    if (!stat.isFile()) return undefined;
    const bytes = Buffer.allocUnsafe(Math.min(stat.size, mostBytes));
    return bytes.subarray(0, readSync(descriptor, bytes));
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** A file's bytes now, or a symlink's target. Nothing if it has gone, cannot be read or is too large to show. */
export function readFromDisk(root: string, { path, diskMode, size }: DiskFile): Buffer | undefined {
  if (size > LIMITS.messageBytes || !isReachable(root, path)) return undefined;
  if (diskMode !== MODES.symlink) return readStart(root, path, LIMITS.messageBytes);
  try {
    return readlinkSync(join(root, path), "buffer");
  } catch {
    return undefined;
  }
}

/** The same for the same content. A file that is not read is named by its stamp. */
export function contentId(disk: Disk, file: DiskFile): string {
  if (file.id === undefined) {
    const bytes = readFromDisk(disk.root, file);
    file.id = bytes ? disk.objectId("blob", bytes) : file.stamp;
  }
  return file.id;
}

export const looksBinary = (bytes: Buffer): boolean => bytes.subarray(0, LIMITS.binarySniffBytes).includes(0);
