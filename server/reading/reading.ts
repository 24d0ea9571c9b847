import type { FileDiff, Result, ValidParams } from "../../shared/protocol/index.ts";
import type { readingRequests } from "../../shared/protocol/reading.ts";
import type { roundRequests } from "../../shared/protocol/round.ts";
import type { turnRequests } from "../../shared/protocol/turn.ts";
import type { Core } from "../core.ts";
import type { Pulls } from "../pulls/pulls.ts";
import type { Changes } from "../review/changes.ts";
import type { Diffs } from "../review/diff/diffs.ts";
import type { Threads } from "../review/threads/threads.ts";
import type { Handlers } from "../rpc/handlers.ts";
import type { Sessions } from "../session/sessions.ts";
import { listCommits } from "./commits.ts";
import { type Examination, Examiner } from "./examiner.ts";
import { flagsOf } from "./flags/flags.ts";
import { withMovesMarked } from "./moves/moves.ts";
import { Rounds } from "./round/rounds.ts";
import { undoComment } from "./round/undo.ts";
import { searchText, searchUses } from "./search/search.ts";
import { Series } from "./series.ts";
import { blockOrigins } from "./turns/origins.ts";
import { TurnRecorder } from "./turns/recorder.ts";
import { Turns } from "./turns/turns.ts";

type Methods = keyof typeof readingRequests | keyof typeof roundRequests | keyof typeof turnRequests | "review/file";

/** The aids to reading a large change, wired together. None does any work before it is asked. */
export class Reading {
  readonly rounds: Rounds;
  readonly turns: Turns;
  readonly handlers: Handlers<Methods>;
  private readonly diffs: Diffs;
  private readonly examiner = new Examiner();

  constructor(
    private readonly core: Core,
    { diffs, checkpoints }: Changes,
    threads: Threads,
    sessions: Sessions,
    pulls: Pulls,
  ) {
    const { source } = core.worktree;
    this.diffs = diffs;
    this.rounds = new Rounds(core, checkpoints, diffs, threads, this.examiner);
    this.turns = new Turns(core, diffs, new TurnRecorder(core, checkpoints, sessions));
    const series = new Series(diffs.scopes, source, this.turns);
    core.worktree.cachesCleared.listen(() => this.examiner.forget());
    this.handlers = {
      "review/file": (request) => (request.includeMoves ? this.fileWithMoves(request) : diffs.file(request)),
      "flag/list": (request) => this.flags(request),
      "move/list": async (request) => (await this.examine(request)).moves(),
      "commit/list": ({ scope }) => core.worktree.refresh().then(() => listCommits(diffs.scopes, source, scope)),
      "scope/step": (request) => core.worktree.refresh().then(() => series.step(request)),
      "scope/intro": (request, { peer }) =>
        request.scope.kind === "pull-request"
          ? pulls.introduce(request.scope.url, peer.author)
          : series.introduce(request),
      "search/text": ({ text }) => searchText(source.lookups, text),
      "search/uses": ({ word, near }) => searchUses(source.lookups, word, near),
      "round/get": ({ live }, { peer }) => this.rounds.account(live, peer),
      "round/askUndo": async (request, call) =>
        threads.writes.add(undoComment(request, await diffs.file({ ...request, force: true })), call),
      "turn/list": ({ last }) => {
        sessions.check();
        return this.turns.list(last);
      },
      "turn/origins": (request) => blockOrigins(this.turns, diffs, source, request),
      "turn/record": (request, { signal }) => this.turns.recorder.record(request, signal).then(() => ({})),
    };
  }

  /** Generated files are passed over: nobody reads them, and a bundle holds a twin of everything. */
  private async examine({ scope, live }: ValidParams<"move/list">): Promise<Examination> {
    if (!live) await this.core.worktree.refresh();
    const opened = await this.diffs.scopes.open(scope);
    const entries = await this.diffs.completeEntries(opened.listing);
    return this.examiner.examine(opened, ({ path }) => !entries.get(path)?.generated);
  }

  private async flags(request: ValidParams<"flag/list">): Promise<Result<"flag/list">> {
    const { files, moves, unread } = await this.examine(request);
    const { pathspecs } = this.diffs;
    const flags = files.some(({ candidates }) => candidates.length > 0) ? flagsOf(files, moves()) : [];
    const unreadHere = await pathspecs.matching(
      unread.map((path) => ({ path })),
      request.pathspec,
    );
    return { flags: await pathspecs.matching(flags, request.pathspec), unread: unreadHere.map(({ path }) => path) };
  }

  private async fileWithMoves(request: ValidParams<"review/file">): Promise<FileDiff> {
    const diff = await this.diffs.file(request);
    if (diff.blocks.length === 0) return diff;
    return withMovesMarked(diff, (await this.examine({ ...request, live: true })).moves());
  }
}
