import { EDITOR_CAPABILITIES } from "../../shared/editor-capabilities.ts";
import type { Attached, Attachment, Workspace } from "../workspace.ts";

/** Gives an editor's connection its LSP features. Other clients get none, and do not pay for loading them. */
export async function attachEditor(workspace: Workspace, attachment: Attachment): Promise<Attached> {
  const { surface } = attachment.peer;
  if (surface !== "vscode" && surface !== "editor") {
    return { handlers: { "buffer/version": () => null }, capabilities: {} };
  }
  const { BUFFER_SYNC, followBuffers } = await import("./buffers.ts");
  const connection = (await import("./connection.ts")).lspConnection(attachment.connection);
  const buffers = followBuffers(connection, workspace.core.places.root);
  const handlers: Attached["handlers"] = {
    "buffer/version": ({ uri }) => {
      const buffer = buffers.get(uri);
      if (buffer?.path === undefined) return null;
      return { version: workspace.diffs.texts.put(buffer.text).version, documentVersion: buffer.version };
    },
  };
  if (surface === "vscode") return { handlers, capabilities: { textDocumentSync: BUFFER_SYNC } };
  (await import("./plain-editor.ts")).servePlainEditor(workspace, { ...attachment, connection }, buffers);
  return { handlers, capabilities: EDITOR_CAPABILITIES };
}
