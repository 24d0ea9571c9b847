import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Files, Repo } from "../support/repo.ts";

export const LAYOUTS = ["colocated", "not colocated", "an added workspace"] as const;

/** A real Jujutsu workspace. An added one lies inside its colocated main one, where git would find the wrong repository. */
export class JjWorkspace extends Repo {
  readonly mainRoot = this.root;

  constructor(layout: (typeof LAYOUTS)[number], committed?: Files) {
    super();
    this.env.JJ_CONFIG = join(this.home, "jj.toml");
    // Forced colour would end up in the ids of a reader that did not turn it off.
    writeFileSync(
      this.env.JJ_CONFIG,
      'user = { name = "Test", email = "test@example.invalid" }\nui.color = "always"\n',
    );
    rmSync(join(this.root, ".git"), { recursive: true });
    this.jj("git", "init", layout === "not colocated" ? "--no-colocate" : "--colocate");
    if (layout === "an added workspace") {
      this.jj("workspace", "add", "inner");
      Object.assign(this, { root: join(this.root, "inner") });
    }
    if (committed) this.write(committed).commit("base").jj("bookmark", "create", "main", "-r", "@-");
  }

  jj(...args: string[]): string {
    return execFileSync("jj", ["--color=never", ...args], {
      cwd: this.root,
      env: this.env,
      encoding: "utf8",
      stdio: "pipe",
    });
  }

  override commit(message = "commit"): this {
    this.jj("commit", "-m", message);
    return this;
  }

  /** Names, times and contents of everything that jj and git keep. */
  stored(): string[] {
    return readdirSync(this.mainRoot, { recursive: true, encoding: "utf8" })
      .filter((name) => /(^|\/)\.(jj|git)(\/|$)/.test(name))
      .sort()
      .map((name) => {
        const stat = lstatSync(join(this.mainRoot, name));
        return `${name} ${stat.isFile() ? `${stat.mtimeMs} ${Bun.hash(readFileSync(join(this.mainRoot, name)))}` : ""}`;
      });
  }
}
