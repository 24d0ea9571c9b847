import { Client } from "../shared/client/client.ts";
import { loadConfig } from "../shared/config/load.ts";
import { requireRoot } from "../shared/places.ts";
import type { Scope } from "../shared/protocol/index.ts";

/** Opens the terminal UI on the worktree around the current folder. */
export async function openTerminal(scopeFor: (client: Client) => Promise<Scope> | Scope): Promise<void> {
  const client = new Client({ root: requireRoot("."), hello: { role: "user", surface: "terminal" } });
  await client.launch();
  const [config, scope, { runTerminal }] = await Promise.all([
    loadConfig(),
    scopeFor(client),
    import("../tui/main.ts"),
  ]);
  await runTerminal({ client, scope, config });
  client.close();
}
