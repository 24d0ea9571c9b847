import { Database } from "bun:sqlite";
import { codeOf } from "../shared/errors.ts";

// Kept referenced for the life of the process: a collected Database lets the lock go.
let held: Database | undefined;

/** Takes a lock that the OS frees when this process dies. Never read or delete the file: either loses the lock. */
export function takeLock(file: string): boolean {
  held = new Database(file);
  try {
    held.run("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    return true;
  } catch (error) {
    held.close();
    if (codeOf(error)?.startsWith("SQLITE_BUSY")) return false;
    throw error;
  }
}
