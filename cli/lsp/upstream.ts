import type { Socket } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { type CancellationToken, type MessageConnection, ResponseError } from "vscode-jsonrpc/node";
import type {
  InitializeParams,
  InitializeResult,
  PublishDiagnosticsParams,
  TextDocumentItem,
} from "vscode-languageserver";
import { Client } from "../../shared/client/client.ts";
import { Link } from "../../shared/client/link.ts";
import { messageOf } from "../../shared/errors.ts";
import type { Welcome } from "../../shared/protocol/index.ts";
import { visibleLine } from "../../shared/text/visible.ts";
import { METHOD_PREFIX, REQUEST_FAILED } from "../../shared/wire.ts";

const RETRY_PAUSE_MS = 2000;
const MOST_TRIES = 3;
const WARNING = 2;
const DIAGNOSTICS = "textDocument/publishDiagnostics";

/** Sends a notification. A side that has just gone is dealt with where its stream ends. */
function post(to: MessageConnection, method: string, params: unknown): void {
  Promise.try(() => to.sendNotification(method, params)).catch(() => {});
}

export function warn(editor: MessageConnection, text: string): void {
  post(editor, "window/showMessage", { type: WARNING, message: `Lookover: ${visibleLine(text)}` });
}

/** A connection to one run of the server, on which the editor speaks for itself. */
class EditorLink extends Link {
  answer: InitializeResult | undefined;
  /** The documents on which this run has put diagnostics. */
  readonly annotated = new Set<string>();

  constructor(
    socket: Socket,
    onEvent: (name: string, params: unknown) => void,
    editor: MessageConnection,
    private readonly greeting: InitializeParams,
  ) {
    super(socket);
    const speaksLookover = greeting.initializationOptions?.lookover !== undefined;
    this.rpc.onRequest((method, params) => (params ? editor.sendRequest(method, params) : editor.sendRequest(method)));
    this.rpc.onNotification((method, params) => {
      const isOurs = method.startsWith(METHOD_PREFIX);
      if (isOurs) onEvent(method.slice(METHOD_PREFIX.length), params);
      if (method === DIAGNOSTICS) this.annotated.add((params as PublishDiagnosticsParams).uri);
      if (speaksLookover || !isOurs) post(editor, method, params);
    });
  }

  override async initialize(): Promise<Welcome> {
    this.answer = await this.send<InitializeResult>("initialize", this.greeting);
    return this.answer.capabilities.experimental.lookover;
  }
}

/** The editor's connection to one worktree's server. It outlives that server's restarts. */
export class Upstream {
  /** What the editor has open in this worktree, to open again in each new server. */
  readonly documents = new Map<string, TextDocumentItem>();
  /** Closed documents of which no server is known to have heard. Closing a draft posts it, so that must not be lost. */
  private readonly closing = new Map<string, TextDocumentItem>();
  private readonly client: Client;
  /** The link that was made last, and the last that got as far as `initialize`. */
  private newest: EditorLink | undefined;
  private link: EditorLink | undefined;
  private lastComplaint: string | undefined;

  constructor(
    root: string,
    private readonly editor: MessageConnection,
    greeting: InitializeParams,
    /** Settles when the editor says `initialized`: what the server sent before that could be dropped. */
    private readonly editorListens: Promise<void>,
  ) {
    this.client = new Client({
      root,
      hello: { role: "user" },
      channel: (socket, onEvent) => {
        this.newest = new EditorLink(socket, onEvent, editor, greeting);
        return this.newest;
      },
    });
    this.client.onConnection(({ connected }) => connected && this.resume());
    void this.stayConnected();
  }

  /** The server's answer to `initialize`. Nothing if it cannot be had, which the person has been told. */
  async welcome(): Promise<InitializeResult | undefined> {
    return (await this.connected().catch(() => undefined))?.answer;
  }

  /** With no server there is nothing to send: the next one is given the documents as they are by then. */
  notify(method: string, params: unknown): void {
    if (this.link?.isOpen) post(this.link.rpc, method, params);
  }

  close(uri: string): void {
    const document = this.documents.get(uri);
    if (!document) return;
    this.documents.delete(uri);
    this.closing.set(uri, document);
    this.notify("textDocument/didClose", { textDocument: { uri } });
    void this.flushed();
  }

  /** Returns once a server has heard of every closing, or none can be reached. Messages are handled in order. */
  async flushed(): Promise<void> {
    const uris = [...this.closing.keys()];
    if (uris.length === 0 || !(await this.connected().catch(() => undefined))) return;
    for (const uri of uris) this.closing.delete(uri);
  }

  /** A question about a document is asked again if it is cut off. Anything else may have been carried out. */
  async request(method: string, params: unknown, token: CancellationToken): Promise<unknown> {
    const repeatable = method.startsWith("textDocument/");
    for (let tries = 1; ; tries++) {
      let link = this.link?.isOpen ? this.link : undefined;
      try {
        link ??= await this.connected();
        return await link?.rpc.sendRequest(method, params ?? {}, token);
      } catch (error) {
        if (link?.isOpen) throw error;
        if (!repeatable) {
          const cause = link ? "the review server restarted; check whether that was done" : messageOf(error);
          throw new ResponseError(REQUEST_FAILED, cause, { kind: "unavailable" });
        }
        if (!link || tries === MOST_TRIES) return null;
      }
    }
  }

  private async stayConnected(): Promise<void> {
    for (;;) {
      await this.connected().then(
        (link) => link?.closed,
        () => delay(RETRY_PAUSE_MS),
      );
    }
  }

  private async connected(): Promise<EditorLink | undefined> {
    try {
      // Unlike `connect`, a request is tried again if the server goes away meanwhile.
      await this.client.request("server/status", {});
      return this.link;
    } catch (error) {
      if (this.lastComplaint !== messageOf(error)) warn(this.editor, messageOf(error));
      this.lastComplaint = messageOf(error);
      throw error;
    }
  }

  /** A new server knows neither what is open nor what the last one left on screen. */
  private resume(): void {
    for (const uri of this.link?.annotated ?? []) post(this.editor, DIAGNOSTICS, { uri, diagnostics: [] });
    this.link = this.newest;
    this.lastComplaint = undefined;
    void this.editorListens.then(() => this.notify("initialized", {}));
    for (const [uri, textDocument] of this.closing) {
      this.notify("textDocument/didOpen", { textDocument });
      this.notify("textDocument/didClose", { textDocument: { uri } });
    }
    for (const textDocument of this.documents.values()) this.notify("textDocument/didOpen", { textDocument });
  }
}
