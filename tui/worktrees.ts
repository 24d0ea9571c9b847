import { existsSync } from "node:fs";
import { basename } from "node:path";
import { Client } from "../shared/client/client.ts";
import { NOT_ANSWERING } from "../shared/client/server-process.ts";
import { Failure, messageOf } from "../shared/errors.ts";
import { worktreeLabel } from "../shared/inbox/labels.ts";
import { claim, newsIn } from "../shared/inbox/news.ts";
import { withdrawInbox } from "../shared/inbox/presence.ts";
import type { InboxRow } from "../shared/inbox/rows.ts";
import { isWaiting, nextWaiting } from "../shared/inbox/rows.ts";
import { InboxWatcher } from "../shared/inbox/watcher.ts";
import { LruCache } from "../shared/lru-cache.ts";
import { TypingGuard } from "../shared/plan/typing-guard.ts";
import type { Scope } from "../shared/protocol/index.ts";
import { within } from "../shared/within.ts";
import type { OtherWorktrees } from "./commands/app.ts";
import type { Destination } from "./diff/view/viewer.ts";
import { prepareLexer } from "./draw/lexer.ts";
import { elsewhereBadge } from "./inbox/rows.ts";
import type { InboxHost } from "./inbox/screen.ts";
import { InboxScreen } from "./inbox/screen.ts";
import { Review } from "./model/review.ts";
import { ReviewScreen } from "./review-screen.ts";
import type { Window } from "./widgets/window.ts";

const VIEWS_KEPT = 100;
const OPENING_PATIENCE_SECONDS = 10;
const LEAVING_PATIENCE_SECONDS = 2;
/** What began to wait longer ago than this, before the window opened, is shown but is worth no notification. */
const STILL_NEWS_MS = 60_000;

/** What a view had when the person went to another worktree. Drafts are with the server. */
interface LeftView extends Pick<Review, "scope" | "pathspec" | "wholeScope" | "narrowing" | "shown"> {
  place?: Destination;
}

/** Takes the window between the inbox and the worktrees' reviews. It is attached to one server at a time. */
export class Worktrees implements OtherWorktrees, InboxHost {
  /** One for all worktrees, since typing runs on from one into the next. */
  readonly guard = new TypingGuard();
  /** The name of the worktree on screen, once that is not simply the one in which the program was started. */
  label: string | undefined;
  private review: ReviewScreen | undefined;
  private inbox: InboxScreen | undefined;
  /** The program was started as the inbox, so leaving a review leads back there. */
  private isInboxHome = false;
  private readonly watcher = new InboxWatcher(() => this.tell());
  private readonly leftViews = new LruCache<LeftView>(VIEWS_KEPT);
  private readonly startedAt = Date.now();
  private told = new Set<string>();

  constructor(private readonly window: Window) {}

  get rows(): InboxRow[] {
    return this.watcher.rows;
  }

  get currentRoot(): string | undefined {
    return this.review?.client.places.root;
  }

  /** `started` gives the place to begin at, once the list of files has come. */
  async beginInReview(client: Client, review: Review, started: Promise<Destination | undefined>): Promise<void> {
    this.review = new ReviewScreen(this.window, this, client, review);
    this.window.show(this.review);
    await this.review.begin(await started);
    this.window.afterFrame(() => this.watch());
  }

  beginInInbox(root: string | undefined, isNarrowed: boolean): void {
    this.isInboxHome = true;
    this.inbox = new InboxScreen(this.window, this, root, isNarrowed);
    this.showInbox();
  }

  showInbox(): void {
    this.inbox ??= new InboxScreen(this.window, this, this.currentRoot, false);
    this.watch();
    this.inbox.opened();
    this.window.show(this.inbox);
    this.review?.idle();
  }

  leaveInbox(): void {
    if (this.review && !this.isInboxHome) this.show(this.review);
    else this.window.quit();
  }

  leaveReview(): void {
    if (this.isInboxHome) this.showInbox();
    else this.window.quit();
  }

