import type { Client } from "../../shared/client/client.ts";

/** Keeps half-typed text on the server. Each change is sent at once; those made meanwhile go together in the next write. */
export class Drafts {
  private readonly unsent = new Map<string, string>();
  /** What the server would not take, as on a full disk. It is held here until it does. */
  private readonly refused = new Map<string, { text: string; error: unknown }>();
  private saving: Promise<void> | undefined;

  constructor(
    private readonly client: Client,
    private readonly report: (error: unknown) => void,
  ) {}

  keep(id: string, text: string): void {
    this.unsent.set(id, text);
    void this.flush();
  }

  /** Await this before a request that turns a draft into a comment, or a late save would bring the draft back. */
  flush(): Promise<void> {
    if (this.unsent.size) this.saving ??= this.save();
    return this.saving ?? Promise.resolve();
  }

  /** Fails unless this draft, or with none named every draft, is on disk. */
  async confirm(only?: string): Promise<void> {
    const refused = () => [...this.refused].filter(([id]) => id === (only ?? id));
    await this.flush();
    for (const [id, { text }] of refused()) this.keep(id, text);
    await this.flush();
    for (const [, { error }] of refused()) throw error;
  }

  /** Every draft's text by its id, whichever surface it was typed in. */
  async all(): Promise<Map<string, string>> {
    await this.flush();
    const texts = new Map((await this.client.request("draft/list", {})).map(({ id, text }) => [id, text]));
    for (const [id, { text }] of this.refused) {
      if (text) texts.set(id, text);
      else texts.delete(id);
    }
    return texts;
  }

  async find(id: string): Promise<string | undefined> {
    return (await this.all()).get(id);
  }

  /** Call this once a request has turned the draft into a comment. */
  forget(id: string): void {
    this.refused.delete(id);
  }

  async discard(id: string): Promise<void> {
    await this.flush();
    this.forget(id);
    await this.client.request("draft/discard", { id });
  }

  private async save(): Promise<void> {
    for (const [id, text] of this.unsent) {
      this.unsent.delete(id);
      try {
        await this.client.request("draft/save", { id, text });
        this.refused.delete(id);
      } catch (error) {
        this.refused.set(id, { text, error });
        this.report(error);
      }
    }
    this.saving = undefined;
  }
}
