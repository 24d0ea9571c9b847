import { Client } from "../shared/client/client.ts";
import { loadConfig } from "../shared/config/load.ts";
import { pathInWorktree, requireRoot } from "../shared/places.ts";
import type { SessionRef } from "../shared/protocol/index.ts";
import { tell } from "./output.ts";

/** The variables with which agents mark the shells that they start. */
const AGENT_MARKS: Record<string, string> = {
  CLAUDECODE: "claude",
  CODEX_THREAD_ID: "codex",
  CODEX_SANDBOX: "codex",
  GEMINI_CLI: "gemini",
  OPENCODE: "opencode",
};

/** The agent whose shell this is. */
export function shellAgent(): string | undefined {
  return Object.entries(AGENT_MARKS).find(([variable]) => process.env[variable])?.[1];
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
