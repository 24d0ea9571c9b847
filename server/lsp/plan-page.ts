import { DiagnosticSeverity } from "vscode-languageserver";
import { Failure } from "../../shared/errors.ts";
import { LINE_SIGNS, linesLabel } from "../../shared/labels.ts";
import { agentLabel, decisionLabel } from "../../shared/plan/labels.ts";
import { locate } from "../../shared/plan/remarks.ts";
import { baselineOf, diffRevisions } from "../../shared/plan/revisions.ts";
import type { Plan, PlanAction, PlanRemark, PlanReview } from "../../shared/protocol/index.ts";
import { type Lines, splitLines } from "../../shared/text/lines.ts";
import { visibleLine } from "../../shared/text/visible.ts";
import type { OpenBuffer } from "./buffers.ts";
import { savedWords, wordsOf } from "./documents.ts";
import type { Editor } from "./editor.ts";
import type { Intent, OnPlan } from "./intents.ts";
import { type Action, banner, contextOf, excerpt, FIRST_LINE, type Note, overlap, type Page, prose } from "./page.ts";

/** What can be done about plans from any document but the plan's own. */
export async function planActions(editor: Editor): Promise<Action[]> {
  const pending = (await editor.ask("plan/list", {})).filter(({ state }) => state === "pending");
  return [
    ...pending.map(
      ({ id, title }): Action => ({
        title: `Open the plan ${excerpt(title)}`,
        intent: { do: "open-plan", planId: id },
      }),
    ),
    ...(await editor.ask("gate/list", {})).map(
      ({ agent, planId }): Action => ({
        title: `Release the gate: let ${visibleLine(agentLabel(agent))} edit without an approved plan`,
        intent: { do: "release", planId },
      }),
    ),
  ];
}

function commentNote(comment: PlanRemark, lines: string[], submitted: string[]): Note {
  const place = locate(comment, lines, submitted);
  const lost = place ? [] : contextOf(comment.quote ?? []).map((line) => `│ ${line}`);
  const text = [`you: ${comment.body}`, ...lost].join("\n");
  return { ...(place ?? FIRST_LINE), severity: DiagnosticSeverity.Information, passages: [prose(text)] };
}

function decisions(editor: Editor, { plan, actions, edit }: PlanReview, buffer: OpenBuffer): Action[] {
  const version = editor.versionOf(buffer.text);
  const decision = (title: string, outcome: "approved" | "edited" | "closed"): Action => ({
    title,
    intent: { do: "decide", outcome, version },
  });
  const purpose = { kind: "reject", planId: plan.id, revision: plan.revision } as const;
  const rejecting = `Reject the plan ${excerpt(plan.title)}`;
  const choices: Partial<Record<PlanAction, Action>> = {
    approve: decision(edit ? "Approve the plan with your edits" : "Approve the plan", "approved"),
    "send-back": decision(`Send the plan back with your ${edit ? "edits" : "comments"}`, "edited"),
    reject: { title: "Reject the plan…", intent: { do: "write", purpose, title: rejecting, context: [] } },
    close: decision("Close the plan without deciding", "closed"),
  };
  return actions.flatMap((action) => choices[action] ?? []);
}

function commenting({ id: planId, revision }: Plan, lines: string[], at: Lines): Action[] {
  const purpose = { kind: "plan-comment", planId, revision } as const;
  const quote = lines.slice(at.line - 1, at.endLine);
  const [here, whole] = [`Comment on ${linesLabel(at)} of the plan`, "Comment on the whole plan"];
  return [
    {
      title: here,
      intent: { do: "write", purpose: { ...purpose, ...at, quote }, title: here, context: contextOf(quote) },
    },
    { title: whole, intent: { do: "write", purpose, title: whole, context: [] } },
  ];
}

