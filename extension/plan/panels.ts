import { Disposable, type Uri } from "vscode";
import type { PlanSummary } from "../../shared/protocol/index.ts";
import type { Typing } from "../cursor/typing.ts";
import type { Focus } from "../documents/open.ts";
import type { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";
import { PlanPanel } from "./panel.ts";

const revisionKey = (review: Review, plan: PlanSummary): string =>
  `${review.worktree.root} ${plan.id} ${plan.revision}`;

/** Opens each waiting plan once, one at a time, and never while the person types. */
export class PlanPanels {
  private readonly panels = new Set<PlanPanel>();
  private readonly offered = new Set<string>();
  private readonly listeners: Disposable;

  constructor(
    private readonly reviews: Reviews,
    private readonly typing: Typing,
    private readonly extensionUri: Uri,
  ) {
    this.listeners = Disposable.from(
      reviews.onDidChange(({ review, what }) => what === "plans" && this.plansChanged(review)),
      reviews.onDidChangeList(() => this.closeThose((panel) => !reviews.all.includes(panel.review))),
      typing.onDidStop(() => this.offerNext()),
    );
  }

  open(review: Review, plan: PlanSummary, focus: Focus): void {
    this.offered.add(revisionKey(review, plan));
    const existing = this.panelOf(review, plan);
    if (existing) {
      if (focus === "take") existing.reveal();
      return;
    }
    const { typing, extensionUri } = this;
    const onClose = (): void => {
      this.panels.delete(panel);
      this.offerNext();
    };
    const panel = new PlanPanel(review, plan, focus, { typing, extensionUri, onClose });
    this.panels.add(panel);
  }

  dispose(): void {
    this.listeners.dispose();
    this.closeThose(() => true);
  }

  private panelOf(review: Review, { id }: PlanSummary): PlanPanel | undefined {
    return [...this.panels].find((panel) => panel.review === review && panel.summary.id === id);
  }

  private closeThose(test: (panel: PlanPanel) => boolean): void {
    for (const panel of [...this.panels].filter(test)) panel.close();
  }

  private plansChanged(review: Review): void {
    for (const plan of review.plans) {
      const panel = this.panelOf(review, plan);
      if (panel) this.offered.add(revisionKey(review, plan));
      void panel?.refresh().then(() => this.offerNext());
    }
    this.offerNext();
  }

  /** It never takes the keyboard either, since typing in a terminal cannot be seen from here. */
  private offerNext(): void {
    if (this.typing.active || [...this.panels].some((panel) => panel.pending)) return;
    for (const review of this.reviews.all) {
      const plan = review.planQueue.find((one) => !this.offered.has(revisionKey(review, one)));
      if (!plan) continue;
      this.open(review, plan, "leave");
      return;
    }
  }
}
