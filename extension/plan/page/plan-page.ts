import type { PlanField } from "../../../shared/drafts.ts";
import { messageOf } from "../../../shared/errors.ts";
import { agentLabel, decisionLabel, planCommentPlace } from "../../../shared/plan/labels.ts";
import { type PlanPlace, placeAsDraft } from "../../../shared/plan/remarks.ts";
import { baselineOf } from "../../../shared/plan/revisions.ts";
import type { PlanAction, PlanOutcome, PlanReview } from "../../../shared/protocol/index.ts";
import { visibleLine } from "../../../shared/text/visible.ts";
import type { Intent } from "../intents.ts";
import { Article } from "./article.ts";
import { type Action, CONFIRM_KEY, type ControlledPage, Controls, type Input } from "./controls.ts";
import { button, type Child, element, fill } from "./dom.ts";
import { DraftField } from "./fields.ts";
import { Finder } from "./finder.ts";
import { changesBetween, historyOf } from "./history.ts";
import { ask } from "./host.ts";
import { excerpt, note, noticesOf } from "./notices.ts";
import { Pause } from "./pause.ts";

/** Draws what the server says of a plan, and sends what the person does to it. */
export class PlanPage implements ControlledPage {
  readonly controls = new Controls(this);
  /** Starts when the page takes the keyboard or shows a new revision. */
  readonly pause = new Pause("keys");
  /** Only for a new revision, since the click that gives the page the keyboard may well be meant. */
  private readonly arrival = new Pause("decisions");
  private readonly article = new Article(() => this.controls.open("comment"));
  private readonly header = element("header");
  private readonly main = element("main");
  private readonly history = element("div", "history");
  private readonly notices = element("div", "notices");
  private readonly composer = element("div", "composer");
  private readonly bar = element("div", "actions");
  private readonly finder = new Finder(this.main);
  private readonly fields: Record<PlanField, DraftField>;
  /** What the comment in its field is about. */
  private subject: PlanPlace = {};
  private showsChanges = false;
  private deciding = false;
  private problem = "";
  private found = "";
  /** A revision or a decision that came during typing. It is shown once the field is left. */
  private overtaken: PlanReview | undefined;

  constructor(private review: PlanReview) {
    const fail = (error: unknown): void => this.fail(error);
    this.fields = {
      markdown: new DraftField("markdown", "The plan's Markdown", fail),
      comment: new DraftField("comment", "Comment", fail),
      reason: new DraftField("reason", "Reason", fail),
    };
    this.main.tabIndex = -1;
    this.notices.setAttribute("role", "status");
    document.body.append(this.header, this.main, element("footer", "", this.notices, this.composer, this.bar));
    this.arrived();
    this.show(review);
  }

  get offered(): PlanAction[] {
    return this.review.actions;
  }

  get otherView(): string | undefined {
    return this.comparison() && (this.showsChanges ? "Plan" : "Changes");
  }

  get isPaused(): boolean {
    return this.pause.isOn;
  }

  show(review: PlanReview): void {
    const { plan, edit, comment, reason } = review;
    const { input } = this.controls;
    const isNew = plan.revision !== this.review.plan.revision || plan.state !== this.review.plan.state;
    this.overtaken = isNew && input ? review : undefined;
    if (!this.overtaken) this.review = review;
    if (!input) {
      if (isNew) this.arrived();
      if (isNew || this.fields.comment.isSaved) this.subject = comment ?? {};
      this.fields.markdown.load(plan.revision, edit, plan.markdown);
      this.fields.comment.load(plan.revision, comment?.body);
      this.fields.reason.load(plan.revision, reason);
      fill(this.history, historyOf(review));
      this.drawControls();
    } else this.drawNotices();
    if (input !== "markdown") this.drawPlan();
  }

  /** So that typing goes on in the open field, and the arrow keys scroll the plan. */
  focus(): void {
    const { input } = this.controls;
    (input ? this.elementOf(input) : this.main).focus({ preventScroll: true });
  }

  inputChanged(from: Input | undefined): void {
    const { input } = this.controls;
    const { markdown, comment } = this.fields;
    const line = from === "markdown" ? markdown.line : this.finder.line;
    for (const field of Object.values(this.fields)) field.flush();
    // A half-typed comment stays on its passage.
    if (input === "comment" && !comment.used) this.placeComment(this.article.subject());
    if (input === "outline") this.finder.listHeadings(this.text);
    this.problem = "";
    this.found = "";
    void ask({ kind: "typing", typing: input !== undefined });
    if (input === "markdown" || from === "markdown") this.drawPlan();
    this.drawControls();
    this.focus();
    if (input === "markdown") markdown.goToLine(line);
    else if (from === "markdown") this.finder.goToLine(line);
    if (input === "search") this.finder.search.select();
  }

  switchView(): void {
    const { line } = this.finder;
    this.showsChanges = !this.showsChanges;
    this.drawPlan();
    this.drawControls();
    const change = this.main.querySelector(".diff > :not(.context)");
    if (change) change.scrollIntoView({ block: "center" });
    else this.finder.goToLine(line);
  }

  move(step: 1 | -1): void {
    this.article.move(step);
  }

  findNext(step: 1 | -1): void {
    this.found = this.finder.next(step);
    this.drawNotices();
  }

  indent(step: 1 | -1): void {
    const { input } = this.controls;
    if (input && input !== "search" && input !== "outline") this.fields[input].indent(step);
  }

  send(kind: "step-aside" | "release"): Promise<boolean> {
    return this.attempt({ kind });
  }

