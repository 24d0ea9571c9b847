import { appendFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const MOST_BYTES = 1024 * 1024;
let file: string | undefined;

export function logTo(stateDir: string): void {
  file = join(stateDir, "server.log");
}

/** For housekeeping, which must not fail whatever it is part of. False if it failed. */
export function attempt(work: () => void): boolean {
  try {
    work();
    return true;
  } catch (error) {
    logFault(error);
    return false;
  }
}

/** Notes a fault that no client is waiting to hear of. */
export function logFault(error: unknown): void {
  if (!file) return;
  const entry = `${new Date().toISOString()} ${error instanceof Error ? error.stack : String(error)}\n`;
  try {
    const full = (statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MOST_BYTES;
    (full ? writeFileSync : appendFileSync)(file, entry);
  } catch {
    // A full or read-only disk must not end the server.
  }
}
