import { agentLabel } from "../../shared/plan/labels.ts";
import type { Plan, PlanOutcome } from "../../shared/protocol/index.ts";
import { coalesced } from "../../shared/serial-queue.ts";
import type { Lines } from "../../shared/text/lines.ts";
import { contains, type Painter, type Rect } from "../draw/painter.ts";
import type { Key } from "../terminal/keys.ts";
import type { Hint, Mouse, Overlay } from "../terminal/overlay.ts";
import { FIELD_COMMANDS, MODAL_COMMANDS, READING_COMMANDS } from "./commands.ts";
import { PlanContent } from "./content.ts";
import { commentEntry, type Entry, editEntry, reasonEntry } from "./entries.ts";
import { drawModal } from "./frame.ts";
import type { PlanHost } from "./host.ts";
import { Pager } from "./pager.ts";
import { Pause } from "./pause.ts";
import { decisionNews } from "./queue.ts";
import { PlanReview } from "./review.ts";

const WHEEL_ROWS = 3;
const LAYOUT_SLICE_MS = 4;
const OUTCOME_NEWS: Record<PlanOutcome, string> = {
  approved: "Plan approved.",
  edited: "Plan sent back, not approved.",
  rejected: "Plan rejected.",
  closed: "Plan closed without a decision.",
};

/** A plan over the review: it takes the person's keys, and follows what happens to the plan elsewhere. */
export class PlanModal implements Overlay {
  content: PlanContent;
  entry: Entry | undefined;
  pause: Pause;
  /** The plan as it is now, if it was revised or decided while the person typed. */
  overtaken: Plan | undefined;
  readonly follow = coalesced(() => this.catchUp());
  private deciding = false;
  private textArea: Rect | undefined;
  private layingOut: Timer | undefined;

  private constructor(
    readonly host: PlanHost,
    public review: PlanReview,
    public pager: Pager,
  ) {
    this.content = new PlanContent(review, host.config.tabWidth, () => host.redraw());
    this.pause = this.newPause({ asked: false });
  }

  /** It opens where the person left off, if `last` showed the same revision. */
  static async load(host: PlanHost, id: string, last: PlanModal | undefined): Promise<PlanModal> {
    const review = await PlanReview.load(host, id);
    const same = last?.review.plan.id === id && last.content.revision === review.plan.revision;
    if (same) review.shelved ??= last.review.shelved;
    return new PlanModal(host, review, same ? last.pager : new Pager());
  }

  get typing(): boolean {
    return this.entry !== undefined;
  }

  get isOpenToDecision(): boolean {
    return this.review.isPending && this.content.isLatest;
  }

  open(how: { asked: boolean }): void {
    this.pause = this.newPause(how);
    this.host.open(this);
    this.follow().catch(this.host.report);
  }

  draw(painter: Painter, area: Rect): void {
    this.textArea = drawModal(painter, area, this);
    this.pause.drawn();
    this.layOutAhead();
  }

  key(key: Key): unknown {
    const { host, entry, pause } = this;
    if (entry) {
      const command = host.keymap.find(FIELD_COMMANDS, key.name, this);
      return command ? command.run(this) : entry.field.key(key);
    }
    const command = host.keymap.find(MODAL_COMMANDS, key.name, this);
    const isHarmless = !this.review.isPending || (pause.asked && READING_COMMANDS.some((each) => each === command));
    if (!pause.isOver && !isHarmless) return pause.ignored();
    if (command) return command.run(this);
    const needs = MODAL_COMMANDS.find((each) => host.keymap.keysOf(each).includes(key.name))?.needs;
    return needs && host.flash(needs);
  }

  paste(text: string): void {
    this.entry?.field.paste(text);
  }

  mouse(mouse: Mouse): void {
    const { pager, textArea } = this;
    if (mouse.kind === "wheel-up") pager.scroll(-WHEEL_ROWS);
    else if (mouse.kind === "wheel-down") pager.scroll(WHEEL_ROWS);
    else if (!this.entry && textArea && contains(textArea, mouse)) {
      const index = pager.top + mouse.y - textArea.y;
      if (!pager.rows.at(index) || pager.rows.at(index)?.filler) return;
      if (mouse.kind === "drag") pager.anchor ??= pager.current?.lines;
      else if (mouse.kind === "press") pager.anchor = undefined;
      else return;
      pager.cursor = index;
    }
  }

  hints(): Hint[] {
    const { keymap } = this.host;
    if (this.entry) {
      const newLine = this.entry.submit ? [{ keys: "Ctrl-J", label: "new line" }] : [];
      return [...newLine, ...keymap.hints(FIELD_COMMANDS, this)];
    }
    if (!this.pause.isOver && this.review.isPending) return [];
    const move = { keys: `${keymap.press("plan-down")}/${keymap.press("plan-up")}`, label: "move" };
    return [move, ...keymap.hints(READING_COMMANDS, this)];
  }

  closed(): void {
    this.dropEntry();
    clearTimeout(this.layingOut);
  }