  /** The field is left at once, so that the next key is not typed into it. A refused comment comes back. */
  async addComment(): Promise<void> {
    const { comment } = this.fields;
    const { text: body, used } = comment;
    comment.flush();
    const posted =
      !used || this.attempt({ kind: "comment", revision: this.review.plan.revision, ...this.subject, body });
    // Its draft stays on the server until the comment is there.
    comment.element.value = "";
    this.article.choose(undefined);
    this.controls.open(undefined);
    const refused = (await posted) ? "" : body;
    comment.text = refused + comment.text;
  }

  async decide(outcome: PlanOutcome): Promise<void> {
    if (this.arrival.isOn) return this.fail("Nothing was decided, as this revision had only just come.");
    if (this.deciding) return;
    const { markdown, reason } = this.fields;
    this.deciding = true;
    await this.attempt({
      kind: "decide",
      revision: this.review.plan.revision,
      outcome,
      markdown: markdown.used ? markdown.text : undefined,
      reason: outcome === "rejected" ? reason.text : undefined,
    });
    this.deciding = false;
  }

  drawPlan(): void {
    const { plan, revisions } = this.review;
    const facts = [
      `From ${agentLabel(plan.agent)}`,
      plan.revision > 1 && `revision ${plan.revision}`,
      decisionLabel(plan),
    ];
    const tool = (label: string, key: string, input: Input): HTMLElement =>
      button(label, key, () => this.controls.open(input), "plain");
    fill(this.header, [
      element("strong", "", visibleLine(plan.title)),
      note(visibleLine(facts.filter(Boolean).join(" · "))),
      element("span", "tools", tool("Outline", "o", "outline"), tool("Search", "/", "search")),
    ]);
    document.body.dataset.state = plan.state;
    if (this.controls.input === "markdown") return void fill(this.main, [this.fields.markdown.element]);
    const comparison = this.showsChanges && this.comparison();
    this.article.draw(this.text);
    this.article.drawComments(
      plan.comments,
      (revisions.at(-1) ?? plan).markdown,
      this.offered.includes("comment") ? ({ id }) => this.attempt({ kind: "uncomment", commentId: id }) : undefined,
    );
    // Putting the article back would drop the person's selection.
    if (!comparison && this.article.element.isConnected) return;
    const content = comparison
      ? [element("p", "quiet", comparison.title), changesBetween(comparison.before, this.text)]
      : [this.article.element];
    const { scrollTop } = this.main;
    fill(this.main, [...content, this.history]).scrollTop = scrollTop;
  }

  drawNotices(): void {
    const { input, ignored, guard } = this.controls;
    const guarded = input ? undefined : guard.notice({ approve: "Enter", confirm: CONFIRM_KEY });
    const next = this.overtaken?.plan;
    const news = next && (next.state === "pending" ? "revised" : decisionLabel(next));
    const line = (kind: string, text: string | false | undefined): Child => text && element("div", kind, text);
    fill(this.notices, [
      line("problem", this.problem),
      line("caution", news && `This plan was ${news} while you typed. Go back to see it; what you typed is kept.`),
      line("caution", ignored),
      guarded?.isQuestion
        ? line("caution", guarded.text)
        : line("quiet", this.offered.includes("approve") && guarded?.text),
      line("quiet", this.found),
      ...(input ? [] : noticesOf(this.review, (intent) => this.attempt(intent))),
    ]);
  }

  private get text(): string {
    return this.fields.markdown.used ? this.fields.markdown.text : this.review.plan.markdown;
  }

  private arrived(): void {
    this.controls.guard.opened({ isNew: false });
    this.pause.start();
    this.arrival.start();
  }

  private elementOf(input: Input): HTMLElement {
    return input === "search" || input === "outline" ? this.finder[input] : this.fields[input].element;
  }

  private comparison(): { title: string; before: string } | undefined {
    const { plan, revisions } = this.review;
    if (this.fields.markdown.used) return { title: "Your edits", before: plan.markdown };
    const baseline = baselineOf(revisions, plan.revision);
    return baseline && { title: `Changes since ${baseline.label}`, before: baseline.text };
  }

  private placeComment(subject: PlanPlace): void {
    this.subject = subject;
    const { revision } = this.review.plan;
    void this.attempt({ kind: "draft", revision, field: "comment:lines", text: placeAsDraft(subject) });
  }

  private drawControls(): void {
    const { controls, subject } = this;
    const { input } = controls;
    const about = subject.words ?? subject.quote?.join(" ");
    const prompts = {
      comment: `Comment on ${planCommentPlace(subject)}${about ? `: ${excerpt(about)}` : ""}`,
      reason: "Why is it rejected?",
      search: "Search the plan",
      outline: this.finder.outline.length > 0 ? "Go to a heading" : "This plan has no headings",
    };
    const buttonOf = (action: Action): HTMLElement => {
      const press = ({ detail: clicks }: MouseEvent): void => {
        if (clicks === 1) action.run();
        else controls.activate(action);
        this.drawNotices();
      };
      return button(action.label, action.key, press, action.primary ? "primary" : "");
    };
    fill(this.composer, input && input !== "markdown" ? [note(prompts[input]), this.elementOf(input)] : []);
    fill(
      this.bar,
      controls
        .actions()
        .filter(({ hidden }) => !hidden)
        .map(buttonOf),
    );
    this.drawNotices();
  }

  private fail(error: unknown): void {
    this.problem = messageOf(error);
    this.drawNotices();
  }

  private attempt(intent: Intent): Promise<boolean> {
    return ask(intent).then(
      () => true,
      (error: unknown) => {
        this.fail(error);
        return false;
      },
    );
  }
}
