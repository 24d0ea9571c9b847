import type { Socket } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import {
  CancellationTokenSource,
  createMessageConnection,
  type MessageConnection,
  ResponseError,
} from "vscode-jsonrpc/node";
import { FAILURE_KINDS, Failure } from "../errors.ts";
import type { Hello, Method, Params, Result, Welcome } from "../protocol/index.ts";
import { endOf, SocketReader, SocketWriter } from "../socket-messages.ts";
import { runningProcess } from "../system/processes.ts";
import { METHOD_PREFIX, PROTOCOL_VERSION } from "../wire.ts";

const INTERNAL_ERROR = -32603;

/** The connection ended before the answer came. The request may or may not have been carried out. */
export class LinkLost extends Failure {
  constructor() {
    super("unavailable", "the review server went away; try again");
  }
}

/** What a client needs of a connection. The VS Code extension and the LSP relay bring their own. */
export type Channel = Pick<Link, "closed" | "initialize" | "request" | "close">;

/** One connection to one run of the server. */
export class Link {
  readonly closed: Promise<void>;
  readonly rpc: MessageConnection;

  constructor(
    private readonly socket: Socket,
    onEvent: (name: string, params: unknown) => void = () => {},
  ) {
    this.rpc = createMessageConnection(new SocketReader(socket), new SocketWriter(socket));
    this.rpc.onNotification((method, params) => onEvent(method.slice(METHOD_PREFIX.length), params));
    this.closed = endOf(socket);
    void this.closed.then(() => this.rpc.dispose());
    this.rpc.listen();
  }

  get isOpen(): boolean {
    return !this.socket.destroyed;
  }

  async initialize(hello: Omit<Hello, "protocol">): Promise<Welcome> {
    const lookover: Hello = { protocol: PROTOCOL_VERSION, ...hello };
    const params = { processId: null, rootUri: null, capabilities: {}, initializationOptions: { lookover } };
    const result = await this.send<{ capabilities: { experimental: { lookover: Welcome } } }>("initialize", params);
    return result.capabilities.experimental.lookover;
  }

  request<M extends Method>(method: M, params: Params<M>, signal?: AbortSignal): Promise<Result<M>> {
    return this.send(METHOD_PREFIX + method, params, signal);
  }

  close(): void {
    this.socket.destroy();
  }

  protected async send<T>(method: string, params: unknown, signal?: AbortSignal): Promise<T> {
    signal?.throwIfAborted();
    const cancellation = new CancellationTokenSource();
    const cancel = (): void => cancellation.cancel();
    signal?.addEventListener("abort", cancel);
    try {
      return await this.rpc.sendRequest<T>(method, params, cancellation.token);
    } catch (error) {
      throw failureFrom(error);
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
  }
}

export function failureFrom(error: unknown): Failure {
  if (!(error instanceof ResponseError)) return new LinkLost();
  const kind = FAILURE_KINDS.find((known) => known === error.data?.kind);
  if (kind) return new Failure(kind, error.message);
  return error.code === INTERNAL_ERROR ? new Failure("internal", error.message) : new LinkLost();
}

/** Returns once a server that agreed to end has gone. Its process can outlast its socket by a moment. */
export async function serverGone(link: Channel, pid: number): Promise<void> {
  await link.closed;
  for (let tries = 0; tries < 200 && runningProcess(pid); tries++) await delay(5);
}

export async function stopServer(link: Channel, reason: "asked" | "replaced"): Promise<void> {
  try {
    const { pid } = await link.request("server/stop", { reason });
    await serverGone(link, pid);
  } catch (error) {
    if (!(error instanceof LinkLost)) throw error;
  }
}
