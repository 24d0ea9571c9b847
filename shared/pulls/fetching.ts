// Brings a pull request's commits into Lookover's own object store. The repository gets no object and no ref.

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../errors.ts";
import type { CloneSource } from "../forge/forge.ts";
import type { Ran } from "../forge/program.ts";
import { runProgram } from "../forge/program.ts";
import type { Places } from "../places.ts";
import { fetchedObjectsDir } from "../places.ts";
import { repositoryOf } from "../sessions/used-repositories.ts";

const FETCH_SECONDS = 600;
const LOCAL_SECONDS = 60;

/** Kept as a pack, since unpacking would touch the repository's own copies of objects. */
const CONFIG = [
  "fetch.unpackLimit=1",
  "core.hooksPath=/dev/null",
  "core.fsmonitor=",
  "gc.auto=0",
  "maintenance.auto=false",
  "fetch.writeCommitGraph=false",
  "fetch.bundleURI=",
];
const FLAGS = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-prune", "--refmap="];

const repositoryName = (url: string): string =>
  url
    .toLowerCase()
    .replace(/(\.git)?\/*$/, "")
    .split(/[/:]/)
    .slice(-2)
    .join("/");

export class CommitFetcher {
  private readonly env: Record<string, string>;

  constructor(private readonly places: Places) {
    const objects = fetchedObjectsDir(places.stateDir);
    mkdirSync(objects, { recursive: true, mode: 0o700 });
    this.env = {
      ...{
        GIT_OBJECT_DIRECTORY: objects,
        GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(repositoryOf(places.root), "objects")),
      },
      ...{ GIT_TERMINAL_PROMPT: "0", GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1", LC_ALL: "C" },
    };
  }

  /** `wanted` are older heads, which the forge may no longer have. Their threads do without. */
  async fetch(source: CloneSource, needed: string[], wanted: string[]): Promise<void> {
    const missing = await this.missing([...needed, ...wanted]);
    if (missing.length === 0) return;
    const url = await this.remoteUrl(source.url);
    const config = [...CONFIG, ...(url ? [] : source.config)].flatMap((setting) => ["-c", setting]);
    const fetch = (commits: string[]): Promise<Ran> =>
      this.git([...config, "fetch", ...FLAGS, "--", url ?? source.url, ...commits], FETCH_SECONDS);
    if ((await fetch(missing)).code === 0) return;
    const essential = missing.filter((commit) => needed.includes(commit));
    const { code, stderr } = essential.length > 0 ? await fetch(essential) : { code: 0, stderr: "" };
    if (code !== 0) {
      const cause =
        stderr
          .trim()
          .split("\n")[0]
          ?.replace(/\/\/[^/@\s]*@/g, "//") || "it took too long";
      throw new Failure(
        "unavailable",
        `git could not fetch the pull request (${cause}); see whether \`git fetch\` works here without a prompt`,
      );
    }
    for (const commit of missing.filter((each) => !needed.includes(each))) await fetch([commit]);
  }

  private async missing(commits: string[]): Promise<string[]> {
    const { stdout } = await this.git(
      ["cat-file", "--batch-check"],
      LOCAL_SECONDS,
      `${[...new Set(commits)].join("\n")}\n`,
    );
    return [...stdout.matchAll(/^([0-9a-f]+) missing$/gm)].map(([, commit = ""]) => commit);
  }

  /** The address by which the person already fetches that repository. Its remote's name would bring a partial clone's filter. */
  private async remoteUrl(url: string): Promise<string | undefined> {
    const { stdout } = await this.git(["config", "--get-regexp", "^remote\\..*\\.url$"], LOCAL_SECONDS);
    return stdout.match(/(?<=^\S+ ).*/gm)?.find((known) => repositoryName(known) === repositoryName(url));
  }

  private git(args: string[], seconds: number, input?: string): Promise<Ran> {
    return runProgram("git", args, { cwd: this.places.root, env: this.env, seconds, input });
  }
}
