import type { Client } from "../shared/client/client.ts";
import type { Config } from "../shared/config/load.ts";
import type { Scope } from "../shared/protocol/index.ts";

export interface TerminalOptions {
  /** A terminal surface's client. It is connecting already, so the server starts while this module loads. */
  client: Client;
  scope: Scope;
  config: Config;
}

/** Shows the review until the person leaves, and restores the terminal. */
export async function runTerminal(_options: TerminalOptions): Promise<void> {
  throw new Error("not built yet");
}
