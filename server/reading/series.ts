// Commits and turns are read one after another. This says where in its series a scope stands, and what comes next.
import { agentLabel } from "../../shared/plan/labels.ts";
import type { Result, Scope, ValidParams } from "../../shared/protocol/index.ts";
import { isOneCommit } from "../../shared/sides.ts";
import type { Scopes } from "../review/scopes/scopes.ts";
import type { WorktreeSource } from "../sources/common/source.ts";
import { listCommits } from "./commits.ts";
import type { Turns } from "./turns/turns.ts";

export class Series {
  constructor(
    private readonly scopes: Scopes,
    private readonly source: WorktreeSource,
    private readonly turns: Turns,
  ) {}

  /** From outside a series of commits, a step leads to its first or its last. */
  async step({ scope, within, forward }: ValidParams<"scope/step">): Promise<Result<"scope/step">> {
    const step = forward ? 1 : -1;
    if (scope.kind === "turn") {
      const turns = await this.turns.list();
      const current = (forward && scope.through) || scope.number || turns.at(-1)?.number;
      const next = turns.find(({ number }) => number - step === current);
      return next ? { scope: next.scope } : { text: `This is the ${forward ? "last" : "first"} turn.` };
    }
    const { commits } = await listCommits(this.scopes, this.source, within);
    if (commits.length === 0) return { text: "This branch has no commits of its own." };
    const id = await this.commitOf(scope);
    const at = commits.findIndex((commit) => commit.id === id);
    const next = at < 0 ? commits.at(forward ? 0 : -1) : commits[at + step];
    return next ? { scope: next.scope } : { text: `This is the ${forward ? "last" : "first"} commit.` };
  }

  async introduce({ scope, within }: ValidParams<"scope/intro">): Promise<Result<"scope/intro">> {
    if (scope.kind === "turn" && (scope.through ?? scope.number) === scope.number)
      return this.introduceTurn(scope.number);
    const id = await this.commitOf(scope);
    if (!id) return null;
    const [commit] = (await this.source.lookups.commitsBetween(undefined, id, 1)).commits;
    if (!commit) return null;
    // The message is worth showing even where the branch has no base to count from.
    const series = await listCommits(this.scopes, this.source, within).catch(() => undefined);
    const at = series?.commits.findIndex((each) => each.id === id) ?? -1;
    const place =
      series && at >= 0 ? `${series.earlier + at + 1} of ${series.earlier + series.commits.length}` : id.slice(0, 7);
    return { heading: `Commit ${place} · ${commit.author} · ${commit.authoredAt.slice(0, 10)}`, text: commit.message };
  }

  private async introduceTurn(wanted: number | undefined): Promise<Result<"scope/intro">> {
    const turns = await this.turns.list();
    const last = turns.at(-1);
    const turn = wanted === undefined ? last : turns.find(({ number }) => number === wanted);
    if (!turn) return null;
    const facts = [`Turn ${turn.number} of ${last?.number}`, agentLabel(turn.agent), turn.caveat];
    return { heading: facts.filter(Boolean).join(" · "), text: turn.prompt || turn.title };
  }

  private async commitOf(scope: Scope): Promise<string | undefined> {
    if (!isOneCommit(scope)) return undefined;
    const { to } = await this.scopes.resolve(scope);
    return to.kind === "commit" ? to.id : undefined;
  }
}
