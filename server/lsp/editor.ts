import { pathToFileURL } from "node:url";
import { type Connection, MessageType, ShowMessageNotification } from "vscode-languageserver";
import { Failure, messageOf } from "../../shared/errors.ts";
import type { Method, Params, Result, ShownFile } from "../../shared/protocol/index.ts";
import { visibleLine } from "../../shared/text/visible.ts";
import { logFault } from "../log.ts";
import { dispatch } from "../rpc/dispatch.ts";
import type { Handler } from "../rpc/handlers.ts";
import type { Peer } from "../rpc/peers.ts";
import type { Buffers, OpenBuffer } from "./buffers.ts";
import type { EditorAttachment } from "./connection.ts";
import { Documents } from "./documents.ts";
import type { EditorHost } from "./host.ts";
import { rangeOf } from "./page.ts";

/** A write outlasts the editor that asked for it: `:wq` may be the last thing it does. */
const NEVER = new AbortController().signal;

/** A person's plain LSP editor: what can be asked of the review in its name, and what can be shown in it. */
export class Editor {
  readonly documents: Documents;
  readonly peer: Peer;
  readonly isHelix: boolean;
  /** Helix 25.07 opens a focused split for `takeFocus: false`. Later ones do not, and declare that they show documents. */
  readonly alwaysFocuses: boolean;
  /** Whether the last thing done here was a deletion, so that undoing it is worth a place in the menu. */
  canUndo = false;
  /** By path: the diff that was last opened here. */
  readonly shown = new Map<string, ShownFile>();
  private readonly connection: Connection;

  constructor(
    readonly host: EditorHost,
    attachment: EditorAttachment,
    readonly buffers: Buffers,
  ) {
    this.documents = new Documents(host.places);
    this.peer = attachment.peer;
    this.connection = attachment.connection;
    const { clientInfo, capabilities } = attachment.client;
    this.isHelix = clientInfo?.name === "helix";
    this.alwaysFocuses = this.isHelix && !capabilities?.window?.showDocument?.support;
  }

  /** Goes through the same validation and role rules as a request from any other client. */
  ask<M extends Method>(method: M, params: Params<M>, writeId?: string): Promise<Result<M>> {
    const handler = this.host.handlers[method] as Handler<M>;
    return dispatch(method, handler, { ...params, writeId }, { peer: this.peer, signal: NEVER }) as Promise<Result<M>>;
  }

  versionOf(text: string): string {
    return this.host.versionOf(text);
  }

  bufferOf(file: string | undefined): OpenBuffer | undefined {
    return this.buffers.all().find((buffer) => file !== undefined && buffer.file === file);
  }

  /** Keep it short: Neovim holds the keyboard over a message that is wider than its window. */
  tell(text: string, type: MessageType = MessageType.Info): void {
    const message = visibleLine(text);
    this.send((connection) => connection.sendNotification(ShowMessageNotification.type, { type, message }));
  }

  complain(error: unknown): void {
    if (!(error instanceof Failure)) logFault(error);
    this.tell(messageOf(error), MessageType.Warning);
  }

  /** Opens a document to write in or to decide on. In Helix that is a split, which `:wq` closes. */
  openToWrite(file: string): void {
    this.show(file, !this.alwaysFocuses);
  }

  /** The answer is not awaited: an editor may give it only after the request that it is waiting on. */
  show(file: string, takeFocus: boolean, line?: number): void {
    const uri = this.bufferOf(file)?.uri ?? pathToFileURL(file).href;
    const selection = line === undefined ? undefined : rangeOf({ line, endLine: line });
    this.send(async (connection) => {
      const shown = await connection.window.showDocument({ uri, takeFocus, selection }).catch(() => undefined);
      if (!shown?.success) this.tell(`Open ${file}`);
    });
  }

  /** An editor that has just left is no fault. */
  send(message: (connection: Connection) => unknown): void {
    Promise.try(message, this.connection).catch(() => {});
  }
}
