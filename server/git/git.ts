import { mkdirSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Readable } from "node:stream";
import { simpleGit } from "simple-git";
import { Failure } from "../../shared/errors.ts";
import { fetchedObjectsDir } from "../../shared/places.ts";
import { shellWord } from "../../shared/text/shell.ts";
import { quoted } from "../files/names.ts";
import { TimeLimit } from "./time-limit.ts";

/** Settings that would run a program, write into `.git`, or change the output of plumbing commands. */
const CONFIG = {
  "core.bigFileThreshold": "512m",
  // Before git 2.36, "false" would be the name of a program to run.
  "core.fsmonitor": "",
  "core.fsync": "loose-object",
  "core.fsyncMethod": "writeout-only",
  "core.hooksPath": "/dev/null",
  "core.safecrlf": "false",
  "diff.autoRefreshIndex": "false",
  "diff.indentHeuristic": "true",
  "diff.orderFile": "/dev/null",
  "diff.suppressBlankEmpty": "false",
  "log.showSignature": "false",
};

/** What git and its clean filters need in order to run and to find the user's settings. */
const INHERITED = [
  ...["PATH", "HOME", "USER", "TMPDIR", "XDG_CONFIG_HOME", "SUDO_UID", "DEVELOPER_DIR", "LD_LIBRARY_PATH"],
  ...["GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM"],
];

/**
 * These may expand a sparse index, which makes tree objects, so they take the private object directory for the main one.
 * `status` must not: its clean filters would too, and git-annex's then points a branch at commits that only we have.
 */
const EXPANDS_INDEX = ["check-attr", "diff-index", "diff-tree", "grep", "ls-files"];

export interface RunOptions {
  cwd?: string;
  env?: Record<string, string>;
  config?: Record<string, string>;
  input?: string | Buffer;
  /** Exit codes besides 0 that are answers, not faults. */
  accept?: number[];
  /** Past this much output git is stopped, and `TooMuchOutput` is thrown. */
  mostBytes?: number;
}

export class TooMuchOutput extends Error {}

/** git ran, and gave up. */
export class GitFailure extends Failure {
  constructor(message: string) {
    super("unavailable", message);
  }
}

function explain(command: string | undefined, root: string, stderr: string): Failure {
  if (/dubious ownership|unsafe repository/.test(stderr)) {
    const fix = `git config --global --add safe.directory ${shellWord(root)}`;
    return new Failure("forbidden", `${root} belongs to another user, so git refuses it; if you trust it, run: ${fix}`);
  }
  if (/not a git repository|invalid gitfile|must be run in a work tree/.test(stderr)) {
    return new Failure("not-found", `${root} is not a git repository; run lookover inside one, or pass -C DIR`);
  }
  if (/promisor remote|lazy fetching disabled|transport '.*' not allowed/.test(stderr)) {
    return new GitFailure(
      "this partial clone lacks some of these files, and Lookover never fetches; run the same diff in git first",
    );
  }
  const lines = stderr.split("\n");
  const cause = (lines.find((line) => line.startsWith("fatal: ")) ?? lines[0])?.replace(/^(fatal|error): /, "");
  return new GitFailure(`git ${command} failed: ${cause || "it gave no reason"}`);
}

/**
 * Runs git in one worktree, without writing to the repository or reaching the network.
 * `bytes` relies on three details of simple-git that it does not document. Its version is pinned, and git.test.ts
 * tests each.
 */
export class Git {
  gitDir = "";
  commonDir = "";
  algorithm: "sha1" | "sha256" = "sha1";
  /** Where checkpoints keep their blobs. Every command can read it. */
  readonly privateObjects: string;
  timeLimit = new TimeLimit();
  /** Where a client has put the commits of pull requests. */
  readonly fetchedObjects: string;
  private readonly scratchDir: string;
  private readonly env: Record<string, string>;
  private scratchFiles = 0;

  /** `gitDir` is for a worktree whose git directory git would not find by itself. */
  constructor(
    readonly root: string,
    stateDir: string,
    gitDir?: string,
  ) {
    this.privateObjects = join(stateDir, "objects");
    this.fetchedObjects = fetchedObjectsDir(stateDir);
    this.scratchDir = join(stateDir, "scratch");
    rmSync(this.scratchDir, { recursive: true, force: true });
    for (const dir of [this.privateObjects, this.fetchedObjects, this.scratchDir]) mkdirSync(dir, { recursive: true });
    this.env = {
      ...Object.fromEntries(INHERITED.flatMap((key) => (process.env[key] ? [[key, process.env[key]]] : []))),
      ...(gitDir && { GIT_DIR: gitDir }),
      LC_ALL: "C",
      GIT_OPTIONAL_LOCKS: "0",
      GIT_CEILING_DIRECTORIES: dirname(root),
      // A partial clone would fetch the blobs it lacks. Older versions of git know only the second variable.
      GIT_NO_LAZY_FETCH: "1",
      GIT_ALLOW_PROTOCOL: "none",
    };
  }

