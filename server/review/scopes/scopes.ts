import { Failure } from "../../../shared/errors.ts";
import type { Scope } from "../../../shared/protocol/index.ts";
import { pullOf } from "../../../shared/sides.ts";
import type { Listing } from "../../sources/common/rows.ts";
import type { ResolvedScope, ScopeResolvers, Source } from "../../sources/common/source.ts";
import { WORKING_TREE } from "../../sources/common/source.ts";
import type { Worktree } from "../../worktree/worktree.ts";

/** A scope with its changed files, and the source that can read them. */
export interface OpenScope extends ResolvedScope {
  source: Source;
  listing: Listing;
}

/** Resolves a scope to two states. This is the only place where the server looks up a scope's kind. */
export class Scopes {
  private readonly offers = new Map<string, { source: Source; resolvers: ScopeResolvers }>();

  constructor(private readonly worktree: Worktree) {
    for (const source of worktree.sources.all) this.offer(source.scopes, source);
    this.offer({ "since-commit": ({ revision }) => this.sinceCommit(revision) });
  }

  get offered(): string[] {
    return [...this.offers.keys()];
  }

  /** Adds scopes whose states the source can compare. */
  offer(resolvers: ScopeResolvers, source: Source = this.worktree.source): void {
    for (const kind of Object.keys(resolvers)) this.offers.set(kind, { source, resolvers });
  }

  async resolve(scope: Scope): Promise<ResolvedScope & { source: Source }> {
    await this.worktree.position();
    const offer = this.offers.get(scope.kind);
    if (!offer)
      throw new Failure("invalid", `${this.worktree.source.description} has no "${scope.kind}" scope; choose another`);
    // TypeScript cannot see that a resolver found by a scope's kind takes that scope.
    const resolve = offer.resolvers[scope.kind] as (scope: Scope) => ResolvedScope | Promise<ResolvedScope>;
    return { ...(await resolve(scope)), source: offer.source };
  }

  /** As of the last check. */
  async open(scope: Scope): Promise<OpenScope> {
    const resolved = await this.resolve(scope);
    return { ...resolved, listing: await resolved.source.changes(resolved.from, resolved.to) };
  }

  /** The same scope with names replaced by ids, so that it means the same later. */
  async pin(scope: Scope): Promise<Scope> {
    const pinned = (await this.resolve(scope)).pinned ?? scope;
    return pinned.kind === "commit" && pullOf(scope) ? { ...pinned, pull: pullOf(scope) } : pinned;
  }

  private async sinceCommit(revision: string): Promise<ResolvedScope> {
    const { to } = await this.resolve({ kind: "commit", revision });
    const id = to.kind === "commit" ? to.id : undefined;
    const label = `Working tree against ${revision === id ? id.slice(0, 7) : revision}`;
    return { from: to, to: WORKING_TREE, label, pinned: { kind: "since-commit", revision: id ?? revision } };
  }
}
