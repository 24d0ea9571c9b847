import { Failure, nothingIfGone } from "../../shared/errors.ts";
import type {
  Author,
  DiffRanges,
  Outgoing,
  PullRequest,
  Result,
  Scope,
  ShownFile,
  ValidParams,
} from "../../shared/protocol/index.ts";
import type { pullRequests } from "../../shared/protocol/pull.ts";
import { descriptionOf } from "../../shared/pulls/preview.ts";
import { SerialQueue } from "../../shared/serial-queue.ts";
import type { Core } from "../core.ts";
import type { Changes } from "../review/changes.ts";
import { threadNumber } from "../review/threads/records.ts";
import type { Threads } from "../review/threads/threads.ts";
import type { Handlers } from "../rpc/handlers.ts";
import type { Row } from "../sources/common/rows.ts";
import { Importer } from "./importing.ts";
import type { Postable } from "./outgoing.ts";
import { outgoingOf } from "./outgoing.ts";
import { PullRecords } from "./records.ts";
import { resolvePull } from "./scope.ts";

/** The worktree's pull requests. It opens no connection: a client brings what the forge has, and takes what is to be posted. */
export class Pulls {
  readonly handlers: Handlers<keyof typeof pullRequests>;
  private readonly records: PullRecords;
  private readonly importer: Importer;
  /** Two loads at once would each add the same threads. */
  private readonly loads = new SerialQueue();

  constructor(
    private readonly core: Core,
    private readonly changes: Changes,
    private readonly threads: Threads,
  ) {
    this.records = new PullRecords(core.store.db);
    this.importer = new Importer(core, threads);
    changes.scopes.offer({ "pull-request": (scope) => resolvePull(core.worktree.source, this.records, scope) });
    changes.viewing.marked.listen(({ scope, row, isViewed }) => this.noteSeen(scope, row, isViewed));
    this.handlers = {
      "pull/load": (request) => this.loads.run(() => this.load(request)),
      "pull/list": () => this.list(),
      "pull/handOver": (request, call) => threads.writes.handOver(request, call),
      "pull/outgoing": ({ url, ranges }) => this.outgoing(url, ranges),
      "pull/look": ({ shown }) => this.look(shown).then(() => ({})),
    };
  }

  /** Its description, which is a colleague's text and so not for agents. */
  introduce(url: string, reader: Author): Result<"scope/intro"> {
    if (reader.kind !== "user") return null;
    const { pull } = this.records.require(url);
    const { number, author, state, headName, baseName, title } = pull;
    return {
      heading: `#${number} · ${author} · ${state} · ${headName} into ${baseName}`,
      text: `${title}\n\n${descriptionOf(pull)}`.trim(),
    };
  }

  private async load(request: ValidParams<"pull/load">): Promise<Result<"pull/load">> {
    const { pull } = request;
    const { worktree, store } = this.core;
    const mergeBase = await worktree.source.lookups.mergeBase(pull.base, pull.head);
    await worktree.refresh();
    if (request.toWorkingTree) await this.requireCheckedOut(pull, mergeBase);
    const before = this.records.find(pull.url);
    store.transaction(() => this.records.save({ pull, mergeBase }));
    const added = await this.importer.import(request);
    this.threads.invalidate();
    this.changes.diffs.tellClients();
    return {
      ...{
        scope: { kind: "pull-request", url: pull.url },
        added,
        headMoved: before !== undefined && before.pull.head !== pull.head,
      },
      ...{ threads: request.threads.length, open: request.threads.filter(({ resolved }) => !resolved).length },
    };
  }

  private async requireCheckedOut({ number, head, headName }: PullRequest, mergeBase: string): Promise<void> {
    const { position, lookups } = this.core.worktree.source;
    const shared = position.head && (await lookups.mergeBase(position.head, head).catch(nothingIfGone));
    const hasItsCommits = shared && shared !== mergeBase && (await lookups.mergeBase(shared, mergeBase)) !== shared;
    if (position.branch === headName || hasItsCommits) return;
    throw new Failure(
      "conflict",
      `pull request #${number} is not what is checked out here; check it out first, or read it with \`lookover pr ${number}\``,
    );
  }

  private async list(): Promise<Result<"pull/list">> {
    return this.records.all().map(({ pull }) => {
      const linked = this.threads.links.threadsOf(pull.url);
      const messages = [...this.threads.records.messages(linked.map(({ number }) => number)).values()].flat();
      const hasUnposted =
        messages.some(({ forge }) => forge === "unposted") ||
        linked.some((each) => each.forgeId && !each.resolvedByAgent && each.resolved !== each.forgeResolved);
      return { pull, scope: { kind: "pull-request", url: pull.url }, hasUnposted };
    });
  }

  /** Where the pull request is this branch's, the working tree's other threads are offered too. */
  private async outgoing(url: string, ranges: DiffRanges): Promise<Outgoing[]> {
    const scope: Scope = { kind: "pull-request", url };
    const { links } = this.threads;
    await this.threads.refresh();
    const { review, branch } = await this.core.worktree.position();
    const isHere =
      branch === this.records.require(url).pull.headName || links.threadsOf(url).some((each) => each.review === review);
    const local = isHere ? (await this.threads.list()).filter(({ pullRequest }) => !pullRequest) : [];
    const reader = await this.threads.read();
    const candidates: Postable[] = [];
    for (const thread of [...(await this.threads.list({ scope, includeArchived: true })), ...local]) {
      const link = links.thread(threadNumber(thread.id));
      if (link)
        candidates.push({
          thread,
          link,
          placement: link.forgeId ? undefined : await this.threads.placeIn(reader, scope, thread),
        });
    }
    return outgoingOf(url, candidates, ranges);
  }

  private async look(shown: ShownFile[]): Promise<void> {
    for (const { scope, path, stamp } of shown.filter(({ scope }) => scope.kind === "pull-request")) {
      const row = (await this.changes.scopes.open(scope).catch(nothingIfGone))?.listing.rows.get(path);
      if (row?.stamp === stamp) this.noteSeen(scope, row, true);
    }
    this.changes.diffs.tellClients();
  }

  private noteSeen(scope: Scope, { path, oldPath }: Row, isSeen: boolean): void {
    if (scope.kind !== "pull-request") return;
    const stored = this.records.require(scope.url);
    for (const name of oldPath ? [path, oldPath] : [path]) this.records.setSeen(stored, name, isSeen);
  }
}
