import { spawn } from "node:child_process";

export interface Ran {
  /** Null if it was killed. */
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface RunHow {
  cwd: string;
  env?: Record<string, string | undefined>;
  input?: string;
  seconds: number;
  /** Called before the input is written. */
  onStart?(pid: number): void;
}

/** Runs one of the person's own programs. It has no terminal, so it cannot ask for a password over the review. */
export function runProgram(
  program: string,
  args: string[],
  { cwd, env, input, seconds, onStart }: RunHow,
): Promise<Ran> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, {
      cwd,
      env: { ...process.env, ...env },
      detached: true,
      timeout: seconds * 1000,
    });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text: string) => {
        output[name] += text;
      });
    }
    child.on("error", reject).on("close", (code) => resolve({ code, ...output }));
    if (child.pid) onStart?.(child.pid);
    child.stdin.on("error", () => {}).end(input);
  });
}
