// A plain editor has no text field to offer, so a comment is written in a file, and saving the file posts it.

import { DiagnosticSeverity } from "vscode-languageserver";
import { draftIds } from "../../shared/drafts.ts";
import { Failure, messageOf } from "../../shared/errors.ts";
import { placeAsDraft } from "../../shared/plan/remarks.ts";
import { SerialQueue } from "../../shared/serial-queue.ts";
import { splitLines } from "../../shared/text/lines.ts";
import { logFault } from "../log.ts";
import type { OpenBuffer } from "./buffers.ts";
import { type DraftRecord, savedWords, wordsOf } from "./documents.ts";
import type { Editor } from "./editor.ts";
import type { Purpose } from "./intents.ts";
import { banner, type Page } from "./page.ts";

/** Where the review keeps this draft's half-typed text, for every surface to find. */
function keptAs(purpose: Purpose): string {
  switch (purpose.kind) {
    case "comment":
      return purpose.draftId;
    case "reply":
      return draftIds.reply(purpose.threadId);
    case "edit":
      return draftIds.edit(purpose.messageId);
    case "plan-comment":
      return draftIds.plan(purpose.planId, purpose.revision, "comment");
    case "reject":
      return draftIds.plan(purpose.planId, purpose.revision, "reason");
  }
}

async function startingText(editor: Editor, purpose: Purpose): Promise<string> {
  const kept = (await editor.ask("draft/list", {})).find(({ id }) => id === keptAs(purpose));
  if (kept || purpose.kind !== "edit") return kept?.text ?? "";
  const threads = await editor.ask("thread/list", { live: true, includeArchived: true });
  const message = threads.flatMap((thread) => [thread, ...thread.replies]).find(({ id }) => id === purpose.messageId);
  if (!message) throw new Failure("not-found", "that comment was deleted");
  return message.body;
}

export async function openDraft(
  editor: Editor,
  draft: Pick<DraftRecord, "purpose" | "title" | "context">,
): Promise<void> {
  const { purpose } = draft;
  if (purpose.kind === "plan-comment") {
    const id = draftIds.plan(purpose.planId, purpose.revision, "comment:lines");
    await editor.ask("draft/save", { id, text: placeAsDraft(purpose) });
  }
  editor.openToWrite(editor.documents.createDraft(draft, await startingText(editor, purpose)));
}

export function draftPage(record: DraftRecord, buffer: OpenBuffer): Page {
  const saving = record.purpose.kind === "reject" ? "Write why, and save to reject" : "Save to post";
  const state = record.posted
    ? `${record.posted.text === wordsOf(buffer.text) ? "Sent" : "Changed since it was sent"}. Saving again rewords it.`
    : `${saving}; leave it empty to cancel.`;
  const heading = [record.title, ...record.context.map((line) => `│ ${line}`), state].join("\n");
  const notes = [banner(record.purpose.kind === "reject" && record.posted ? "The plan was rejected." : heading)];
  if (record.refusal) notes.unshift(banner(`Not sent: ${record.refusal}`, DiagnosticSeverity.Error));
  // It follows the end of the text, so that it neither splits what is typed nor scrolls away.
  const last = Math.max(1, splitLines(buffer.text).length);
  return { notes: notes.map((note) => ({ ...note, line: last, endLine: last })), actions: async () => [] };
}

/** Returns the id of the message that now holds the text. */
async function post(editor: Editor, file: string, record: DraftRecord, body: string): Promise<string> {
  const { purpose, posted } = record;
  const draft = keptAs(purpose);
  // The same id after a crash, so that a post which was committed but not recorded here is not doubled.
  const writeId = posted ? undefined : `editor:${Bun.hash(file)}`;
  if (purpose.kind === "reject") {
    const { planId: id, revision } = purpose;
    return (await editor.ask("plan/decide", { id, revision, outcome: "rejected", reason: body }, writeId)).id;
  }
  if (purpose.kind === "plan-comment") {
    const { planId: id, revision, line, endLine, quote } = purpose;
    const plan = await editor.ask("plan/comment", { id, revision, line, endLine, quote, body }, writeId);
    if (plan.comments.some((comment) => comment.id === posted?.id)) {
      await editor.ask("plan/uncomment", { id, commentId: posted?.id ?? "" });
    }
    return plan.comments.at(-1)?.id ?? "";
  }
  const reworded = purpose.kind === "edit" ? purpose.messageId : posted?.id;
  if (reworded !== undefined) {
    await editor.ask("thread/edit", { id: reworded, body, draft: posted ? undefined : draft });
    return reworded;
  }
  if (purpose.kind !== "reply") return (await editor.ask("thread/add", { draft, body }, writeId)).id;
  return (await editor.ask("thread/reply", { id: purpose.threadId, body, draft }, writeId)).replies.at(-1)?.id ?? "";
}

function confirmation({ purpose, posted }: DraftRecord): string {
  if (purpose.kind === "reject") return "Plan rejected";
  if (purpose.kind === "edit" || posted) return "Comment reworded";
  return purpose.kind === "reply" ? "Reply posted" : "Comment posted";
}

async function settle(editor: Editor, file: string): Promise<void> {
  const record = editor.documents.draftAt(file);
  const seen = savedWords(file);
  if (!record || seen === undefined) return;
  const settled = { ...record, seen, refusal: undefined };
  const id = keptAs(record.purpose);
  if (seen === "" || seen === record.posted?.text) {
    editor.documents.record(file, settled);
    if (seen !== "") return;
    // The anchor stays, since they may write here after all.
    if (!record.posted) await editor.ask("draft/save", { id, text: "" });
    return editor.tell(record.posted ? "An empty draft changes nothing" : "Cancelled: the draft is empty");
  }
  try {
    const posted = { id: await post(editor, file, record, seen), text: seen };
    editor.documents.record(file, { ...settled, posted });
    if ("planId" in record.purpose) await editor.ask("draft/discard", { id });
    editor.tell(confirmation(record));
  } catch (error) {
    editor.documents.record(file, { ...settled, refusal: messageOf(error) });
    editor.complain(error);
    editor.openToWrite(file);
    if (!record.posted) await editor.ask("draft/save", { id, text: seen });
  }
}

// One queue for all connections: Neovim may hold two, and either may notice a save.
const queue = new SerialQueue();

const enqueue = (work: () => Promise<void>): Promise<void> => queue.run(work).catch(logFault);

export function draftSaved(editor: Editor, file: string): Promise<void> {
  return enqueue(() => settle(editor, file));
}

/** Acts on the saves that no server heard of, because it was down or the editor quit at once. */
export function catchUpOnDrafts(editor: Editor): Promise<void> {
  return enqueue(async () => {
    for (const file of editor.documents.unseenDrafts()) await settle(editor, file);
  });
}

/** Keeps what is typed and not yet saved, so that it outlives the editor. */
export function draftChanged(editor: Editor, { file, text }: OpenBuffer): Promise<void> {
  return enqueue(async () => {
    const record = editor.documents.draftAt(file);
    if (record && !record.posted) await editor.ask("draft/save", { id: keptAs(record.purpose), text: wordsOf(text) });
  });
}
