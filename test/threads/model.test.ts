// Random work with real git, held against a model that knows which function each comment is on and what was shown.
// Every function has the same body and a name of its own. LOOKOVER_SEEDS=FROM-TO plays other seeds.
import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import type { Block, Scope } from "../../shared/protocol/index.ts";
import { Repo } from "../support/repo.ts";
import { until } from "../support/wait.ts";

const STEPS = 40;
const [FIRST, LAST] = (process.env.LOOKOVER_SEEDS ?? "1-2").split("-").map(Number);
const SCOPES: Scope[] = [{ kind: "worktree" }, { kind: "branch" }, { kind: "commit", revision: "HEAD" }];
const LOOK: Scope = { kind: "since-look" };

const unit = (name: number) => `function step${name}(input) {\n  if (!input) return null;\n  return run(input);\n}\n\n`;
const named = ({ lines }: Block) =>
  lines
    .filter(({ kind, text }) => kind !== "context" && text.startsWith("function"))
    .map(({ kind, text }) => `${kind} ${text}`);

class World {
  private names = 0;
  private readonly dice: number[];
  readonly repo = new Repo(Object.fromEntries(["a.js", "b.js", "c.js"].map((path) => [path, this.units(8)])));
  private readonly person = this.repo.client();
  /** By thread: the first line of its function. */
  private readonly comments = new Map<string, string>();
  private inSight = new Set<string>();
  private notices = 0;
  private noticesWhenChecked = 0;
  private readonly shown = new Set<string>();
  /** The first lines of the functions that were written on this branch after a look, with no switch since. */
  private writtenSinceLook: string[] | undefined;
  private isDown = false;
  readonly log: string[] = [];

  constructor(seed: number) {
    this.dice = fc.sample(fc.noBias(fc.nat(1e6)), { seed, numRuns: STEPS * 20 });
    this.person.on("notice/show", ({ text }) => text.includes("stayed with") && this.notices++);
    this.repo.git("checkout", "-qb", "work");
  }

  private roll = (sides: number) => (this.dice.pop() ?? 0) % sides;
  private pick = <T>(among: T[]): T => among[this.roll(among.length)];
  private files = () =>
    readdirSync(this.repo.root)
      .filter((name) => name.endsWith(".js"))
      .sort();
  private branches = () => this.repo.git("for-each-ref", "--format=%(refname:short)", "refs/heads").trim().split("\n");

  private units(count: number) {
    return Array.from({ length: count }, () => unit(this.names++)).join("");
  }

  /** Whether git did it. */
  private git(command: string) {
    this.log.push(`  git ${command}`);
    try {
      this.repo.git(...command.split(" "));
      return true;
    } catch {
      return false;
    }
  }

  private leave(command: string) {
    if (this.git(command)) this.writtenSinceLook = undefined;
  }

  private edit() {
    const path = this.pick(this.files());
    const units = this.repo.read(path).split(/(?<=\n\n)/);
    const [at, kind] = [this.roll(units.length), this.roll(4)];
    const removed = kind < 2 && units.length > 4 ? units.splice(at, 1) : [];
    const added = kind === 0 ? removed.join("") : this.units(1);
    if (kind !== 0) this.writtenSinceLook?.push(added.split("\n")[0]);
    units.splice(this.roll(units.length + 1), 0, added);
    this.log.push(`  ${path}: -${removed[0]?.split("\n")[0]} +${added.split("\n")[0]}`);
    this.repo.write({ [path]: units.join("") });
  }

  private async comment() {
    const path = this.pick(this.files());
    const lines = this.repo.read(path).split("\n");
    const at = this.pick([...lines.keys()].filter((index) => lines[index].startsWith("function")));
    const { id } = await this.person.request("thread/add", { place: { path, line: at + 2 }, body: "why?" });
    this.log.push(`  ${id} on ${lines[at]}`);
    this.comments.set(id, lines[at]);
  }

  private async show(how: "file" | "block" | "send") {
    const scope = this.pick([...SCOPES, LOOK, SCOPES[0]]);
    const { files } = await this.person.request("review/snapshot", { scope });
    if (files.length === 0) return;
    const { path, stamp, blocks } = await this.person.request("review/file", { scope, path: this.pick(files).path });
    const block = how === "block" && blocks.length > 0 ? this.pick(blocks) : undefined;
    for (const line of (block ? [block] : blocks).flatMap(named)) this.shown.add(line);
    this.log.push(`  ${scope.kind} ${path} ${block?.index ?? ""}`);
    if (how === "send")
      await this.person.request("verdict/send", { verdict: "approve", shown: [{ scope, path, stamp }] });
    else await this.person.request("review/markViewed", { scope, path, stamp, block: block?.index, viewed: true });
    if (scope.kind !== "commit") this.writtenSinceLook ??= [];
  }

