import { setTimeout as delay } from "node:timers/promises";
import {
  type CancellationToken,
  createMessageConnection,
  ErrorCodes,
  type MessageConnection,
  ResponseError,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-jsonrpc/node";
import type {
  DidChangeTextDocumentParams,
  DidOpenTextDocumentParams,
  InitializeParams,
  InitializeResult,
  TextDocumentItem,
} from "vscode-languageserver";
import { EDITOR_CAPABILITIES, HELIX_DRAFT_LANGUAGE } from "../../shared/editor-capabilities.ts";
import { fileOf, rootOfFile } from "../../shared/editor-files.ts";
import { BUFFER_CHARACTERS, describeBytes } from "../../shared/limits.ts";
import { rootAround } from "../../shared/places.ts";
import { applyChanges } from "../../shared/text/edits.ts";
import { METHOD_PREFIX, RELEASE, REQUEST_FAILED } from "../../shared/wire.ts";
import { HelixWriteQuit } from "./helix.ts";
import { Upstream, warn } from "./upstream.ts";

const CONTENT_MODIFIED = -32801;
const INVOKED_AUTOMATICALLY = 2;
/** How long the relay outlives its editor, to tell a server of the drafts that were closed. */
const FAREWELL_MS = 10_000;
const DRAIN_MS = 200;

/** The part of any message that says which document it is about. */
type Addressed = { textDocument?: { uri?: string }; arguments?: unknown[]; context?: { triggerKind?: number } };

/** Sends each of an editor's documents to the server of the worktree that it belongs to. */
class Relay {
  readonly listening = Promise.withResolvers<void>();
  private greeting: InitializeParams | undefined;
  private home: Upstream | undefined;
  private readonly upstreams = new Map<string, Upstream>();
  private readonly routes = new Map<string, Upstream>();
  private readonly tooLarge = new Set<string>();
  private readonly writeQuit: HelixWriteQuit;

  constructor(
    private readonly editor: MessageConnection,
    private readonly folder: string,
  ) {
    this.writeQuit = new HelixWriteQuit(editor);
  }

  async initialize(greeting: InitializeParams): Promise<InitializeResult> {
    if (this.greeting) throw new ResponseError(ErrorCodes.InvalidRequest, "this connection is initialized already");
    this.greeting = greeting;
    const named = greeting.rootUri ?? greeting.workspaceFolders?.[0]?.uri;
    this.home = this.upstreamFor(rootAround((named && fileOf(named)) || this.folder));
    const standIn = { serverInfo: { name: "lookover", version: RELEASE }, capabilities: EDITOR_CAPABILITIES };
    const answer = (await this.home?.welcome()) ?? standIn;
    if (greeting.clientInfo?.name !== "helix") return answer;
    return { ...answer, capabilities: { ...answer.capabilities, documentFormattingProvider: true } };
  }

  open({ textDocument }: DidOpenTextDocumentParams): void {
    const { uri, text } = textDocument;
    const upstream = this.upstreamOfDocument(uri);
    if (!upstream) return;
    if (text.length > BUFFER_CHARACTERS) return void this.tooLarge.add(uri);
    this.routes.set(uri, upstream);
    upstream.documents.set(uri, textDocument);
    upstream.notify("textDocument/didOpen", { textDocument });
  }

  change(params: DidChangeTextDocumentParams): void {
    const { uri, version } = params.textDocument;
    const [upstream, before] = [this.routes.get(uri), this.documentAt(uri)];
    if (!upstream || !before) return;
    const text = applyChanges(before.text, params.contentChanges);
    if (text.length > BUFFER_CHARACTERS) {
      this.close(uri);
      return void this.tooLarge.add(uri);
    }
    upstream.documents.set(uri, { ...before, version, text });
    upstream.notify("textDocument/didChange", params);
  }

  close(uri: string): void {
    const upstream = this.routes.get(uri);
    this.routes.delete(uri);
    this.tooLarge.delete(uri);
    upstream?.close(uri);
  }

  save(uri: string): void {
    this.routes.get(uri)?.notify("textDocument/didSave", { textDocument: { uri } });
    const textDocument = this.documentAt(uri);
    if (!textDocument || !this.writeQuit.isQuitting(uri)) return;
    this.close(uri);
    this.open({ textDocument });
  }

  /** An editor that quits in good order closes its documents, though it does not say so. One that crashes does not. */
  shutdown(): Promise<null> {
    for (const uri of [...this.routes.keys()]) this.close(uri);
    return this.flushed().then(() => null);
  }

  flushed(): Promise<unknown> {
    const all = Promise.all([...this.upstreams.values()].map((upstream) => upstream.flushed()));
    return Promise.race([all, delay(FAREWELL_MS, undefined, { ref: false })]);
  }

  notify(method: string, params: Addressed | undefined): void {
    this.routes.get(params?.textDocument?.uri ?? "")?.notify(method, params);
  }

  async request(method: string, params: Addressed | undefined, token: CancellationToken): Promise<unknown> {
    if (method.startsWith(METHOD_PREFIX)) {
      const upstream = this.upstreamOfDocument(params?.textDocument?.uri) ?? this.home;
      if (upstream) return upstream.request(method, params, token);
      const cause = "this folder is not in a git repository; start `lookover lsp` inside one";
      throw new ResponseError(REQUEST_FAILED, cause, { kind: "not-found" });
    }
    const uri = String(params?.textDocument?.uri ?? params?.arguments?.[0]);
    if (method === "textDocument/formatting") {
      if (this.documentAt(uri)?.languageId === HELIX_DRAFT_LANGUAGE) await this.writeQuit.probe(uri);
      return null;
    }
    const asked = method === "textDocument/codeAction" && params?.context?.triggerKind !== INVOKED_AUTOMATICALLY;
    if (asked && this.tooLarge.has(uri)) {
      warn(this.editor, `this file is over ${describeBytes(BUFFER_CHARACTERS)}; comment on it in the terminal`);
    }
    const before = this.documentAt(uri);
    const result = (await this.routes.get(uri)?.request(method, params, token)) ?? null;
    // Across a restart, the positions in the question may have been read against a later text.
    if (params?.textDocument && this.documentAt(uri) !== before) {
      throw new ResponseError(CONTENT_MODIFIED, "the document changed meanwhile");
    }
    return result;
  }

  private documentAt(uri: string): TextDocumentItem | undefined {
    return this.routes.get(uri)?.documents.get(uri);
  }

  private upstreamOfDocument(uri: string | undefined): Upstream | undefined {
    const file = uri && fileOf(uri);
    return this.upstreamFor(file && rootOfFile(file));
  }

  private upstreamFor(root: string | undefined): Upstream | undefined {
    if (!root || !this.greeting) return undefined;
    const upstream = this.upstreams.get(root) ?? new Upstream(root, this.editor, this.greeting, this.listening.promise);
    this.upstreams.set(root, upstream);
    return upstream;
  }
}

/** `lookover lsp`: joins stdio to the worktree's server. `folder` is where to look if the editor names no root. */
export async function runLspRelay(folder: string): Promise<void> {
  const reader = new StreamMessageReader(process.stdin);
  reader.partialMessageTimeout = 0;
  const editor = createMessageConnection(reader, new StreamMessageWriter(process.stdout));
  const relay = new Relay(editor, folder);
  editor.onRequest("initialize", (params: InitializeParams) => relay.initialize(params));
  editor.onRequest("shutdown", () => relay.shutdown());
  editor.onRequest((method, params, token) => relay.request(method, params as Addressed, token));
  editor.onNotification("initialized", () => relay.listening.resolve());
  editor.onNotification("textDocument/didOpen", (params: DidOpenTextDocumentParams) => relay.open(params));
  editor.onNotification("textDocument/didChange", (params: DidChangeTextDocumentParams) => relay.change(params));
  editor.onNotification("textDocument/didClose", (params: Addressed) => relay.close(params.textDocument?.uri ?? ""));
  editor.onNotification("textDocument/didSave", (params: Addressed) => relay.save(params.textDocument?.uri ?? ""));
  editor.onNotification((method, params) => relay.notify(method, params as Addressed));
  await new Promise<void>((resolve) => {
    editor.onNotification("exit", () => resolve());
    // The last messages, `shutdown` among them, may still be queued when the stream ends.
    editor.onClose(() => setTimeout(resolve, DRAIN_MS));
    process.stdout.on("error", () => resolve());
    editor.listen();
  });
  await relay.flushed();
}
