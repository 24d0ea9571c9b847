// The review in standard LSP alone, for an editor with no plugin.

import { type CodeAction, CodeActionTriggerKind, type Hover, type Range } from "vscode-languageserver";
import * as z from "zod";
import { EDITOR_COMMAND } from "../../shared/editor-capabilities.ts";
import { Failure } from "../../shared/errors.ts";
import { validated } from "../../shared/text/issues.ts";
import { type Lines, splitLines } from "../../shared/text/lines.ts";
import { logFault } from "../log.ts";
import type { Handlers } from "../rpc/handlers.ts";
import { act } from "./act.ts";
import type { Buffers, OpenBuffer } from "./buffers.ts";
import type { EditorAttachment } from "./connection.ts";
import { Diagnostics, pageOf } from "./diagnostics.ts";
import { catchUpOnDrafts, draftChanged, draftClosed, draftSaved } from "./drafts.ts";
import { Editor } from "./editor.ts";
import type { EditorHost } from "./host.ts";
import { Intent } from "./intents.ts";
import type { Note } from "./page.ts";
import { hoverText, linesOf, overlap } from "./page.ts";
import { Popups } from "./popups.ts";
import { followDelivery, sendMenu } from "./sending.ts";
import { diffAround, diffSides } from "./side-page.ts";
import { Typing } from "./typing.ts";

const Arguments = z.tuple([z.string(), Intent]);

const linesIn = (buffer: OpenBuffer, range: Range): Lines => linesOf(range, splitLines(buffer.text).length);

/** LSP does not tell a server where the cursor is, but a request for code actions does. */
async function select(editor: Editor, { file, path, text }: OpenBuffer, { line, endLine }: Lines): Promise<void> {
  const lines = { line, endLine: endLine > line ? endLine : undefined };
  const diff = editor.documents.diffs.at(file);
  if (path !== undefined) {
    const scope = diffAround(editor, path)?.scope ?? { kind: "worktree" };
    await editor.ask("view/select", { scope, path, version: editor.versionOf(text), ...lines });
  } else if (diff && diff.part !== "unified") {
    const version = diff.part === "old" ? diff.oldVersion : diff.newVersion;
    const place = version ? { side: diff.part, version, ...lines } : {};
    await editor.ask("view/select", { scope: diff.scope, path: diff.path, ...place });
  }
}

function answerRequests(
  editor: Editor,
  { connection }: EditorAttachment,
  diagnostics: Diagnostics,
  typing: Typing,
): void {
  connection.onHover(async ({ textDocument, position }): Promise<Hover | null> => {
    const buffer = editor.buffers.get(textDocument.uri);
    if (!buffer) return null;
    const at = linesIn(buffer, { start: position, end: position });
    const notes = (await pageOf(editor, buffer))?.notes.filter((note) => overlap(note, at)) ?? [];
    if (notes.length === 0) return null;
    await markRead(editor, notes);
    return { contents: { kind: "markdown", value: notes.map(hoverText).join("\n\n---\n\n") } };
  });

  connection.onCodeAction(async ({ textDocument: { uri }, range, context }): Promise<CodeAction[]> => {
    const buffer = editor.buffers.get(uri);
    // An editor asks for kinds of action in order to apply them unseen, as on saving. Ours are all for a person to pick.
    if (!buffer || context.only?.some((kind) => kind !== "")) return [];
    const at = linesIn(buffer, range);
    await select(editor, buffer, at);
    if (context.triggerKind === CodeActionTriggerKind.Invoked) typing.openedMenu();
    const page = await pageOf(editor, buffer);
    const actions = (await page?.actions(at)) ?? [];
    await markRead(editor, page?.notes.filter((note) => overlap(note, at)) ?? []);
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
      if (intent.do === "comment" || intent.do === "write") typing.writingDraft();
      else typing.pauseBriefly();
      await act(editor, buffer, intent);
      diagnostics.refresh(uri);
    } catch (error) {
      typing.pauseBriefly();
      editor.complain(error);
    }
    return null;
  });
}

/** LSP does not say what is on screen, but it does say where the cursor is. */
async function markRead(editor: Editor, notes: Note[]): Promise<void> {
  const ids = notes.flatMap(({ unread = [] }) => unread);
  if (ids.length > 0) await editor.ask("thread/markRead", { ids });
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
    diagnostics.refresh(document.uri);
    diagnostics.refreshDiffs();
    if (!documents.draftAt(document.file)) return typing.edited(document);
    typing.writingDraft();
    void draftChanged(editor, document);
  });
  buffers.onDidSave(({ document }) => {
    const { file } = document;
    if (!file || !documents.draftAt(file)) return typing.edited(document);
    typing.writingDraft();
    void draftSaved(editor, file);
  });
  buffers.onDidClose(({ document: { file, uri } }) => {
    diagnostics.openedOrClosed(uri);
    if (!file || !documents.draftAt(file)) return;
    typing.pauseBriefly();
    void draftClosed(editor, file).then(() => diagnostics.refresh(uri));
  });
}

export function servePlainEditor(
  host: EditorHost,
  attachment: EditorAttachment,
  buffers: Buffers,
): Handlers<"buffer/diffSides" | "editor/sendMenu"> {
  const { peer, listening, gone } = attachment;
  const editor = new Editor(host, attachment, buffers);
  const diagnostics = new Diagnostics(editor, gone);
  const typing = new Typing(editor);
  const popups = new Popups(editor);
  answerRequests(editor, attachment, diagnostics, typing);
  followDocuments(editor, diagnostics, typing);
  typing.stopped.listen(() => popups.offerPlan());

  // The editor knows none of the review's own events, so the server acts on them in its place.
  peer.sent.listen(({ name, params }) => {
    if (name === "thread/changed" || name === "plan/changed") diagnostics.refreshAll();
    if (name === "review/changed") diagnostics.refreshDiffs();
    if (name === "plan/changed") return popups.planChanged(params.plan);
    if (name === "view/reveal") return popups.reveal(params.selection);
    if (name === "view/raised") return popups.raise();
    if (name === "notice/show") return editor.tell(params.text);
  });

  async function begin(): Promise<void> {
    diagnostics.refreshAll();
    // The pause lets the editor report its open documents first: a waiting plan may be among them.
    if ((await editor.ask("plan/list", {})).some(({ popsUp }) => popsUp)) typing.pauseBriefly();
    await popups.announceWaiting();
    await followDelivery(editor);
    await catchUpOnDrafts(editor);
    editor.documents.prune();
  }
  listening.then(begin).catch(logFault);
  gone.addEventListener("abort", () => {
    typing.end();
    void catchUpOnDrafts(editor);
  });
  return { "buffer/diffSides": (params) => diffSides(editor, params), "editor/sendMenu": () => sendMenu(editor) };
}
