import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Diagnostic } from "vscode-languageserver";
import { fileOf } from "../../shared/editor-files.ts";
import { Failure } from "../../shared/errors.ts";
import { splitLines } from "../../shared/text/lines.ts";
import { logFault } from "../log.ts";
import type { OpenBuffer } from "./buffers.ts";
import { draftPage } from "./draft-page.ts";
import type { Editor } from "./editor.ts";
import { banner, FIRST_LINE, type Note, type Page, plainText, rangeOf } from "./page.ts";
import { planPage } from "./plan-page.ts";
import { sidePage } from "./side-page.ts";
import { sourcePage } from "./source-page.ts";
import { threadNote } from "./thread-notes.ts";
import { unifiedPage } from "./unified-page.ts";

/** Gathers a burst of keys or of events into one refresh. */
const DEBOUNCE_MS = 20;
const NONE = "[]";

export async function pageOf(editor: Editor, buffer: OpenBuffer): Promise<Page | undefined> {
  const draft = editor.documents.draftAt(buffer.file);
  if (draft) return draftPage(editor, draft, buffer);
  const plan = editor.documents.planAt(buffer.file);
  const diff = editor.documents.diffs.at(buffer.file);
  try {
    if (diff)
      return await (diff.part === "unified" ? unifiedPage(editor, diff, buffer) : sidePage(editor, diff, diff.part));
    if (plan) return await planPage(editor, plan, buffer);
    return buffer.path === undefined ? undefined : await sourcePage(editor, buffer.path, buffer);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { notes: [banner(error.message)], actions: async () => [] };
  }
}

function diagnosticsOf(notes: Note[], text = ""): Diagnostic[] {
  const shown = notes.filter(({ severity }) => severity !== undefined);
  const lines = shown.length > 0 ? splitLines(text) : [];
  return shown.map((note) => ({
    range: rangeOf(note, lines),
    severity: note.severity,
    source: "lookover",
    message: plainText(note),
  }));
}

/** Keeps an editor's diagnostics equal to the review. */
export class Diagnostics {
  private readonly published = new Map<string, string>();
  private readonly outdated = new Set<string>();
  private closedFilesOutdated = false;
  private busy = false;

  constructor(
    private readonly editor: Editor,
    private readonly gone: AbortSignal,
  ) {}

  refresh(uri: string): void {
    this.outdated.add(uri);
    void this.work();
  }

  /** What a diff's documents show depends on the file's buffer, and on what is saved. */
  refreshDiffs(): void {
    for (const { uri, file } of this.editor.buffers.all()) if (this.editor.documents.diffs.at(file)) this.refresh(uri);
  }

  refreshAll(): void {
    for (const uri of this.editor.buffers.keys()) this.outdated.add(uri);
    this.closedFilesOutdated = true;
    void this.work();
  }

  /** Editors forget a document's diagnostics as it closes, and some as it opens. */
  openedOrClosed(uri: string): void {
    if (this.published.has(uri)) this.published.set(uri, "");
    // A diff's old side takes some threads from the file's buffer, and gives them back.
    if (this.editor.documents.diffs.at(fileOf(uri))) this.refreshAll();
    this.closedFilesOutdated = true;
    this.refresh(uri);
  }

  private async work(): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    while (this.outdated.size > 0 || this.closedFilesOutdated) {
      await Bun.sleep(DEBOUNCE_MS);
      if (this.gone.aborted) return;
      const [uris, closedFiles] = [[...this.outdated], this.closedFilesOutdated];
      this.outdated.clear();
      this.closedFilesOutdated = false;
      for (const uri of uris) await this.publishBuffer(uri).catch(logFault);
      if (closedFiles) await this.publishClosedFiles().catch(logFault);
    }
    this.busy = false;
  }

  private async publishBuffer(uri: string): Promise<void> {
    const buffer = this.editor.buffers.get(uri);
    if (!buffer) return;
    const page = await pageOf(this.editor, buffer);
    // The buffer changed meanwhile, so these line numbers are outdated. That change has queued another refresh.
    if (this.editor.buffers.get(uri) !== buffer) return;
    this.publish(uri, diagnosticsOf(page?.notes ?? [], buffer.text), buffer.version);
  }

  /** With these, an editor's list of diagnostics is the list of all open comments. */
  private async publishClosedFiles(): Promise<void> {
    const { editor } = this;
    const threads = await editor.ask("thread/list", { live: true });
    const openPaths = new Set(editor.buffers.all().map(({ path }) => path));
    const notes = new Map<string, Note[]>([...this.published.keys()].map((uri) => [uri, []]));
    for (const thread of threads.filter(({ path }) => !openPaths.has(path))) {
      const uri = pathToFileURL(join(editor.host.places.root, thread.path)).href;
      const { line = 1, endLine = line } = thread.side === "old" || thread.pinned ? FIRST_LINE : thread;
      notes.set(uri, [...(notes.get(uri) ?? []), threadNote({ thread, line, endLine })]);
    }
    for (const [uri, ofFile] of notes) {
      if (editor.buffers.get(uri) || !this.publish(uri, diagnosticsOf(ofFile))) continue;
      // Editors escape URIs in their own ways, so this one may name an open buffer, which has just been cleared.
      const sameFile = editor.bufferOf(fileOf(uri));
      if (sameFile) this.openedOrClosed(sameFile.uri);
    }
  }

  /** Returns whether there was anything new to send. */
  private publish(uri: string, diagnostics: Diagnostic[], version?: number): boolean {
    // An editor moves diagnostics along with edits, and ignores those of an old version: each version gets its own.
    const state = diagnostics.length === 0 ? NONE : JSON.stringify([version, diagnostics]);
    if (state === (this.published.get(uri) ?? NONE)) return false;
    if (state === NONE) this.published.delete(uri);
    else this.published.set(uri, state);
    this.editor.send((connection) => connection.sendDiagnostics({ uri, version, diagnostics }));
    return true;
  }
}
