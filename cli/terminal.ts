import { Client } from "../shared/client/client.ts";
import { loadConfig } from "../shared/config/load.ts";
import type { Pathspec, Scope } from "../shared/protocol/index.ts";

/** Opens the terminal UI on the review of a worktree, or of a plain folder. */
export async function openTerminal(
  root: string,
  scopeFor: (client: Client) => Promise<Scope> | Scope,
  pathspec?: Pathspec,
): Promise<void> {
  const client = new Client({ root, hello: { role: "user", surface: "terminal" } });
  await client.launch();
  const [config, scope, { runTerminal }] = await Promise.all([
    loadConfig(),
    scopeFor(client),
    import("../tui/main.ts"),
  ]);
  await runTerminal({ client, scope, config, pathspec });
  client.close();
}
