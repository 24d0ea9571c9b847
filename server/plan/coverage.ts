// A plan's names held against the files that changed. Pure.
import type { FileEntry, PlanCoverage } from "../../shared/protocol/index.ts";
import type { Name } from "./names.ts";

export type Changed = Pick<FileEntry, "path" | "oldPath" | "status">;
type Lists = Pick<PlanCoverage, "namedAndChanged" | "namedNotChanged" | "changedNotNamed" | "unsure">;

/** What a name stands for. */
interface Reading {
  /** The paths that fit it. */
  paths: readonly string[];
  /** It means all of them, and so is a file's name, a folder or a glob. Otherwise it may mean any. */
  exact: boolean;
  /** It stands for files, whether or not they exist yet. */
  namesFiles: boolean;
}

const NOTHING: Reading = { paths: [], exact: false, namesFiles: false };
/** A plan that changes a larger folder or glob seldom changes every file of it. */
const MOST_IN_GROUP = 10;
/** With those that the repository has, these tell a file that is yet to be made from `object.property`. */
const COMMON_EXTENSIONS =
  "c cc cpp cs css go h html java js json jsx kt md mjs php py rb rs scss sh sql svelte swift toml ts tsx txt vue xml yaml yml";
const MOST_WILDCARDS = 8;

const lastPart = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
const extensionOf = (path: string): string | undefined => /[^/]\.([a-z]\w*)$/i.exec(path)?.[1];

/** `PostCard` and `post-card.tsx` have the same stem. */
const stemOf = (path: string): string =>
  lastPart(path)
    .replace(/\..*|[-_]/g, "")
    .toLowerCase();
const meansChange = ({ intent }: Name): boolean => ["create", "remove", "change", "within"].includes(intent);

function* foldersOf(path: string): Generator<string> {
  for (let end = path.indexOf("/"); end > 0; end = path.indexOf("/", end + 1)) yield path.slice(0, end);
}

/** Paths, found by how they end. */
class Endings {
  private readonly byLastPart: Map<string, string[]>;

  constructor(private readonly paths: ReadonlySet<string>) {
    this.byLastPart = Map.groupBy(paths, lastPart);
  }

  /** The whole path first. */
  fitting(name: string, fromRoot: boolean): string[] {
    const whole = this.paths.has(name) ? [name] : [];
    if (fromRoot || (whole.length > 0 && name.includes("/"))) return whole;
    return [...whole, ...(this.byLastPart.get(lastPart(name)) ?? []).filter((path) => path.endsWith(`/${name}`))];
  }
}

class Tree {
  private readonly all: string[];
  private readonly files: Endings;
  private readonly folders: Endings;
  private readonly extensions: Set<string | undefined>;
  private readonly byStem: Map<string, string[]>;
  private readonly byFolder = new Map<string, string[]>();

  constructor(
    paths: readonly string[],
    changed: readonly string[],
    private readonly created: ReadonlySet<string>,
    private readonly renamedTo: ReadonlyMap<string, string>,
  ) {
    const all = new Set([...paths, ...changed]);
    this.all = [...all];
    this.files = new Endings(all);
    const parents = new Set(this.all.map((path) => path.slice(0, path.lastIndexOf("/") + 1)));
    this.folders = new Endings(new Set([...parents].flatMap((parent) => [...foldersOf(parent)])));
    this.extensions = new Set([...COMMON_EXTENSIONS.split(" "), ...this.all.map(extensionOf)]);
    this.extensions.delete(undefined);
    this.byStem = Map.groupBy(changed, stemOf);
  }

