import { agentLabel, decisionLabel, planSubject } from "../../shared/plan/labels.ts";
import type { TypingGuard } from "../../shared/plan/typing-guard.ts";
import type { HeldSession, PlanSummary } from "../../shared/protocol/index.ts";
import { coalesced } from "../../shared/serial-queue.ts";
import { plural } from "../../shared/text/lines.ts";
import { type Row, span } from "../draw/text.ts";
import type { Color } from "../draw/theme.ts";
import type { Tone } from "../widgets/ui.ts";
import type { PlanHost } from "./host.ts";
import type { PlanModal } from "./modal.ts";

const revisionOf = ({ id, revision }: PlanSummary): string => `${id}:${revision}`;

const agentsOf = (held: HeldSession[]): string =>
  [...Map.groupBy(held, ({ agent }) => agentLabel(agent))]
    .map(([name, { length }]) => (length > 1 ? `${length} ${name} sessions` : name))
    .join(" and ") || "the agent";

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

  constructor(
    private readonly host: PlanHost,
    /** One for all plans, since typing runs on from one into the next. */
    readonly guard: TypingGuard,
  ) {}

  /** Those whom a release would let edit. */
  get heldAgents(): string {
    return agentsOf(this.held);
  }

  watch(): void {
    const { host } = this;
    const refresh = (): void => void this.refresh().catch(host.report);
    const follow = (): void => {
      refresh();
      this.modal?.follow().catch(host.report);
    };
    host.client.on("plan/changed", () => {
      follow();
      // It loads while the server answers.
      setImmediate(() => import("./modal.ts").catch(host.report));
    });
    host.client.on("gate/changed", refresh);
    host.client.on("view/raised", () => this.offerAgain());
    host.client.onConnection(({ connected }) => connected && follow());
    host.onInputIdle(() => {
      if (host.overlays.some(({ typing }) => typing) || host.isEditing) this.guard.noteTyping();
      this.popUp();
    });
    refresh();
  }

  /** For a key that goes to no text field. */
  noteKey(name: string): void {
    if (!this.isShowing && this.host.keymap.isKeyOf("plan-approve", name)) this.guard.noteTap();
  }

  /** Lets the plans that were put aside open by themselves again. */
  offerAgain(): void {
    this.aside.clear();
    this.popUp();
  }

  async bringBack(): Promise<void> {
    const plan = this.waiting.find(({ id }) => id === this.modal?.model.plan.id) ?? this.waiting[0];
    // Its key is one that text contains, so the plan may get the rest of that text.
    if (plan) this.present(await this.prepare(plan.id), { asked: true, mayFollowTyping: true });
    this.aside.clear();
  }

  async showNext(): Promise<void> {
    const at = this.waiting.findIndex(({ id }) => id === this.modal?.model.plan.id);
    const plan = this.waiting[(at + 1) % this.waiting.length];
    if (plan) await this.show(plan.id);
  }

  /** All of them, since the person wants to see the review and not the next plan. */
  stepAside(): void {
    for (const plan of this.waiting) this.aside.add(revisionOf(plan));
  }

  tellOutcome(text: string, tone?: Tone): void {
    this.lastOutcome = text;
    this.host.flash(text, tone);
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
    const held = (await this.host.client.request("gate/list", {})).filter(({ planId }) => !id || planId === id);
    const { released } = await this.host.client.request("plan/release", { id });
    if (released) this.host.flash(`Released: ${agentsOf(held)} may edit without an approval.`, "warning");
    else this.host.flash("No agent's edits are held.");
  }

  private get isShowing(): boolean {
    return this.modal !== undefined && this.host.overlays.includes(this.modal);
  }

  private async load(): Promise<void> {
    const { host } = this;
    const [plans, queue, held] = await Promise.all([
      host.client.request("plan/list", {}),
      host.client.request("plan/queue", {}),
      host.client.request("gate/list", {}),
    ]);
    for (const plan of plans) {
      const waited = this.waiting.some(({ id }) => id === plan.id);
      const inModal = this.isShowing && this.modal?.model.plan.id === plan.id;
      if (waited && !plan.popsUp && !inModal) this.tellOutcome(decisionNews(plan));
      if (!plan.popsUp || this.announced.has(revisionOf(plan))) continue;
      // "Plan rejected." would read as news of the revision that has just come.
      host.retract(this.lastOutcome);
      this.announced.add(revisionOf(plan));
    }
    this.waiting = queue;
    this.held = held;
    this.showBadges();
    this.popUp();
  }

  private showBadges(): void {
    const { host, waiting } = this;
    const badge = (text: string, command: string, bg: Color): Row => [
      span(` ${text} · ${host.keymap.press(command)} `, { fg: "background", bg, bold: true }),
    ];
    // A waiting plan holds its agent as a matter of course. The badge is for a hold that nothing on screen explains.
    const stuck = this.held.some(({ planId }) => !waiting.some(({ id }) => id === planId));
    host.badge(
      "plan",
      waiting.length ? badge(`${plural(waiting.length, "plan")} waiting`, "plan", "agent") : undefined,
    );
    host.badge("release", stuck ? badge("agent's edits held", "release", "warning") : undefined);
  }

  private get due(): PlanSummary | undefined {
    if (this.isShowing || this.host.typing) return undefined;
    return this.waiting.find((plan) => !this.aside.has(revisionOf(plan)));
  }

  private popUp(): void {
    const plan = this.due;
    if (!plan || this.opening) return;
    this.opening = true;
    // Queued behind the keys typed so far, one of which may open a text field.
    const enqueue = (work: () => void): void =>
      this.host.enqueue(() => {
        this.opening = false;
        work();
      });
    this.prepare(plan.id).then(
      (modal) =>
        enqueue(() => {
          if (!modal.model.isPending) this.aside.add(revisionOf(plan));
          else if (this.due?.id === plan.id) this.present(modal, { asked: false, mayFollowTyping: true });
        }),
      (error: unknown) =>
        enqueue(() => {
          this.aside.add(revisionOf(plan));
          this.host.report(error);
        }),
    );
  }

  private async prepare(id: string): Promise<PlanModal> {
    const { PlanModal } = await import("./modal.ts");
    return PlanModal.load(this.host, id, this.modal);
  }

  private present(modal: PlanModal, how: { asked: boolean; mayFollowTyping?: boolean }): void {
    const isSame = this.modal !== undefined && revisionOf(this.modal.model.plan) === revisionOf(modal.model.plan);
    const waitingSince = how.mayFollowTyping ? Date.parse(modal.model.plan.submittedAt) : undefined;
    this.guard.opened({ isNew: !isSame && !this.isShowing, asked: how.asked, waitingSince });
    if (this.modal) this.host.close(this.modal);
    this.modal = modal;
    modal.open(how);
  }
}
