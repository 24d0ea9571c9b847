// The inbox's list: who needs the person, in every worktree. It reads files only, and asks no server.

import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { rootFile, worktreesDir } from "../places.ts";
import type { AgentSession } from "../protocol/index.ts";
import { gitDirsOf, isInUse, readIfThere, SET_ASIDE } from "../repository-marks.ts";
import { readJson, sessionKey } from "../sessions/files.ts";
import type { SessionRecord } from "../sessions/records.ts";
import { liveRecords, PRESENT_AFTER_CALL_MS } from "../sessions/records.ts";
import { repositoryIfAny } from "../sessions/used-repositories.ts";
import { wakeState } from "../sessions/wake.ts";
import { Summary, summaryFile } from "./summary.ts";

/** The most urgent first. */
const NEEDS = ["plan", "reply", "review", "nothing"] as const;
export type Need = (typeof NEEDS)[number];

export interface KnownWorktree {
  root: string;
  /** The folder that all worktrees of its repository share. Nothing where that cannot be read. */
  repository?: string;
  branch?: string;
  isGone: boolean;
  summary?: Summary;
  /** Why the row may lack something. */
  problem?: string;
}

export interface InboxRow extends Omit<KnownWorktree, "summary"> {
  /** The repository's name. */
  name: string;
  needs: Need;
  /** When the wait began. */
  since?: number;
  agents: AgentSession[];
  plans: Summary["plans"];
  unread: Summary["unread"];
  unviewed: Summary["unviewed"];
}

/** A checkout needs no server, so git's own file is newer than any summary. */
function branchOf(root: string): string | undefined {
  return /^ref: refs\/heads\/(?!\.invalid)(.+)/.exec(readIfThere(join(gitDirsOf(root).own, "HEAD")) ?? "")?.[1];
}

function describe(root: string, stateDir?: string): KnownWorktree {
  if (!existsSync(root)) return { root, isGone: true, problem: "its folder is gone" };
  const summary = stateDir ? readJson(summaryFile(stateDir), Summary) : undefined;
  const problem = stateDir && !summary ? "open it to see what waits" : undefined;
  return {
    root,
    isGone: false,
    repository: repositoryIfAny(root),
    branch: branchOf(root) ?? summary?.branch,
    summary,
    problem,
  };
}

/** Every worktree that has a review. */
export function reviewedWorktrees(): KnownWorktree[] {
  const stateDirs = existsSync(worktreesDir()) ? readdirSync(worktreesDir()) : [];
  return stateDirs.flatMap((name) => {
    const stateDir = join(worktreesDir(), name);
    const root = !SET_ASIDE.test(name) && readIfThere(rootFile(stateDir));
    if (!root) return [];
    // Another repository has taken the path, and that one has no review yet.
    return existsSync(root) && !isInUse(stateDir) ? [] : describe(root, stateDir);
  });
}

function nameOf({ root, repository }: KnownWorktree): string {
  const folder = repository?.replace(/\/\.(git|jj)(\/.*)?$/, "").replace(/\.git$/, "");
  return basename(folder ?? root) || dirname(root);
}

function rowOf({ summary, ...worktree }: KnownWorktree, sessions: SessionRecord[], live: Set<string>): InboxRow {
  const plans = summary?.plans.filter(({ session }) => session === undefined || live.has(session)) ?? [];
  const { unread = [], unviewed, sentAt = 0 } = summary ?? {};
  const agents = sessions.map((record): AgentSession => {
    const { id, agent, title } = record;
    const state = plans.some(({ session }) => session === sessionKey(record)) ? "waiting" : record.state;
    return { id, agent, title, state, canWake: wakeState(record) !== "none" };
  });
  const stoppedAt = Math.max(0, ...sessions.map(({ workedAt }) => workedAt));
  const hasNewWork = unviewed?.files && stoppedAt > sentAt && agents.every(({ state }) => state !== "working");
  const waits: [Need, number | undefined][] = [
    ["plan", plans[0]?.submittedAt],
    ["reply", unread[0]?.writtenAt],
    ["review", hasNewWork ? stoppedAt : undefined],
  ];
  const [needs = "nothing", since] = waits.find(([, at]) => at !== undefined) ?? [];
  return { ...worktree, name: nameOf(worktree), needs, since, agents, plans, unread, unviewed };
}

function byUrgency(one: InboxRow, other: InboxRow): number {
  return (
    NEEDS.indexOf(one.needs) - NEEDS.indexOf(other.needs) ||
    (one.since ?? 0) - (other.since ?? 0) ||
    Number(one.isGone) - Number(other.isGone) ||
    Math.sign(other.agents.length) - Math.sign(one.agents.length) ||
    (one.root < other.root ? -1 : 1)
  );
}

/** A worktree that only an agent has been in is listed too. */
export function inboxRows(reviewed = reviewedWorktrees(), records = liveRecords()): InboxRow[] {
  const live = new Set(records.map(sessionKey));
  const present = records.filter(
    ({ keptByServer, pid, activeAt }) =>
      !keptByServer || pid !== undefined || Date.now() - activeAt < PRESENT_AFTER_CALL_MS,
  );
  const known = new Set(reviewed.map(({ root }) => root));
  const others = [...new Set(present.map(({ root }) => root))]
    .filter((root) => !known.has(root))
    .map((root) => describe(root));
  return [...reviewed, ...others]
    .map((worktree) =>
      rowOf(
        worktree,
        present.filter(({ root }) => root === worktree.root),
        live,
      ),
    )
    .sort(byUrgency);
}

export const isWaiting = ({ needs }: InboxRow): boolean => needs !== "nothing";

/** A test for the worktrees of the repository that this folder is in. */
export function inRepositoryOf(root: string): (row: InboxRow) => boolean {
  const repository = repositoryIfAny(root);
  return (row) => row.root === root || (repository !== undefined && row.repository === repository);
}

/** The waiting worktree that comes after this one, going round. */
export function nextWaiting(rows: readonly InboxRow[], root: string | undefined): InboxRow | undefined {
  const waiting = rows.filter(isWaiting);
  const next = waiting[(waiting.findIndex((row) => row.root === root) + 1) % waiting.length];
  return next?.root === root ? undefined : next;
}
