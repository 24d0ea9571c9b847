// Keeps the screen and the server in step: it applies the server's events, and reports the cursor and typing.

import { messageOf } from "../shared/errors.ts";
import type { Selection } from "../shared/protocol/index.ts";
import { coalesced } from "../shared/serial-queue.ts";
import { versionOf } from "../shared/sides.ts";
import type { Needs } from "./diff/view/context.ts";
import { refreshAll, refreshThreads } from "./diff/view/refresh.ts";
import { span } from "./draw/text.ts";
import { sameScope } from "./model/review.ts";

type Host = Needs<
  "client" | "review" | "viewer" | "flash" | "report" | "badge" | "notify" | "enqueue" | "typing" | "redraw"
>;

export class ServerSync {
  /** The person has used this view since it last told the server. Opening it counts. */
  used = true;
  /** Settles once the server has the selection that was last sent. */
  selectionSent: Promise<void> = Promise.resolve();
  private sentTyping = false;
  private connectionFault: string | undefined;

  constructor(private readonly host: Host) {
    const { client, review } = host;
    client.on("review/changed", ({ paths }) => {
      // A changed file has a stamp that shows when to reload it. Listed files without changes have none.
      const unchanged = review.entries.filter(({ status }) => status === "unchanged").map(({ path }) => path);
      review.files.forgetContents(paths ? unchanged.filter((path) => paths.includes(path)) : unchanged);
      this.show(review.loadSnapshot().then(() => this.afterSnapshot()));
    });
    client.on("thread/changed", ({ paths }) => {
      this.show(refreshThreads(host, paths));
      if (review.aids.round) this.host.viewer.aidLoader.loadSoon();
    });
    client.on("turn/changed", () => review.scope.kind === "turn" && this.host.viewer.aidLoader.loadSoon());
    client.on("plan/changed", () => this.show(review.loadCoverage()));
    client.on("session/changed", (list) => {
      review.agents.update(list);
      host.redraw();
    });
    client.on("notice/show", ({ text }) => host.flash(text, "warning"));
    client.on("view/raised", () => this.raise().catch(host.report));
    client.on("view/reveal", ({ selection }) => host.enqueue(() => this.reveal(selection)));
    client.onConnection((state) => {
      host.badge("connection", state.connected ? undefined : [span("reconnecting…", "danger")]);
      const error = state.connected ? undefined : state.error;
      // Every try fails alike, and saying so again would cover what the person's own keys are answered with.
      if (error && error.message !== this.connectionFault) host.report(error);
      this.connectionFault = error?.message;
      if (!state.connected || !review.snapshot) return;
      this.sentTyping = false;
      this.sendTyping();
      this.show(refreshAll(host));
    });
  }

  /** Loads what the first frame could do without. */
  start(): void {
    const { review, viewer } = this.host;
    this.show(Promise.all([review.loadThreads().then(viewer.sync), review.loadCoverage(), review.agents.load()]));
    this.show(viewer.aidLoader.loadIntro());
    this.host.viewer.aidLoader.loadSoon();
  }

  /** Reports whether the person is typing, and where the cursor is if they have used this view. */
  sendActivity(): void {
    this.sendTyping();
    if (!this.used || !this.host.viewer.fileView) return;
    this.used = false;
    this.selectionSent = this.sendSelection();
  }

  /** Another view may have taken the selection, so it is sent even if it has not moved. */
  private readonly sendSelection = coalesced(async () => {
    const { viewer, review, client } = this.host;
    if (!viewer.fileView || viewer.composer) return;
    const { diff } = viewer.fileView.file;
    const { range } = viewer.fileView;
    const selection = { scope: review.scope, path: diff.path, ...range, version: versionOf(diff, range.side) };
    await client.request("view/select", selection).catch(this.host.report);
  });

  sendTyping(): void {
    const { typing, client } = this.host;
    if (typing === this.sentTyping) return;
    this.sentTyping = typing;
    client.request("view/typing", { typing }).catch(this.host.report);
  }

  private async raise(): Promise<void> {
    this.host.notify("Lookover", "The review is open here.");
    await (await import("../shared/panes/panes.ts")).focusOwnPane();
  }

  private async afterSnapshot(): Promise<void> {
    const { viewer, review } = this.host;
    await viewer.sync();
    this.sendActivity();
    this.host.viewer.aidLoader.loadSoon();
    if (review.coverage) await review.loadCoverage();
  }

  private async reveal(selection: Selection): Promise<void> {
    const { host } = this;
    if (host.typing) return;
    // A view's scope never changes by itself, and lines and blocks count differently in another.
    await host.review.loadSnapshot();
    await host.viewer.goTo(sameScope(selection.scope, host.review.scope) ? selection : { path: selection.path });
    host.flash("The agent moved the cursor here.");
  }

  /** A failure stays in the header until a later update works: what is on the screen may be out of date. */
  private show(update: Promise<unknown>): void {
    update.then(
      () => this.host.badge("outdated", undefined),
      (error) => this.host.badge("outdated", [span(`not up to date: ${messageOf(error)}`, "danger")]),
    );
  }
}
