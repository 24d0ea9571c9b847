// The two sides of a diff.
import type { FileDiff, Scope, Side } from "./protocol/index.ts";

export const otherSide = (side: Side): Side => (side === "old" ? "new" : "old");

export const versionOf = (diff: FileDiff, side: Side | undefined): string | undefined =>
  side === "old" ? diff.oldVersion : diff.newVersion;

/** `loaded`: a side of something that a client handed over, such as a patch. */
type StateKind = "working-tree" | "index" | "head" | "commit" | "checkpoint" | "loaded";

const SIDES: Record<Scope["kind"], Record<Side, StateKind>> = {
  worktree: { old: "head", new: "working-tree" },
  staged: { old: "head", new: "index" },
  unstaged: { old: "index", new: "working-tree" },
  branch: { old: "commit", new: "working-tree" },
  "since-look": { old: "checkpoint", new: "working-tree" },
  "since-plan": { old: "checkpoint", new: "working-tree" },
  round: { old: "checkpoint", new: "working-tree" },
  "since-commit": { old: "commit", new: "working-tree" },
  turn: { old: "checkpoint", new: "checkpoint" },
  commit: { old: "commit", new: "commit" },
  "pull-request": { old: "commit", new: "commit" },
  patch: { old: "loaded", new: "loaded" },
  compare: { old: "loaded", new: "loaded" },
};

/** The kinds of state that a scope compares. It needs no server, and answers also for a commit or patch that is gone. */
export const sidesOf = (scope: Scope): Record<Side, StateKind> => SIDES[scope.kind];

export const isOneCommit = (scope: Scope): boolean => scope.kind === "commit" && !scope.revision.includes("..");

/** The address of the pull request whose threads the scope has, in place of the working tree's. */
export function pullOf(scope: Scope | undefined): string | undefined {
  if (scope?.kind === "commit") return scope.pull;
  return scope?.kind === "pull-request" ? scope.url : undefined;
}

/** Whether the scope is a part of some wider work, to which the person goes back afterwards. */
export const isDetour = (scope: Scope): boolean =>
  scope.kind === "pull-request" ? scope.sinceLook === true : sidesOf(scope).old === "checkpoint";

/** "Since my last look", within the work that is on screen. */
export const sinceLookIn = (scope: Scope): Scope =>
  scope.kind === "pull-request" ? { ...scope, sinceLook: true } : { kind: "since-look" };

/** Whether the scope's new side is the files on disk. */
export const endsInWorkingTree = (scope: Scope): boolean => sidesOf(scope).new === "working-tree";

/** Whether the scope's new side is work that a commit could still take, as opposed to history or a patch. */
export const showsWorkInProgress = (scope: Scope): boolean =>
  ["working-tree", "index", "checkpoint"].includes(sidesOf(scope).new);
