import { draftIds } from "../../../shared/drafts.ts";
import { messageOf } from "../../../shared/errors.ts";
import { agentLabel, decisionLabel, OUTCOME_ACTIONS, planCommentPlace } from "../../../shared/plan/labels.ts";
import { type PlanPlace, placeAsDraft, placeInDraft } from "../../../shared/plan/remarks.ts";
import type { PlanOutcome } from "../../../shared/protocol/index.ts";
import { visible, visibleLine } from "../../../shared/text/visible.ts";
import type { Field, Intent, Shown } from "../intents.ts";
import { Article } from "./article.ts";
import { button, type Child, element, fill } from "./dom.ts";
import { DraftField } from "./fields.ts";
import { Guard } from "./guard.ts";
import { changesBetween, historyOf } from "./history.ts";
import { ask } from "./host.ts";

/** Something that the person can do now. The buttons and the keys both come from these. */
interface Action {
  label: string;
  key: string;
  run(): unknown;
  primary?: boolean;
}

export class PlanPage {
  /** Raised when the page takes the keyboard or shows a new revision. */
  readonly guard = new Guard("keys");
  /** Only for a new revision, since the click that gives the page the keyboard may well be meant. */
  private readonly arrival = new Guard("decisions");
  readonly article = new Article(() => this.open("comment"));
  private readonly header = element("header");
  private readonly main = element("main");
  private readonly history = element("div", "history");
  private readonly notices = element("div", "notices");
  private readonly composer = element("div", "composer");
  private readonly bar = element("div", "actions");
  private readonly fields: Record<Field, DraftField>;
  /** The field that is being typed in. */
  private field: Field | undefined;
  private subject: PlanPlace = {};
  private showsChanges = false;
  private busy = false;
  private problem = "";
  /** A revision that came during typing. It is shown once the field is left. */
  private next: Shown | undefined;

  constructor(private shown: Shown) {
    const fail = (error: unknown): void => this.fail(error);
    this.fields = {
      markdown: new DraftField("markdown", "The plan's Markdown", fail),
      comment: new DraftField("comment", "Comment", fail),
      reason: new DraftField("reason", "Reason", fail),
    };
    this.main.tabIndex = -1;
    this.notices.setAttribute("role", "status");
    document.body.append(this.header, this.main, element("footer", "", this.notices, this.composer, this.bar));
    this.begin(shown);
  }

  get isTyping(): boolean {
    return this.field !== undefined;
  }

  show(shown: Shown): void {
    const isSame = shown.plan.revision === this.shown.plan.revision;
    if (isSame) this.shown = shown;
    else if (this.field) this.next = shown;
    else this.begin(shown);
    if (this.field) this.drawNotices();
    if (this.field !== "markdown") this.drawPlan();
    if (!this.field) this.drawControls();
  }

  actions(): Action[] {
    const { plan } = this.shown;
    const leave = { label: "Back", key: "Esc", run: () => this.open(undefined) };
    const decide = (outcome: PlanOutcome, key: string): Action => ({
      label: OUTCOME_ACTIONS[outcome],
      key,
      run: () => this.decide(outcome),
    });
    if (this.field === "markdown") return [{ ...leave, label: "Done editing", primary: true }];
    if (this.field === "reason") return [{ ...decide("rejected", "Ctrl+Enter"), primary: true }, leave];
    if (this.field === "comment")
      return [{ label: "Add comment", key: "Ctrl+Enter", run: () => this.comment(), primary: true }, leave];
    const changes = this.comparison() && {
      label: this.showsChanges ? "Plan" : "Changes",
      key: "d",
      run: () => this.toggleChanges(),
    };
    const stepAside = { label: "Later", key: "Tab", run: () => this.attempt({ kind: "step-aside" }) };
    const release = { label: "Release edits", key: "", run: () => this.attempt({ kind: "release" }) };
    const actions: (Action | false | undefined)[] =
      plan.state === "pending"
        ? [
            { ...decide("approved", "Enter"), primary: true },
            this.fields.markdown.used && decide("edited", "s"),
            { label: "Edit", key: "e", run: () => this.open("markdown") },
            { label: "Comment", key: "c", run: () => this.open("comment") },
            { label: "Reject…", key: "r", run: () => this.open("reason") },
            changes,
            decide("closed", "Esc"),
            stepAside,
          ]
        : [plan.holdsGate && release, changes, { ...stepAside, label: "Hide", key: "Esc" }];
    return actions.filter((action) => !!action);
  }

  /** So that typing goes on in the open field, and the arrow keys scroll the plan. */
  focus(): void {
    (this.field ? this.fields[this.field].element : this.main).focus();
  }

  drawPlan(): void {
    const { plan } = this.shown;
    const isPending = plan.state === "pending";
    const facts = [
      `From ${agentLabel(plan.agent)}`,
      plan.revision > 1 && `revision ${plan.revision}`,
      decisionLabel(plan),
    ];
    fill(this.header, [
      element("strong", "", visibleLine(plan.title)),
      element("span", "quiet", visibleLine(facts.filter(Boolean).join(" · "))),
    ]);
    document.body.dataset.state = plan.state;
    if (this.field === "markdown") return void fill(this.main, [this.fields.markdown.element]);
    const comparison = this.showsChanges && this.comparison();
    const markdown = this.fields.markdown.used ? this.fields.markdown.text : plan.markdown;
    this.article.draw(markdown);
    this.article.drawComments(
      plan.comments,
      (this.shown.history[plan.revision - 1] ?? plan).markdown,
      isPending ? ({ id }) => this.attempt({ kind: "uncomment", commentId: id }) : undefined,
    );
    const content = comparison
      ? [element("p", "quiet", comparison.title), changesBetween(comparison.before, markdown)]
      : [this.article.element];
    const { scrollTop } = this.main;
    fill(this.main, [...content, this.history]).scrollTop = scrollTop;
  }

