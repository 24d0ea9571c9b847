import { join } from "node:path";
import { Failure } from "../../../shared/errors.ts";
import type { Pathspec } from "../../../shared/protocol/index.ts";
import { literalPathspec } from "../../files/names.ts";
import { type Git, GitFailure } from "../../git/git.ts";
import { withIndex } from "../../git/index-file.ts";
import { mergeBase } from "../../git/revisions.ts";
import type { Lookups, TextQuery } from "../common/source.ts";

const fieldsOf = (output: string): string[] => output.split("\0").slice(0, -1);

/** git matches the pathspec against an index that holds just these paths, so all of its magic works. */
async function pathsMatching(git: Git, paths: string[], { folder, patterns }: Pathspec): Promise<string[]> {
  const command = ["ls-files", "-z", "--full-name", "--", ...patterns];
  const entries = paths.map((path) => ({ path }));
  try {
    return fieldsOf(await withIndex(git, entries, (run) => git.text(command, { ...run, cwd: join(git.root, folder) })));
  } catch (error) {
    if (!(error instanceof GitFailure)) throw error;
    throw new Failure("invalid", `${error.message.replace("git ls-files failed: ", "")}; check the paths after --`);
  }
}

async function commitsBetween(
  git: Git,
  from: string | undefined,
  to: string,
  most: number,
): ReturnType<Lookups["commitsBetween"]> {
  const range = [to, ...(from && from !== git.emptyTree ? [`^${from}`] : []), "--"];
  const format = ["--encoding=UTF-8", "--format=%x00%H%x00%an%x00%aI%x00%s%x00%B%x00"];
  const log = await git.text(["rev-list", "--topo-order", "--reverse", `--max-count=${most}`, ...format, ...range]);
  const commits = [...log.matchAll(/\0(\w+)\0([^\0]*)\0([^\0]*)\0([^\0]*)\0([^\0]*)\0/g)].map(
    ([, id = "", author = "", authoredAt = "", subject = "", message = ""]) => ({
      ...{ id, author, authoredAt, subject },
      message: message.trimEnd(),
    }),
  );
  const all = commits.length < most ? commits.length : Number(await git.line(["rev-list", "--count", ...range]));
  return { commits, earlier: all - commits.length };
}

function grep(
  git: Git,
  { text, wholeWord, ignoreCase }: TextQuery,
  flags: string[],
  paths: string[] = [],
): Promise<string> {
  const how = ["-I", "-z", "-F", "--no-color", "--no-column", "--no-textconv", "--no-recurse-submodules"];
  const match = [...(wholeWord ? ["-w"] : []), ...(ignoreCase ? ["-i"] : []), "-f", "-"];
  // In the C locale, git would ignore the case of ASCII letters alone.
  const env =
    ignoreCase && /[^\0-\x7f]/.test(text)
      ? { LC_ALL: process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8" }
      : undefined;
  const command = ["grep", ...how, ...flags, ...match, "--", ...paths.map(literalPathspec)];
  return git.text(command, { input: `${text}\n`, accept: [1], env });
}

/** With `--untracked`, git passes over a tracked file that an ignore rule covers, so it is asked both ways. */
async function filesHolding(git: Git, query: TextQuery): Promise<string[]> {
  const lists = await Promise.all([grep(git, query, ["-l"]), grep(git, query, ["-l", "--untracked"])]);
  return [...new Set(lists.flatMap(fieldsOf))];
}

async function linesHolding(
  git: Git,
  query: TextQuery,
  paths: string[],
): Promise<{ path: string; line: number; text: string }[]> {
  const output = await grep(git, query, ["-n", "--untracked", "--no-exclude-standard"], paths);
  return [...output.matchAll(/([^\0]+)\0(\d+)\0([^\n]*)\n/g)].map(([, path = "", line, text = ""]) => ({
    path,
    line: Number(line),
    text,
  }));
}

export const gitLookups = (git: Git): Lookups => ({
  pathsMatching: (...args) => pathsMatching(git, ...args),
  commitsBetween: (...args) => commitsBetween(git, ...args),
  mergeBase: (one, other) => mergeBase(git, one, other),
  filesHolding: (query) => filesHolding(git, query),
  linesHolding: (...args) => linesHolding(git, ...args),
});
