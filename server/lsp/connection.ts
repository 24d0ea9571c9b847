import type { MessageConnection } from "vscode-jsonrpc/node";
import { type Connection, createConnection } from "vscode-languageserver";
import type { Attachment } from "../rpc/attachment.ts";

export type EditorAttachment = Attachment<Connection>;

/** LSP's features over a client's connection. The library's default watchdog would end the process when the editor leaves. */
export function lspConnection(connection: MessageConnection): Connection {
  return createConnection(() => connection, { shutdownReceived: false, initialize() {}, exit() {} });
}
