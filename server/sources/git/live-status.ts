import { DEFAULT_CONFIG, loadConfig } from "../../../shared/config/load.ts";
import { coalesced } from "../../../shared/serial-queue.ts";
import { SYSTEM } from "../../../shared/system/system.ts";
import { isWithin } from "../../files/names.ts";
import type { Git } from "../../git/git.ts";
import type { Status } from "../../git/status.ts";
import { logFault } from "../../log.ts";
import type { Findings, Position } from "../common/source.ts";
import { DETACHED } from "../common/source.ts";
import type { Backend } from "./backend.ts";
import { DirtyFiles } from "./dirty-files.ts";
import { Watcher } from "./watcher.ts";

/** Lets the truncation and the write of one save arrive together. */
const GATHER_MS = 1;
const LEAST_PAUSE_MS = 10;
const MOST_PAUSE_MS = 500;
/** Leaves the processor to the first frame. A check afterwards catches what was saved meanwhile. */
const WATCH_AFTER_MS = 150;
const MOST_PATHSPECS = 64;
const MOST_HINTS = 2000;

const isNamed = (path: string, name: string): boolean => path === name || path.endsWith(`/${name}`);

/** `git status`, kept current: the watcher's hints say which paths to check again. */
export class LiveStatus {
  position: Position = { branch: DETACHED };
  readonly dirty: DirtyFiles;
  private ignored = new Set<string>();
  private readonly watcher: Watcher;
  private readonly checkSoon = coalesced(() => this.check());
  private hints = new Set<string>();
  private due = { everything: false, refs: false, folders: false };
  private watching = false;
  private timer: Timer | undefined;
  private pauseUntil = 0;
  private closed = false;

  constructor(
    readonly git: Git,
    private readonly backend: Backend,
    /** Called in the same step as the state changes. The next check waits for it. */
    private readonly found: (findings: Findings) => Promise<void>,
  ) {
    this.dirty = new DirtyFiles(git);
    this.watcher = new Watcher(git.root, {
      touched: (path) => this.hint(path),
      refsMoved: () => {
        this.due.refs = true;
        this.hint();
      },
      isIgnored: (path) => this.isIgnored(path),
    });
  }

  /** `refsWereRead` says whether anything shown depends on a ref, which may move before it is watched. */
  async open(status: Promise<Status>, refsWereRead: () => boolean): Promise<void> {
    this.applyStatus(...(await Promise.all([status, untrackedLimit()])));
    setTimeout(() => this.watch(refsWereRead).catch(logFault), WATCH_AFTER_MS).unref();
  }

  isIgnored(path: string): boolean {
    return isWithin(path, this.ignored);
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
    await this.backend.watch(this.watcher);
    await this.watcher.watchUnder([""]);
    this.watching = true;
    this.due.refs ||= refsWereRead();
    this.due.folders = true;
    this.hint();
  }

  private hint(path?: string): void {
    if (path !== undefined && this.isIgnored(path)) return;
    if (path === undefined || isNamed(path, ".gitignore") || this.hints.size >= MOST_HINTS) {
      this.due.everything = true;
      this.due.folders ||= path !== undefined;
    }
    if (path !== undefined && this.hints.size < MOST_HINTS) this.hints.add(path);
    this.schedule();
  }

  private schedule(): void {
    if (this.closed) return;
    this.timer ??= setTimeout(
      () => this.checkHints(),
      Math.max(GATHER_MS, this.pauseUntil - performance.now()),
    ).unref();
  }

  /** Waits as long as the last check took, so that a burst of saves leaves time for requests. */
  private async checkHints(): Promise<void> {
    const began = performance.now();
    await this.checkSoon().catch(logFault);
    const ended = performance.now();
    this.pauseUntil = ended + Math.min(Math.max(ended - began, LEAST_PAUSE_MS), MOST_PAUSE_MS);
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

    const whole = due.everything || SYSTEM.foldsNames || unknown.length > MOST_PATHSPECS || this.dirty.overLimit;
    let places = whole ? undefined : unknown;
    let [status, limit] = await Promise.all([this.backend.status(places), untrackedLimit()]);
    if (places && status.head !== position.head) [places, status] = [undefined, await this.backend.status()];
    const { unlisted } = this.dirty;
    const { ignored } = this;
    const paths = this.applyStatus(status, limit, places);
    const moved = !Bun.deepEquals(position, this.position);
    await this.report(paths, moved || due.refs || unlisted !== this.dirty.unlisted);
    const noLongerIgnored = ignored === this.ignored ? [] : [...ignored.difference(this.ignored)];
    if (this.watching) this.watchUnder(due.folders ? [""] : [...unknown, ...noLongerIgnored]).catch(logFault);
  }

  private applyStatus(status: Status, limit: number, places?: string[]): string[] {
    this.position = this.backend.positionOf(status);
    if (!places) this.ignored = new Set();
    for (const path of status.ignored) this.ignored.add(path);
    this.watcher.release(status.ignored);
    return this.dirty.applyStatus(status, limit, places && new Set(places));
  }

  private async report(paths: string[], moved: boolean): Promise<void> {
    if (this.closed || (paths.length === 0 && !moved)) return;
    const attributesChanged = paths.some((path) => isNamed(path, ".gitattributes"));
    await this.found({ paths, moved: moved || attributesChanged, attributesChanged });
  }

  /** Files can appear in a new folder before its watch does. */
  private async watchUnder(paths: string[]): Promise<void> {
    for (const folder of await this.watcher.watchUnder(paths)) this.hint(folder || undefined);
  }
}

/** A mistake in the configuration is reported by the surfaces; it does not take the diff away. */
async function untrackedLimit(): Promise<number> {
  return (await loadConfig().catch(() => DEFAULT_CONFIG)).maxUntrackedFileBytes;
}
