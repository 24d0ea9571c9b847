import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Git } from "./git.ts";

export interface ReflogEntry {
  /** What the ref pointed at afterwards. */
  commit: string;
  /** And before. A repository without reflog files does not say. */
  before?: string;
  /** To the second. */
  at: number;
  message: string;
}

/** A line of a reflog's file, or of the format below, which is made to look like one. */
const ENTRY = /^(\S+) (\S+) [^\t\n]*?(\d+)(?: [+-]\d{4}|\})(?:\t(.*))?$/gm;
const LIKE_THE_FILE = ["--date=unix", "--format=0 %H %gd%x09%gs"];

/** Oldest first. `git log -g` would also read each entry's commit, so it is only for a repository without the files. */
export async function readReflog(git: Git, ref: string): Promise<ReflogEntry[]> {
  const inTables = existsSync(join(git.commonDir, "reftable"));
  const text = inTables
    ? await git.text(["log", "-g", ...LIKE_THE_FILE, ref, "--"], { accept: [128] })
    : await readFile(join(ref === "HEAD" ? git.gitDir : git.commonDir, "logs", ref), "utf8").catch(() => "");
  const entries = [...text.matchAll(ENTRY)].map(([, before, commit = "", seconds, message = ""]) => ({
    commit,
    before: inTables ? undefined : before,
    at: Number(seconds) * 1000,
    message,
  }));
  return inTables ? entries.reverse() : entries;
}

/** Whether the entry starts a branch's life, or starts it again under the same name. */
export const isBirth = ({ message }: ReflogEntry): boolean =>
  /^(branch: (Created from|Reset to)|Branch: copied|commit \(initial\)|clone:)/.test(message);

/** The branch or commit that an entry of HEAD's reflog left, and the one it went to, if it is a checkout. */
export function checkoutIn({ message }: ReflogEntry): { from: string; to: string } | undefined {
  const [, from, to] = /^checkout: moving from (\S+) to (.+)/.exec(message) ?? [];
  return from && to ? { from, to } : undefined;
}

/** The names that a branch had before, the latest first. */
export function formerNames(log: ReflogEntry[]): string[] {
  return log.flatMap(({ message }) => /^Branch: renamed refs\/heads\/(\S+) to /.exec(message)?.[1] ?? []).reverse();
}