  async goToNext(): Promise<void> {
    this.watcher.readAll();
    const next = nextWaiting(this.inbox?.shownRows ?? this.rows, this.currentRoot);
    if (next) await this.open(next);
    else this.window.screen?.flash("No other worktree waits for you.", "success");
  }

  /** If the other review does not open, the screen stays as it is. */
  async open(row: InboxRow): Promise<void> {
    if (!existsSync(row.root))
      throw new Failure(
        "not-found",
        `${row.root} is gone; \`lookover reviews\` in its repository can restore its review`,
      );
    const screen = this.review && row.root === this.currentRoot ? this.review : await this.switchTo(row);
    this.label = basename(row.root);
    this.show(screen);
    if (row.needs === "plan") {
      this.guard.noteOpeningFromList();
      screen.plans.offerAgain();
    }
    if (row.needs === "reply") await screen.run("next-unread");
  }

  async close(): Promise<void> {
    this.watcher.close();
    withdrawInbox();
    await this.review?.save().finally(() => this.review?.client.close());
  }

  private show(screen: ReviewScreen): void {
    if (!this.isInboxHome) withdrawInbox();
    this.window.show(screen);
    this.tell();
  }

  private async switchTo(row: InboxRow): Promise<ReviewScreen> {
    this.window.screen?.flash(`Opening ${worktreeLabel(row)}…`);
    const client = new Client({ root: row.root, hello: { role: "user", surface: "terminal", colleagues: true } });
    try {
      const screen = await within(OPENING_PATIENCE_SECONDS, this.load(client, row), NOT_ANSWERING);
      await this.leave();
      this.review = screen;
      return screen;
    } catch (error) {
      client.close();
      throw error;
    }
  }

  private async load(client: Client, { root, needs, unviewed }: InboxRow): Promise<ReviewScreen> {
    const { place, ...left } = this.leftViews.get(root) ?? {};
    const scope: Scope = { kind: needs === "review" && unviewed ? unviewed.scope : "worktree" };
    let review = Object.assign(new Review(client, scope), left);
    // The scope that was left may be gone, as a rebased commit can be.
    const selection = await review.start().catch((error) => {
      if (!(error instanceof Failure && error.kind === "not-found")) throw error;
      review = new Review(client, { kind: "worktree" });
      return review.start();
    });
    await prepareLexer();
    const screen = new ReviewScreen(this.window, this, client, review);
    await screen.begin(selection ?? (review.entry(place?.path) && place));
    return screen;
  }

  /** A draft that a running server refuses keeps the person here. One that hangs must not. */
  private async leave(): Promise<void> {
    if (!this.review) return;
    const { client, review, viewer } = this.review;
    await within(LEAVING_PATIENCE_SECONDS, this.review.save(), NOT_ANSWERING).catch((error) => {
      if (messageOf(error) !== NOT_ANSWERING) throw error;
    });
    const { scope, pathspec, wholeScope, narrowing, shown } = review;
    const place = viewer.fileView && { path: viewer.fileView.path, ...viewer.fileView.range };
    this.leftViews.set(client.places.root, { scope, pathspec, wholeScope, narrowing, shown, place });
    viewer.release();
    client.close();
  }

  private watch(): void {
    try {
      this.watcher.start();
    } catch (error) {
      this.window.screen?.flash(`Other worktrees are not watched: ${messageOf(error)}`, "warning");
    }
    this.tell();
  }

  private tell(): void {
    const { window, rows } = this;
    const waiting = rows.filter(isWaiting).length;
    window.setTitle(waiting ? `Lookover: ${waiting} waiting` : "Lookover");
    this.review?.badge(
      "inbox",
      elsewhereBadge(
        rows.filter(({ root }) => root !== this.currentRoot),
        window.keymap,
      ),
    );
    const news = window.config.notifications ? rows.flatMap(newsIn) : [];
    for (const each of news) {
      if (!this.told.has(each.key) && each.at > this.startedAt - STILL_NEWS_MS && claim(each))
        window.notify("Lookover", each.text);
    }
    this.told = new Set(news.map(({ key }) => key));
    window.redraw();
  }
}
