import { Database } from "bun:sqlite";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../shared/errors.ts";
import { type Places, pidFile } from "../shared/places.ts";
import { claimStateFolder } from "./store/state-folder.ts";

// Kept referenced for the life of the process: a collected Database lets the lock go.
const held: Database[] = [];

/** Takes a lock that the OS frees when this process dies. Never read or delete the file: either loses the lock. */
function takeLock(file: string): boolean {
  const lock = new Database(file);
  try {
    lock.run("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    held.push(lock);
    return true;
  } catch (error) {
    lock.close();
    if (codeOf(error)?.startsWith("SQLITE_BUSY")) return false;
    throw error;
  }
}

/**
 * Makes this process the worktree's one server, unless another is. One lock is beside the socket, where every release
 * looks. The other is beside the database, where no cleaner of temporary files removes it.
 */
export async function becomeServer(places: Places): Promise<boolean> {
  const { lock, stateDir } = places;
  if (!takeLock(lock)) return false;
  try {
    if (!(await claimStateFolder(places))) return false;
    if (!takeLock(join(stateDir, "server.lock"))) return false;
    writeFileSync(pidFile(stateDir), String(process.pid));
  } catch {
    // The folder cannot be written. The server must still start, to tell its first client so.
  }
  return true;
}
