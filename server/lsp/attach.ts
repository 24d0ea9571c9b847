import { EDITOR_CAPABILITIES } from "../../shared/editor-capabilities.ts";
import { Failure } from "../../shared/errors.ts";
import type { bufferRequests } from "../../shared/protocol/buffer.ts";
import type { Attached, Attachment } from "../rpc/attachment.ts";
import type { Handlers } from "../rpc/handlers.ts";
import type { EditorHost } from "./host.ts";

function editorsOnly(): never {
  throw new Failure("invalid", "this method is for a client whose surface is `editor`");
}

const NO_BUFFERS: Handlers<keyof typeof bufferRequests> = {
  "buffer/version": () => null,
  "buffer/diffSides": editorsOnly,
  "editor/sendMenu": editorsOnly,
};

/** Gives an editor's connection its LSP features. Other clients get none, and do not pay for loading them. */
export async function attachEditor(attachment: Attachment, host: EditorHost): Promise<Attached> {
  const { surface } = attachment.peer;
  if (surface !== "vscode" && surface !== "editor") {
    return { handlers: NO_BUFFERS, capabilities: {} };
  }
  const { BUFFER_SYNC, followBuffers } = await import("./buffers.ts");
  const connection = (await import("./connection.ts")).lspConnection(attachment.connection);
  const buffers = followBuffers(connection, host.places.root);
  const handlers: Attached["handlers"] = {
    ...NO_BUFFERS,
    "buffer/version": ({ uri }) => {
      const buffer = buffers.get(uri);
      if (buffer?.path === undefined) return null;
      return { version: host.versionOf(buffer.text), documentVersion: buffer.version };
    },
  };
  if (surface === "vscode") return { handlers, capabilities: { textDocumentSync: BUFFER_SYNC } };
  const ofEditor = (await import("./plain-editor.ts")).servePlainEditor(host, { ...attachment, connection }, buffers);
  return { handlers: { ...handlers, ...ofEditor }, capabilities: EDITOR_CAPABILITIES };
}