/** A plain editor has no diff view, so the hover lists the changed lines. */
function changes({ plan, revisions }: PlanReview): string[] {
  const baseline = baselineOf(revisions, plan.revision);
  if (!baseline) return [];
  const changed = diffRevisions(baseline.text, plan.markdown).filter(({ kind }) => kind !== "context");
  const shown = contextOf(changed.map(({ kind, text }) => `${LINE_SIGNS[kind]} ${text}`));
  return [[`Changes since ${baseline.label} (\`lookover plan diff ${plan.id}\`):`, ...shown].join("\n")];
}

function settledPage(editor: Editor, plan: Plan, revision: number): Page {
  const superseded = plan.revision !== revision;
  const text = superseded
    ? `Revision ${plan.revision} has replaced this one.`
    : `This plan was ${decisionLabel(plan)}.`;
  const next = plan.state === "approved" && plan.afterApproval ? `\n${plan.afterApproval}` : "";
  const note = banner(text + next, superseded ? DiagnosticSeverity.Warning : DiagnosticSeverity.Information);
  return { notes: [note], actions: () => planActions(editor) };
}

export async function planPage(editor: Editor, { planId, revision }: OnPlan, buffer: OpenBuffer): Promise<Page> {
  const review = await editor.ask("plan/review", { id: planId, markdown: buffer.text });
  const { plan, outlook, comment: unfinished } = review;
  if (plan.revision !== revision || plan.state !== "pending") return settledPage(editor, plan, revision);
  const [lines, submitted] = [splitLines(buffer.text), splitLines(plan.markdown)];
  // One line, since Helix draws it over the plan. The rest is in the hover.
  const heading = banner(
    `${revision > 1 ? `Revision ${revision}` : "This plan"} ${plan.popsUp ? "waits for your decision" : `is ${decisionLabel(plan)}`}: use a code action.`,
  );
  const details = [
    `It is from ${agentLabel(plan.agent)}. To change it, edit and save it before you decide.`,
    ...(outlook ? [outlook] : []),
    ...changes(review),
  ];
  const choices = decisions(editor, review, buffer);
  const comments = plan.comments.map((comment) => ({ comment, note: commentNote(comment, lines, submitted) }));
  const unfinishedNotes = (unfinished ? [unfinished] : []).map((remark) =>
    commentNote({ ...remark, body: `${remark.body}\n(unfinished; it goes with any decision)` }, lines, submitted),
  );
  const removals = (at: Lines): Action[] =>
    comments
      .filter(({ note }) => overlap(note, at))
      .map(({ comment: { id: commentId, body } }) => ({
        title: `Delete ${excerpt(body)}`,
        intent: { do: "uncomment", planId, commentId },
      }));
  return {
    notes: [
      heading,
      { ...FIRST_LINE, passages: details.map(prose) },
      ...comments.map(({ note }) => note),
      ...unfinishedNotes,
    ],
    // Approval is not first: Enter, struck once too often, must not decide.
    actions: async (at) => [...commenting(plan, lines, at), ...choices, ...removals(at)],
  };
}

/** Decides on the text that is on screen, saved, and the same as when the choice was offered. */
export async function decide(editor: Editor, buffer: OpenBuffer, intent: Intent & { do: "decide" }): Promise<void> {
  const shown = editor.documents.planAt(buffer.file);
  if (!shown || !buffer.file) throw new Failure("invalid", "a plan is decided in its own document");
  const words = wordsOf(buffer.text);
  const carriesText = intent.outcome !== "closed";
  if (carriesText && intent.version !== editor.versionOf(buffer.text)) {
    throw new Failure("conflict", "Not decided: the text changed; read it and choose again");
  }
  if (carriesText && savedWords(buffer.file) !== words) {
    throw new Failure("conflict", "Not decided: save the plan first, or undo your edits");
  }
  const { planId: id, revision } = shown;
  const markdown = carriesText ? `${words}\n` : undefined;
  const { edit } = await editor.ask("plan/review", { id, markdown });
  await editor.ask("plan/decide", {
    id,
    revision,
    outcome: intent.outcome,
    markdown: markdown && edit,
    withDrafts: true,
  });
}
