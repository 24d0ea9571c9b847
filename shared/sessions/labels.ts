// The words that every surface uses for agent sessions. A title is the person's text: make it inert where it is shown.
import { agentLabel } from "../plan/labels.ts";
import type { AgentSession } from "../protocol/index.ts";

export const SESSION_STATE_LABELS: Record<AgentSession["state"], string> = {
  working: "working",
  idle: "idle",
  waiting: "waiting for you",
};

/** `Codex: add a cache`. */
export function sessionLabel({ agent, title }: Pick<AgentSession, "agent" | "title">): string {
  return title ? `${agentLabel(agent)}: ${title}` : agentLabel(agent);
}

/** `idle`, or `idle, cannot be woken`. */
export function sessionStateLabel({ state, canWake }: AgentSession): string {
  return `${SESSION_STATE_LABELS[state]}${state === "idle" && !canWake ? ", cannot be woken" : ""}`;
}