  /** Fills in the folders and the hash algorithm. */
  async locate(): Promise<void> {
    const output = await this.line([
      "rev-parse",
      "--git-dir",
      "--git-common-dir",
      "--show-object-format",
      "--show-cdup",
    ]);
    const [gitDir = "", commonDir = "", format, wayToTop] = output.split("\n");
    if (wayToTop) {
      const cause = `core.worktree puts the files of ${this.root} in ${resolve(this.root, wayToTop)}`;
      throw new Failure("invalid", `${cause}; unset it, or give that folder a .git file and run lookover there`);
    }
    this.gitDir = resolve(this.root, gitDir);
    this.commonDir = resolve(this.root, commonDir);
    this.algorithm = format === "sha256" ? "sha256" : "sha1";
  }

  objectId(type: "blob" | "tree", bytes: Uint8Array): string {
    return new Bun.CryptoHasher(this.algorithm).update(`${type} ${bytes.length}\0`).update(bytes).digest("hex");
  }

  get emptyTree(): string {
    return this.objectId("tree", new Uint8Array());
  }

  async bytes(args: string[], options: RunOptions = {}): Promise<Buffer> {
    const env = { ...this.env, ...this.objectFolders(args[0]), ...options.env };
    const config = { ...CONFIG, ...options.config };
    const { mostBytes = Infinity, accept = [] } = options;
    let outcome = { exitCode: -1, stdOut: [] as Buffer[], stdErr: [] as Buffer[] };
    let size = 0;
    const start = (abort: AbortSignal): PromiseLike<string> =>
      simpleGit({
        abort,
        baseDir: options.cwd ?? this.root,
        config: Object.entries(config).map(([key, value]) => `${key}=${value}`),
        allowConfig: Object.keys(config),
        allowEnvironment: Object.keys(env),
        completion: { onClose: true, onExit: false },
        input: () => options.input,
        // The one place where simple-git gives the exit code and bytes. Taking them spares it decoding the output.
        errors: (_error, result) => {
          outcome = { exitCode: result.exitCode, stdOut: result.stdOut.splice(0), stdErr: result.stdErr };
          return undefined;
        },
      })
        .env(env)
        .outputHandler((_command, stdout) => {
          stdout.on("data", (chunk: Buffer) => {
            size += chunk.length;
            if (size > mostBytes) (stdout as Readable).destroy();
          });
          // simple-git sleeps for 50 ms after a command from which it heard nothing.
          queueMicrotask(() => stdout.emit("data", Buffer.alloc(0)));
        })
        .raw(args);
    await this.timeLimit.run(args[0] ?? "", start);
    if (size > mostBytes) throw new TooMuchOutput();
    if (outcome.exitCode === 0 || accept.includes(outcome.exitCode)) return Buffer.concat(outcome.stdOut);
    if (!Bun.which("git", { PATH: env.PATH ?? "" })) {
      throw new Failure("unavailable", "git was not found on PATH; install git and try again");
    }
    throw explain(args[0], this.root, Buffer.concat(outcome.stdErr).toString());
  }

  async text(args: string[], options?: RunOptions): Promise<string> {
    return (await this.bytes(args, options)).toString();
  }

  async line(args: string[], options?: RunOptions): Promise<string> {
    return (await this.text(args, options)).trimEnd();
  }

  /** Lends the name of a file or folder outside the repository, and removes it afterwards. */
  async withScratchFile<T>(use: (file: string) => Promise<T>): Promise<T> {
    const file = join(this.scratchDir, String(this.scratchFiles++));
    try {
      return await use(file);
    } finally {
      rmSync(file, { recursive: true, force: true });
    }
  }

  /** git reads all of the folders, and writes only to its main one. */
  private objectFolders(command = ""): Record<string, string> {
    const alternates = (folder: string): string => [folder, this.fetchedObjects].map(quoted).join(":");
    if (!EXPANDS_INDEX.includes(command)) return { GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates(this.privateObjects) };
    return {
      GIT_OBJECT_DIRECTORY: this.privateObjects,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates(join(this.commonDir, "objects")),
    };
  }
}