  read(name: Name): Reading {
    const fromRoot = /^\.?\//.test(name.text);
    const text = name.text.replace(/^\.?\//, "");
    let fitting = this.files.fitting(text, fromRoot);
    if (name.drawn && fitting.length === 0) fitting = this.files.fitting(text.replace(/^[^/]*\//, ""), true);
    // A name that fits a file before and after its move still means one file.
    const paths = fitting.filter((path) => !fitting.includes(this.renamedTo.get(path) ?? ""));
    if (paths.length > 0) return { paths, exact: paths.length === 1, namesFiles: true };
    // `README`, or a class or module that has a file of its own.
    if (/^([A-Z]\w{3,}|[a-z]+[A-Z_-][\w-]+)$/.test(text))
      return { ...NOTHING, paths: this.byStem.get(stemOf(text)) ?? [] };
    // A folder or glob that is searched, run or described puts nothing in the plan.
    if (!meansChange(name)) return NOTHING;
    if (/\*|\{.*,.*\}/.test(text)) return this.asGlob(name, text, fromRoot);
    const folders = this.folders.fitting(text.replace(/\/$/, ""), fromRoot);
    if (folders.length > 0) {
      const paths = folders.flatMap((folder) => this.filesIn(folder));
      const isNew = paths.every((path) => this.created.has(path));
      const whole =
        name.intent === "remove" ||
        (name.intent === "create" ? isNew : (isNew || name.intent === "change") && paths.length <= MOST_IN_GROUP);
      return { paths, exact: whole && folders.length === 1, namesFiles: whole };
    }
    const looksLikeOne = text.endsWith("/") ? name.marked : this.extensions.has(extensionOf(text));
    const inWorktree = !/^(\/|~|\.\.\/|@)/.test(name.text);
    return { ...NOTHING, namesFiles: looksLikeOne && inWorktree && (name.marked || text.includes("/")) };
  }

  private filesIn(folder: string): string[] {
    if (this.byFolder.size === 0) {
      for (const path of this.all) for (const each of foldersOf(path)) this.byFolder.getOrInsert(each, []).push(path);
    }
    return this.byFolder.get(folder) ?? [];
  }

  private asGlob({ intent }: Name, text: string, fromRoot: boolean): Reading {
    if (text.split(/[*{]/).length > MOST_WILDCARDS) return NOTHING;
    // Brackets are far more often a route's folder than a class of characters.
    const pattern = text.replace(/[[\]!?\\]/g, "\\$&").replace(/\/$/, "/**");
    const literal = text.split(/\{[^}]*\}|[*/]/).reduce((a, b) => (b.length > a.length ? b : a));
    const candidates = this.all.filter((path) => path.includes(literal));
    const matching = (glob: Bun.Glob): string[] => candidates.filter((path) => glob.match(path));
    const rooted = text.includes("/") || fromRoot ? matching(new Bun.Glob(pattern)) : [];
    const paths = rooted.length > 0 || fromRoot ? rooted : matching(new Bun.Glob(`**/${pattern}`));
    const oneFolder = rooted.length > 0 && !text.includes("**");
    const exact = !text.includes("*") || (intent !== "within" && (oneFolder || paths.length <= MOST_IN_GROUP));
    return { paths, exact, namesFiles: exact && (paths.length > 0 || this.extensions.has(extensionOf(text))) };
  }
}

/** `paths` are the worktree's files; `changed` those that changed since the approval. */
export function holdAgainst(names: readonly Name[], paths: readonly string[], changed: readonly Changed[]): Lists {
  const namesOf = ({ path, oldPath }: Changed): string[] =>
    [path, ...(oldPath ? [oldPath] : [])].map((p) => p.normalize());
  const touched = new Set(changed.flatMap(namesOf));
  const created = new Set(
    changed.filter(({ status }) => status === "added" || status === "untracked").flatMap(namesOf),
  );
  const tree = new Tree(
    paths.map((path) => path.normalize()),
    [...touched],
    created,
    new Map(changed.flatMap(({ path, oldPath }) => (oldPath ? [[oldPath.normalize(), path.normalize()]] : []))),
  );
  const readings = names.map((name) => ({ name, ...tree.read(name) }));
  const exactly = (wanted: (name: Name) => boolean): Set<string> =>
    new Set(readings.flatMap(({ name, paths, exact }) => (exact && wanted(name) ? paths : [])));
  const spelledOut = exactly(meansChange);
  const excluded = exactly(({ intent }) => intent === "excluded");
  const spared = exactly(({ intent }) => intent === "spare");
  const [sure, maybe, waiting] = [new Set<string>(), new Set<string>(), new Map<string, string>()];
  for (const { name, paths, exact, namesFiles } of readings) {
    const isFile = paths.every((path) => lastPart(path) === lastPart(name.text));
    // A bare name that fits several files is short for the one that the plan spells out, or else the one at the root.
    if (isFile && !exact && paths.some((path) => spelledOut.has(path))) continue;
    const meant = exact ? paths : paths.filter((path) => isFile && path === name.text);
    for (const path of paths) maybe.add(path);
    for (const path of meant) {
      const planned = meansChange(name) || (name.intent === "listed" && created.has(path));
      if (planned && !excluded.has(path) && (isFile || !spared.has(path))) sure.add(path);
    }
    if (meansChange(name) && namesFiles && !paths.some((path) => touched.has(path) || excluded.has(path))) {
      const written = name.text.replace(/^\.\//, "");
      const key = (isFile && meant[0]) || written;
      if (written.length > (waiting.get(key)?.length ?? 0)) waiting.set(key, written);
    }
  }
  // A file that is yet to be made may be written both in full and by its last parts.
  const inFull = Map.groupBy(waiting.values(), lastPart);
  const isShort = (name: string): boolean => !!inFull.get(lastPart(name))?.some((full) => full.endsWith(`/${name}`));
  const namedNotChanged = [...waiting]
    .filter(([path, name]) => spelledOut.has(path) || !isShort(name))
    .map(([, name]) => name);
  const lists: Lists = { namedAndChanged: [], namedNotChanged, changedNotNamed: [], unsure: [] };
  for (const file of changed) {
    const among = (set: Set<string>): boolean => namesOf(file).some((path) => set.has(path));
    lists[among(sure) ? "namedAndChanged" : among(maybe) ? "unsure" : "changedNotNamed"].push(file.path);
  }
  return lists;
}

/** The changes of two periods in a row. A file keeps its first status, so one that was added stays added. */
export function accumulated(first: readonly Changed[], second: Iterable<Changed>): Changed[] {
  const byPath = new Map(first.map((file) => [file.path, file]));
  for (const { path, oldPath, status } of second) byPath.getOrInsert(path, { path, oldPath, status });
  return [...byPath.values()];
}

/** Several plans' lists as one. A file takes the best place that any plan gives it. */
export function merged(each: readonly Lists[]): Lists {
  const placed = new Set<string>();
  const take = (list: keyof Lists): string[] => {
    const paths = [...new Set(each.flatMap((lists) => lists[list]))].filter((path) => !placed.has(path));
    for (const path of paths) placed.add(path);
    return paths;
  };
  const [namedAndChanged, unsure, changedNotNamed] = [take("namedAndChanged"), take("unsure"), take("changedNotNamed")];
  const namedNotChanged = [...new Set(each.flatMap((lists) => lists.namedNotChanged))];
  return { namedAndChanged, namedNotChanged, changedNotNamed, unsure };
}
