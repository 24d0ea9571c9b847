// Repositories with a real change: HEAD is one published release of an npm package, the working tree a later one.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { type Files, Repo } from "../support/repo.ts";

export const WORKLOADS: Record<string, string> = {
  small: "express@4.18.2..4.21.2",
  medium: "fastify@4.26.2..4.28.1",
  large: "three@0.160.0..0.170.0",
};

const TARBALLS = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "lookover-test", "tarballs");
const PROBE_LINES = 120;

export function unpack(repo: Repo, name: string, version: string): void {
  const tarball = join(TARBALLS, `${name.replace("@", "").replace("/", "-")}-${version}.tgz`);
  if (!existsSync(tarball)) {
    mkdirSync(TARBALLS, { recursive: true });
    execFileSync("npm", ["pack", "--silent", `${name}@${version}`], { cwd: TARBALLS });
  }
  for (const entry of readdirSync(repo.root)) if (entry !== ".git") rmSync(join(repo.root, entry), { recursive: true });
  execFileSync("tar", ["-xzmf", tarball, "-C", repo.root, "--strip-components=1", "--no-same-owner"]);
}

/**
 * A file that the benchmark can recognise on any viewer's screen by `PROBE_<name>_<state>`. There are two copies, so
 * that one is listed first whether a viewer sorts folders or files first.
 */
export function probe(name: "a" | "b", state: string, lines = PROBE_LINES): Files {
  const filler = Array.from({ length: lines }, (_, index) => `export const ${name}${index + 1} = 'new'\n`);
  const text = `const ${name} = 'PROBE_${name}_${state}'\n${filler.join("")}`;
  return { [`.0/${name}.js`]: text, [`.0${name}.js`]: text };
}

/** Commits what `before` writes, and leaves what `after` writes in the working tree, both with the probes. */
export async function changedRepo(before: (repo: Repo) => unknown, after: (repo: Repo) => unknown): Promise<Repo> {
  const repo = new Repo();
  repo.git("config", "gc.auto", "0");
  before(repo);
  repo.write({ ...probe("a", "old", 0), ...probe("b", "old", 0) }).commit();
  after(repo);
  repo.write({ ...probe("a", "new"), ...probe("b", "new") });
  // git trusts its index only for files that are older than the index itself.
  await Bun.sleep(1100);
  repo.git("status", "--porcelain");
  return repo;
}

/** `workload` is a name from WORKLOADS, or PACKAGE@OLD..NEW. */
export function workloadRepo(workload: string): Promise<Repo> {
  const [, name, older, newer] = /^(.+)@(.+)\.\.(.+)$/.exec(WORKLOADS[workload] ?? workload) ?? [];
  if (!name) throw new Error(`${workload} is neither ${Object.keys(WORKLOADS).join(", ")} nor PACKAGE@OLD..NEW`);
  return changedRepo(
    (repo) => unpack(repo, name, older),
    (repo) => unpack(repo, name, newer),
  );
}
