import { AGENTS } from "../bridge/agents/main.ts";
import { Client } from "../shared/client/client.ts";
import { loadConfig } from "../shared/config/load.ts";
import { pathInWorktree, requireRoot } from "../shared/places.ts";
import type { SessionRef } from "../shared/protocol/index.ts";
import { tell } from "./output.ts";

/** The agent whose shell this is. */
export function shellAgent(): string | undefined {
  return AGENTS.find(({ shell }) => shell.marks.some((variable) => process.env[variable]))?.name;
}

export function shellSession(): SessionRef | undefined {
  const agent = shellAgent();
  return agent === undefined ? undefined : { agent };
}

/** A client for one command, in the worktree around the current folder. */
export async function connect(agent = shellAgent()): Promise<Client> {
  const root = requireRoot(".");
  await loadConfig();
  const client = new Client({ root, hello: agent === undefined ? { role: "user" } : { role: "agent", name: agent } });
  client.on("notice/show", ({ text }) => tell(text));
  return client;
}

export function typedPath(client: Client, path: string): string {
  return pathInWorktree(client.places.root, ".", path);
}
