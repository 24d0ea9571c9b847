// The server as a process, for when it cannot be reached through its socket.
import { readFileSync } from "node:fs";
import { Failure } from "../errors.ts";
import { type Places, pidFile } from "../places.ts";
import { stateAndCommand } from "../system/processes.ts";

export interface ServerProcess {
  pid: number;
  /** Stopped by a signal or a debugger, so it will not answer however long one waits. */
  suspended: boolean;
}

export const NOT_ANSWERING = "the review server does not answer; run `lookover server stop`, and try again";
export const NOT_READY =
  "the review server is still reading the repository; try again, and if that lasts, see whether `git status` hangs";

/** Process ids are used again, so the recorded one counts only while it runs this worktree's server. */
export async function serverProcess({ stateDir, root }: Places): Promise<ServerProcess | undefined> {
  try {
    const pid = Number(readFileSync(pidFile(stateDir), "utf8"));
    const listed = stateAndCommand(pid).trim();
    return listed.endsWith(` server run ${root}`.trimEnd()) ? { pid, suspended: /^t/i.test(listed) } : undefined;
  } catch {
    return undefined;
  }
}

export async function refuseSuspended(places: Places): Promise<void> {
  if ((await serverProcess(places))?.suspended) throw new Failure("unavailable", NOT_ANSWERING);
}
