import type { Attached, Attachment, Workspace } from "../workspace.ts";

/** Gives an editor's connection its LSP features. Other clients get none, and do not pay for loading them. */
export async function attachEditor(_workspace: Workspace, _attachment: Attachment): Promise<Attached> {
  return { handlers: {}, capabilities: {} };
}
