import type { MessageConnection } from "vscode-jsonrpc/node";
import type { InitializeParams, ServerCapabilities } from "vscode-languageserver";
import type { Handlers } from "./handlers.ts";
import type { Peer } from "./peers.ts";

/** A client that has sent `initialize`, and now joins the review. */
export interface Attachment<C = MessageConnection> {
  connection: C;
  client: InitializeParams;
  peer: Peer;
  /** Settles with the client's `initialized`, or its first request about the review. */
  listening: Promise<void>;
  /** Aborts when the client leaves. */
  gone: AbortSignal;
}

/** What the review offers to that client. */
export interface Attached {
  handlers: Partial<Handlers>;
  capabilities: ServerCapabilities;
}
