import { mkdirSync, readdirSync, readlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { LruCache } from "../../../shared/lru-cache.ts";
import { modeOf, statOf } from "../../files/disk.ts";
import { MODES } from "../../files/modes.ts";
import type { Git } from "../../git/git.ts";
import { once } from "../common/once.ts";
import type { JjCommit } from "./jj.ts";
import { isRoot, type Jj, literalFileset } from "./jj.ts";
import type { ShadowRepository } from "./shadow.ts";

/** Fixed, so that the same files give the same commit id in every run. */
const SIGNATURE = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((role) => [
    [`GIT_${role}_NAME`, "Lookover"],
    [`GIT_${role}_EMAIL`, "lookover@localhost"],
    [`GIT_${role}_DATE`, "@0 +0000"],
  ]),
);

const pathsIn = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)));

/**
 * Gives git commits that hold the files as jj would show them. Two things have none in the store: a conflicted commit,
 * whose git tree holds jj's record of the conflict, and the merge of several parents. Those are made here.
 */
export class PlainCommits {
  private readonly made = new LruCache<Promise<unknown>>(32);
  private readonly git: Git;

  constructor(private readonly shadow: ShadowRepository) {
    this.git = shadow.git;
  }

  /** Nothing for the root commit. */
  async of(jj: Jj, commit: JjCommit): Promise<string | undefined> {
    const { id, conflicted } = commit;
    if (!conflicted) return isRoot(id) ? undefined : id;
    return once(this.made, id, async () => {
      const paths = (await jj.conflictedPaths(commit)).map(literalFileset);
      return this.overlaid(jj, `${id}:.jjconflict-side-0`, ["--from=root()", `--to=${id}`, "--", ...paths], "right");
    });
  }

  /** What jj compares a commit with: its parent, or its parents merged. */
  async before(jj: Jj, commit: JjCommit, parents?: JjCommit[]): Promise<string | undefined> {
    if (commit.parents.length > 1) {
      return once(this.made, `before ${commit.parents}`, async () =>
        this.overlaid(jj, (await this.of(jj, commit)) ?? commit.id, [`--revisions=${commit.id}`], "left"),
      );
    }
    const [parent] = parents ?? (await jj.commits(`parents(${commit.id})`));
    return parent && this.of(jj, parent);
  }

  /** A commit of a tree in which the files of a `jj diff` are as on one of that diff's sides. */
  private overlaid(jj: Jj, tree: string, diffArgs: string[], side: "left" | "right"): Promise<string> {
    const { git } = this;
    return git.withScratchFile(async (scratch) => {
      for (const name of ["left", "right"]) mkdirSync(join(scratch, name), { recursive: true });
      await jj.writeSides(scratch, diffArgs);
      const index = { GIT_INDEX_FILE: join(scratch, "index") };
      const env = {
        ...index,
        ...SIGNATURE,
        GIT_OBJECT_DIRECTORY: this.shadow.ownObjects,
        GIT_ALTERNATE_OBJECT_DIRECTORIES: "",
      };
      await git.text(["read-tree", tree], { env: index });
      const other = pathsIn(join(scratch, side === "left" ? "right" : "left"));
      const entries = other.map((path) => `0 ${"0".repeat(git.emptyTree.length)}\t${path}\0`);
      for (const path of pathsIn(join(scratch, side))) entries.push(await this.store(join(scratch, side), path, env));
      if (entries.length > 0)
        await git.text(["update-index", "-z", "--index-info"], { env: index, input: entries.join("") });
      const made = await git.line(["write-tree", "--missing-ok"], { env });
      return git.line(["commit-tree", "--no-gpg-sign", "-m", "Files as Jujutsu shows them", made], { env });
    });
  }

  /** Returns the file's entry for `update-index --index-info`. */
  private async store(folder: string, path: string, env: Record<string, string>): Promise<string> {
    const file = join(folder, path);
    const stat = statOf(folder, path);
    const mode = (stat && modeOf(stat)) ?? MODES.file;
    const input = mode === MODES.symlink ? readlinkSync(file, "buffer") : undefined;
    const oid = await this.git.line(["hash-object", "-w", "--no-filters", input ? "--stdin" : file], { env, input });
    return `${mode} ${oid}\t${path}\0`;
  }
}
