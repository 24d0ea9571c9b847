import type { AgentName } from "../../shared/agents.ts";
import type { Adapter, Waiter } from "../hooks/adapter.ts";
import type { AgentSetup } from "../setup/agents/target.ts";

/** What each folder's `agent.ts` exports as `agent`. Every command loads those files, so they import the rest lazily. */
export interface Agent {
  /** Its line in shared/agents.ts, its folder here, and its program. */
  name: AgentName;
  /** How the shells that it starts are told from the person's, whose words and decisions count differently. */
  shell: {
    marks: [string, ...string[]];
    /** Marks that the person's own terminals may inherit from it. They count only where stdin is no terminal. */
    inheritedMarks?: string[];
    /** The variable that holds the session's id, as its hooks report that. Null: there is none. */
    sessionVariable: string | null;
  };
  /** Null: it gets the tools from a plugin, and has no MCP client. */
  mcp: {
    /** What its client calls itself. */
    client: RegExp;
    /** How its own plan mode presents a plan. The hooks review that, and an approval there also ends the mode. */
    ownPlan?: string;
    /** The variable that names the project, where the MCP server may be started elsewhere. */
    projectVariable?: string;
    /** In some of its modes it offers, or runs, only tools that call themselves read-only. */
    needsReadOnlyTools?: boolean;
  } | null;
  adapter(): Promise<{ answer: Adapter }>;
  /** What `lookover hook NAME-wake` runs, for an agent whose waiter is a process of its own. */
  waiter?(): Promise<{ wait: Waiter }>;
  setup(): Promise<{ setup: AgentSetup }>;
}

export type GatedTools = ReadonlyMap<string, "edit" | "shell">;

/** An agent's tools that the gate holds. `setup` makes the hooks' matchers from them. */
export function gatedTools(edit: string[], shell: string[]): GatedTools {
  return new Map([...edit.map((name) => [name, "edit"] as const), ...shell.map((name) => [name, "shell"] as const)]);
}
