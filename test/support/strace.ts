// Watches the system calls of programs and of all that they start.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Repo } from "./repo.ts";

const CHANGES_A_FILE =
  /^\d+<.*?> +(mkdir|rmdir|unlink|rename|link|symlink|f?chmod|f?chown|utime|truncate|mknod|open.*O_(WRONLY|RDWR|CREAT))/;

/** `play` is given the way to make a command a traced one. Each call begins with its process's id and name. */
export async function tracedCalls(
  repo: Repo,
  play: (traced: (command: string[]) => string[]) => Promise<void>,
): Promise<string[]> {
  const logs: string[] = [];
  await play((command) => {
    logs.push(join(repo.dir, `calls-${logs.length}.log`));
    return ["strace", "-f", "-y", "-Y", "-qq", "-e", "trace=%file,socket,connect", "-o", logs.at(-1), ...command];
  });
  return logs.flatMap((log) => readFileSync(log, "utf8").split("\n"));
}

/** The paths under a folder that were changed. A path is absolute, or relative to the folder that -y prints before it. */
export function writesIn(folder: string, calls: string[], cwd = folder): string[] {
  return calls
    .filter((call) => CHANGES_A_FILE.test(call))
    .flatMap((call) =>
      [...call.matchAll(/(?:<([^>]*)>, )?"([^"]*)"/g)].map(([, from, path]) =>
        path.startsWith("/") ? path : join(from ?? cwd, path),
      ),
    )
    .filter((path) => path.startsWith(folder));
}
