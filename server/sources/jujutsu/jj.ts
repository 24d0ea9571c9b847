import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import { Failure } from "../../../shared/errors.ts";

const TIME_LIMIT_MS = 60_000;

/** What jj needs in order to run and to find the user's settings, such as their revset aliases. */
const INHERITED = ["PATH", "HOME", "USER", "TMPDIR", "XDG_CONFIG_HOME", "JJ_CONFIG"];

/** Without the first, any command would snapshot the working copy and add an operation. */
const ALWAYS = ["--ignore-working-copy", "--no-pager", "--color=never", "--quiet", "--config=ui.log-word-wrap=false"];

const Commit = z
  .tuple([z.string(), z.string(), z.array(z.string()), z.boolean(), z.string(), z.array(z.string())])
  .transform(([id, change, parents, conflicted, subject, bookmarks]) => ({
    id,
    change,
    parents,
    conflicted,
    subject,
    bookmarks,
  }));
export type JjCommit = z.infer<typeof Commit>;

const COMMIT_FIELDS = [
  "commit_id",
  "change_id",
  "parents.map(|parent| parent.commit_id())",
  "conflict",
  "description.first_line()",
  "local_bookmarks.map(|bookmark| bookmark.name())",
];
const COMMIT_TEMPLATE = `"[" ++ ${COMMIT_FIELDS.map((field) => `json(${field})`).join(' ++ "," ++ ')} ++ "]\\n"`;

/** jj's root commit, which has no files and is not in git. */
export const isRoot = (id: string): boolean => /^0+$/.test(id);

/** jj ran, and gave up. */
export class JjFailure extends Failure {
  constructor(readonly reason: string) {
    super("unavailable", `jj failed: ${reason}`);
  }
}

/** Agents and editors start the server with a bare PATH, so the usual places are searched too. */
export function findJj(): string | undefined {
  const usual = [join(homedir(), ".cargo/bin"), join(homedir(), ".local/bin"), "/opt/homebrew/bin", "/usr/local/bin"];
  return Bun.which("jj", { PATH: [process.env.PATH, ...usual].filter(Boolean).join(":") }) ?? undefined;
}

/** Runs jj as of one operation. Naming it keeps jj from merging concurrent operations, which would add one. */
export class Jj {
  constructor(
    private readonly program: string,
    private readonly root: string,
    private readonly operation: string,
  ) {}

  async text(args: string[]): Promise<string> {
    const child = Bun.spawn([this.program, ...ALWAYS, `--at-operation=${this.operation}`, ...args], {
      cwd: this.root,
      env: Object.fromEntries(INHERITED.map((key) => [key, process.env[key]])),
      stderr: "pipe",
      timeout: TIME_LIMIT_MS,
    });
    const [stdout, stderr, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
    if (code === 0) return stdout;
    const reason = /^(?:\w+ e|E)rror: (.*)/m.exec(stderr)?.[1] ?? stderr.split("\n")[0];
    throw new JjFailure(reason || (child.signalCode ? "it took too long" : "it gave no reason"));
  }

  /** Children come before their parents. */
  async commits(revset: string): Promise<JjCommit[]> {
    return (await this.jsonLines(revset, COMMIT_TEMPLATE)).map((line) => Commit.parse(line));
  }

  async conflictedPaths({ id, conflicted }: JjCommit): Promise<string[]> {
    if (!conflicted) return [];
    return z.array(z.string()).parse((await this.jsonLines(id, "json(conflicted_files.map(|file| file.path()))"))[0]);
  }

  /** The folders of a sparse workspace. Nothing if it has every file. */
  async sparseFolders(): Promise<string[] | undefined> {
    const folders = (await this.text(["sparse", "list"])).split("\n").filter(Boolean);
    return folders.includes(".") ? undefined : folders;
  }

  /** Writes the two sides of the files in a `jj diff` to `left` and `right` in a folder, conflict markers included. */
  async writeSides(folder: string, diffArgs: string[]): Promise<void> {
    const tool = "--config=merge-tools.lookover-copy";
    const args = JSON.stringify(["-RPp", "$left", "$right", folder]);
    await this.text([`${tool}.program=cp`, `${tool}.diff-args=${args}`, "diff", "--tool=lookover-copy", ...diffArgs]);
  }

  private async jsonLines(revset: string, template: string): Promise<unknown[]> {
    const output = await this.text(["log", "--no-graph", `--revisions=${revset}`, `--template=${template}`]);
    return output
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  }
}

/** jj reads a path as an expression unless it is quoted. */
export const literalFileset = (path: string): string => `root-file:"${path.replace(/["\\]/g, "\\$&")}"`;
