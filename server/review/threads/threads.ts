import type { Thread } from "../../../shared/protocol/index.ts";
import type { Core } from "../../core.ts";
import { Signal } from "../../signal.ts";
import type { Diffs } from "../diff/diffs.ts";

/** Who a comment is delivered to: one agent session. */
export interface Recipient {
  key: string;
  agent: string;
}

/** One wording of a comment or a reply. An edit makes a new one, to be delivered again. */
export interface Wording {
  messageId: string;
  revision: number;
}

export class Threads {
  readonly changed = new Signal<{ paths?: string[] }>();

  constructor(_core: Core, _diffs: Diffs) {}

  /** This branch's threads, as of the last check of git. */
  async list(_filter: { path?: string; includeArchived?: boolean } = {}): Promise<Thread[]> {
    return [];
  }

  /** Whether any thread is unresolved or undelivered. Asks only the database, so hooks can afford it. */
  anyOpen(): boolean {
    return false;
  }

  /** What the person wrote that this recipient has not had, by message id. Asks only the database. */
  undeliveredTo(_recipient: Recipient): Map<string, Wording> {
    return new Map();
  }

  markDelivered(_recipient: Recipient, _wordings: Wording[]): void {}
}
