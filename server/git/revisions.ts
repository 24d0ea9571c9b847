import { Failure } from "../../shared/errors.ts";
import type { StoredFile } from "../files/content.ts";
import { storedOrAbsent } from "../files/content.ts";
import { literalPathspec } from "../files/names.ts";
import type { Git } from "./git.ts";

const PATHS_PER_COMMAND = 500;

export async function findCommit(git: Git, name: string): Promise<string | undefined> {
  if (/^[-^]|[\0\n]/.test(name)) return undefined;
  const verify = (revision: string): Promise<string> =>
    git.line(["rev-parse", "--verify", "--quiet", revision], { accept: [1, 128] });
  // A search such as `:/fix` would take the suffix for part of its text.
  const object = name.startsWith(":/") ? await verify(name) : name;
  return (object && (await verify(`${object}^{commit}`))) || undefined;
}

async function requireCommit(git: Git, name: string): Promise<string> {
  const commit = await findCommit(git, name);
  if (commit) return commit;
  throw new Failure(
    "not-found",
    `${JSON.stringify(name)} is not a commit in this repository; name a commit, branch or tag`,
  );
}

export async function mergeBase(git: Git, one: string, other: string): Promise<string> {
  const commits = await Promise.all([requireCommit(git, one), requireCommit(git, other)]);
  const base = await git.line(["merge-base", ...commits], { accept: [1] });
  if (base) return base;
  throw new Failure(
    "not-found",
    `${one} and ${other} have no commit in common; name another base, or fetch more history`,
  );
}

export interface CommitRange {
  from: string;
  to: string;
  /** Only for a single commit. */
  subject?: string;
}

/** `REV` against its first parent, `A..B`, or `A...B` from their merge base. */
export async function resolveRange(git: Git, revision: string): Promise<CommitRange> {
  const range = /^(.*?)(\.\.\.?)(.*)$/s.exec(revision);
  if (range) {
    const [first, last] = [range[1] || "HEAD", range[3] || "HEAD"];
    const from = await (range[2] === "..." ? mergeBase(git, first, last) : requireCommit(git, first));
    return { from, to: await requireCommit(git, last) };
  }
  const to = await requireCommit(git, revision);
  const [, parents = "", subject = ""] = (
    await git.text(["rev-list", "-1", "--encoding=UTF-8", "--format=%P%n%s", to, "--"])
  ).split("\n");
  return { from: parents.split(" ")[0] || git.emptyTree, to, subject };
}

/** A commit counts as its own ancestor. False if either is unknown. */
export async function isAncestor(git: Git, commit?: string | null, of?: string | null): Promise<boolean> {
  if (!commit || !of) return false;
  return commit === of || (await git.line(["merge-base", commit, of], { accept: [1, 128] })) === commit;
}

export interface Stash {
  commit: string;
  madeAt: number;
  /** The branch it was made on. */
  branch?: string;
  /** HEAD at the time. */
  base?: string;
  /** The commit that holds its untracked files. */
  untracked?: string;
}

/** The latest first. */
export async function listStashes(git: Git): Promise<Stash[]> {
  const log = await git.line(["log", "-g", "--encoding=UTF-8", "--format=%H%x00%ct%x00%P%x00%s", "refs/stash", "--"], {
    accept: [128],
  });
  return log
    .split("\n")
    .filter(Boolean)
    .map((line) => {
      const [commit = "", seconds, parents = "", subject = ""] = line.split("\0");
      const [base, , untracked] = parents.split(" ");
      return {
        commit,
        madeAt: Number(seconds) * 1000,
        branch: /^(?:WIP on|On) (\S+):/.exec(subject)?.[1],
        base,
        untracked,
      };
    });
}

function* filesListed(output: string): Generator<[string, StoredFile]> {
  for (const record of output.split("\0")) {
    const [mode, type, oid] = record.split(/[ \t]/, 3);
    if (mode && oid && type !== "tree") yield [record.slice(record.indexOf("\t") + 1), { mode, oid }];
  }
}

export async function wholeTree(git: Git, tree: string): Promise<Map<string, StoredFile>> {
  return new Map(filesListed(await git.text(["ls-tree", "-r", "-z", tree])));
}

export async function filesInTree(
  git: Git,
  tree: string | undefined,
  paths: string[],
): Promise<Map<string, StoredFile>> {
  const files = new Map<string, StoredFile>();
  for (let at = 0; tree && at < paths.length; at += PATHS_PER_COMMAND) {
    const pathspecs = paths.slice(at, at + PATHS_PER_COMMAND).map(literalPathspec);
    const output = await git.text(["ls-tree", "-z", tree, "--", ...pathspecs]);
    for (const [path, file] of filesListed(output)) files.set(path, file);
  }
  return files;
}

export async function fileInIndex(git: Git, path: string): Promise<StoredFile | undefined> {
  const records = (await git.text(["ls-files", "-z", "--stage", "--", literalPathspec(path)])).split("\0");
  const [mode, oid] = records.find((record) => record.endsWith(` 0\t${path}`))?.split(" ") ?? [];
  return storedOrAbsent(mode, oid);
}
