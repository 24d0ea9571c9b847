// The view's two-way talk with the server: changes come in, the selection goes out.
import { messageOf } from "../../shared/errors.ts";
import type { Selection } from "../../shared/protocol/index.ts";
import { coalesced } from "../../shared/serial-queue.ts";
import { versionOf } from "../../shared/sides.ts";
import type { App } from "../app.ts";
import { span } from "../draw/text.ts";
import { sameScope } from "../review/review.ts";

/** Asks again for everything on the screen. */
export async function refreshAll(app: App): Promise<void> {
  app.review.files.forgetContents();
  await Promise.all([app.review.loadSnapshot(), refreshThreads(app), app.review.loadCoverage()]);
  await app.viewer.sync();
}

/** Returns once the screen shows every write to these files' threads that was acknowledged before the call. */
export async function refreshThreads({ review, viewer }: App, paths?: string[]): Promise<void> {
  review.files.forgetThreads(paths);
  await review.loadThreads();
  await viewer.sync();
}

export class Live {
  /** The person has used this view since it last told the server. Opening it counts. */
  used = true;
  /** Settles once the server has the selection that was last sent. */
  lastWords: Promise<void> = Promise.resolve();
  private toldTyping = false;

  constructor(private readonly app: App) {
    const { client, review } = app;
    client.on("review/changed", ({ paths }) => {
      // The others have a stamp that says whether they changed.
      const unchanged = review.entries.slice(review.snapshot?.files.length).map((entry) => entry.path);
      review.files.forgetContents(paths ? unchanged.filter((path) => paths.includes(path)) : unchanged);
      this.show(review.loadSnapshot().then(() => this.afterSnapshot()));
    });
    client.on("thread/changed", ({ paths }) => this.show(refreshThreads(app, paths)));
    client.on("plan/changed", () => this.show(review.loadCoverage()));
    client.on("notice/show", ({ text }) => app.flash(text, "warning"));
    client.on("view/raised", () => this.raise().catch(app.report));
    client.on("view/reveal", ({ selection }) => app.inTurn(() => this.reveal(selection)));
    client.onConnection((state) => {
      app.badge("connection", state.connected ? undefined : [span("reconnecting…", "danger")]);
      if (!state.connected && state.error) app.report(state.error);
      if (!state.connected || !review.snapshot) return;
      this.toldTyping = false;
      this.tellTyping();
      this.show(refreshAll(app));
    });
  }

  /** Loads what the first frame could do without. */
  start(): void {
    this.show(Promise.all([this.app.review.loadThreads().then(this.app.viewer.sync), this.app.review.loadCoverage()]));
  }

  /** Tells the server what the person is doing. */
  tell(): void {
    this.tellTyping();
    if (!this.used || !this.app.viewer.pane) return;
    this.used = false;
    this.lastWords = this.tellSelection();
  }

  /** Another view may have taken the selection, so it is sent even if it has not moved. */
  private readonly tellSelection = coalesced(async () => {
    const { viewer, review, client } = this.app;
    if (!viewer.pane || viewer.composer) return;
    const { diff } = viewer.pane.file;
    const { range } = viewer.pane;
    const selection = { scope: review.scope, path: diff.path, ...range, version: versionOf(diff, range.side) };
    await client.request("view/select", selection).catch(this.app.report);
  });

  tellTyping(): void {
    const { typing, client } = this.app;
    if (typing === this.toldTyping) return;
    this.toldTyping = typing;
    client.request("view/typing", { typing }).catch(this.app.report);
  }

  private async raise(): Promise<void> {
    this.app.notify("Lookover", "The review is open here.");
    await (await import("../../shared/panes.ts")).focusOwnPane();
  }

  private async afterSnapshot(): Promise<void> {
    const { viewer, review } = this.app;
    await viewer.sync();
    this.tell();
    if (review.coverage) await review.loadCoverage();
  }

  private async reveal(selection: Selection): Promise<void> {
    const { app } = this;
    if (app.typing) return;
    // A view's scope never changes by itself, and lines and blocks count differently in another.
    await app.review.loadSnapshot();
    await app.goTo(sameScope(selection.scope, app.review.scope) ? selection : { path: selection.path });
    app.flash("The agent moved the cursor here.");
  }

  /** A failure stays in the header until a later update works: what is on the screen may be out of date. */
  private show(update: Promise<unknown>): void {
    update.then(
      () => this.app.badge("outdated", undefined),
      (error) => this.app.badge("outdated", [span(`not up to date: ${messageOf(error)}`, "danger")]),
    );
  }
}
