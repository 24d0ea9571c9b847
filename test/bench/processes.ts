// CPU and memory of everything that this process started, daemons included. Linux only.
import { dlopen } from "bun:ffi";
import { readdirSync, readFileSync } from "node:fs";

const PR_SET_CHILD_SUBREAPER = 36;
const WNOHANG = 1;

const libc = dlopen("libc.so.6", {
  prctl: { args: ["i32", "u64"], returns: "i32" },
  waitpid: { args: ["i32", "ptr", "i32"], returns: "i32" },
}).symbols;

// A daemon that detaches is handed to this process instead of init, so it is still counted.
libc.prctl(PR_SET_CHILD_SUBREAPER, 1);

function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}

/** The fields of /proc/PID/stat that follow the name. */
const statFields = (pid: number): string[] => readProc(`${pid}/stat`).split(") ").at(-1)?.split(" ") ?? [];

function offspring(): number[] {
  const all = readdirSync("/proc").map(Number).filter(Boolean);
  const children = Map.groupBy(all, (pid) => Number(statFields(pid)[1]));
  const under = (pid: number): number[] => (children.get(pid) ?? []).flatMap((child) => [child, ...under(child)]);
  return under(process.pid);
}

const total = (amountOf: (pid: number) => number): number => offspring().reduce((sum, pid) => sum + amountOf(pid), 0);

/** Their own time and that of children they have waited for, in ticks of 10 ms. */
export function cpuMs(only?: number): number {
  const of = (pid: number): number =>
    statFields(pid)
      .slice(11, 15)
      .reduce((ms, ticks) => ms + 10 * Number(ticks), 0);
  return only ? of(only) : total(of);
}

/** Proportional set size: pages that two processes share are counted once. */
export function memoryMiB(): number {
  return total((pid) => Number(/^Pss: +(\d+)/m.exec(readProc(`${pid}/smaps_rollup`))?.[1] ?? 0) / 1024);
}

export async function endOffspring(): Promise<void> {
  for (let left = offspring(); left.length > 0; left = offspring()) {
    for (const pid of left) {
      try {
        process.kill(pid, "SIGKILL");
      } catch {
        // It ended by itself.
      }
    }
    await Bun.sleep(20);
    for (const pid of left) libc.waitpid(pid, null, WNOHANG);
  }
}
