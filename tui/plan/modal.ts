import { agentLabel } from "../../shared/plan/labels.ts";
import type { Plan, PlanAction, PlanOutcome } from "../../shared/protocol/index.ts";
import { coalesced } from "../../shared/serial-queue.ts";
import type { Lines } from "../../shared/text/lines.ts";
import { contains, type Painter, type Rect } from "../draw/painter.ts";
import { type Key, keyLabel } from "../terminal/keys.ts";
import type { Hint, Mouse, Overlay } from "../terminal/overlay.ts";
import { FIELD_COMMANDS, MODAL_COMMANDS, type ModalCommand, READING_COMMANDS } from "./commands.ts";
import { PlanContent } from "./content.ts";
import { commentEntry, type Entry, editEntry, reasonEntry } from "./entries.ts";
import { drawModal } from "./frame.ts";
import type { PlanHost } from "./host.ts";
import { PlanModel } from "./model.ts";
import { Pager } from "./pager.ts";
import { Pause } from "./pause.ts";
import { decisionNews } from "./queue.ts";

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
    public model: PlanModel,
    public pager: Pager,
  ) {
    this.content = new PlanContent(model, host.config.tabWidth, () => host.redraw());
    this.pause = this.newPause({ asked: false });
  }

  /** It opens where the person left off, if `last` showed the same revision. */
  static async load(host: PlanHost, id: string, last: PlanModal | undefined): Promise<PlanModal> {
    await host.drafts.flush();
    const model = new PlanModel(host, await host.client.request("plan/review", { id }));
    const same = last?.model.plan.id === id && last.content.revision === model.plan.revision;
    return new PlanModal(host, model, same ? last.pager : new Pager());
  }

  get typing(): boolean {
    return this.entry !== undefined;
  }

  offers(action: PlanAction): boolean {
    return this.model.offers(action) && this.content.isLatest;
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
    const command: ModalCommand | undefined = host.keymap.find(MODAL_COMMANDS, key.name, this);
    const { guard } = host.plans;
    const isEscape = command?.name === "plan-close";
    if (command?.name !== "plan-confirm" && guard.pressed({ isEscape }).isUsedUp) return undefined;
    const isHarmless = !this.model.isPending || (pause.asked && READING_COMMANDS.some((each) => each === command));
    if (!pause.isOver && !isHarmless) {
      pause.ignored();
      const why = `${keyLabel(key.name)} was ignored, as the plan had only just opened.`;
      // A repeat of the key that opened the plan is no text.
      return ["enter", "tab", "escape"].includes(key.name) ? host.flash(why, "warning") : this.ignore(why);
    }
    if (command?.isGuarded) return guard.attempt({ label: command.label ?? "", run: () => command.run(this) });
    if (command) return command.run(this);
    const needs = MODAL_COMMANDS.find((each) => each.needs && host.keymap.keysOf(each).includes(key.name))?.needs;
    const help = `${host.keymap.press("plan-comment")} starts a comment, and ${host.keymap.press("plan-help")} lists the keys`;
    return this.ignore(needs ?? `${keyLabel(key.name)} does nothing here: ${help}.`);
  }

  paste(text: string): void {
    if (this.entry) this.entry.field.paste(text);
    else this.ignore("The pasted text was ignored, as no field is open.");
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
    if (!this.pause.isOver && this.model.isPending) return [];
    const move = { keys: `${keymap.press("plan-down")}/${keymap.press("plan-up")}`, label: "move" };
    return [move, ...keymap.hints(READING_COMMANDS, this)];
  }

  closed(): void {
    this.dropEntry();
    clearTimeout(this.layingOut);
  }

  async decide(outcome: PlanOutcome, reason?: string): Promise<void> {
    const { host } = this;
    this.deciding = true;
    try {
      const plan = await this.model.decide(outcome, reason);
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
    const { guard } = this.host.plans;
    if (guard.hasJustLeftField) {
      guard.leftField();
      return this.host.flash("You have left the field. To close the plan too, press that key again in a moment.");
    }
    if (this.pager.anchor) return this.pager.toggleRange();
    if (this.pager.query) {
      this.pager.query = "";
      return undefined;
    }
    if (!this.model.isPending) return this.host.close(this);
    return this.content.isLatest ? this.decide("closed") : this.showRevision(this.model.plan.revision);
  }

  stepAside(): void {
    this.host.plans.stepAside();
    this.host.close(this);
  }

  showRevision(revision: number): void {
    this.content.revision = revision;
    this.pager = new Pager();
  }

  startEdit(): Promise<void> {
    return this.openEntry(() => editEntry(this.host, this.model, this.pager.line));
  }

  startComment(lines: Lines | undefined): Promise<void> {
    const { host, model, pager } = this;
    const under = pager.anchor ? undefined : pager.current?.comment?.id;
    pager.anchor = undefined;
    return this.openEntry(() =>
      commentEntry(
        host,
        model,
        lines,
        model.plan.comments.find(({ id }) => id === under),
      ),
    );
  }

  async startReason(): Promise<void> {
    const { host, model } = this;
    if (model.review.reason === undefined && model.unsent("reason")) await model.restore("reason");
    await this.openEntry(() => reasonEntry(host, model, (reason) => this.decide("rejected", reason)));
  }

  /** Searching and the outline are typed in, like any field. */
  finder(): Promise<typeof import("./find.ts")> {
    this.host.plans.guard.raise();
    return import("./find.ts");
  }

  async deleteComment(): Promise<void> {
    const comment = this.pager.current?.comment;
    if (comment) await this.model.deleteComment(comment);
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
    const { entry, model } = this;
    if (!entry) return;
    await entry.leave.run();
    const line = entry.box ? undefined : entry.field.line + 1;
    this.dropEntry();
    if (line && model.review.edit !== undefined) this.pager.wanted = line;
    if (this.overtaken) await this.follow();
  }

  async entryOutside(): Promise<void> {
    const field = this.entry?.field;
    if (field) field.text = await this.host.editText(field.text, field.line + 1);
  }

  async editOutside(): Promise<void> {
    // An open field holds back a revision or a decision from elsewhere until the edit is safe.
    const { model } = this;
    const [before, line] = [model.text, this.pager.line];
    let edited: string | undefined;
    this.entry = { field: this.host.field(), leave: { label: "done", run: async () => {} } };
    try {
      edited = await this.host.editText(before, line);
      await model.save("markdown", edited);
      edited = undefined;
      if (model.text === before) this.host.flash("The plan is unchanged.");
    } finally {
      this.dropEntry();
      // An edit that the server would not keep stays on screen.
      if (edited !== undefined) this.entry = editEntry(this.host, model, line, edited);
      // The key that ended the editor may be repeated.
      this.pause = this.newPause({ asked: true });
      if (this.overtaken) await this.follow();
    }
  }

  /** A field starts from the latest draft, which another surface may have written. */
  private async openEntry(make: () => Entry): Promise<void> {
    const { model } = this;
    this.host.plans.guard.raise();
    await model.refresh();
    if (model === this.model && this.isOpen) this.entry = make();
  }

  /** What was ignored may be the start of some text, and the rest of it must not decide. */
  private ignore(why: string): void {
    this.host.plans.guard.raise();
    this.host.flash(why, "warning");
  }

  private get isOpen(): boolean {
    return this.host.overlays.includes(this);
  }

  private newPause({ asked }: { asked: boolean }): Pause {
    return new Pause(asked, this.host);
  }

  private dropEntry(): void {
    if (this.entry) this.host.plans.guard.leftField();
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
    const { revision, state } = this.model.plan;
    const review = await this.model.refresh();
    const { plan } = review;
    if (!this.isOpen || this.deciding) return;
    const isOvertaken = plan.revision !== revision || plan.state !== state;
    if (isOvertaken && this.entry) this.overtaken = plan;
    else if (isOvertaken && plan.state !== "pending") {
      const kept = review.unsent.length > 0 ? ` · What you typed is kept: ${host.keymap.press("plans")} opens it.` : "";
      host.plans.tellOutcome(decisionNews(plan) + kept);
      this.finish(plan);
    } else if (isOvertaken) {
      this.model = new PlanModel(host, review);
      this.overtaken = undefined;
      this.content = new PlanContent(this.model, host.config.tabWidth, () => host.redraw());
      this.pager = new Pager();
      this.pause = this.newPause({ asked: false });
      host.plans.guard.opened({ isNew: false });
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
