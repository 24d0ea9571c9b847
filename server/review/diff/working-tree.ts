import { DEFAULT_CONFIG, loadConfig } from "../../../shared/config/load.ts";
import { coalesced } from "../../../shared/serial-queue.ts";
import type { Git } from "../../git/git.ts";
import { isWithin } from "../../git/names.ts";
import { branchBehindDetachedHead, DETACHED, readStatus, type Status } from "../../git/status.ts";
import { Watcher } from "../../git/watcher.ts";
import { logFault } from "../../log.ts";
import { DirtyFiles } from "./dirty-files.ts";

/** Lets the truncation and the write of one save arrive together. */
const GATHER_MS = 1;
const LEAST_REST_MS = 10;
const MOST_REST_MS = 500;
/** Leaves the processor to the first frame. A check afterwards catches what was saved meanwhile. */
const WATCH_AFTER_MS = 150;
const MOST_PATHSPECS = 64;
const MOST_HINTS = 2000;

export interface Position {
  /** Nothing before the first commit. */
  head?: string;
  /** The key under which state stays with its branch. During a rebase it is the branch being rebased. */
  branch: string;
}

/** What one check of git found. */
export interface Findings {
  paths: string[];
  /** HEAD, a ref or the attributes changed, so any diff may have. */
  moved: boolean;
  attributesChanged: boolean;
}

const isNamed = (path: string, name: string): boolean => path === name || path.endsWith(`/${name}`);

/** The state of HEAD and the working tree, and the checks that keep it current. */
export class WorkingTree {
  position: Position = { branch: DETACHED };
  readonly dirty: DirtyFiles;
  private ignored = new Set<string>();
  private readonly watcher: Watcher;
  private readonly checkSoon = coalesced(() => this.check());
  private hints = new Set<string>();
  private due = { everything: false, refs: false, folders: false };
  private watching = false;
  private timer: Timer | undefined;
  private restUntil = 0;
  private closed = false;

  constructor(
    readonly git: Git,
    /** Called in the same step as the state changes. The next check waits for it. */
    private readonly found: (findings: Findings) => Promise<void>,
  ) {
    this.dirty = new DirtyFiles(git);
    this.watcher = new Watcher(git, {
      touched: (path) => this.hint(path),
      refsMoved: () => {
        this.due.refs = true;
        this.hint();
      },
      isIgnored: (path) => isWithin(path, this.ignored),
    });
  }

  /** `refsWereRead` says whether anything shown depends on a ref, which may move before it is watched. */
  async open(status: Promise<Status>, refsWereRead: () => boolean): Promise<void> {
    this.absorb(...(await Promise.all([status, untrackedLimit()])));
    setTimeout(() => this.watch(refsWereRead).catch(logFault), WATCH_AFTER_MS).unref();
  }

  close(): void {
    this.closed = true;
    this.watcher.close();
  }

  /** Whatever was saved before the call is known when it returns. */
  refresh(): Promise<void> {
    this.due.everything = true;
    return this.checkSoon();
  }

  private async watch(refsWereRead: () => boolean): Promise<void> {
    await this.watcher.start();
    this.watching = true;
    this.due.refs ||= refsWereRead();
    this.due.folders = true;
    this.hint();
  }

  private hint(path?: string): void {
    if (path !== undefined && isWithin(path, this.ignored)) return;
    if (path === undefined || isNamed(path, ".gitignore") || this.hints.size >= MOST_HINTS) {
      this.due.everything = true;
      this.due.folders ||= path !== undefined;
    }
    if (path !== undefined && this.hints.size < MOST_HINTS) this.hints.add(path);
    this.schedule();
  }

  private schedule(): void {
    if (this.closed) return;
    this.timer ??= setTimeout(() => this.checkHints(), Math.max(GATHER_MS, this.restUntil - performance.now())).unref();
  }

  /** Rests as long as it worked, so that a burst of saves leaves time for requests. */
  private async checkHints(): Promise<void> {
    const began = performance.now();
    await this.checkSoon().catch(logFault);
    const ended = performance.now();
    this.restUntil = ended + Math.min(Math.max(ended - began, LEAST_REST_MS), MOST_REST_MS);
    this.timer = undefined;
    if (this.due.everything || this.hints.size > 0) this.schedule();
  }

  private async check(): Promise<void> {
    if (this.closed) return;
    const { due, hints, position } = this;
    this.due = { everything: false, refs: false, folders: false };
    this.hints = new Set();
    const saved: string[] = [];
    const unknown: string[] = [];
    for (const path of hints) {
      const changed = due.everything ? undefined : this.dirty.followSave(path);
      if (changed === undefined) unknown.push(path);
      else if (changed) saved.push(path);
    }
    await this.report(saved, false);
    if (!due.everything && unknown.length === 0) return;

    const whole = due.everything || unknown.length > MOST_PATHSPECS || this.dirty.crowded;
    let places = whole ? undefined : unknown;
    let [status, limit] = await Promise.all([readStatus(this.git, places), untrackedLimit()]);
    if (places && status.head !== position.head) [places, status] = [undefined, await readStatus(this.git)];
    const { unlisted } = this.dirty;
    const { ignored } = this;
    const paths = this.absorb(status, limit, places);
    const moved = position.head !== this.position.head || position.branch !== this.position.branch;
    await this.report(paths, moved || due.refs || unlisted !== this.dirty.unlisted);
    const noLongerIgnored = ignored === this.ignored ? [] : [...ignored.difference(this.ignored)];
    if (this.watching) this.cover(due.folders ? [""] : [...unknown, ...noLongerIgnored]).catch(logFault);
  }

  private absorb(status: Status, limit: number, places?: string[]): string[] {
    const branch = status.branch === DETACHED ? (branchBehindDetachedHead(this.git) ?? DETACHED) : status.branch;
    this.position = { head: status.head, branch };
    if (!places) this.ignored = new Set();
    for (const path of status.ignored) this.ignored.add(path);
    this.watcher.release(status.ignored);
    return this.dirty.absorb(status, limit, places && new Set(places));
  }

  private async report(paths: string[], moved: boolean): Promise<void> {
    if (this.closed || (paths.length === 0 && !moved)) return;
    const attributesChanged = paths.some((path) => isNamed(path, ".gitattributes"));
    await this.found({ paths, moved: moved || attributesChanged, attributesChanged });
  }

  /** Files can appear in a new folder before its watch does. */
  private async cover(paths: string[]): Promise<void> {
    for (const folder of await this.watcher.cover(paths)) this.hint(folder || undefined);
  }
}

/** A mistake in the configuration is reported by the surfaces; it does not take the diff away. */
async function untrackedLimit(): Promise<number> {
  return (await loadConfig().catch(() => DEFAULT_CONFIG)).maxUntrackedFileBytes;
}
