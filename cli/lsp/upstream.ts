import type { Socket } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import {
  type CancellationToken,
  createMessageConnection,
  type MessageConnection,
  ResponseError,
  SocketMessageReader,
  SocketMessageWriter,
} from "vscode-jsonrpc/node";
import type { InitializeParams, InitializeResult, TextDocumentItem } from "vscode-languageserver";
import { Link, LinkLost, stopServer } from "../../shared/client/link.ts";
import { dialOrStart } from "../../shared/client/socket.ts";
import { messageOf } from "../../shared/errors.ts";
import { placesFor } from "../../shared/places.ts";
import { visibleLine } from "../../shared/text/visible.ts";
import { isNewerRelease, METHOD_PREFIX, RELEASE, REQUEST_FAILED } from "../../shared/wire.ts";

const RETRY_PAUSE_MS = 2000;
/** How long the start of the next server is left to the newer client that replaced this one. */
const REPLACEMENT_PAUSE_MS = 1500;
const MOST_TRIES = 3;
const WARNING = 2;

/** Sends a notification. A side that has just gone is dealt with where its stream ends. */
export function post(to: MessageConnection, method: string, params: unknown): void {
  Promise.try(() => to.sendNotification(method, params)).catch(() => {});
}

export function warn(editor: MessageConnection, text: string): void {
  post(editor, "window/showMessage", { type: WARNING, message: `Lookover: ${visibleLine(text)}` });
}

interface Run {
  rpc: MessageConnection;
  socket: Socket;
  welcome: InitializeResult;
}

/** The editor's connection to one worktree's server. It outlives that server's restarts. */
export class Upstream {
  /** What the editor has open in this worktree, to open again in each new server. */
  readonly documents = new Map<string, TextDocumentItem>();
  private run: Run | undefined;
  private opening: Promise<Run> | undefined;
  private startNotBefore = 0;
  private lastComplaint: string | undefined;
  private readonly annotated = new Set<string>();

  constructor(
    private readonly root: string,
    private readonly editor: MessageConnection,
    private readonly greeting: InitializeParams,
  ) {
    void this.stayConnected();
  }

  /** The server's answer to `initialize`. Nothing if it cannot be had, which the person has been told. */
  async welcome(): Promise<InitializeResult | undefined> {
    return (await this.connected().catch(() => undefined))?.welcome;
  }

  /** With no server there is nothing to send: the next one is given the documents as they are by then. */
  notify(method: string, params: unknown): void {
    if (this.run) post(this.run.rpc, method, params);
  }

  /** A question about a document is asked again if it is cut off. Anything else may have been carried out. */
  async request(method: string, params: unknown, token: CancellationToken): Promise<unknown> {
    const repeatable = method.startsWith("textDocument/");
    for (let tries = 1; ; tries++) {
      let run = this.run;
      try {
        run ??= await this.connected();
        return await run.rpc.sendRequest(method, params ?? {}, token);
      } catch (error) {
        if (run && !run.socket.destroyed) throw error;
        if (!repeatable) {
          const cause = run ? "the review server restarted; check whether that was done" : messageOf(error);
          throw new ResponseError(REQUEST_FAILED, cause, { kind: "unavailable" });
        }
        if (!run || tries === MOST_TRIES) return null;
        await closed(run.socket);
      }
    }
  }

  private async stayConnected(): Promise<void> {
    for (;;) {
      try {
        await closed((await this.connected()).socket);
      } catch {
        await delay(RETRY_PAUSE_MS);
      }
    }
  }

  private connected(): Promise<Run> {
    this.opening ??= this.openPatiently().catch((error: unknown) => {
      this.opening = undefined;
      if (this.lastComplaint !== messageOf(error)) warn(this.editor, messageOf(error));
      this.lastComplaint = messageOf(error);
      throw error;
    });
    return this.opening;
  }

  private async openPatiently(): Promise<Run> {
    for (let tries = 1; ; tries++) {
      try {
        return await this.open(tries === 1);
      } catch (error) {
        if (!(error instanceof LinkLost) || tries === MOST_TRIES) throw error;
      }
    }
  }

  private async open(mayReplace: boolean): Promise<Run> {
    if (Date.now() < this.startNotBefore) await delay(this.startNotBefore - Date.now());
    const places = placesFor(this.root);
    const socket = await dialOrStart(places);
    const rpc = this.listenTo(socket);
    const welcome = await rpc.sendRequest<InitializeResult>("initialize", this.greeting).catch((error: unknown) => {
      const cause = socket.destroyed ? new LinkLost() : error;
      socket.destroy();
      throw cause;
    });
    if (mayReplace && isNewerRelease(RELEASE, welcome.serverInfo?.version ?? RELEASE)) {
      socket.destroy();
      await stopServer(new Link(await dialOrStart(places)), "replaced");
      throw new LinkLost();
    }
    if (socket.destroyed) throw new LinkLost();
    socket.prependOnceListener("close", () => {
      this.run = undefined;
      this.opening = undefined;
    });
    // The new server cannot know what the last one left on screen.
    for (const uri of this.annotated) post(this.editor, "textDocument/publishDiagnostics", { uri, diagnostics: [] });
    this.annotated.clear();
    post(rpc, "initialized", {});
    for (const textDocument of this.documents.values()) {
      post(rpc, "textDocument/didOpen", { textDocument: { ...textDocument } });
    }
    this.lastComplaint = undefined;
    this.run = { rpc, socket, welcome };
    return this.run;
  }

  private listenTo(socket: Socket): MessageConnection {
    const reader = new SocketMessageReader(socket);
    reader.partialMessageTimeout = 0;
    const rpc = createMessageConnection(reader, new SocketMessageWriter(socket));
    rpc.onRequest((method, params) =>
      params ? this.editor.sendRequest(method, params) : this.editor.sendRequest(method),
    );
    rpc.onNotification((method, params) => this.fromServer(method, params));
    socket.on("error", () => socket.destroy());
    socket.once("close", () => rpc.dispose());
    rpc.listen();
    return rpc;
  }

  private fromServer(method: string, params: unknown): void {
    const { uri, reason } = (params ?? {}) as { uri?: string; reason?: string };
    if (method === "textDocument/publishDiagnostics" && uri) this.annotated.add(uri);
    if (method === `${METHOD_PREFIX}server/stopping` && reason === "replaced") {
      this.startNotBefore = Date.now() + REPLACEMENT_PAUSE_MS;
    }
    const speaksLookover = this.greeting.initializationOptions?.lookover !== undefined;
    if (speaksLookover || !method.startsWith(METHOD_PREFIX)) post(this.editor, method, params);
  }
}

function closed(socket: Socket): Promise<void> {
  return new Promise((resolve) => (socket.closed ? setImmediate(resolve) : socket.once("close", () => resolve())));
}
