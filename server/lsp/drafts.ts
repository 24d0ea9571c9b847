// A plain editor has no text field to offer, so a comment is written in a file. Saving only keeps it, since an editor
// may save by itself at any key. Closing the file posts what was saved, and a code action posts what is on screen.
import { draftIds } from "../../shared/drafts.ts";
import { Failure, messageOf } from "../../shared/errors.ts";
import { placeAsDraft } from "../../shared/plan/remarks.ts";
import type { Timing } from "../../shared/protocol/thread.ts";
import { SerialQueue } from "../../shared/serial-queue.ts";
import { logFault } from "../log.ts";
import type { OpenBuffer } from "./buffers.ts";
import { type DraftRecord, wordsOf } from "./documents.ts";
import type { Editor } from "./editor.ts";
import type { Intent, Purpose } from "./intents.ts";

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
  // A second file for the same draft would post it twice.
  const open = editor.buffers.all().find(({ file }) => {
    const record = editor.documents.draftAt(file);
    return record && !record.posted && Bun.deepEquals(record.purpose, purpose);
  });
  editor.openToWrite(open?.file ?? editor.documents.createDraft(draft, await startingText(editor, purpose)));
}

/** Returns the id of the message that now holds the text. */
async function post(editor: Editor, file: string, record: DraftRecord, body: string, when?: Timing): Promise<string> {
  const { purpose, posted } = record;
  const draft = keptAs(purpose);
  // The same id after a crash, so that a post which was committed but not recorded here is not doubled.
  const writeId = posted ? undefined : `editor:${Bun.hash(file)}`;
  if (purpose.kind === "reject") {
    const { planId: id, revision } = purpose;
    return (
      await editor.ask("plan/decide", { id, revision, outcome: "rejected", reason: body, withDrafts: true }, writeId)
    ).id;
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
    await editor.ask("thread/edit", { id: reworded, body, when, draft: posted ? undefined : draft });
    return reworded;
  }
  if (purpose.kind !== "reply") return (await editor.ask("thread/add", { draft, body, when }, writeId)).id;
  return (
    (await editor.ask("thread/reply", { id: purpose.threadId, body, draft, when }, writeId)).replies.at(-1)?.id ?? ""
  );
}

function confirmation({ purpose, posted }: DraftRecord): string {
  if (purpose.kind === "reject") return "Plan rejected";
  if (purpose.kind === "edit" || posted) return "Comment reworded";
  return purpose.kind === "reply" ? "Reply posted" : "Comment posted";
}

/** Posts `words`, or rewords what this draft has posted. A refused draft is kept, and shown again with the cause. */
async function submit(editor: Editor, file: string, before: DraftRecord, words: string, when?: Timing): Promise<void> {
  const record = { ...before, unposted: false, refusal: undefined };
  const { purpose } = record;
  const id = keptAs(purpose);
  if (words === record.posted?.text || (record.posted && purpose.kind === "reject")) {
    return editor.documents.record(file, record);
  }
  if (words === "") {
    editor.documents.record(file, record);
    // The anchor stays, since they may write here after all.
    if (!record.posted) await editor.ask("draft/save", { id, text: "" });
    return editor.tell(record.posted ? "An empty draft changes nothing" : "Cancelled: nothing was posted");
  }
  try {
    if ("planId" in purpose && (await editor.ask("plan/get", { id: purpose.planId })).state !== "pending") {
      editor.documents.record(file, record);
      return editor.tell("That plan is decided already");
    }
    const posted = { id: await post(editor, file, record, words, when), text: words };
    editor.documents.record(file, { ...record, posted });
    if ("planId" in purpose) await editor.ask("draft/discard", { id });
    // How far a comment that is sent now has got is told as it changes.
    if (when !== "now") editor.tell(confirmation(record));
  } catch (error) {
    editor.documents.record(file, { ...record, refusal: messageOf(error) });
    editor.complain(error);
    editor.openToWrite(file);
    if (!record.posted) await editor.ask("draft/save", { id, text: words });
  }
}

/** Keeps a save that the server has not dealt with yet. Returns the draft's record as it is then. */
async function keepSave(editor: Editor, file: string): Promise<DraftRecord | undefined> {
  const before = editor.documents.draftAt(file);
  const save = before && editor.documents.newSave(file, before);
  if (!save) return before;
  const record = { ...before, ...save, unposted: true };
  editor.documents.record(file, record);
  if (!record.posted) await editor.ask("draft/save", { id: keptAs(record.purpose), text: record.seen });
  return record;
}

async function finishClosed(editor: Editor, file: string): Promise<void> {
  try {
    const record = await keepSave(editor, file);
    if (record?.unposted) await submit(editor, file, record, record.seen);
  } finally {
    editor.documents.setClosed(file, false);
  }
}

// One queue for all connections: any of them may find a draft that was closed while no server ran.
const queue = new SerialQueue();

const queued = (work: () => Promise<unknown>): Promise<unknown> => queue.run(work).catch(logFault);

export function draftSaved(editor: Editor, file: string): Promise<unknown> {
  return queued(() => keepSave(editor, file));
}

export function draftClosed(editor: Editor, file: string): Promise<unknown> {
  // On disk at once, so that the next server posts it if this one dies first.
  editor.documents.setClosed(file, true);
  return queued(() => finishClosed(editor, file));
}

/** Deals with the saves and closings that no server saw through, because it or the editor died. */
export function catchUpOnDrafts(editor: Editor): Promise<unknown> {
  return queued(async () => {
    for (const file of editor.documents.draftFiles()) {
      await (editor.documents.isClosed(file) ? finishClosed(editor, file) : keepSave(editor, file));
    }
  });
}

/** Keeps what is typed and not yet saved, so that it outlives the editor. */
export function draftChanged(editor: Editor, { file, text }: OpenBuffer): Promise<unknown> {
  return queued(async () => {
    const record = editor.documents.draftAt(file);
    if (record && !record.posted) await editor.ask("draft/save", { id: keptAs(record.purpose), text: wordsOf(text) });
  });
}

/** The code actions of a draft. After either, closing it does nothing unless it is saved again. */
export function finishDraft(
  editor: Editor,
  { file, text }: OpenBuffer,
  intent: Intent & { do: "post" | "discard" },
): Promise<void> {
  return queue.run(async () => {
    const record = file && (await keepSave(editor, file));
    if (!record) throw new Failure("invalid", "this document is not a draft");
    await submit(editor, file, record, intent.do === "post" ? wordsOf(text) : "", intent.when);
  });
}
