// A checkpoint rests on a commit, which an amend or a rebase may leave for `git gc` to delete.
import { copyFileSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Git, TooMuchOutput } from "./git.ts";
import { findCommit } from "./revisions.ts";

/** Older commits of a branch are taken to stay. */
const MOST_COMMITS = 50;
const MOST_BYTES = 64 * 1024 * 1024;

const keptDir = (git: Git): string => join(dirname(git.privateObjects), "commits");
const readableDir = (git: Git): string => join(git.privateObjects, "pack");
const packOf = (dir: string, commit: string): string => join(dir, `pack-${commit}.pack`);

export const isKept = (git: Git, commit: string): boolean => existsSync(packOf(keptDir(git), commit));

/** Packs what the commit has and `base` lacks, where git does not look for objects. */
export async function keepCommit(git: Git, commit: string, base: string | undefined): Promise<void> {
  const boundaries = [base, await findCommit(git, `${commit}~${MOST_COMMITS}`)].flatMap((id) => (id ? `^${id}\n` : []));
  const input = `${commit}\n${boundaries.join("")}`;
  const pack = await git
    .bytes(["pack-objects", "--revs", "--stdout", "--quiet", "--window=0"], { input, mostBytes: MOST_BYTES })
    // An empty file spares the next checkpoint the attempt.
    .catch((error: unknown) => (error instanceof TooMuchOutput ? Buffer.alloc(0) : Promise.reject(error)));
  mkdirSync(keptDir(git), { recursive: true });
  await git.withScratchFile(async (file) => {
    writeFileSync(file, pack);
    renameSync(file, packOf(keptDir(git), commit));
  });
}

/** Lets git read a kept commit from now on, whether or not the repository still has it. */
export async function reviveCommit(git: Git, commit: string): Promise<void> {
  const pack = packOf(readableDir(git), commit);
  if (existsSync(pack.replace(/pack$/, "idx")) || !Bun.file(packOf(keptDir(git), commit)).size) return;
  mkdirSync(readableDir(git), { recursive: true });
  copyFileSync(packOf(keptDir(git), commit), pack);
  await git.text(["index-pack", pack]);
}

export function pruneKeptCommits(git: Git, wanted: ReadonlySet<string>): void {
  for (const dir of [keptDir(git), readableDir(git)].filter((each) => existsSync(each)))
    for (const name of readdirSync(dir))
      if (!wanted.has(/^pack-(\w+)/.exec(name)?.[1] ?? "")) rmSync(join(dir, name), { force: true });
}
