import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { LIMITS } from "../../shared/limits.ts";
import type { StoredFile } from "../files/content.ts";
import { storedOrAbsent } from "../files/content.ts";
import type { DiskFile } from "../files/disk.ts";
import { readFromDisk } from "../files/disk.ts";
import { MODES } from "../files/modes.ts";
import { quoted } from "../files/names.ts";
import { type Git, GitFailure, TooMuchOutput } from "./git.ts";

/** Nothing for a blob too large to show. */
export async function readBlob(git: Git, oid: string): Promise<Buffer | undefined> {
  try {
    return await git.bytes(["cat-file", "blob", oid], { mostBytes: LIMITS.messageBytes });
  } catch (error) {
    if (error instanceof TooMuchOutput) return undefined;
    throw error;
  }
}

/** With the repository's objects in sight, git would renew the time of one that it already has. */
function writePrivately(git: Git, options: string[], input: string | Buffer): Promise<string> {
  const env = { GIT_OBJECT_DIRECTORY: git.privateObjects, GIT_ALTERNATE_OBJECT_DIRECTORIES: "" };
  return git.line(["hash-object", "-w", ...options], { env, input });
}

export const storeBytes = (git: Git, bytes: Buffer): Promise<string> => writePrivately(git, ["--stdin"], bytes);

/** One file that git cannot convert, as under a wrong `working-tree-encoding`, fails them all. It is stored as it is. */
async function hashFiles(git: Git, files: DiskFile[]): Promise<string[]> {
  const input = files.map(({ path }) => `${quoted(path)}\n`).join("");
  const hash = async (...options: string[]): Promise<string[]> =>
    (await writePrivately(git, ["--stdin-paths", ...options], input)).split("\n");
  try {
    return await hash();
  } catch (error) {
    if (!(error instanceof GitFailure)) throw error;
    if (files.length === 1) return hash("--no-filters");
    const half = files.length >> 1;
    return [...(await hashFiles(git, files.slice(0, half))), ...(await hashFiles(git, files.slice(half)))];
  }
}

/** For a blob that only the index holds, which git will prune once other content is staged. */
export async function keepPrivately(git: Git, { mode, oid }: StoredFile): Promise<void> {
  const input = mode === MODES.submodule ? undefined : await readBlob(git, oid);
  if (input?.length) await storeBytes(git, input);
}

/** Copies working files, as `git add` would store them, into the private object directory. */
export async function storePrivately(git: Git, files: DiskFile[]): Promise<Map<string, StoredFile>> {
  const stored = new Map<string, StoredFile>();
  const regular: DiskFile[] = [];
  for (const file of files) {
    const { path, mode } = file;
    if (mode === MODES.submodule) {
      const commit = storedOrAbsent(mode, file.stamp.replace("-dirty", ""));
      if (commit) stored.set(path, commit);
    } else if (mode === MODES.symlink) {
      const input = readFromDisk(git.root, file);
      if (input?.length) stored.set(path, { mode, oid: await storeBytes(git, input) });
    } else regular.push(file);
  }
  if (regular.length === 0) return stored;
  const oids = await hashFiles(git, regular);
  for (const [index, { path, mode }] of regular.entries()) stored.set(path, { mode, oid: oids[index] ?? "" });
  return stored;
}

export function prunePrivateObjects(git: Git, wanted: ReadonlySet<string>): void {
  for (const folder of readdirSync(git.privateObjects).filter((name) => name.length === 2)) {
    for (const name of readdirSync(join(git.privateObjects, folder))) {
      if (!wanted.has(folder + name)) rmSync(join(git.privateObjects, folder, name), { force: true });
    }
  }
}
