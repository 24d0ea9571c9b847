import { shellAgent, shellSession } from "../bridge/main.ts";
import { Client } from "../shared/client/client.ts";
import { loadConfig } from "../shared/config/load.ts";
import { pathInWorktree, requireRoot } from "../shared/places.ts";
import type { Hello } from "../shared/protocol/index.ts";
import { tell } from "./output.ts";

export { shellAgent, shellSession };

/** A client for one command, in the worktree around the current folder. */
export async function connect(
  agent = shellAgent(),
  root = requireRoot("."),
  asks: Pick<Hello, "colleagues"> = {},
): Promise<Client> {
  await loadConfig();
  const client = new Client({ root, hello: { ...asks, role: agent === undefined ? "user" : "agent", name: agent } });
  client.on("notice/show", ({ text }) => tell(text));
  return client;
}

export function typedPath(client: Client, path: string): string {
  return pathInWorktree(client.places.root, ".", path);
}
