// A plan's names held against the files that changed. Pure.
import type { FileEntry, PlanCoverage } from "../../shared/protocol/index.ts";
import type { Name } from "./names.ts";

type Changed = Pick<FileEntry, "path" | "oldPath">;
type Lists = Pick<PlanCoverage, "namedAndChanged" | "namedNotChanged" | "changedNotNamed" | "unsure">;

/** What a name stands for. */
interface Reading {
  /** The changed paths that it means for certain, and those it may mean. */
  sure: readonly string[];
  maybe: readonly string[];
  /** It stands for files, whether or not they exist yet. */
  namesFiles: boolean;
}

const NOTHING: Reading = { sure: [], maybe: [], namesFiles: false };
/** With those that the repository has, these tell a file that is yet to be made from `object.property`. */
const COMMON_EXTENSIONS =
  "c cc cpp cs css go h html java js json jsx kt md mjs php py rb rs scss sh sql svelte swift toml ts tsx txt vue xml yaml yml";
const MOST_WILDCARDS = 8;

const lastPart = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
const extensionOf = (path: string): string | undefined => /[^/]\.([a-z]\w*)$/i.exec(path)?.[1];

function* foldersOf(path: string): Generator<string> {
  for (let end = path.indexOf("/"); end > 0; end = path.indexOf("/", end + 1)) yield path.slice(0, end);
}

/** Paths, found by how they end. */
class Endings {
  private readonly byLastPart: Map<string, string[]>;

  constructor(private readonly paths: ReadonlySet<string>) {
    this.byLastPart = Map.groupBy(paths, lastPart);
  }

  /** A whole path is taken at its word. */
  meant(name: string, fromRoot: boolean): string[] {
    if (this.paths.has(name)) return [name];
    return fromRoot ? [] : this.endingIn(name);
  }

  endingIn(name: string): string[] {
    return (this.byLastPart.get(lastPart(name)) ?? []).filter((path) => path.endsWith(`/${name}`));
  }
}

class Tree {
  private readonly files: Endings;
  private readonly folders: Endings;
  private readonly extensions: Set<string | undefined>;
  private readonly changedIn = new Map<string, string[]>();

  constructor(
    paths: readonly string[],
    private readonly changed: ReadonlySet<string>,
    private readonly renamedTo: ReadonlyMap<string, string>,
  ) {
    const all = new Set([...paths, ...changed]);
    this.files = new Endings(all);
    const parents = new Set([...all].map((path) => path.slice(0, path.lastIndexOf("/") + 1)));
    this.folders = new Endings(new Set([...parents].flatMap((parent) => [...foldersOf(parent)])));
    this.extensions = new Set([...COMMON_EXTENSIONS.split(" "), ...[...all].map(extensionOf)]);
    this.extensions.delete(undefined);
    for (const path of changed) {
      for (const folder of foldersOf(path)) this.changedIn.getOrInsert(folder, []).push(path);
    }
  }

