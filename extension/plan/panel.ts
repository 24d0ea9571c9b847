import { randomUUID } from "node:crypto";
import { Uri, ViewColumn, type Webview, type WebviewPanel, window } from "vscode";
import { draftIds } from "../../shared/drafts.ts";
import { messageOf } from "../../shared/errors.ts";
import { decisionLabel } from "../../shared/plan/labels.ts";
import type { Plan, PlanReview, PlanSummary } from "../../shared/protocol/index.ts";
import { SerialQueue } from "../../shared/serial-queue.ts";
import { visibleLine } from "../../shared/text/visible.ts";
import type { Typing } from "../cursor/typing.ts";
import type { Focus } from "../documents/open.ts";
import { mention, tell } from "../messages.ts";
import { paced } from "../pace.ts";
import type { Review } from "../review.ts";
import { FromPage, type Intent, type ToPage } from "./intents.ts";

/** Nothing loads but our own script and style sheet. Diagrams are data images, in which nothing runs or loads. */
function pageHtml(webview: Webview, assets: Uri): string {
  const nonce = randomUUID();
  const asset = (name: string): Uri => webview.asWebviewUri(Uri.joinPath(assets, name));
  const policy = `default-src 'none'; script-src 'nonce-${nonce}' 'wasm-unsafe-eval'; style-src 'nonce-${nonce}'; img-src data:; worker-src blob:; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<link rel="stylesheet" nonce="${nonce}" href="${asset("page.css")}">
<script type="module" nonce="${nonce}" src="${asset("page.js")}"></script>
</head>
<body></body>
</html>`;
}

/** A plan that comes by itself opens beside the person's work, and leaves it in view. */
function columnFor(focus: Focus): ViewColumn {
  return focus === "leave" && window.tabGroups.activeTabGroup.tabs.length > 0 ? ViewColumn.Beside : ViewColumn.Active;
}

/** One plan's tab. Closing it decides nothing. */
export class PlanPanel {
  readonly refresh = paced(() => this.inOrder.run(() => this.load()));
  pending: boolean;
  private readonly panel: WebviewPanel;
  /** A draft is saved before the decision that takes it along, and before the plan is read again. */
  private readonly inOrder = new SerialQueue();
  private closed = false;
  private isTyping = false;

  constructor(
    readonly review: Review,
    readonly summary: PlanSummary,
    focus: Focus,
    private readonly host: { typing: Typing; extensionUri: Uri; onClose(): void },
  ) {
    const assets = Uri.joinPath(host.extensionUri, "page");
    this.pending = summary.state === "pending";
    this.panel = window.createWebviewPanel(
      "lookover.plan",
      visibleLine(summary.title),
      { viewColumn: columnFor(focus), preserveFocus: focus === "leave" },
      { enableScripts: true, enableFindWidget: true, retainContextWhenHidden: true, localResourceRoots: [assets] },
    );
    this.panel.webview.onDidReceiveMessage((message: unknown) => this.answer(message));
    this.panel.onDidDispose(() => {
      this.closed = true;
      host.onClose();
      host.typing.setField(this, false);
    });
    this.panel.webview.html = pageHtml(this.panel.webview, assets);
  }

  reveal(): void {
    this.panel.reveal();
  }

  close(): void {
    this.panel.dispose();
  }

  private post(message: ToPage): void {
    if (!this.closed) void this.panel.webview.postMessage(message);
  }

  private async load(): Promise<void> {
    this.show(await this.review.request("plan/review", { id: this.summary.id }));
  }

  /** A plan that was decided elsewhere closes, unless that would put the person's text out of sight. */
  private show(review: PlanReview): void {
    if (this.closed) return;
    const { plan, unsent } = review;
    const holdsText = this.isTyping || unsent.some(({ revision }) => revision === plan.revision);
    if (this.pending && plan.state !== "pending" && !holdsText) {
      this.finish(plan, false);
      return;
    }
    this.pending = plan.state === "pending";
    this.panel.title = visibleLine(plan.title);
    this.post({ kind: "show", review });
  }

  private finish(plan: Plan, decidedHere: boolean): void {
    if (this.closed) return;
    this.close();
    const news = `“${plan.title}” was ${decisionLabel(plan)}.`;
    if (plan.state === "approved" && plan.afterApproval) tell(`${news} ${plan.afterApproval}`);
    else if (decidedHere) mention(news);
    else tell(news);
  }

  private async answer(message: unknown): Promise<void> {
    const { id, intent } = FromPage.parse(message);
    try {
      // Stepping aside must work while the server does not answer.
      await (intent.kind === "step-aside" ? this.carryOut(intent) : this.inOrder.run(() => this.carryOut(intent)));
      this.post({ kind: "answer", id });
    } catch (error) {
      this.post({ kind: "answer", id, error: messageOf(error) });
    }
  }

  private async carryOut(intent: Intent): Promise<unknown> {
    const { review } = this;
    const { id } = this.summary;
    switch (intent.kind) {
      case "reload":
        return this.load();
      case "step-aside":
        return this.close();
      case "typing":
        this.isTyping = intent.typing;
        this.host.typing.setField(this, intent.typing && !this.closed);
        return intent.typing || this.load();
      case "put-aside":
        return this.show(await review.request("plan/putAside", { ...intent, id }));
      case "restore":
        return this.show(await review.request("plan/restore", { ...intent, id }));
      case "release":
        return review.request("plan/release", { id });
      case "draft":
        return review.request("draft/save", {
          id: draftIds.plan(id, intent.revision, intent.field),
          text: intent.text,
        });
      case "comment":
        return review.request("plan/comment", { ...intent, id });
      case "uncomment":
        return review.request("plan/uncomment", { id, commentId: intent.commentId });
      case "decide":
        return this.finish(await review.request("plan/decide", { ...intent, id, withDrafts: true }), true);
    }
  }
}
