import { DiagnosticSeverity } from "vscode-languageserver";
import { HELIX_DRAFT_LANGUAGE } from "../../shared/editor-capabilities.ts";
import { splitLines } from "../../shared/text/lines.ts";
import type { OpenBuffer } from "./buffers.ts";
import { type DraftRecord, wordsOf } from "./documents.ts";
import type { Editor } from "./editor.ts";
import type { Purpose } from "./intents.ts";
import { type Action, banner, type Page } from "./page.ts";

const POST_TITLES: Record<Purpose["kind"], string> = {
  comment: "Post this comment",
  reply: "Post this reply",
  edit: "Post this wording",
  "plan-comment": "Post this comment",
  reject: "Reject the plan with this reason",
};

function hint(editor: Editor, { purpose, posted }: DraftRecord, buffer: OpenBuffer): string {
  // Without that language, which an earlier `setup` did not write, Helix's `:wq` looks like `:w`.
  const keys = editor.isHelix && buffer.language !== HELIX_DRAFT_LANGUAGE ? " (:wbc)" : "";
  const finish = `Save and close${keys}`;
  if (posted?.text === wordsOf(buffer.text)) return "Posted.";
  if (posted) return `Changed since it was posted. ${finish} to reword it.`;
  return `${finish} to ${purpose.kind === "reject" ? "reject with this reason" : "post"}; leave it empty to cancel.`;
}

/** What a draft is about, how to finish it, and the actions that do. */
export function draftPage(editor: Editor, record: DraftRecord, buffer: OpenBuffer): Page {
  const { purpose, posted, title, context, refusal } = record;
  const rejected = purpose.kind === "reject" && posted;
  const heading = [title, ...context.map((line) => `│ ${line}`), hint(editor, record, buffer)].join("\n");
  const notes = [banner(rejected ? "The plan was rejected." : heading)];
  if (refusal) notes.unshift(banner(`Not sent: ${refusal}`, DiagnosticSeverity.Error));
  const actions = async (): Promise<Action[]> => {
    const words = wordsOf(buffer.text);
    if (rejected || words === "" || words === posted?.text) return [];
    const post: Action = { title: POST_TITLES[purpose.kind], intent: { do: "post" } };
    const timed: Action[] = [
      { title: "Post it and send it now", intent: { do: "post", when: "now" } },
      { title: "Post it and hold it until the review is sent", intent: { do: "post", when: "on-send" } },
    ];
    return posted
      ? [post]
      : [post, ...("planId" in purpose ? [] : timed), { title: "Discard this draft", intent: { do: "discard" } }];
  };
  // It follows the end of the text, so that it neither splits what is typed nor scrolls away.
  const last = Math.max(1, splitLines(buffer.text).length);
  return { notes: notes.map((note) => ({ ...note, line: last, endLine: last })), actions };
}
