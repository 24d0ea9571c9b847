import { isDeepStrictEqual } from "node:util";
import type { Client } from "../client/client.ts";
import { nothingIfGone } from "../errors.ts";
import type { Flag, Move, Pathspec, Result, Round, Scope, Side } from "../protocol/index.ts";
import { RoundWalk } from "./round-walk.ts";

/** One end of a move. */
export interface MovedLines {
  side: Side;
  from: number;
  to: number;
  foldable: boolean;
  /** Where the first of them is at the other end. */
  other: { path: string; line: number };
}

/** What is marked on one file's lines. */
export interface LineMarks {
  flags: readonly Flag[];
  moved: readonly MovedLines[];
}

type Stamped = { path: string; stamp: string };

const NO_MARKS: LineMarks = { flags: [], moved: [] };

export const movedAt = (moved: readonly MovedLines[], side: Side, line = 0): MovedLines | undefined =>
  moved.find((lines) => lines.side === side && line >= lines.from && line <= lines.to);

/** What the server has found in the scope on screen. It is asked for after the diff, which never waits for it. */
export class ReadingAids {
  flags: Flag[] = [];
  /** A commit's message, or a turn's prompt. */
  intro: Result<"scope/intro"> = null;
  /** Only while the round is the scope. */
  round: Round | null = null;
  /** The branch's own commits, while there are no changes to show. */
  branchCommits = 0;
  readonly walk = new RoundWalk();
  private moves: Move[] = [];
  private marks = new WeakMap<Stamped, LineMarks>();
  /** Counts the scopes, so that a late answer is not taken for the next one's. */
  private generation = 0;

  constructor(private readonly client: Client) {}

  clear(): void {
    this.generation++;
    Object.assign(this, { flags: [], moves: [], intro: null, round: null, branchCommits: 0, marks: new WeakMap() });
  }

  /** What stands above the first file. Each of these loads returns whether it found anything new. */
  loadIntro(scope: Scope, within: Scope): Promise<boolean> {
    return this.adopt(async () => ({
      intro: await this.client.request("scope/intro", { scope, within }),
      round: scope.kind === "round" ? await this.client.request("round/get", { live: true }) : null,
    }));
  }

  loadMarks(scope: Scope, pathspec: Pathspec | undefined): Promise<boolean> {
    return this.adopt(async () => ({
      flags: (await this.client.request("flag/list", { scope, pathspec, live: true })).flags,
      moves: await this.client.request("move/list", { scope, live: true }),
    }));
  }

  loadBranchCommits(): Promise<boolean> {
    return this.adopt(async () => {
      const listed = await this.client.request("commit/list", {}).catch(nothingIfGone);
      return { branchCommits: listed ? listed.commits.length + listed.earlier : 0 };
    });
  }

  /** Only marks that were made for this very diff: after a save they are absent until they have come again. */
  marksOf(diff: Stamped): LineMarks {
    const known = this.marks.get(diff);
    if (known) return known;
    const isInDiff = ({ path, stamp }: Stamped): boolean => path === diff.path && stamp === diff.stamp;
    const moved = this.moves.flatMap(({ from, to, lines, foldable }) =>
      (
        [
          ["old", from, to],
          ["new", to, from],
        ] as const
      )
        .filter(([, end]) => isInDiff(end))
        .map(([side, { line }, other]) => ({ side, from: line, to: line + lines - 1, foldable, other })),
    );
    const flags = this.flags.filter(isInDiff);
    const marks = flags.length || moved.length ? { flags, moved } : NO_MARKS;
    this.marks.set(diff, marks);
    return marks;
  }

  private async adopt(load: () => Promise<object>): Promise<boolean> {
    const { generation } = this;
    const found = await load();
    const isNew = Object.entries(found).some(([name, value]) => !isDeepStrictEqual(value, Reflect.get(this, name)));
    if (generation !== this.generation || !isNew) return false;
    Object.assign(this, found, { marks: new WeakMap() });
    return true;
  }
}
