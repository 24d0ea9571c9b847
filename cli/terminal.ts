import { Client } from "../shared/client/client.ts";
import { loadConfig } from "../shared/config/load.ts";
import { rootAround } from "../shared/places.ts";
import type { Pathspec, Scope } from "../shared/protocol/index.ts";
import { repositoryRoot } from "./root.ts";

/** Opens the terminal UI on the review of a worktree, or of a plain folder. */
export async function openTerminal(
  root: string,
  scopeFor: (client: Client) => Promise<Scope> | Scope,
  pathspec?: Pathspec,
): Promise<void> {
  const client = new Client({ root, hello: { role: "user", surface: "terminal", colleagues: true } });
  await client.launch();
  const [config, scope, { runTerminal }] = await Promise.all([
    loadConfig(),
    scopeFor(client),
    import("../tui/main.ts"),
  ]);
  await runTerminal({ client, scope, config, pathspec });
}

/** `root` is the worktree around the current folder, to whose repository the list can be narrowed. */
export async function openInbox(root = rootAround("."), isNarrowed = false): Promise<void> {
  const [config, { runInbox }] = await Promise.all([loadConfig(), import("../tui/main.ts")]);
  await runInbox(config, root, isNarrowed);
}

/** For `lookover` with nothing after it. */
export function openHere(): Promise<void> {
  const isOutside = !rootAround(".") && !process.env.GIT_DIR;
  return isOutside ? openInbox() : openTerminal(repositoryRoot(), () => ({ kind: "worktree" }));
}
