import type { Client } from "../../shared/client/client.ts";

/** Keeps half-typed text on the server. Each change is sent at once; those made meanwhile go together in the next write. */
export class Drafts {
  private readonly unsaved = new Map<string, string>();
  private saving: Promise<void> | undefined;

  constructor(
    private readonly client: Client,
    private readonly report: (error: unknown) => void,
  ) {}

  keep(id: string, text: string): void {
    this.unsaved.set(id, text);
    void this.flush();
  }

  /** Await this before a request that uses a draft up, or a late save would bring the draft back. */
  flush(): Promise<void> {
    if (this.unsaved.size) this.saving ??= this.save();
    return this.saving ?? Promise.resolve();
  }

  /** The text that was left under an id, in this surface or another. */
  async find(id: string): Promise<string | undefined> {
    await this.flush();
    return (await this.client.request("draft/list", {})).find((draft) => draft.id === id)?.text;
  }

  async discard(id: string): Promise<void> {
    await this.flush();
    await this.client.request("draft/discard", { id });
  }

  private async save(): Promise<void> {
    for (const [id, text] of this.unsaved) {
      this.unsaved.delete(id);
      await this.client.request("draft/save", { id, text }).catch(this.report);
    }
    this.saving = undefined;
  }
}
