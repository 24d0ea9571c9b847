import { readFileSync } from "node:fs";
import { codeOf } from "../errors.ts";

export interface RunningProcess {
  /** Tells this process from a later one that is given the same pid. */
  start: string;
  parent: number;
}

const PS_MEMORY_MS = 30_000;
const askedPs = new Map<number, { at: number; found: RunningProcess | undefined }>();
let bootId: string | undefined;

function fromProc(pid: number): RunningProcess | undefined {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  // The command's name comes first, in brackets, and may hold spaces and brackets itself.
  const [state, parent, ...rest] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  bootId ??= readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim();
  return state === "Z" ? undefined : { start: `${bootId} ${rest[17]}`, parent: Number(parent) };
}

function fromPs(pid: number): RunningProcess | undefined {
  const known = askedPs.get(pid);
  if (known && Date.now() - known.at < PS_MEMORY_MS) return known.found;
  // Loaded here, since every hook imports this file and Linux never needs it.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const { stdout } = spawnSync("/bin/ps", ["-o", "stat=,ppid=,lstart=", "-p", String(pid)], {
    env: { LC_ALL: "C", TZ: "UTC" },
  });
  const [state, parent, ...start] = stdout.toString().trim().split(/\s+/);
  const found = !state || state.startsWith("Z") ? undefined : { start: start.join(" "), parent: Number(parent) };
  askedPs.set(pid, { at: Date.now(), found });
  return found;
}

/** Nothing if there is no such process. Throws where that cannot be told. */
export function runningProcess(pid: number): RunningProcess | undefined {
  try {
    if (process.platform === "linux") return fromProc(pid);
    process.kill(pid, 0);
    return fromPs(pid);
  } catch (error) {
    if (["ENOENT", "ESRCH", "EPERM"].includes(codeOf(error) ?? "")) return undefined;
    throw error;
  }
}

/** An agent's hooks and its tools may each name a wrapper of the other's process. */
export function sameOrWrapper(pid: number, other: number): boolean {
  return pid === other || runningProcess(pid)?.parent === other || runningProcess(other)?.parent === pid;
}

/** A process, then its parent, and so on. */
export function* lineage(pid: number): Generator<number> {
  for (let each = pid; each > 1; each = runningProcess(each)?.parent ?? 0) yield each;
}

/** As `ps -o stat=,args=` prints them. Throws if there is no such process. */
export function stateAndCommand(pid: number): string {
  if (process.platform === "linux") {
    const [stat = "", command = ""] = ["stat", "cmdline"].map((name) => readFileSync(`/proc/${pid}/${name}`, "utf8"));
    return `${stat[stat.lastIndexOf(")") + 2]} ${command.replaceAll("\0", " ")}`;
  }
  const { execFileSync } = process.getBuiltinModule("node:child_process");
  return execFileSync("/bin/ps", ["-ww", "-o", "stat=,args=", "-p", String(pid)], { encoding: "utf8", timeout: 1000 });
}
