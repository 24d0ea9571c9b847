import { agentLabel, decisionLabel, planSubject } from "../../shared/plan/labels.ts";
import type { HeldSession, PlanSummary } from "../../shared/protocol/index.ts";
import { coalesced } from "../../shared/serial-queue.ts";
import { plural } from "../../shared/text/lines.ts";
import { visibleLine } from "../../shared/text/visible.ts";
import type { App, Tone } from "../app.ts";
import { type Row, span } from "../draw/text.ts";
import type { Color } from "../draw/theme.ts";
import type { PlanModal } from "./modal.ts";

const queues = new WeakMap<App, PlanQueue>();

export function planQueue(app: App): PlanQueue {
  const queue = queues.get(app) ?? new PlanQueue(app);
  queues.set(app, queue);
  return queue;
}

const revisionOf = ({ id, revision }: PlanSummary): string => `${id}:${revision}`;

/** The outcome comes first: a narrow footer cuts the end. */
export const decisionNews = (plan: PlanSummary): string => `Plan ${decisionLabel(plan)}: ${planSubject(plan)}`;

/** The plans that wait for the person: it opens the modal when it may, and keeps the header's badges. */
export class PlanQueue {
  waiting: PlanSummary[] = [];
  private held: HeldSession[] = [];
  private modal: PlanModal | undefined;
  private opening = false;
  private lastOutcome = "";
  private readonly announced = new Set<string>();
  /** Revisions that do not open by themselves. */
  private readonly aside = new Set<string>();
  readonly refresh = coalesced(() => this.load());

  constructor(private readonly app: App) {}

  watch(): void {
    const { app } = this;
    const refresh = (): void => void this.refresh().catch(app.report);
    const follow = (): void => {
      refresh();
      this.modal?.follow().catch(app.report);
    };
    app.client.on("plan/changed", follow);
    app.client.on("gate/changed", refresh);
    app.client.on("view/raised", () => {
      this.aside.clear();
      this.popUp();
    });
    app.client.onConnection(({ connected }) => connected && follow());
    app.onSettled(() => this.popUp());
    refresh();
  }

  async bringBack(): Promise<void> {
    const plan = this.waiting.find(({ id }) => id === this.modal?.review.plan.id) ?? this.waiting[0];
    if (plan) await this.show(plan.id);
    this.aside.clear();
  }

  async showNext(): Promise<void> {
    const at = this.waiting.findIndex(({ id }) => id === this.modal?.review.plan.id);
    const plan = this.waiting[(at + 1) % this.waiting.length];
    if (plan) await this.show(plan.id);
  }

  /** All of them, since the person wants to see the review and not the next plan. */
  stepAside(): void {
    for (const plan of this.waiting) this.aside.add(revisionOf(plan));
  }

  tellOutcome(text: string, tone?: Tone): void {
    this.lastOutcome = text;
    this.app.flash(text, tone);
  }

  /** The modal has said how this revision ended, so it is neither said again nor shown again. */
  settled(plan: PlanSummary): void {
    this.aside.add(revisionOf(plan));
    this.waiting = this.waiting.filter((each) => revisionOf(each) !== revisionOf(plan));
    this.showBadges();
    this.popUp();
  }

  /** Opens a plan at the person's wish. */
  async show(id: string): Promise<void> {
    this.present(await this.prepare(id), { asked: true });
  }

  async release(id?: string): Promise<void> {
    const held = (await this.app.client.request("gate/list", {})).filter(({ planId }) => !id || planId === id);
    const { released } = await this.app.client.request("plan/release", { id });
    const agents = [...new Set(held.map(({ agent }) => agentLabel(agent)))].join(" and ") || "the agent";
    if (released) this.app.flash(`Released: ${agents} may edit without an approval.`, "warning");
    else this.app.flash("No agent's edits are held.");
  }

  private get isShowing(): boolean {
    return this.modal !== undefined && this.app.overlays.includes(this.modal);
  }

  private async load(): Promise<void> {
    const { app } = this;
    const [plans, held] = await Promise.all([app.client.request("plan/list", {}), app.client.request("gate/list", {})]);
    for (const plan of plans) {
      const waited = this.waiting.some(({ id }) => id === plan.id);
      const inModal = this.isShowing && this.modal?.review.plan.id === plan.id;
      if (waited && plan.state !== "pending" && !inModal) this.tellOutcome(decisionNews(plan));
      if (!plan.popsUp || this.announced.has(revisionOf(plan))) continue;
      // "Plan rejected." would read as news of the revision that has just come.
      app.retract(this.lastOutcome);
      this.announced.add(revisionOf(plan));
      app.notify("Lookover", visibleLine(`A plan from ${agentLabel(plan.agent)} is waiting: ${planSubject(plan)}`));
    }
    this.waiting = plans.filter((plan) => plan.popsUp);
    this.held = held;
    this.showBadges();
    this.popUp();
  }

  private showBadges(): void {
    const { app, waiting } = this;
    const badge = (text: string, command: string, bg: Color): Row => [
      span(` ${text} · ${app.keymap.press(command)} `, { fg: "background", bg, bold: true }),
    ];
    // A waiting plan holds its agent as a matter of course. The badge is for a hold that nothing on screen explains.
    const stuck = this.held.some(({ planId }) => !waiting.some(({ id }) => id === planId));
    app.badge("plan", waiting.length ? badge(`${plural(waiting.length, "plan")} waiting`, "plan", "agent") : undefined);
    app.badge("release", stuck ? badge("agent's edits held", "release", "warning") : undefined);
  }

  private get due(): PlanSummary | undefined {
    if (this.isShowing || this.app.typing) return undefined;
    return this.waiting.find((plan) => !this.aside.has(revisionOf(plan)));
  }

  private popUp(): void {
    const plan = this.due;
    if (!plan || this.opening) return;
    this.opening = true;
    // Its turn comes after the keys typed so far, one of which may open a text field.
    const inTurn = (work: () => void): void =>
      this.app.inTurn(() => {
        this.opening = false;
        work();
      });
    this.prepare(plan.id).then(
      (modal) =>
        inTurn(() => {
          if (!modal.review.isPending) this.aside.add(revisionOf(plan));
          else if (this.due?.id === plan.id) this.present(modal, { asked: false });
        }),
      (error: unknown) =>
        inTurn(() => {
          this.aside.add(revisionOf(plan));
          this.app.report(error);
        }),
    );
  }

  private async prepare(id: string): Promise<PlanModal> {
    const { PlanModal } = await import("./modal.ts");
    return PlanModal.load(this.app, id, this.modal);
  }

  private present(modal: PlanModal, how: { asked: boolean }): void {
    if (this.modal) this.app.close(this.modal);
    this.modal = modal;
    modal.open(how);
  }
}
