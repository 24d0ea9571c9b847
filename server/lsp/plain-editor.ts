// The review in standard LSP alone, for an editor with no plugin.
import { type CodeAction, CodeActionTriggerKind, type Hover, type Range } from "vscode-languageserver";
import * as z from "zod";
import { EDITOR_COMMAND } from "../../shared/editor-capabilities.ts";
import { Failure } from "../../shared/errors.ts";
import type { EventName, EventParams } from "../../shared/protocol/index.ts";
import { validated } from "../../shared/text/issues.ts";
import { type Lines, splitLines } from "../../shared/text/lines.ts";
import { logFault } from "../log.ts";
import type { Workspace } from "../workspace.ts";
import { act } from "./act.ts";
import { Attention } from "./attention.ts";
import type { Buffers, OpenBuffer } from "./buffers.ts";
import type { EditorAttachment } from "./connection.ts";
import { Diagnostics, pageOf } from "./diagnostics.ts";
import { catchUpOnDrafts, draftChanged, draftSaved } from "./drafts.ts";
import { Editor } from "./editor.ts";
import { Intent } from "./intents.ts";
import { hoverText, linesOf, overlap } from "./page.ts";
import { Typing } from "./typing.ts";

const Arguments = z.tuple([z.string(), Intent]);

type Reactions = { [E in EventName]?: (params: EventParams<E>) => unknown };

const linesIn = (buffer: OpenBuffer, range: Range): Lines => linesOf(range, splitLines(buffer.text).length);

/** LSP does not tell a server where the cursor is, but a request for code actions does. */
async function select(editor: Editor, { path, text }: OpenBuffer, { line, endLine }: Lines): Promise<void> {
  if (path === undefined) return;
  const lines = { line, endLine: endLine > line ? endLine : undefined };
  await editor.ask("view/select", { scope: { kind: "worktree" }, path, version: editor.versionOf(text), ...lines });
}

function answerRequests(editor: Editor, { connection }: EditorAttachment, typing: Typing): void {
  connection.onHover(async ({ textDocument, position }): Promise<Hover | null> => {
    const buffer = editor.buffers.get(textDocument.uri);
    if (!buffer) return null;
    const at = linesIn(buffer, { start: position, end: position });
    const notes = (await pageOf(editor, buffer))?.notes.filter((note) => overlap(note, at)) ?? [];
    if (notes.length === 0) return null;
    return { contents: { kind: "markdown", value: notes.map(hoverText).join("\n\n---\n\n") } };
  });

  connection.onCodeAction(async ({ textDocument: { uri }, range, context }): Promise<CodeAction[]> => {
    const buffer = editor.buffers.get(uri);
    // An editor asks for kinds of action in order to apply them unseen, as on saving. Ours are all for a person to pick.
    if (!buffer || context.only?.some((kind) => kind !== "")) return [];
    const at = linesIn(buffer, range);
    await select(editor, buffer, at);
    if (context.triggerKind === CodeActionTriggerKind.Invoked) typing.choosing();
    const actions = (await (await pageOf(editor, buffer))?.actions(at)) ?? [];
    return actions.map(({ title, intent }) => ({
      title,
      command: { title, command: EDITOR_COMMAND, arguments: [uri, intent] },
    }));
  });

  connection.onExecuteCommand(async (params) => {
    try {
      const [uri, intent] = validated(Arguments, params.arguments);
      const buffer = editor.buffers.get(uri);
      if (!buffer) throw new Failure("not-found", "that document is closed; open it and choose again");
      if (intent.do === "comment" || intent.do === "write") typing.expect();
      else typing.pause();
      await act(editor, buffer, intent);
    } catch (error) {
      typing.pause();
      editor.complain(error);
    }
    return null;
  });
}

function followDocuments(editor: Editor, diagnostics: Diagnostics, typing: Typing): void {
  const { buffers, documents } = editor;
  const opened = new WeakSet<OpenBuffer>();
  buffers.onDidOpen(({ document }) => {
    opened.add(document);
    diagnostics.openedOrClosed(document.uri);
  });
  buffers.onDidChangeContent(({ document }) => {
    // Opening is reported as a change too.
    if (opened.has(document)) return;
    typing.touched(document);
    diagnostics.refresh(document.uri);
    if (documents.draftAt(document.file)) void draftChanged(editor, document);
  });
  buffers.onDidSave(({ document }) => {
    typing.touched(document);
    const { file, uri } = document;
    if (file && documents.draftAt(file)) void draftSaved(editor, file).then(() => diagnostics.refresh(uri));
  });
  buffers.onDidClose(({ document }) => {
    diagnostics.openedOrClosed(document.uri);
    if (!documents.draftAt(document.file)) return;
    typing.pause();
    void catchUpOnDrafts(editor);
  });
}

export function servePlainEditor(workspace: Workspace, attachment: EditorAttachment, buffers: Buffers): void {
  const { peer, listening, gone } = attachment;
  const editor = new Editor(workspace, attachment, buffers);
  const diagnostics = new Diagnostics(editor, gone);
  const typing = new Typing(editor);
  const attention = new Attention(editor);
  answerRequests(editor, attachment, typing);
  followDocuments(editor, diagnostics, typing);
  typing.stopped.listen(() => attention.offerPlan());

  // The editor knows none of the review's own events, so the server acts on them in its place.
  const reactions: Reactions = {
    "thread/changed": () => diagnostics.refreshAll(),
    "plan/changed": ({ plan }) => {
      diagnostics.refreshAll();
      return attention.planChanged(plan);
    },
    "view/reveal": ({ selection }) => attention.reveal(selection),
    "view/raised": () => attention.raise(),
    "notice/show": ({ text }) => editor.tell(text),
  };
  const { send } = peer;
  peer.send = (event, params) => {
    send(event, params);
    Promise.try(() => reactions[event]?.(params)).catch(logFault);
  };

  async function begin(): Promise<void> {
    diagnostics.refreshAll();
    // A plan that waits already is opened once the editor has said what it shows.
    if ((await editor.ask("plan/list", {})).some(({ popsUp }) => popsUp)) typing.pause();
    await attention.catchUp();
    await catchUpOnDrafts(editor);
    editor.documents.prune();
  }
  listening.then(begin).catch(logFault);
  gone.addEventListener("abort", () => {
    typing.end();
    void catchUpOnDrafts(editor);
  });
}