  async decide(outcome: PlanOutcome): Promise<void> {
    const { host } = this;
    this.deciding = true;
    try {
      const plan = await this.review.decide(outcome);
      const next = outcome === "approved" ? plan.afterApproval : holdNews(host, plan);
      const news = [OUTCOME_NEWS[outcome], next].join(" ").trim();
      host.plans.tellOutcome(news, outcome === "approved" ? "success" : "info");
      this.finish(plan);
    } finally {
      this.deciding = false;
      this.follow().catch(host.report);
    }
  }

  /** Esc goes back one step, and closes the plan only from the plan itself. */
  escape(): unknown {
    if (this.pager.anchor) return this.pager.toggleRange();
    if (!this.review.isPending) return this.host.close(this);
    return this.content.isLatest ? this.decide("closed") : this.showRevision(this.review.plan.revision);
  }

  stepAside(): void {
    this.host.plans.stepAside();
    this.host.close(this);
  }

  showRevision(revision: number): void {
    this.content.revision = revision;
    this.pager = new Pager();
  }

  startEdit(): void {
    this.entry = editEntry(this.host, this.review, this.pager.line);
  }

  startComment(lines: Lines | undefined): void {
    const { host, review, pager } = this;
    const saved = review.plan.comments.find((comment) => !pager.anchor && comment === pager.current?.comment);
    this.entry = commentEntry(host, review, lines, saved);
    pager.anchor = undefined;
  }

  startReason(): void {
    this.entry = reasonEntry(this.host, this.review, () => this.decide("rejected"));
  }

  async deleteComment(): Promise<void> {
    const comment = this.pager.current?.comment;
    if (comment) await this.review.deleteComment(comment);
    this.host.flash(`Comment deleted. ${this.host.keymap.press("plan-restore-comment")} brings it back.`);
  }

  /** A refused text stays in its field. */
  async submitEntry(): Promise<void> {
    const isOnPlan = !this.entry?.lines;
    await this.entry?.submit?.run();
    this.dropEntry();
    // The card of a comment on the whole plan is above the plan, and may be out of sight.
    if (isOnPlan && this.pager.top > 0 && this.isOpen) this.host.flash("The comment is at the top of the plan.");
  }

  async leaveEntry(): Promise<void> {
    const { entry, review } = this;
    if (!entry) return;
    entry.leave.run();
    const line = entry.box ? undefined : entry.field.line + 1;
    this.dropEntry();
    if (line && review.edit !== undefined) this.pager.wanted = line;
    if (this.overtaken) await this.follow();
  }

  async entryOutside(): Promise<void> {
    const field = this.entry?.field;
    if (field) field.text = await this.host.editText(field.text, field.line + 1);
  }

  async editOutside(): Promise<void> {
    // An open field holds back a revision or a decision from elsewhere until the edit is safe.
    const { review } = this;
    this.entry = { field: this.host.field(), leave: { label: "done", run: () => {} } };
    try {
      const before = review.edit;
      review.setEdit(await this.host.editText(review.text, this.pager.line));
      if (review.edit === before) this.host.flash("The plan is unchanged.");
    } finally {
      this.dropEntry();
      // The key that ended the editor may be repeated.
      this.pause = this.newPause({ asked: true });
      if (this.overtaken) await this.follow();
    }
  }

  private get isOpen(): boolean {
    return this.host.overlays.includes(this);
  }

  private newPause({ asked }: { asked: boolean }): Pause {
    return new Pause(asked, this.host);
  }

  private dropEntry(): void {
    this.entry?.field.close();
    this.entry = undefined;
  }

  private finish(plan: Plan): void {
    this.host.close(this);
    this.host.plans.settled(plan);
  }

  private async catchUp(): Promise<void> {
    const { host } = this;
    if (!this.isOpen) return;
    const { id, revision, state } = this.review.plan;
    const plan = await host.client.request("plan/get", { id });
    const revised = plan.revision !== revision && !this.entry ? await PlanReview.load(host, id) : undefined;
    if (!this.isOpen || this.deciding) return;
    const now = revised?.plan ?? plan;
    if (now.revision === revision && now.state === state) this.review.plan = now;
    else if (this.entry) this.overtaken = now;
    else if (now.state !== "pending") {
      host.plans.tellOutcome(decisionNews(now));
      this.finish(now);
    } else if (revised) {
      this.review = revised;
      this.overtaken = undefined;
      this.content = new PlanContent(revised, host.config.tabWidth, () => host.redraw());
      this.pager = new Pager();
      this.pause = this.newPause({ asked: false });
    }
    host.redraw();
  }

  /** A long plan is laid out between keys, so that its end is ready when it is asked for. */
  private layOutAhead(): void {
    clearTimeout(this.layingOut);
    this.layingOut = setTimeout(() => this.pager.rows.advance(LAYOUT_SLICE_MS) && this.layOutAhead(), 1).unref();
  }
}

function holdNews(host: PlanHost, plan: Plan): string | undefined {
  if (!plan.holdsGate) return undefined;
  return `${agentLabel(plan.agent)} cannot edit until you approve a plan, or press ${host.keymap.press("release")}.`;
}
