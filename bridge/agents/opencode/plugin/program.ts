// The files of this folder run inside OpenCode, straight from the installed package: they import no dependency.
import { spawn } from "node:child_process";

/** What `lookover setup opencode` writes into the file that OpenCode loads. */
export interface PluginSettings {
  program: string;
  env: Record<string, string>;
  /** How long one tool call waits for the person. */
  waitSeconds: number;
}

export interface ToolListing {
  name: string;
  description: string;
  inputSchema: { type: "object"; properties?: unknown };
}

interface Told {
  text?: string;
  approvedExitAgent?: string;
}

/** Outside a repository every answer is empty. */
export interface Answers {
  hello: { rules?: string; tools?: ToolListing[]; gated?: string[] };
  request: Told;
  stop: Told;
  end: Told;
  gate: { denial?: string };
  tool: Told & { error?: string };
}
export type Question = keyof Answers;

/** Runs `lookover hook opencode` once. */
export function ask<Q extends Question>(
  { program, env }: PluginSettings,
  event: Q,
  details: object,
  signal?: AbortSignal,
): Promise<Answers[Q]> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, ["hook", "opencode"], { cwd: "/", env: { ...process.env, ...env }, signal });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text: string) => {
        output[name] += text;
      });
    }
    child.on("error", reject).on("close", () => {
      try {
        resolve(JSON.parse(output.stdout));
      } catch {
        reject(new Error(`Lookover failed (${output.stderr.trim() || "it was killed"}); run \`lookover doctor\``));
      }
    });
    child.stdin.on("error", () => {}).end(JSON.stringify({ event, ...details }));
  });
}
