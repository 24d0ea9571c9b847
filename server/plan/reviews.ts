import { draftIds, type PlanField } from "../../shared/drafts.ts";
import { Failure } from "../../shared/errors.ts";
import { placeAsDraft } from "../../shared/plan/remarks.ts";
import type { Plan, PlanReview, ValidParams } from "../../shared/protocol/index.ts";
import { Drafts } from "../review/threads/drafts.ts";
import type { Call } from "../rpc/handlers.ts";
import type { Store } from "../store/store.ts";
import type { Plans } from "./plans.ts";
import { reviewOf } from "./rules.ts";

/** Plans together with what the person has typed about them and not yet sent. */
export class PlanReviews {
  private readonly drafts: Drafts;

  constructor(
    private readonly store: Store,
    private readonly plans: Pick<Plans, "get" | "history" | "decide">,
  ) {
    this.drafts = new Drafts(store.db);
  }

  async get(id: string, onScreen?: string): Promise<PlanReview> {
    const plan = await this.plans.get(id);
    return reviewOf(plan, this.plans.history(id).slice(0, plan.revision), this.draftsOf(id), onScreen);
  }

  /** The edit is never taken from a draft: the decision is on the text that its surface shows. */
  async decide({ withDrafts, ...decision }: ValidParams<"plan/decide">, call: Call): Promise<Plan> {
    if (!withDrafts) return this.plans.decide(decision, call);
    const { id, revision, outcome } = decision;
    const typed = await this.get(id);
    const comments = typed.comment ? [...decision.comments, typed.comment] : decision.comments;
    const reason = decision.reason ?? (outcome === "rejected" ? typed.reason : undefined);
    const plan = await this.plans.decide({ ...decision, comments, reason }, call);
    // What did not go with the decision stays, so that it can be had back.
    const { unsent } = await this.get(id);
    for (const field of ["markdown", "comment", "reason"] as const) {
      const draft = draftIds.plan(id, revision, field);
      if (!unsent.some((each) => each.id === draft)) this.discard(draft);
    }
    return plan;
  }

  async putAside({ id, revision, field }: ValidParams<"plan/putAside">, { writeId }: Call): Promise<PlanReview> {
    this.store.writeOnce(writeId, () => this.moveAside(id, revision, field));
    return this.get(id);
  }

  restore({ id, draftId }: ValidParams<"plan/restore">, { writeId }: Call): Promise<PlanReview> {
    const commit = ({ plan, unsent }: PlanReview): null => {
      const found = unsent.find((each) => each.id === draftId);
      if (!found) throw new Failure("not-found", `plan ${id} has no such unsent text; it may be back already`);
      if (plan.state !== "pending") throw new Failure("conflict", `plan ${id} is decided, and takes no more text`);
      const target = draftIds.plan(id, plan.revision, found.field);
      this.moveAside(id, plan.revision, found.field);
      this.discard(draftId);
      // Another revision's line numbers mean nothing here, so such a comment quotes its lines instead.
      const quote = found.revision === plan.revision ? undefined : found.quote;
      this.drafts.save(target, quote ? `${quote.map((line) => `> ${line}\n`).join("")}\n${found.text}` : found.text);
      if (found.quote && !quote) this.drafts.save(`${target}:lines`, placeAsDraft(found));
      return null;
    };
    return this.store.prepareAndWriteOnce(writeId, () => this.get(id), commit).then(() => this.get(id));
  }

  private draftsOf(id: string): Map<string, string> {
    return this.drafts.startingWith(`plan:${id}:`);
  }

  private discard(draftId: string): void {
    for (const id of [draftId, `${draftId}:lines`]) this.drafts.discard(id);
  }

  private moveAside(id: string, revision: number, field: PlanField): null {
    const from = draftIds.plan(id, revision, field);
    const to = `${from}@${crypto.randomUUID().slice(0, 8)}`;
    const drafts = this.draftsOf(id);
    for (const suffix of drafts.has(from) ? ["", ":lines"] : []) {
      this.drafts.save(to + suffix, drafts.get(from + suffix) ?? "");
    }
    this.discard(from);
    return null;
  }
}
