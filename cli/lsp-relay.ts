/** `lookover lsp`: joins stdio to the worktree's server. `folder` is where to look if the editor names no root. */
export async function runLspRelay(_folder: string): Promise<void> {
  throw new Error("not built yet");
}
