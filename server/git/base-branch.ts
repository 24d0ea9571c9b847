// Which branch this one was cut from.
import { Failure } from "../../shared/errors.ts";
import type { Git } from "./git.ts";
import { checkoutIn, formerNames, isBirth, readReflog } from "./reflog.ts";
import { mergeBase } from "./revisions.ts";

/** In order of preference, where they are equally near. */
const USUAL_NAMES = ["HEAD", "main", "master", "trunk", "develop", "development", "dev"];

export interface BaseBranch {
  /** In full, since git prefers a tag of the same short name. */
  ref: string;
  commit: string;
}

const shortName = (ref: string): string => ref.replace(/^refs\/(heads|remotes)\//, "");
const bareName = (ref: string): string => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, "");

/** The name from which the reflogs say that the branch was made. */
async function cutFrom(git: Git, branch: string): Promise<string | undefined> {
  const log = await readReflog(git, `refs/heads/${branch}`);
  const born = log.findLast(isBirth);
  const start = born && /^branch: (?:Created from|Reset to) (.+)/.exec(born.message)?.[1];
  if (!born || start !== "HEAD") return start;
  const names = [branch, ...formerNames(log)];
  const checkouts = (await readReflog(git, "HEAD")).filter(({ at, commit }) => at >= born.at && commit === born.commit);
  return checkouts.map(checkoutIn).find((checkout) => checkout && names.includes(checkout.to))?.from;
}

/** The branches with these names, here and on every remote. A remote's HEAD is given as the branch that it names. */
async function branchesNamed(git: Git, names: string[]): Promise<BaseBranch[]> {
  const patterns = names.flatMap((name) => [`refs/heads/${name}`, `refs/remotes/${name}`, `refs/remotes/*/${name}`]);
  const lines = (await git.line(["for-each-ref", "--format=%(refname) %(objectname) %(symref)", ...patterns])).split(
    "\n",
  );
  const listed = lines.map((line) => line.split(" "));
  return names.flatMap((name) =>
    listed
      .filter(([ref = ""]) => [ref, shortName(ref), bareName(ref)].includes(name))
      .map(([ref = "", commit = "", target]) => ({ ref: target || ref, commit })),
  );
}

/** Nothing if there is no other branch to compare with. A main branch's base is its own copy on a remote. */
export async function detectBase(git: Git, branch: string): Promise<BaseBranch | undefined> {
  const start = await cutFrom(git, branch);
  const said = start && shortName(start);
  const named = await branchesNamed(git, [...(said ? [said, said.replace(/^[^/]+\//, "")] : []), ...USUAL_NAMES]);
  const parent = named.find(({ ref }) => shortName(ref) === said && bareName(ref) !== branch);
  const usual = named.filter(
    ({ ref }) => USUAL_NAMES.includes(bareName(ref)) || !said || !said.endsWith(bareName(ref)),
  );
  const isMain = usual[0] !== undefined && bareName(usual[0].ref) === branch;
  const parents = parent ? [parent, ...named.filter(({ ref }) => bareName(ref) === bareName(parent.ref))] : [];
  const candidates = isMain
    ? named.filter(({ ref }) => bareName(ref) === branch && ref !== `refs/heads/${branch}`)
    : [...parents, ...usual].filter(({ ref }) => bareName(ref) !== branch);
  const commits = [...new Set(candidates.map(({ commit }) => commit))];
  if (commits.length <= 1) return candidates[0];
  const counts = await Promise.all(commits.map((commit) => git.line(["rev-list", "--count", `${commit}..HEAD`, "--"])));
  const ahead = ({ commit }: BaseBranch): number => Number(counts[commits.indexOf(commit)]);
  // A branch that has all of this one's commits, and that this was not cut from, is one that it was merged into.
  const possible = candidates.filter((each) => !parent || parents.includes(each) || ahead(each) > 0);
  return possible.toSorted((a, b) => ahead(a) - ahead(b))[0];
}

/** Where the branch left its base. */
export async function branchPoint(git: Git, branch: string, given?: string): Promise<{ base: string; commit: string }> {
  const itself = USUAL_NAMES.includes(branch) ? `refs/heads/${branch}` : undefined;
  const ref = given ?? (await detectBase(git, branch))?.ref ?? itself;
  if (!ref) throw new Failure("not-found", "found no main branch to compare with; name one, as in --branch BASE");
  return { base: given ?? shortName(ref), commit: await mergeBase(git, ref, "HEAD") };
}
