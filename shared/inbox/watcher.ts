import { type FSWatcher, mkdirSync, watch } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { sessionsDir } from "../sessions/files.ts";
import type { InboxRow, KnownWorktree } from "./rows.ts";
import { inboxRows, reviewedWorktrees } from "./rows.ts";
import { inboxDir } from "./summary.ts";

/** Hooks write their records in bursts. */
const SETTLE_MS = 15;
/** No event tells of an agent that was killed, so while there are sessions their processes are looked at this often. */
const EXIT_CHECK_MS = 10_000;

/** Keeps the inbox's rows current. */
export class InboxWatcher {
  rows: InboxRow[] = [];
  private reviewed: KnownWorktree[] | undefined;
  private readonly watchers: FSWatcher[] = [];
  private timer: NodeJS.Timeout | undefined;
  private isDue = false;

  constructor(private readonly onChange: () => void) {}

  /** Reads everything anew, even if it cannot watch. The watches come first, so that nothing falls between the two. */
  start(): void {
    try {
      if (this.watchers.length === 0) this.watchFolders();
    } finally {
      this.readAll();
    }
  }

  /** For what no event tells of, such as a deleted worktree or a checkout. */
  readAll(): void {
    this.reviewed = undefined;
    this.read();
  }

  close(): void {
    clearTimeout(this.timer);
    for (const watcher of this.watchers.splice(0)) watcher.close();
  }

  private watchFolders(): void {
    for (const [folder, ofSummaries] of [
      [inboxDir(), true],
      [sessionsDir(), false],
    ] as const) {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      const watcher = watch(folder, () => this.readSoon(ofSummaries));
      this.watchers.push(watcher.on("error", () => this.readSoon(true)).unref());
    }
  }

  private readSoon(ofSummaries: boolean): void {
    if (ofSummaries) this.reviewed = undefined;
    if (this.isDue) return;
    this.isDue = true;
    this.readIn(SETTLE_MS);
  }

  private readIn(ms: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.read(), ms).unref();
  }

  private read(): void {
    this.isDue = false;
    clearTimeout(this.timer);
    this.reviewed ??= reviewedWorktrees();
    const rows = inboxRows(this.reviewed);
    if (rows.some(({ agents }) => agents.length > 0)) this.readIn(EXIT_CHECK_MS);
    if (isDeepStrictEqual(rows, this.rows)) return;
    this.rows = rows;
    this.onChange();
  }
}
