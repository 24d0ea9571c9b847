import type { Socket } from "node:net";
import { type LogOutputChannel, Position, type TextDocument, Uri } from "vscode";
import {
  BaseLanguageClient,
  CloseAction,
  ErrorAction,
  type MessageTransports,
  type Middleware,
} from "vscode-languageclient";
import { type Channel, failureFrom } from "../../shared/client/link.ts";
import { BUFFER_CHARACTERS } from "../../shared/limits.ts";
import type { EventName, Hello, Method, Params, Result, Welcome } from "../../shared/protocol/index.ts";
import { endOf, SocketReader, SocketWriter } from "../../shared/socket-messages.ts";
import { METHOD_PREFIX, PROTOCOL_VERSION } from "../../shared/wire.ts";

const EVENTS = [
  "server/stopping",
  "notice/show",
  "review/changed",
  "thread/changed",
  "plan/changed",
  "gate/changed",
  "session/changed",
  "view/reveal",
  "view/raised",
] as const satisfies EventName[];

/** A message over the limit would end the connection. A document that was once too large is never followed again. */
function withoutLargeDocuments(): Middleware {
  const large = new WeakSet<TextDocument>();
  function fits(document: TextDocument): boolean {
    if (document.offsetAt(new Position(document.lineCount, 0)) > BUFFER_CHARACTERS) large.add(document);
    return !large.has(document);
  }
  return {
    didOpen: async (document, send) => (fits(document) ? send(document) : undefined),
    didChange: async (change, send) => (fits(change.document) ? send(change) : undefined),
  };
}

class SocketLanguageClient extends BaseLanguageClient {
  constructor(
    private readonly socket: Socket,
    folder: Uri,
    hello: Hello,
    log: LogOutputChannel,
  ) {
    super("lookover", "Lookover", {
      documentSelector: [{ scheme: "file", pattern: { baseUri: folder.toString(), pattern: "**" } }],
      initializationOptions: { lookover: hello },
      middleware: withoutLargeDocuments(),
      outputChannel: log,
      initializationFailedHandler: () => false,
      // The review client reconnects, with a new language client.
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => ({ action: CloseAction.DoNotRestart, handled: true, message: "The connection closed." }),
      },
    });
  }

  protected async createMessageTransports(): Promise<MessageTransports> {
    return { reader: new SocketReader(this.socket), writer: new SocketWriter(this.socket) };
  }

  /** Logs only: the review shows its own message, with the fix. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

/** One connection to one run of the server. Being a language client, it keeps the server up to date with open buffers. */
export class LanguageChannel implements Channel {
  readonly closed: Promise<void>;
  private client: SocketLanguageClient | undefined;

  constructor(
    private readonly socket: Socket,
    private readonly onEvent: (name: string, params: unknown) => void,
    private readonly folder: string,
    private readonly log: LogOutputChannel,
  ) {
    this.closed = endOf(socket);
  }

  async initialize(hello: Omit<Hello, "protocol">): Promise<Welcome> {
    const greeting = { protocol: PROTOCOL_VERSION, ...hello };
    const client = new SocketLanguageClient(this.socket, Uri.file(this.folder), greeting, this.log);
    this.client = client;
    for (const name of EVENTS) client.onNotification(METHOD_PREFIX + name, (params) => this.onEvent(name, params));
    await client.start().catch((error: unknown) => Promise.reject(failureFrom(error)));
    return client.initializeResult?.capabilities.experimental.lookover;
  }

  async request<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    try {
      if (!this.client) throw new Error("not initialized");
      return await this.client.sendRequest(METHOD_PREFIX + method, params);
    } catch (error) {
      throw failureFrom(error);
    }
  }

  close(): void {
    this.socket.destroy();
  }
}