  read(name: Name): Reading {
    const fromRoot = /^\.?\//.test(name.text);
    const text = name.text.replace(/^\.?\//, "");
    const meant = this.files.meant(text, fromRoot);
    // A name that fits a file before and after its move still means one file.
    const files = meant.filter((path) => !meant.includes(this.renamedTo.get(path) ?? ""));
    if (files.length > 0) return this.asFile(text, files, fromRoot, name.marked);
    if (/^[A-Z]{4,}$/.test(text) && this.changed.has(`${text}.md`)) return { ...NOTHING, maybe: [`${text}.md`] };
    // A command that is run on a folder, or a word of background, does not put all that is in it in the plan.
    if (name.intent === "aside") return NOTHING;
    if (/\*|\{.*,.*\}/.test(text)) return this.asGlob(text, fromRoot);
    const slashed = name.text.includes("/");
    const folders = slashed || name.marked ? this.folders.meant(text.replace(/\/$/, ""), fromRoot) : [];
    if (folders.length > 0) {
      const within = folders.flatMap((folder) => this.changedIn.get(folder) ?? []);
      if (slashed && folders.length === 1) return { sure: within, maybe: [], namesFiles: true };
      return { sure: [], maybe: within, namesFiles: slashed };
    }
    const looksLikeOne = text.endsWith("/") ? name.marked : this.extensions.has(extensionOf(text));
    const inWorktree = !/^(\/|~|\.\.\/|@)/.test(name.text);
    return { ...NOTHING, namesFiles: looksLikeOne && inWorktree && (name.marked || slashed) };
  }

  private asFile(text: string, files: string[], fromRoot: boolean, marked: boolean): Reading {
    const changed = files.filter((path) => this.changed.has(path));
    // `Makefile` is a name; `Build`, or `build` for scripts/build, may be just a word.
    const wordLike = !fromRoot && !/[./]|file$|^[A-Z]{4,}$/.test(text) && !(marked && files[0] === text);
    if (wordLike) return { ...NOTHING, maybe: changed };
    if (files.length > 1) return { sure: [], maybe: changed, namesFiles: true };
    const namesakes = changed.length > 0 || fromRoot ? [] : this.files.endingIn(text);
    return { sure: changed, maybe: namesakes.filter((path) => this.changed.has(path)), namesFiles: true };
  }

  private asGlob(text: string, fromRoot: boolean): Reading {
    if (!/[./]/.test(text) || text.split(/[*{]/).length > MOST_WILDCARDS) return NOTHING;
    // Brackets are far more often a route's folder than a class of characters.
    const pattern = text.replace(/[[\]!?\\]/g, "\\$&").replace(/\/$/, "/**");
    const literal = text.split(/\{[^}]*\}|[*/]/).reduce((a, b) => (b.length > a.length ? b : a));
    const candidates = [...this.changed].filter((path) => path.includes(literal));
    const matching = (glob: Bun.Glob): string[] => candidates.filter((path) => glob.match(path));
    const anywhere = fromRoot ? [] : matching(new Bun.Glob(`**/${pattern}`));
    const sure = text.includes("/") || fromRoot ? matching(new Bun.Glob(pattern)) : anywhere;
    const namesFiles =
      this.extensions.has(extensionOf(text)) || this.folders.meant(text.split("/")[0] ?? "", true).length > 0;
    return { sure, maybe: sure.length > 0 ? [] : anywhere, namesFiles };
  }
}

/** `paths` are the worktree's files; `changed` those that changed since the approval. */
export function holdAgainst(names: readonly Name[], paths: readonly string[], changed: readonly Changed[]): Lists {
  const namesOf = ({ path, oldPath }: Changed): string[] =>
    [path, ...(oldPath ? [oldPath] : [])].map((p) => p.normalize());
  const tree = new Tree(
    paths.map((path) => path.normalize()),
    new Set(changed.flatMap(namesOf)),
    new Map(changed.flatMap(({ path, oldPath }) => (oldPath ? [[oldPath.normalize(), path.normalize()]] : []))),
  );
  const [sure, maybe, spared, waiting] = [new Set<string>(), new Set<string>(), new Set<string>(), new Set<string>()];
  const byName = new Set<string>();
  for (const name of names) {
    const reading = tree.read(name);
    const isItsName = (path: string): boolean => lastPart(path) === lastPart(name.text);
    for (const path of reading.maybe) maybe.add(path);
    for (const path of reading.sure) {
      (name.intent === "spare" ? spared : sure).add(path);
      if (name.intent === "change" && isItsName(path)) byName.add(path);
    }
    const untouched = reading.sure.length === 0 && reading.maybe.length === 0;
    if (name.intent === "change" && reading.namesFiles && untouched) waiting.add(name.text.replace(/^\.\//, ""));
  }
  const inFull = new Set([...waiting].filter((name) => name.includes("/")).map(lastPart));
  const namedNotChanged = [...waiting].filter((name) => !inFull.has(name));
  const lists: Lists = { namedAndChanged: [], namedNotChanged, changedNotNamed: [], unsure: [] };
  for (const file of changed) {
    const among = (set: Set<string>): boolean => namesOf(file).some((path) => set.has(path));
    if (among(byName) || (among(sure) && !among(spared))) lists.namedAndChanged.push(file.path);
    else lists[among(maybe) || among(spared) ? "unsure" : "changedNotNamed"].push(file.path);
  }
  return lists;
}
