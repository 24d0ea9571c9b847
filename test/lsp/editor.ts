import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-jsonrpc/node";
import type { CodeAction, Diagnostic, Hover, ShowDocumentParams } from "vscode-languageserver";
import { applyChanges } from "../../shared/text/edits.ts";
import { afterTest } from "../support/cleanup.ts";
import { LOOKOVER, type Repo } from "../support/repo.ts";
import { until } from "../support/wait.ts";

const start = (line: number) => ({ line: line - 1, character: 0 });

/** An editor that knows standard LSP and nothing of Lookover, on the other end of `lookover lsp`. */
export class LspEditor {
  readonly process;
  readonly rpc;
  readonly diagnostics = new Map<string, Diagnostic[]>();
  readonly messages: string[] = [];
  /** What the server asked to show, and no test has looked at yet. */
  readonly shown: ShowDocumentParams[] = [];

  private constructor(
    private readonly repo: Repo,
    cwd: string,
  ) {
    this.process = spawn(LOOKOVER, ["lsp"], { cwd, env: repo.env, stdio: ["pipe", "pipe", "inherit"] });
    this.process.stdin.on("error", () => {});
    const exited = new Promise((done) => this.process.once("exit", done));
    this.rpc = createMessageConnection(
      new StreamMessageReader(this.process.stdout),
      new StreamMessageWriter(this.process.stdin),
    );
    this.rpc.onNotification("textDocument/publishDiagnostics", ({ uri, diagnostics }) => {
      this.diagnostics.set(uri, diagnostics);
    });
    this.rpc.onNotification("window/showMessage", ({ message }) => void this.messages.push(message));
    this.rpc.onRequest("window/showDocument", (params: ShowDocumentParams) => ({
      success: this.shown.push(params) > 0,
    }));
    this.rpc.listen();
    afterTest(async () => {
      this.process.kill("SIGKILL");
      await exited;
      this.rpc.dispose();
    });
  }

  static async start(repo: Repo, folder = repo.root): Promise<LspEditor> {
    const editor = new LspEditor(repo, folder);
    const rootUri = pathToFileURL(folder).href;
    await editor.rpc.sendRequest("initialize", { processId: null, rootUri, capabilities: {} });
    await editor.rpc.sendNotification("initialized", {});
    return editor;
  }

  open(path: string): Document {
    return new Document(this, resolve(this.repo.root, path));
  }

  async openShown(): Promise<Document> {
    const { uri } = await until(
      () => this.shown.shift(),
      () => `a document is shown; the messages were ${JSON.stringify(this.messages)}`,
    );
    return this.open(fileURLToPath(uri));
  }

  told(wanted: string) {
    return until(
      () => this.messages.some((message) => message.includes(wanted)),
      () => `a message with "${wanted}" among ${JSON.stringify(this.messages)}`,
    );
  }
}

export class Document {
  readonly uri: string;
  text: string;
  private version = 1;

  constructor(
    private readonly editor: LspEditor,
    readonly file: string,
  ) {
    this.uri = pathToFileURL(file).href;
    // Editors keep a byte order mark to themselves.
    this.text = readFileSync(file, "utf8").replace(/^\uFEFF/, "");
    this.notify("didOpen", { languageId: "plaintext", version: this.version, text: this.text });
  }

  /** Puts `text` in place of `count` whole lines, without saving. */
  splice(line: number, count: number, text: string): this {
    const contentChanges = [{ range: { start: start(line), end: start(line + count) }, text }];
    this.text = applyChanges(this.text, contentChanges);
    this.notify("didChange", { version: ++this.version }, { contentChanges });
    return this;
  }

  write(text: string): this {
    return this.splice(1, this.text.split("\n").length, text);
  }

  save(onDisk = this.text): this {
    writeFileSync(this.file, onDisk);
    this.notify("didSave");
    return this;
  }

  close(): void {
    this.notify("didClose");
  }

  /** As `:wq` does. */
  saveAndClose(onDisk = this.text): void {
    this.save(onDisk).close();
  }

  actions(line = 1, endLine = line, context = {}): Promise<CodeAction[]> {
    return this.editor.rpc.sendRequest("textDocument/codeAction", {
      textDocument: { uri: this.uri },
      range: { start: start(line), end: start(endLine + 1) },
      context: { diagnostics: [], ...context },
    });
  }

  async action(title: string, line = 1, endLine = line): Promise<() => Promise<unknown>> {
    const actions = await this.actions(line, endLine);
    const command = actions.find((action) => action.title.startsWith(title))?.command;
    if (!command) throw new Error(`no "${title}" among ${JSON.stringify(actions.map((action) => action.title))}`);
    return () => this.editor.rpc.sendRequest("workspace/executeCommand", command);
  }

  async choose(title: string, line = 1, endLine = line): Promise<void> {
    await (await this.action(title, line, endLine))();
  }

  /** Chooses an action that opens a draft. */
  async draft(title: string, line = 1, endLine = line): Promise<Document> {
    await this.choose(title, line, endLine);
    return this.editor.openShown();
  }

  async hover(line: number): Promise<string | undefined> {
    const params = { textDocument: { uri: this.uri }, position: start(line) };
    const hover = await this.editor.rpc.sendRequest<Hover | null>("textDocument/hover", params);
    return (hover?.contents as { value: string } | undefined)?.value;
  }

  /** Each diagnostic as `LINE-END message`. */
  notes(): string[] {
    const diagnostics = this.editor.diagnostics.get(this.uri) ?? [];
    return diagnostics.map(({ range, message }) => `${range.start.line + 1}-${range.end.line + 1} ${message}`);
  }

  shows(wanted: RegExp): Promise<string> {
    return until(
      () => this.notes().find((note) => wanted.test(note)),
      () => `${wanted} among ${JSON.stringify(this.notes())}`,
    );
  }

  private notify(what: string, fields = {}, rest = {}): void {
    const params = { textDocument: { uri: this.uri, ...fields }, ...rest };
    this.editor.rpc.sendNotification(`textDocument/${what}`, params).catch(() => {});
  }
}
