// What the scopes of a Jujutsu workspace mean.

import { Failure, nothingIfGone } from "../../../shared/errors.ts";
import type { Git } from "../../git/git.ts";
import { findCommit, resolveRange } from "../../git/revisions.ts";
import type { ResolvedScope, State } from "../common/source.ts";
import { HEAD, WORKING_TREE } from "../common/source.ts";
import { withShortIds } from "../git/backend.ts";
import { commitScope } from "../git/git-backend.ts";
import type { JjCommit } from "./jj.ts";
import { type Jj, JjFailure } from "./jj.ts";
import type { PlainCommits } from "./plain-commits.ts";

const TWO_IDS = /^([0-9a-f]{40})\.\.([0-9a-f]{40})$/;
const USUAL_BASES = ["trunk() ~ root()", ...["main", "master", "trunk"].map((name) => `bookmarks(exact:"${name}")`)];

export interface RevsetContext {
  jj: Jj;
  commits: PlainCommits;
  /** git, in the store itself, for the names that only git knows. */
  store: Git;
  /** The commit of `@` that the files on disk were checked out from. */
  workingCopy: JjCommit;
  /** The commit that git has put under those files, if jj has not yet heard of it. */
  gitHead?: string;
}

export const shortChange = ({ change }: JjCommit): string => change.slice(0, 8);

function notARevset(revset: string, error: unknown): unknown {
  if (!(error instanceof JjFailure)) return error;
  return new Failure(
    "not-found",
    `${JSON.stringify(revset)} names no commit here (${error.reason}); give a revset, such as @-`,
  );
}

/** An id that jj does not know is of a commit that git or Lookover made, which has no conflict. */
async function stateOfId({ jj, commits }: RevsetContext, id: string): Promise<State> {
  const [commit] = (await jj.commits(id).catch(nothingIfGone)) ?? [];
  return { kind: "commit", id: commit ? await commits.of(jj, commit) : id };
}

/** The state before a run of commits. Where the run merged its base in, that is the latest commit it merged. */
async function startOf({ jj, commits }: RevsetContext, revset: string, run: JjCommit[]): Promise<string | undefined> {
  const ids = new Set(run.map(({ id }) => id));
  const outside = [...new Set(run.flatMap(({ parents }) => parents)).difference(ids)];
  if (outside.length === 0) return undefined;
  const bases = await jj.commits(`heads(${outside.join("|")})`);
  const [first, ...otherFirsts] = run.filter(({ parents }) => !parents.some((parent) => ids.has(parent)));
  if (bases[0] && bases.length === 1) return commits.of(jj, bases[0]);
  if (first && otherFirsts.length === 0 && bases.every(({ id }) => first.parents.includes(id)))
    return commits.before(jj, first);
  throw new Failure("invalid", `${JSON.stringify(revset)} starts in several places; name commits that have one start`);
}

/** All that a run of commits changed, as in `jj diff -r`. One that ends in `@` ends in the files on disk. */
async function resolveRun(context: RevsetContext, revset: string, run: JjCommit[]): Promise<ResolvedScope> {
  const parents = new Set(run.flatMap((commit) => commit.parents));
  const [last, ...otherLasts] = run.filter(({ id }) => !parents.has(id));
  if (!last) throw new Failure("not-found", `${JSON.stringify(revset)} names no commit; give a revset that does`);
  if (otherLasts.length > 0)
    throw new Failure(
      "invalid",
      `${JSON.stringify(revset)} has gaps or several ends; name one run of commits, as in A::B`,
    );
  const single = run.length === 1;
  const label = single ? `Change ${shortChange(last)} ${last.subject}`.trimEnd() : `Changes ${withShortIds(revset)}`;
  // A full id names that snapshot, whatever has been saved since.
  const live = last.id === context.workingCopy.id && !revset.includes(last.id);
  if (live && single) return { from: HEAD, to: WORKING_TREE, label, pinned: { kind: "worktree" } };
  const start = await startOf(context, revset, run);
  const from: State = { kind: "commit", id: start };
  if (live) return { from, to: WORKING_TREE, label, pinned: { kind: "branch", base: start ?? "root()" } };
  const to: State = { kind: "commit", id: await context.commits.of(context.jj, last) };
  const revision = single ? last.id : `${start ?? context.store.emptyTree}..${last.id}`;
  return { from, to, label, pinned: { kind: "commit", revision } };
}

/** A revset, or failing that a name of git's, such as `HEAD~2` or `origin/main`. */
export async function resolveRevset(context: RevsetContext, revision: string): Promise<ResolvedScope> {
  const [, first, last] = TWO_IDS.exec(revision) ?? [];
  if (first && last) {
    const [from, to] = await Promise.all([stateOfId(context, first), stateOfId(context, last)]);
    return { from, to, label: `Commits ${withShortIds(revision)}` };
  }
  // Clients ask for the last commit by git's name for it.
  const revset = revision === "HEAD" && !context.gitHead ? (context.workingCopy.parents[0] ?? "@-") : revision;
  let run: JjCommit[];
  try {
    run = await context.jj.commits(revset);
  } catch (error) {
    const range = await resolveRange(context.store, revision).catch(nothingIfGone);
    if (!range) throw notARevset(revision, error);
    const [from, to] = await Promise.all([stateOfId(context, range.from), stateOfId(context, range.to)]);
    return { ...commitScope(revision, range), from, to };
  }
  return resolveRun(context, revset, run);
}

export async function baseCommits(
  { jj, store }: RevsetContext,
  given: string | undefined,
): Promise<{ name: string; ids: string[] }> {
  if (given === undefined) {
    const [base] = await jj.commits(`coalesce(${USUAL_BASES.join(", ")})`);
    if (base) return { name: base.bookmarks[0] ?? "trunk()", ids: [base.id] };
    throw new Failure("not-found", "found neither trunk() nor a main bookmark; name a base, as in --branch REVSET");
  }
  try {
    return { name: withShortIds(given), ids: (await jj.commits(given)).map(({ id }) => id) };
  } catch (error) {
    const id = await findCommit(store, given);
    if (!id) throw notARevset(given, error);
    return { name: withShortIds(given), ids: [id] };
  }
}

/** From where the work left its base to the files on disk. */
export async function resolveBranch(context: RevsetContext, given: string | undefined): Promise<ResolvedScope> {
  const { jj, commits, store, workingCopy, gitHead } = context;
  const { name, ids } = await baseCommits(context, given);
  if (ids.length === 0) throw new Failure("not-found", `${JSON.stringify(given)} names no commit; name another base`);
  const scope = { to: WORKING_TREE, label: `Branch against ${name}` };
  if (gitHead) return { ...scope, from: { kind: "commit", id: await store.line(["merge-base", gitHead, ...ids]) } };
  const [fork] = await jj.commits(`heads(::(${ids.join("|")}) & ::${workingCopy.id}-)`);
  return { ...scope, from: { kind: "commit", id: fork && (await commits.of(jj, fork)) } };
}
