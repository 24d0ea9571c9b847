// In Helix, `:wq` closes a split but keeps its buffer, so LSP reports only a save. A draft must be posted all the same.
//
// `setup helix` gives drafts a language that is formatted on saving, which Helix does for a typed `:w` or `:wq` and never
// for auto-save. During `:w` Helix goes on answering requests. During `:wq` it answers none until the file is written.
// So when asked to format a draft, we send it a request: a save that is reported before the answer was a `:wq`.
import { setTimeout as delay } from "node:timers/promises";
import type { MessageConnection } from "vscode-jsonrpc/node";

/** How long `:wq` is held up. A Helix that is frozen for longer during `:w` has that taken for `:wq`. */
const ANSWER_MS = 300;

export class HelixWriteQuit {
  private readonly unanswered = new Set<string>();

  constructor(private readonly editor: MessageConnection) {}

  /** Call it before answering a request to format a draft. */
  async probe(uri: string): Promise<void> {
    const answer = this.editor.sendRequest("workspace/workspaceFolders").catch(() => {});
    if (await Promise.race([answer.then(() => true), delay(ANSWER_MS)])) return;
    this.unanswered.add(uri);
    void answer.then(() => this.unanswered.delete(uri));
  }

  /** Whether the save that was just reported also closes the draft's window. */
  isQuitting(uri: string): boolean {
    return this.unanswered.delete(uri);
  }
}
