// The command line's half of `--compare OLD NEW`.
import { existsSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, normalize, relative, resolve } from "node:path";
import type { Client } from "../shared/client/client.ts";
import { LIMITS } from "../shared/limits.ts";
import { leavesRoot } from "../shared/places.ts";
import type { Scope } from "../shared/protocol/index.ts";
import { readBytes } from "./input.ts";
import { UsageError } from "./output.ts";

const FLAG = "--compare";
const NO_FILE = "/dev/null";

/** Commander gives an option one value or all that follow, so each of the two gets the flag to itself. */
export function withComparePaired(args: string[]): string[] {
  const at = args.indexOf(FLAG);
  const isOption = at !== -1 && !args.slice(0, at).includes("--");
  return isOption && /^(-$|[^-])/.test(args[at + 2] ?? "") ? args.toSpliced(at + 2, 0, FLAG) : args;
}

function pairOf([old, now, ...others]: string[]): [string, string] {
  if (old && now && others.length === 0) return [old, now];
  throw new UsageError("--compare takes two files or two folders, as in `lookover --compare OLD NEW`");
}

/** `git difftool` removes the files that it hands over as soon as the tool ends. */
const runByDifftool = (): boolean => Boolean(process.env.GIT_DIFF_PATH_TOTAL ?? process.env.GIT_DIFFTOOL_DIRDIFF);

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** Such as the shell's `<(command)`, which only this process can read, and only once. */
function isStream(path: string): boolean {
  if (path === "-" || /^\/dev\/(stdin|fd\/\d+)$/.test(path)) return true;
  return statSync(path, { throwIfNoEntry: false })?.isFIFO() ?? false;
}

function within(folder: string, path: string): string | undefined {
  const inside = relative(folder, resolve(path));
  return inside === "" || leavesRoot(inside) ? undefined : inside;
}

/** The path under which two single files are listed: the one in the worktree, where there is one. */
function pathOfFiles(root: string, [old, now]: [string, string]): string {
  if (runByDifftool() && process.env.BASE) return within(root, process.env.BASE) ?? basename(process.env.BASE);
  const named = [now, old].find((path) => path !== NO_FILE && !isStream(path));
  return named === undefined ? "input" : (within(root, named) ?? basename(named));
}

export async function loadComparison(client: Client, given: string[]): Promise<Scope> {
  const pair = pairOf(given);
  const path = pair.some(isFolder) ? undefined : pathOfFiles(client.places.root, pair);
  const name = runByDifftool() ? `${path ?? "folders"} from git difftool` : pair.join(" with ");
  const saved = pair.some(isStream) ? mkdtempSync(join(tmpdir(), "lookover-")) : undefined;
  const onDisk = async (side: string, file: string): Promise<string> => {
    if (!saved || !isStream(file)) return resolve(file);
    writeFileSync(join(saved, side), await readBytes(file, LIMITS.messageBytes, "a compared file"));
    return join(saved, side);
  };
  try {
    const sides = { old: await onDisk("old", pair[0]), new: await onDisk("new", pair[1]) };
    const copy = saved !== undefined || runByDifftool();
    return (await client.request("compare/load", { ...sides, path, name, copy })).scope;
  } finally {
    if (saved) rmSync(saved, { recursive: true });
  }
}

/** A file can be named as it is listed, or by its path on either side. */
export function pathInComparison(client: Client, given: string[], typed: string): string {
  const pair = pairOf(given);
  if (!pair.some(isFolder)) {
    const isSide = pair.some((side) => resolve(side) === resolve(typed));
    return isSide ? pathOfFiles(client.places.root, pair) : normalize(typed);
  }
  const isListed = !leavesRoot(normalize(typed)) && pair.some((side) => existsSync(join(side, typed)));
  return isListed ? normalize(typed) : (within(pair[1], typed) ?? within(pair[0], typed) ?? typed);
}
