import * as fs from "node:fs";
import { dirname, resolve } from "node:path";
import { codeOf, Failure, messageOf } from "../../../shared/errors.ts";
import type { FileText } from "./edit.ts";

export interface Write {
  path: string;
  /** Undefined deletes the file. */
  content: FileText;
}

/** The file's content, with its byte order mark. */
export function readContent(path: string): FileText {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(fs.readFileSync(path));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error instanceof TypeError ? new Error("it is not saved as UTF-8") : error;
  }
}

/** Where a path's symlinks lead, also when the last one leads nowhere yet. */
export function behindLinks(path: string): string {
  if (fs.existsSync(path)) return fs.realpathSync(path);
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return behindLinks(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)));
}

/** The folders that a write would create, the deepest first. */
export function missingFolders(path: string): string[] {
  const folder = dirname(path);
  return fs.existsSync(folder) ? [] : [folder, ...missingFolders(folder)];
}

export function removeEmptyFolders(folders: string[]): void {
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) {
    if (fs.existsSync(folder) && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
  }
}

function stage(file: string, staged: string, content: string): void {
  const present = fs.statSync(file, { throwIfNoEntry: false });
  if (present) fs.accessSync(file, fs.constants.W_OK);
  fs.mkdirSync(dirname(file), { recursive: true });
  fs.writeFileSync(staged, content, { flush: true, mode: present?.mode });
  if (present) fs.chmodSync(staged, present.mode);
}

/** Writes every file beside its place first, so that one that cannot be written leaves all as they were. */
export function writeAll(writes: Write[]): void {
  const steps = writes.map(({ path, content }) => {
    const file = behindLinks(path);
    return { path, content, file, staged: `${file}.lookover-${process.pid}`, folders: missingFolders(file) };
  });
  for (const { path, content, file, staged } of steps) {
    try {
      if (content !== undefined) stage(file, staged, content);
    } catch (error) {
      for (const step of steps) if (fs.existsSync(step.staged)) fs.rmSync(step.staged);
      removeEmptyFolders(steps.flatMap((step) => step.folders));
      const cause = codeOf(error) ?? messageOf(error);
      throw new Failure(
        "forbidden",
        `cannot write ${path} (${cause}), so nothing was changed; --dry-run shows what to add`,
      );
    }
  }
  for (const { content, file, staged } of steps) {
    if (content === undefined) fs.rmSync(file, { force: true });
    else fs.renameSync(staged, file);
  }
}
