import { existsSync, lstatSync, mkdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { sha256 } from "#sha256";
import { Failure } from "./errors.ts";
import { realPath } from "./system/system.ts";

/** Where one worktree's review lives. No XDG or TMPDIR variable moves these: agents strip the environment. */
export interface Places {
  root: string;
  stateDir: string;
  socket: string;
  lock: string;
}

export type Environment = Record<string, string | undefined>;

let ownEnvironment: Environment = process.env;

/** For VS Code, whose own variables are shared with other extensions and so must not be changed. */
export function useEnvironment(env: Environment): void {
  ownEnvironment = env;
}

function overriddenHome(env: Environment): string | undefined {
  return env.LOOKOVER_HOME ? resolve(env.LOOKOVER_HOME) : undefined;
}

export function configFile(env = ownEnvironment): string {
  return join(overriddenHome(env) ?? join(homedir(), ".config", "lookover"), "config.toml");
}

export function stateHome(env = ownEnvironment): string {
  return overriddenHome(env) ?? join(homedir(), ".local", "state", "lookover");
}

/** The folder that holds one folder of state for each worktree. */
export function worktreesDir(env = ownEnvironment): string {
  return join(stateHome(env), "worktrees");
}

/** Holds the worktree's path, since its state folder's name is only a hash of it. */
export const rootFile = (stateDir: string): string => join(stateDir, "worktree");

/** Holds the process id of the server that started last. */
export const pidFile = (stateDir: string): string => join(stateDir, "server.pid");

export const shortHash = (text: string): string => sha256(text).slice(0, 20);

export function placesFor(root: string, env = ownEnvironment): Places {
  const stateDir = join(worktreesDir(env), shortHash(root));
  const stem = join(`/tmp/lookover-${process.getuid?.()}`, shortHash(stateDir));
  return { root, stateDir, socket: `${stem}.sock`, lock: `${stem}.lock` };
}

/** Makes the socket's folder, and refuses one that another user could have prepared or can enter. */
export function ensurePrivateSocketDir(places: Places): void {
  const dir = dirname(places.socket);
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  const stat = lstatSync(dir);
  if (!stat.isDirectory() || stat.uid !== process.getuid?.() || (stat.mode & 0o077) !== 0) {
    throw new Failure("forbidden", `${dir} must be a folder that is yours alone (mode 700); remove it and try again`);
  }
}

export const isJujutsuWorkspace = (dir: string): boolean => existsSync(join(dir, ".jj", "repo"));

export const isRepositoryRoot = (dir: string): boolean => existsSync(join(dir, ".git")) || isJujutsuWorkspace(dir);

/** The real path of the worktree around a folder. Walking up is quicker than asking git, and the server asks git anyway. */
export function rootAround(folder: string): string | undefined {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return undefined;
  for (let dir = realPath(folder); ; dir = dirname(dir)) {
    if (isRepositoryRoot(dir)) return dir;
    if (dir === dirname(dir)) return undefined;
  }
}

export function requireRepository(folder: string): string {
  const root = rootAround(folder);
  if (root !== undefined) return root;
  const cause = existsSync(folder) ? "is not in a git repository" : "does not exist";
  const fix = process.env.GIT_DIR
    ? "GIT_DIR and GIT_WORK_TREE are not followed, so give the work tree a .git file that says `gitdir: PATH`"
    : "run lookover inside a repository, pass -C DIR, or review with --compare OLD NEW or --patch-file FILE";
  throw new Failure("not-found", `${resolve(folder)} ${cause}; ${fix}`);
}

/** The worktree around a folder, or else the folder itself if a patch or a comparison has been reviewed in it. */
export function requireRoot(folder: string): string {
  const plain = !rootAround(folder) && existsSync(folder) && realPath(folder);
  return plain && existsSync(placesFor(plain).stateDir) ? plain : requireRepository(folder);
}

export const leavesRoot = (path: string): boolean => path === ".." || path.startsWith("../");

/** A path as the protocol wants it. `from` is the folder that a relative one starts in. */
export function pathInWorktree(root: string, from: string, path: string): string {
  const absolute = resolve(from, path);
  let inside = relative(root, absolute);
  // An absolute path may reach the root through a symlink.
  if (leavesRoot(inside) && existsSync(dirname(absolute))) {
    inside = relative(root, join(realPath(dirname(absolute)), basename(absolute)));
  }
  if (inside === "" || leavesRoot(inside)) {
    throw new Failure("invalid", `${path} is not a file in ${root}; name one inside the repository`);
  }
  return inside;
}

/** With `~` for the home folder. */
export const shortPath = (path: string): string =>
  path.startsWith(`${homedir()}/`) ? `~${path.slice(homedir().length)}` : path;

/** Where a pull request's commits go. Every git command of the server can read it. */
export const fetchedObjectsDir = (stateDir: string): string => join(stateDir, "fetched");