  /** Somebody else's commit on main, made in a worktree of its own. */
  private upstream() {
    const other = join(this.repo.dir, "other");
    if (!this.git(`worktree add -q ${other} main`)) return;
    const path = `../other/${this.pick(
      readdirSync(other)
        .filter((name) => name.endsWith(".js"))
        .sort(),
    )}`;
    this.repo.write({ [path]: this.repo.read(path) + this.units(1) });
    this.git(`-C ${other} commit -qam upstream`);
    this.git(`worktree remove ${other}`);
  }

  private takeIn(verb: string) {
    this.upstream();
    this.repo.commit(`before ${verb} ${this.names++}`);
    if (!this.git(`${verb} -q main`)) this.git(`${verb} --abort`);
  }

  private readonly withGit: Record<string, () => unknown> = {
    edit: () => this.edit(),
    editAgain: () => this.edit(),
    editOnceMore: () => this.edit(),
    commit: () => this.repo.commit(`commit ${this.names++}`),
    amend: () =>
      (this.git(`commit -qa --allow-empty --amend -m amended-${this.names++}`) && this.git("merge-base HEAD main")) ||
      this.git("reset -q --soft HEAD@{1}"),
    rebase: () => this.takeIn("rebase"),
    merge: () => this.takeIn("merge"),
    branch: () => this.leave(`checkout -qb branch-${this.names++}`),
    checkout: () => this.leave(`checkout -q ${this.pick(this.branches())}`),
    detach: () => this.leave("checkout -q --detach"),
    renameBranch: () =>
      this.repo.git("branch", "--show-current") !== "main\n" && this.git(`branch -m branch-${this.names++}`),
    renameFile: () => this.git(`mv ${this.pick(this.files())} file-${this.names++}.js`),
    stash: () => this.git("stash -qu"),
    pop: () => this.git("diff --quiet HEAD") && (this.git("stash pop -q") || this.git("reset -q --hard")),
    gc: () => this.git("reflog expire --expire-unreachable=now --all") && this.git("gc -q --prune=now"),
    stop: async () => {
      await this.repo.stopServer();
      this.isDown = true;
    },
  };

  private readonly withServer: Record<string, () => unknown> = {
    comment: () => this.comment(),
    commentAgain: () => this.comment(),
    markFile: () => this.show("file"),
    markBlock: () => this.show("block"),
    send: () => this.show("send"),
  };

  async step() {
    const name = this.pick(Object.keys({ ...this.withGit, ...this.withServer }));
    this.log.push(name);
    if (name in this.withServer) this.isDown = false;
    await (this.withGit[name] ?? this.withServer[name])();
    if (!this.isDown) await this.checkComments();
    if (!this.isDown && this.roll(3) === 0) await this.checkViewed();
  }

  async checkComments() {
    const threads = await this.person.request("thread/list", {});
    for (const { id, path, line = 0, stale } of threads)
      if (!stale) expect(`${id} ${this.repo.read(path).split("\n")[line - 2]}`).toBe(`${id} ${this.comments.get(id)}`);
    const now = new Set(threads.map(({ id }) => id));
    if (!this.inSight.isSubsetOf(now))
      await until(
        () => this.notices > this.noticesWhenChecked,
        () => "a notice",
      );
    this.inSight = now;
    this.noticesWhenChecked = this.notices;
    if (now.size === this.comments.size) return;
    const reviews = await this.person.request("review/list", {});
    const lists = await Promise.all(reviews.map(({ id }) => this.person.request("thread/list", { review: id })));
    expect(new Set(lists.flat().map(({ id }) => id))).toEqual(new Set(this.comments.keys()));
  }

  private async blocksIn(scope: Scope) {
    const { files } = await this.person.request("review/snapshot", { scope });
    const diffs = await Promise.all(
      files.map(({ path }) => this.person.request("review/file", { scope, path, live: true })),
    );
    return diffs.flatMap(({ blocks }, at) =>
      blocks.map((block) => ({ ...block, viewed: block.viewed || files[at].viewed })),
    );
  }

  async checkViewed() {
    for (const scope of SCOPES) {
      const viewed = (await this.blocksIn(scope)).filter((block) => block.viewed).flatMap(named);
      expect(
        viewed.filter((line) => !this.shown.has(line)),
        `viewed in ${scope.kind}`,
      ).toEqual([]);
    }
    const text = this.files()
      .map((path) => this.repo.read(path))
      .join("");
    const unseen = (this.writtenSinceLook ?? []).filter(
      (line) => text.includes(line) && !this.shown.has(`added ${line}`),
    );
    const sinceLook = (await this.blocksIn(LOOK)).flatMap(named);
    expect(
      unseen.filter((line) => !sinceLook.includes(`added ${line}`)),
      "missing since the last look",
    ).toEqual([]);
  }
}

test.each(Array.from({ length: LAST - FIRST + 1 }, (_, at) => FIRST + at))(
  "no comment is misplaced or out of reach, and nothing unseen is viewed (seed %d)",
  async (seed) => {
    const world = new World(seed);
    try {
      for (let step = 0; step < STEPS; step++) await world.step();
      await world.checkComments();
      await world.checkViewed();
    } catch (error) {
      console.error(world.log.join("\n"));
      throw error;
    }
  },
  120_000,
);
