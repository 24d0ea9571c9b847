import type { Agent } from "./agent.ts";

declare global {
  interface ImportMeta {
    /** Bun replaces the call with imports of the files that match. */
    glob<Module>(pattern: string, options: { eager: true }): Record<string, Module>;
  }
}

const folders = import.meta.glob<{ agent: Agent }>("./*/agent.ts", { eager: true });

export const AGENTS: Agent[] = Object.values(folders).map(({ agent }) => agent);

export const agentNamed = (name: string | undefined): Agent | undefined => AGENTS.find((agent) => agent.name === name);
