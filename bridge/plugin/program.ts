// The files of this folder run inside an agent, straight from the installed package: they import no dependency.
import { spawn } from "node:child_process";

/** What `lookover setup` writes into the file that the agent loads. */
export interface PluginSettings {
  program: string;
  env: Record<string, string>;
  /** How long one tool call waits for the person. */
  waitSeconds: number;
}

export interface ToolListing {
  name: string;
  title: string;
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
  /** `heldFile` exists while the gate holds the session. `receipts` go back with `failed`. */
  request: Told & { heldFile?: string; receipts?: object[] };
  failed: object;
  stop: Told;
  /** Comes only when the session should start a turn, or when there is no more point in waiting. */
  idle: { wake?: boolean };
  waiting: object;
  end: Told;
  gate: { denial?: string };
  tool: Told & { error?: string };
  open: Told;
}
export type Question = keyof Answers;

export type Ask = <Q extends Question>(event: Q, details: object, signal?: AbortSignal) => Promise<Answers[Q]>;

/** Each question runs `lookover hook AGENT` once. */
export function askerFor(agent: string, { program, env }: PluginSettings): Ask {
  return (event, details, signal) =>
    new Promise((resolve, reject) => {
      const child = spawn(program, ["hook", agent], { cwd: "/", env: { ...process.env, ...env }, signal });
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
