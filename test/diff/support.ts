import { expect } from "bun:test";
import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Client } from "../../shared/client/client.ts";
import type { FileDiff, Scope, Snapshot } from "../../shared/protocol/index.ts";
import { splitLines } from "../../shared/text/lines.ts";
import { isNewerRelease } from "../../shared/wire.ts";
import { type Files, Repo } from "../support/repo.ts";
import { until } from "../support/wait.ts";

export const WORKTREE: Scope = { kind: "worktree" };

const GIT_VERSION = /\d+\.\d+/.exec(execFileSync("git", ["--version"], { encoding: "utf8" }))?.[0] ?? "";

export const gitIsBefore = (version: string): boolean => isNewerRelease(version, GIT_VERSION);

/** One line for each file, such as `renamed a → b +1 -0`. */
export const listed = ({ files }: Snapshot) =>
  files.map(
    (f) =>
      `${f.status} ${f.oldPath ? `${f.oldPath} → ` : ""}${f.path} ${f.binary ? "binary" : `+${f.additions} -${f.deletions}`}`,
  );

export const list = async (client: Client, scope: Scope = WORKTREE) =>
  listed(await client.request("review/snapshot", { scope }));

/** A file's added and removed lines, such as `+3 text`. */
export const changedLines = ({ blocks }: FileDiff) =>
  blocks.flatMap(({ lines }) =>
    lines.flatMap((l) =>
      l.kind === "context" ? [] : l.kind === "added" ? `+${l.newLine} ${l.text}` : `-${l.oldLine} ${l.text}`,
    ),
  );

export const changes = async (client: Client, path: string, scope: Scope = WORKTREE) =>
  changedLines(await client.request("review/file", { path, scope }));

export const remove = (repo: Repo, path: string) => rmSync(join(repo.root, path), { recursive: true });

/** Acts as a surface does: it asks again only when it is told to. */
export async function surface(client: Client, scope: Scope = WORKTREE) {
  const events: { paths?: string[] }[] = [];
  let shown: Snapshot | undefined;
  const load = async () => {
    const snapshot = await client.request("review/snapshot", { scope, live: true });
    if (!shown || snapshot.sequence >= shown.sequence) shown = snapshot;
  };
  client.on("review/changed", (event) => {
    events.push(event);
    load().catch(() => {});
  });
  await load();
  const shows = (expected: string[]) =>
    until(
      () => shown?.counted && Bun.deepEquals(listed(shown), expected),
      () => `${JSON.stringify(expected)}; shown: ${JSON.stringify(shown && listed(shown))}`,
    );
  return { events, shows, snapshot: () => shown as Snapshot };
}

/** Every line of the blocks is that line of the texts, and the texts differ nowhere else. */
export async function expectAgreement(client: Client, diff: FileDiff) {
  const linesOf = async (version?: string) =>
    version ? splitLines((await client.request("text/get", { version })).text) : [];
  const [before, after] = [await linesOf(diff.oldVersion), await linesOf(diff.newVersion)];
  const lines = diff.blocks.flatMap((block) => block.lines);
  for (const { oldLine, newLine, text } of lines) {
    if (oldLine) expect(before[oldLine - 1]).toBe(text);
    if (newLine) expect(after[newLine - 1]).toBe(text);
  }
  const [oldShown, newShown] = [new Set(lines.map((l) => l.oldLine)), new Set(lines.map((l) => l.newLine))];
  expect(after.filter((_, at) => !newShown.has(at + 1))).toEqual(before.filter((_, at) => !oldShown.has(at + 1)));
}

/** Names, times and contents of everything in `.git`. */
export function gitFolderState(repo: Repo) {
  const dir = join(repo.root, ".git");
  return ["", ...readdirSync(dir, { recursive: true, encoding: "utf8" })].sort().map((name) => {
    const stat = lstatSync(join(dir, name));
    // git renews the time of a shared index whenever it reads one.
    return `${name} ${name.startsWith("sharedindex") || stat.mtimeMs} ${stat.isFile() ? Bun.hash(readFileSync(join(dir, name))) : ""}`;
  });
}

/** A folder with these files that is in no repository. */
export function plainFolder(files: Files = {}): Repo {
  const repo = new Repo().write(files);
  remove(repo, ".git");
  return repo;
}

export const under = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));
