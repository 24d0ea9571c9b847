// The one mock: a model on loopback that holds each request until the test answers it.
import { spawn } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { afterTest } from "../support/cleanup.ts";
import type { Repo } from "../support/repo.ts";
import type { Screen } from "../support/screen.ts";
import { until } from "../support/wait.ts";
import type { Action, Run } from "./agent.ts";

/** An agent's first start on a loaded machine takes long. */
export const PATIENCE_MS = 150_000;

/** The answer of a provider that does not take the request. */
export const REFUSAL: Action = { say: "" };

/** A model provider's wire format. */
export interface Dialect {
  /** False for titles, summaries and the like, which are answered at once. */
  isAgentTurn(body): boolean;
  /** The server-sent events of an answer. */
  events(action: Action, id: string): (object | string)[];
}

export function installed(...path: string[]): string {
  const file = join(process.env.LOOKOVER_AGENTS ?? "", ...path);
  if (!existsSync(file)) throw new Error(`${file} is missing; \`npm run test:agents\` installs it`);
  return file;
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

export function killGroup(leader: number): void {
  try {
    process.kill(-leader, "SIGKILL");
  } catch {
    // The whole group has gone.
  }
}

export class ModelRun implements Run {
  readonly url: string;
  /** What the agent printed. */
  output = "";
  /** Where it prints instead, if it is interactive. */
  screen: Screen | undefined;
  exitCode: number | null | undefined;
  /** The request that was returned last. */
  body;
  /** When the latest request came, by `performance.now`. */
  askedAt = 0;
  private open: { body: unknown; answer(action: Action): void }[] = [];

  constructor(dialect: Dialect) {
    let count = 0;
    const server = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      idleTimeout: 0,
      fetch: async (request) => {
        if (request.method !== "POST") return new Response("", { status: 404 });
        const body = await request.json();
        const action = dialect.isAgentTurn(body) ? await this.hold(body, request.signal) : { say: "Untitled" };
        if (action === REFUSAL) return Response.json({ error: { message: "No credit left" } }, { status: 400 });
        const events = dialect.events(action, `call_${++count}`);
        const stream = events.map((event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
        return new Response(stream.join(""), { headers: { "content-type": "text/event-stream" } });
      },
    });
    this.url = `http://127.0.0.1:${server.port}`;
    afterTest(() => void server.stop(true));
  }

  /** A request that the agent gives up is forgotten. */
  private hold(body: unknown, signal: AbortSignal): Promise<Action> {
    this.askedAt = performance.now();
    return new Promise((answer) => {
      this.open.push({ body, answer });
      signal.addEventListener("abort", () => {
        this.open = this.open.filter((request) => request.answer !== answer);
      });
    });
  }

  /** Starts the agent in a process group of its own, with none of this process's environment but PATH. */
  spawn(repo: Repo, [program, ...args]: string[], env: object, stdin: "ignore" | "pipe" = "ignore") {
    const child = spawn(program, args, {
      cwd: repo.root,
      env: { ...agentEnvironment(repo), ...env },
      detached: true,
      stdio: [stdin, "pipe", "pipe"],
    });
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        this.output += text;
      });
    }
    const exited = new Promise((resolve) => child.on("exit", resolve).on("error", resolve));
    child.on("exit", (code) => {
      this.exitCode = code;
    });
    afterTest(async () => {
      killGroup(child.pid);
      await exited;
    });
    return child;
  }

  get isAsked(): boolean {
    return this.open.length > 0;
  }

  async request(): Promise<string> {
    await this.until(() => this.isAsked || this.exitCode !== undefined, "the model is asked");
    if (!this.isAsked) throw new Error(`the agent exited with ${this.exitCode}:\n${this.output}`);
    this.body = this.open[0].body;
    return stringsIn(this.body).join("\n");
  }

  async answer(action: Action): Promise<void> {
    await this.request();
    this.open.shift().answer(action);
  }

  async does(action: Action): Promise<string> {
    await this.answer(action);
    return this.request();
  }

  async finishes(): Promise<void> {
    await this.answer({ say: "Done." });
    await this.stops(() => this.exitCode !== undefined);
    if (this.exitCode !== 0) throw new Error(`the agent exited with ${this.exitCode}:\n${this.output}`);
  }

  async stops(hasStopped: () => unknown): Promise<void> {
    await this.until(async () => this.isAsked || (await hasStopped()), "the agent stops");
    if (this.isAsked) throw new Error(`the model was asked again:\n${(await this.request()).slice(-2000)}`);
  }

  until<T>(check: () => T, what: string) {
    return until(check, () => `${what}\n${this.screen?.text() ?? this.output}`, PATIENCE_MS);
  }
}

/** Without LOOKOVER_HOME, which has to reach Lookover through what `setup` wrote. */
export function agentEnvironment(repo: Repo): Record<string, string | undefined> {
  const tmp = join(repo.dir, "tmp");
  mkdirSync(tmp, { recursive: true });
  return { ...repo.env, LOOKOVER_HOME: undefined, TMPDIR: tmp, PWD: repo.root, SHELL: "/bin/bash" };
}