  private begin(shown: Shown): void {
    this.shown = shown;
    this.next = undefined;
    this.subject = placeInDraft(shown.drafts[draftIds.plan(shown.plan.id, shown.plan.revision, "comment:lines")]);
    this.fields.markdown.begin(shown, shown.plan.markdown);
    this.fields.comment.begin(shown);
    this.fields.reason.begin(shown);
    fill(this.history, historyOf(shown));
    this.guard.raise();
    this.arrival.raise();
    this.drawPlan();
    this.drawControls();
  }

  private comparison(): { title: string; before: string } | undefined {
    const { plan, history } = this.shown;
    if (this.fields.markdown.used) return { title: "Your edits", before: plan.markdown };
    const last = history.find(({ revision }) => revision === plan.revision - 1);
    return last && { title: `Changes since revision ${last.revision}`, before: last.markdown };
  }

  private toggleChanges(): void {
    this.showsChanges = !this.showsChanges;
    this.drawPlan();
    this.drawControls();
  }

  private open(field: Field | undefined): void {
    if (field === "comment") {
      const subject = this.article.subject();
      if (subject.line !== undefined || !this.fields.comment.used) this.subject = subject;
      const place = { revision: this.shown.plan.revision, text: placeAsDraft(this.subject) };
      ask({ kind: "draft", field: "comment:lines", ...place }).catch((error: unknown) => this.fail(error));
    }
    if (this.field) this.fields[this.field].element.blur();
    const redraws = field === "markdown" || this.field === "markdown";
    this.field = field;
    this.problem = "";
    void ask({ kind: "typing", typing: field !== undefined });
    // It is asked for again, so as to have what was typed meanwhile among the earlier revision's drafts.
    if (!field && this.next) void ask({ kind: "ready" });
    if (redraws) this.drawPlan();
    this.drawControls();
    if (field === "markdown") this.fields.markdown.element.setSelectionRange(0, 0);
    this.focus();
  }

  private drawControls(): void {
    const { field } = this;
    const prompt = field === "reason" ? "Why is it rejected?" : `Comment on ${planCommentPlace(this.subject)}`;
    fill(
      this.composer,
      field && field !== "markdown" ? [element("div", "quiet", prompt), this.fields[field].element] : [],
    );
    fill(
      this.bar,
      this.actions().map(({ label, key, run, primary }) => button(label, key, run, primary ? "primary" : "")),
    );
    this.drawNotices();
  }

  private drawNotices(): void {
    const { plan } = this.shown;
    const { markdown, comment } = this.fields;
    const note = (...children: Child[]): HTMLElement => element("div", "quiet", ...children);
    const discard = (field: DraftField): HTMLElement =>
      button("Discard", "", () => field.reset().then(() => this.show(this.shown)), "plain");
    const isDeciding = plan.state === "pending" && !this.field;
    fill(this.notices, [
      this.problem && element("div", "problem", this.problem),
      this.next &&
        element("div", "problem", "The agent has revised this plan. Go back to see it; what you typed is kept."),
      plan.reason && note(`Reason: ${visible(plan.reason)}`),
      isDeciding &&
        markdown.used &&
        note("You edited this plan. Approve it as edited, or send it back.", discard(markdown)),
      isDeciding &&
        comment.used &&
        note(`This goes with your decision too: “${visibleLine(comment.text.slice(0, 80))}”`, discard(comment)),
      isDeciding && plan.afterApproval && note(visibleLine(plan.afterApproval)),
    ]);
  }

  private fail(error: unknown): void {
    this.problem = messageOf(error);
    this.drawNotices();
  }

  private async attempt(intent: Intent): Promise<boolean> {
    if (this.busy) return false;
    this.busy = true;
    try {
      await ask(intent);
      return true;
    } catch (error) {
      this.fail(error);
      return false;
    } finally {
      this.busy = false;
    }
  }

  private async postComment(): Promise<boolean> {
    const { comment } = this.fields;
    if (!comment.used) return true;
    if (
      !(await this.attempt({
        kind: "comment",
        revision: this.shown.plan.revision,
        body: comment.text,
        ...this.subject,
      }))
    )
      return false;
    void comment.reset();
    return true;
  }

  private async comment(): Promise<void> {
    if (!(await this.postComment())) return;
    this.article.choose(undefined);
    this.open(undefined);
  }

  private async decide(outcome: PlanOutcome): Promise<void> {
    const { plan } = this.shown;
    const { markdown, reason } = this.fields;
    if (this.arrival.raised || !(await this.postComment())) return;
    await this.attempt({
      kind: "decide",
      revision: plan.revision,
      outcome,
      markdown: markdown.used ? markdown.text : undefined,
      reason: outcome === "rejected" && reason.used ? reason.text : undefined,
    });
  }
}
