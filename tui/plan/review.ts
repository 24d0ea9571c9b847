import { draftIds, type PlanDraft } from "../../shared/drafts.ts";
import { type PlanPlace, placeAsDraft, placeInDraft } from "../../shared/plan/remarks.ts";
import type { Plan, PlanComment, PlanOutcome, PlanRevision } from "../../shared/protocol/index.ts";
import { type Lines, splitLines } from "../../shared/text/lines.ts";
import type { PlanHost } from "./host.ts";

/** A comment that the server does not have. With no lines, it is on the whole plan. */
export type Remark = PlanPlace & { body: string };

/** One revision of a plan, and what the person has written about it but not yet sent. */
export class PlanReview {
  /** The person's wording, where it differs from the agent's. */
  edit: string | undefined;
  /** An edit that is not in force: one put aside, or one made on an earlier revision. */
  shelved: { text: string; revision: number } | undefined;
  unfinished: Remark | undefined;
  reason = "";
  deleted: Remark | undefined;

  private constructor(
    private readonly host: PlanHost,
    public plan: Plan,
    readonly revisions: PlanRevision[],
  ) {}

  static async load(host: PlanHost, id: string): Promise<PlanReview> {
    const plan = await host.client.request("plan/get", { id });
    const history = await host.client.request("plan/history", { id });
    const review = new PlanReview(host, plan, history.slice(0, plan.revision));
    await review.loadDrafts();
    return review;
  }

  get isPending(): boolean {
    return this.plan.state === "pending";
  }

  get text(): string {
    return this.edit ?? this.plan.markdown;
  }

  get hasFeedback(): boolean {
    return this.edit !== undefined || this.unfinished !== undefined || this.plan.comments.length > 0;
  }

  draftId(part: PlanDraft, revision = this.plan.revision): string {
    return draftIds.plan(this.plan.id, revision, part);
  }

  setEdit(text: string): void {
    const markdown = text.replace(/\r\n?/g, "\n");
    this.edit = markdown.trimEnd() === this.plan.markdown.trimEnd() ? undefined : markdown;
    this.keep("markdown", this.edit);
  }

  swapEdit(): void {
    const { edit, shelved, plan } = this;
    this.shelved = edit === undefined ? undefined : { text: edit, revision: plan.revision };
    this.setEdit(edit === undefined && shelved ? shelved.text : plan.markdown);
  }

  /** Where a comment on these lines of the text goes. */
  placeOf(lines: Lines | undefined): PlanPlace {
    return lines ? { ...lines, quote: splitLines(this.text).slice(lines.line - 1, lines.endLine) } : {};
  }

  setUnfinished(remark: Remark | undefined): void {
    this.unfinished = remark?.body.trim() ? remark : undefined;
    this.keep("comment:lines", remark && placeAsDraft(remark));
    this.keep("comment", this.unfinished?.body);
  }

  async addComment({ body, line, endLine, quote }: Remark): Promise<void> {
    const { id, revision } = this.plan;
    this.plan = await this.host.client.request("plan/comment", { id, revision, body, line, endLine, quote });
  }

  async deleteComment(comment: Remark): Promise<void> {
    const saved = this.plan.comments.find((each) => each === comment);
    if (saved) await this.uncomment(saved);
    else this.setUnfinished(undefined);
    this.deleted = comment;
  }

  async uncomment(comment: PlanComment): Promise<void> {
    const plan = await this.host.client.request("plan/uncomment", { id: this.plan.id, commentId: comment.id });
    if (plan.revision === this.plan.revision) this.plan = plan;
  }

  async restoreComment(): Promise<void> {
    if (this.deleted) await this.addComment(this.deleted);
    this.deleted = undefined;
  }

  /** The decision is on the revision and the wording that are on screen, and takes a half-typed comment along. */
  async decide(outcome: PlanOutcome): Promise<Plan> {
    const { host, unfinished, edit: markdown } = this;
    const { id, revision } = this.plan;
    // Another surface may have finished or dropped it since.
    if (unfinished && (await host.drafts.find(this.draftId("comment")))) await this.addComment(unfinished);
    if (unfinished) this.setUnfinished(undefined);
    const reason = outcome === "rejected" ? this.reason : undefined;
    const decided = await host.client.request("plan/decide", { id, revision, outcome, markdown, reason });
    if (markdown !== undefined) this.keep("markdown", undefined);
    if (this.shelved) this.keep("markdown", undefined, this.shelved.revision);
    if (this.reason) this.keep("reason", undefined);
    return decided;
  }

  /** Takes up what was typed in an earlier run, in another surface, or on an earlier revision. */
  async loadDrafts(): Promise<void> {
    const drafts = await this.host.drafts.all();
    const find = (part: PlanDraft, revision?: number): string | undefined => drafts.get(this.draftId(part, revision));
    const remark = (revision?: number): Remark | undefined => {
      const body = find("comment", revision);
      if (!body?.trim() || this.plan.comments.some((comment) => comment.body === body)) return undefined;
      return { body, ...placeInDraft(find("comment:lines", revision)) };
    };
    this.unfinished = remark();
    this.reason = find("reason") ?? "";
    if (!this.isPending) return;
    const edit = find("markdown");
    this.edit = edit?.trimEnd() === this.plan.markdown.trimEnd() ? undefined : edit;
    for (const { revision } of this.revisions.slice(0, -1).reverse()) {
      const [text, earlier] = [find("markdown", revision), remark(revision)];
      if (text && !this.edit) this.shelved ??= { text, revision };
      this.reason ||= find("reason", revision) ?? "";
      if (!earlier || this.unfinished) continue;
      // Its line numbers mean nothing in this revision, so it quotes the lines instead.
      const quoted = earlier.quote?.map((line) => `> ${line}\n`).join("");
      this.setUnfinished({ body: quoted ? `${quoted}\n${earlier.body}` : earlier.body });
      for (const part of ["comment", "comment:lines"] as const) this.keep(part, undefined, revision);
    }
  }

  /** An empty draft is no draft, and going through `keep` holds the writes in order. */
  private keep(part: PlanDraft, text: string | undefined, revision?: number): void {
    this.host.drafts.keep(this.draftId(part, revision), text ?? "");
  }
}
