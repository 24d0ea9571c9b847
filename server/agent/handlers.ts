import type { Handlers } from "../rpc/handlers.ts";
import type { Agents } from "./agents.ts";

export function agentHandlers(_agents: Agents): Partial<Handlers> {
  return {};
}
