import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readStart, statOf } from "../../files/disk.ts";
import { MODES } from "../../files/modes.ts";
import { isWithin, quoted } from "../../files/names.ts";
import { Git } from "../../git/git.ts";
import { wholeTree } from "../../git/revisions.ts";
import type { Layout } from "./layout.ts";

/** jj stores bytes as they are, whatever `.gitattributes` says. */
const NO_CONVERSION = "* -text -filter -ident -working-tree-encoding\n";
const MOST_SETTING_BYTES = 1024 * 1024;

const configValue = (text: string): string => `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;

/**
 * A git directory of Lookover's own for a Jujutsu workspace. It borrows the store's objects; its HEAD is the parent of
 * `@` and its index is `@`. So `git status` shows edits that jj has not snapshotted, and nothing of jj's is written.
 */
export class ShadowRepository {
  readonly git: Git;
  /** Where the objects that Lookover makes go. git would renew the time of the store's if it could see them. */
  readonly ownObjects: string;
  private readonly dir: string;

  constructor(
    private readonly layout: Layout,
    stateDir: string,
  ) {
    this.dir = join(stateDir, "jujutsu");
    this.ownObjects = join(this.dir, "own-objects");
    for (const name of ["refs", "info", "objects/info", "own-objects"])
      mkdirSync(join(this.dir, name), { recursive: true });
    rmSync(join(this.dir, "index.lock"), { force: true });
    const config = [
      `[include]\npath = ${configValue(join(layout.store, "config"))}`,
      `[core]\nrepositoryFormatVersion = 0\nbare = false\nworktree = ${configValue(layout.root)}`,
      "autocrlf = false\nsparseCheckout = false\n",
    ];
    this.write("config", config.join("\n"));
    this.write("objects/info/alternates", `${quoted(join(layout.store, "objects"))}\n${quoted(this.ownObjects)}\n`);
    this.write("info/attributes", NO_CONVERSION);
    this.setHead(undefined);
    this.git = new Git(layout.root, stateDir, this.dir);
  }

  copyExcludes(): void {
    this.write("info/exclude", `${readStart(this.layout.store, "info/exclude", MOST_SETTING_BYTES) ?? ""}\n.jj\n`);
  }

  setHead(commit: string | undefined): void {
    this.write("HEAD", `${commit ?? "ref: refs/heads/unborn"}\n`);
  }

  /** Files that stay the same keep their recorded times, so only the first call reads every file. */
  async setIndex(commit: string | undefined, sparseFolders: string[] | undefined): Promise<void> {
    // The flags that hide files outside a sparse workspace would outlast a change of its folders.
    if (this.write("sparse-folders", JSON.stringify(sparseFolders ?? null)))
      rmSync(join(this.dir, "index"), { force: true });
    await this.git.text(["read-tree", "--reset", commit ?? this.git.emptyTree]);
    if (commit && (sparseFolders || statOf(this.layout.root, ".gitmodules")))
      await this.hideAbsent(commit, sparseFolders);
    await this.git.text(["update-index", "-q", "--refresh"], { accept: [1] });
  }

  /** jj checks out neither submodules nor what is outside a sparse workspace. git must not call those deleted. */
  private async hideAbsent(commit: string, sparseFolders: string[] | undefined): Promise<void> {
    const present = sparseFolders && new Set(sparseFolders);
    const absent = [...(await wholeTree(this.git, commit))].filter(
      ([path, { mode }]) => mode === MODES.submodule || (present && !isWithin(path, present)),
    );
    const input = absent.map(([path]) => `${path}\0`).join("");
    if (input) await this.git.text(["update-index", "--skip-worktree", "-z", "--stdin"], { input });
  }

  /** Replaces a file in one step, as git may be reading it. Returns whether it differed. */
  private write(name: string, text: string): boolean {
    if (readStart(this.dir, name, MOST_SETTING_BYTES)?.toString() === text) return false;
    writeFileSync(join(this.dir, "next"), text);
    renameSync(join(this.dir, "next"), join(this.dir, name));
    return true;
  }
}
