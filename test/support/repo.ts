import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { buildProgram, PACKAGE_DIR } from "../../scripts/build-program.ts";
import { Client } from "../../shared/client/client.ts";
import { Link, stopServer } from "../../shared/client/link.ts";
import { dial } from "../../shared/client/socket.ts";
import { placesFor } from "../../shared/places.ts";
import type { Hello } from "../../shared/protocol/index.ts";
import { afterTest } from "./cleanup.ts";

await buildProgram();

/** The product as it is installed: the launcher, which starts the compiled program, or else an unpacked archive's. */
export const LOOKOVER = process.env.LOOKOVER_TEST_PROGRAM ?? join(PACKAGE_DIR, "bin", "lookover");

export type Files = Record<string, string | Uint8Array>;

export interface RunOptions {
  input?: string | Uint8Array;
  cwd?: string;
  env?: Record<string, string | undefined>;
}

export function tempDir(): string {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "lookover-test-")));
  afterTest(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** `line 1\nline 2\n…`: a text in which every line is distinct. */
export function numbered(count: number, word = "line"): string {
  return Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`).join("");
}

/** A real git repository with a HOME and a review of its own, all removed after the test. */
export class Repo {
  readonly dir = tempDir();
  readonly home = join(this.dir, "home");
  readonly root: string;
  /** All that the product and git are given: nothing else of this process's environment reaches them. */
  readonly env: Record<string, string>;

  /** `committed` makes the first commit; without it there is none. */
  constructor(committed?: Files, name = "repo") {
    this.root = join(this.dir, name);
    this.env = {
      PATH: process.env.PATH ?? "",
      HOME: this.home,
      LOOKOVER_HOME: join(this.dir, "lookover"),
      LANG: "C.UTF-8",
    };
    for (const dir of [this.root, this.home]) mkdirSync(dir);
    // Maintenance in the background would change `.git` while a test compares it.
    const settings = "[user]\nname = Test\nemail = test@example.invalid\n[maintenance]\nauto = false\n";
    writeFileSync(join(this.home, ".gitconfig"), settings);
    this.git("init", "-q", "-b", "main");
    if (committed) this.write(committed).commit();
    afterTest(async () => {
      await this.stopServer();
      rmSync(this.places.lock, { force: true });
    });
  }

  get places() {
    return placesFor(this.root, this.env);
  }

  /** Another worktree, or any other folder, with the same HOME. It must exist. */
  at(path: string): Repo {
    const other = Object.create(this, { root: { value: realpathSync(resolve(this.root, path)) } });
    afterTest(() => other.stopServer());
    return other;
  }

  git(...args: string[]): string {
    return execFileSync("git", args, {
      cwd: this.root,
      env: this.env,
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: 2 ** 30,
    });
  }

  write(files: Files): this {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.root, path)), { recursive: true });
      writeFileSync(join(this.root, path), content);
    }
    return this;
  }

  read(path: string): string {
    return readFileSync(join(this.root, path), "utf8");
  }

  commit(message = "commit"): this {
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", message);
    return this;
  }

  configure(toml: string): this {
    mkdirSync(this.env.LOOKOVER_HOME, { recursive: true });
    writeFileSync(join(this.env.LOOKOVER_HOME, "config.toml"), toml);
    return this;
  }

  /** A client of this repository's server, which it starts if need be. */
  client(hello: Omit<Hello, "protocol"> = { role: "user" }): Client {
    const client = new Client({ root: this.root, hello, program: LOOKOVER, env: this.env });
    afterTest(() => client.close());
    return client;
  }

  agent(name = "agent"): Client {
    return this.client({ role: "agent", name });
  }

  /** Runs `lookover` without a terminal. */
  run(args: string[], options: RunOptions = {}): Promise<{ code: number | null; stdout: string; stderr: string }> {
    const child = spawn(LOOKOVER, args, { cwd: options.cwd ?? this.root, env: { ...this.env, ...options.env } });
    afterTest(() => child.kill());
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    child.stdin.on("error", () => {}).end(options.input);
    return new Promise((resolve) => child.on("close", (code) => resolve({ code, ...output })));
  }

  /** Runs `lookover … --json`, which must succeed. */
  async json(args: string[], options?: RunOptions) {
    const { code, stdout, stderr } = await this.run([...args, "--json"], options);
    if (code !== 0) throw new Error(`lookover ${args.join(" ")} exited with ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }

  async stopServer(): Promise<void> {
    const socket = await dial(this.places);
    if (socket) await stopServer(new Link(socket), "asked");
  }

  /** `kill -9`, returning once the server is dead. */
  async killServer(): Promise<void> {
    const socket = await dial(this.places);
    if (!socket) throw new Error("no server runs");
    const link = new Link(socket);
    process.kill((await link.request("server/status", {})).pid, "SIGKILL");
    await link.closed;
  }
}
