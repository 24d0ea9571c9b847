import type { Socket } from "node:net";
import { ErrorCodes, type MessageConnection, ResponseError } from "vscode-jsonrpc/node";
import type { InitializeParams, InitializeResult } from "vscode-languageserver";
import * as z from "zod";
import { Failure, messageOf } from "../../shared/errors.ts";
import type { Places } from "../../shared/places.ts";
import type { Method } from "../../shared/protocol/index.ts";
import { Hello, type serverRequests, type Welcome } from "../../shared/protocol/server.ts";
import { validated } from "../../shared/text/issues.ts";
import { METHOD_PREFIX, PROTOCOL_VERSION, RELEASE, REQUEST_FAILED } from "../../shared/wire.ts";
import { logFault } from "../log.ts";
import { Signal } from "../signal.ts";
import { storageFailure } from "../store/database.ts";
import type { Attached, Attachment } from "./attachment.ts";
import { dispatch, methodNamed } from "./dispatch.ts";
import type { Handler, Handlers } from "./handlers.ts";
import type { Peer, PeerEvent } from "./peers.ts";
import { connectionOver } from "./transport.ts";

/** The running server, as a connection sees it. */
export interface Host {
  places: Places;
  welcome: Welcome;
  handlers: Handlers<keyof typeof serverRequests>;
  workspace(): Promise<{ attach(attachment: Attachment): Promise<Attached> }>;
}

const PLAIN_EDITOR: Hello = { protocol: PROTOCOL_VERSION, role: "user", surface: "editor", colleagues: true };
const STRANGER: Hello = { protocol: PROTOCOL_VERSION, role: "agent" };

// Editors send `[]` or `null` for no options.
const Options = z.object({ lookover: z.unknown().optional() }).catch({});

function peerFor(connection: MessageConnection, hello: Hello): Peer {
  const sent = new Signal<PeerEvent>();
  return {
    author: { kind: hello.role, name: hello.name ?? (hello.role === "user" ? "you" : "agent") },
    takesColleagues: hello.colleagues,
    surface: hello.role === "user" ? hello.surface : undefined,
    usedAt: Date.now(),
    typing: false,
    sent,
    send(event, params) {
      Promise.try(() => connection.sendNotification(METHOD_PREFIX + event, params)).catch(() => {});
      sent.emit({ name: event, params } as PeerEvent);
    },
  };
}

function responseError(error: unknown, places: Places): ResponseError<{ kind: string }> {
  let failure = error instanceof Failure ? error : storageFailure(error, places.stateDir);
  if (!failure) {
    logFault(error);
    failure = new Failure(
      "internal",
      `${messageOf(error).split("\n")[0]}; details are in ${places.stateDir}/server.log`,
    );
  }
  return new ResponseError(REQUEST_FAILED, failure.message, { kind: failure.kind });
}

/** Serves one client until it leaves. */
export function serveClient(socket: Socket, host: Host): void {
  const connection = connectionOver(socket);
  const gone = new AbortController();
  socket.on("close", () => gone.abort());
  let peer = peerFor(connection, STRANGER);
  let handlers: Partial<Handlers> = host.handlers;
  let greeted = false;
  const listening = Promise.withResolvers<void>();

  async function initialize(client: InitializeParams): Promise<InitializeResult> {
    // A second `initialize` would let an agent's connection become the person's.
    if (greeted) throw new Failure("invalid", "this connection is initialized already");
    const hello = validated(Hello, Options.parse(client.initializationOptions).lookover ?? PLAIN_EDITOR);
    greeted = true;
    peer = peerFor(connection, hello);
    const workspace = await host.workspace();
    gone.signal.throwIfAborted();
    const attached = await workspace.attach({
      connection,
      client,
      peer,
      listening: listening.promise,
      gone: gone.signal,
    });
    // An editor's LSP features bring handlers of their own for these.
    handleLifeCycle();
    handlers = { ...handlers, ...attached.handlers };
    return {
      serverInfo: { name: "lookover", version: RELEASE },
      capabilities: { ...attached.capabilities, experimental: { lookover: host.welcome } },
    };
  }

  function handleLifeCycle(): void {
    connection.onRequest("initialize", (params: InitializeParams) =>
      initialize(params).catch((error: unknown) => responseError(error, host.places)),
    );
    connection.onNotification("initialized", () => listening.resolve());
    connection.onRequest("shutdown", () => null);
    connection.onNotification("exit", () => void socket.end());
  }

  handleLifeCycle();
  connection.onRequest(async (wireName, params, token) => {
    const method = methodNamed(wireName);
    if (!method) {
      const hint = `this server (${RELEASE}) has no method ${wireName}`;
      return new ResponseError(ErrorCodes.MethodNotFound, hint, { kind: "invalid" });
    }
    const handler = handlers[method] as Handler<Method> | undefined;
    if (!handler)
      return new ResponseError(ErrorCodes.ServerNotInitialized, "send `initialize` first", { kind: "invalid" });
    if (!Object.hasOwn(host.handlers, method)) listening.resolve();
    const cancelled = new AbortController();
    const cancel = (): void => cancelled.abort();
    token.onCancellationRequested(cancel);
    gone.signal.addEventListener("abort", cancel);
    try {
      return await dispatch(method, handler, params, { peer, signal: cancelled.signal });
    } catch (error) {
      return responseError(error, host.places);
    } finally {
      gone.signal.removeEventListener("abort", cancel);
    }
  });

  connection.listen();
}
