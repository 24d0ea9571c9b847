// The server as a process, for when it cannot be reached through its socket.
import { existsSync, readFileSync } from "node:fs";
import { Failure } from "../errors.ts";
import { type Places, pidFile } from "../places.ts";

export interface ServerProcess {
  pid: number;
  /** Stopped by a signal or a debugger, so it will not answer however long one waits. */
  suspended: boolean;
}

export const NOT_ANSWERING = "the review server does not answer; run `lookover server stop`, and try again";
export const NOT_READY =
  "the review server is still reading the repository; try again, and if that lasts, see whether `git status` hangs";

async function stateAndCommand(pid: number): Promise<string> {
  if (existsSync("/proc/self/stat")) {
    const [stat = "", command = ""] = ["stat", "cmdline"].map((name) => readFileSync(`/proc/${pid}/${name}`, "utf8"));
    return `${stat[stat.lastIndexOf(")") + 2]} ${command.replaceAll("\0", " ")}`;
  }
  const { execFileSync } = await import("node:child_process");
  return execFileSync("/bin/ps", ["-ww", "-o", "stat=,args=", "-p", String(pid)], { encoding: "utf8", timeout: 1000 });
}

/** Process ids are used again, so the recorded one counts only while it runs this worktree's server. */
export async function serverProcess({ stateDir, root }: Places): Promise<ServerProcess | undefined> {
  try {
    const pid = Number(readFileSync(pidFile(stateDir), "utf8"));
    const listed = (await stateAndCommand(pid)).trim();
    return listed.endsWith(` server run ${root}`.trimEnd()) ? { pid, suspended: /^t/i.test(listed) } : undefined;
  } catch {
    return undefined;
  }
}

export async function refuseSuspended(places: Places): Promise<void> {
  if ((await serverProcess(places))?.suspended) throw new Failure("unavailable", NOT_ANSWERING);
}
