import { draftIds, type PlanDraft, type PlanField } from "../../shared/drafts.ts";
import { type PlanPlace, placeAsDraft } from "../../shared/plan/remarks.ts";
import type { Plan, PlanAction, PlanOutcome, PlanRemark, PlanReview, UnsentText } from "../../shared/protocol/index.ts";
import { type Lines, splitLines } from "../../shared/text/lines.ts";
import type { PlanHost } from "./host.ts";

/** A comment with no id is still a draft. */
export type Remark = PlanRemark & { id?: string };

/** One revision of a plan as the server describes it, and the requests that change it. */
export class PlanModel {
  /** The comment that was deleted last. */
  deleted: Remark | undefined;
  private requested = 0;
  private shown = 0;

  constructor(
    private readonly host: Pick<PlanHost, "client" | "drafts">,
    public review: PlanReview,
  ) {}

  get plan(): Plan {
    return this.review.plan;
  }

  get isPending(): boolean {
    return this.plan.state === "pending";
  }

  get text(): string {
    return this.review.edit ?? this.plan.markdown;
  }

  offers(action: PlanAction): boolean {
    return this.review.actions.includes(action);
  }

  /** The newest text of this field that goes with no decision. */
  unsent(field: PlanField): UnsentText | undefined {
    return this.review.unsent.find((each) => each.field === field);
  }

  draftId(part: PlanDraft): string {
    return draftIds.plan(this.plan.id, this.plan.revision, part);
  }

  /** Where a comment on these lines of the text goes. */
  placeOf(lines: Lines | undefined): PlanPlace {
    return lines ? { ...lines, quote: splitLines(this.text).slice(lines.line - 1, lines.endLine) } : {};
  }

  /** Returns the plan as it is now. Another revision or state is not taken up: the modal chooses the moment for that. */
  async refresh(): Promise<PlanReview> {
    const { id, revision, state } = this.plan;
    await this.host.drafts.flush();
    const request = ++this.requested;
    const review = await this.host.client.request("plan/review", { id });
    if (review.plan.revision === revision && review.plan.state === state && request > this.shown) {
      this.review = review;
      this.shown = request;
    }
    return review;
  }

  /** Fails unless the server has the text. */
  async save(field: PlanField, text: string): Promise<void> {
    this.host.drafts.keep(this.draftId(field), text);
    await this.host.drafts.confirm(this.draftId(field));
    await this.refresh();
  }

  placeComment(place: PlanPlace): void {
    this.host.drafts.keep(this.draftId("comment:lines"), placeAsDraft(place));
  }

  async putAside(field: PlanField): Promise<void> {
    const { id, revision } = this.plan;
    await this.host.client.request("plan/putAside", { id, revision, field });
    await this.refresh();
  }

  async restore(field: PlanField): Promise<void> {
    const draftId = this.unsent(field)?.id;
    if (draftId) await this.host.client.request("plan/restore", { id: this.plan.id, draftId });
    await this.refresh();
  }

  async addComment(remark: Remark): Promise<void> {
    const { id, revision } = this.plan;
    await this.host.client.request("plan/comment", { ...remark, id, revision });
  }

  async uncomment(commentId: string): Promise<void> {
    await this.host.client.request("plan/uncomment", { id: this.plan.id, commentId });
  }

  async deleteComment(comment: Remark): Promise<void> {
    this.deleted = comment.id ? comment : undefined;
    if (!comment.id) return this.putAside("comment");
    await this.uncomment(comment.id);
    await this.refresh();
  }

  async restoreComment(): Promise<void> {
    if (!this.deleted) return this.restore("comment");
    await this.addComment(this.deleted);
    this.deleted = undefined;
    await this.refresh();
  }

  /** The decision is on the revision and the wording that are on screen. */
  async decide(outcome: PlanOutcome, reason?: string): Promise<Plan> {
    const { id, revision } = this.plan;
    const markdown = this.review.edit;
    await this.host.drafts.flush();
    return this.host.client.request("plan/decide", { id, revision, outcome, markdown, reason, withDrafts: true });
  }
}
